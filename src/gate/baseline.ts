import { type Attempt, type CheckResult, isOutcome, type Outcome } from '../core/attempt.js';
import type { Case } from '../core/case.js';
import { isSameCommit } from '../core/deployment.js';
import type { CaseBaseline, CaseRun, Comparison } from '../core/policy.js';
import {
  type CaseResult,
  hasCause,
  isOwnRegression,
  lacksAnswers,
  type Run,
  type RunSummary,
  readRecord,
} from '../core/run.js';
import { NO_ATTEMPTS } from '../core/tally.js';
import { hasResults, isGood } from '../history/releases.js';

type Build = Pick<RunSummary, 'version' | 'commit' | 'deployment'>;

const isSameBuild = (a: Build, b: Build): boolean =>
  a.version === b.version && (a.commit === null || b.commit === null || isSameCommit(a.commit, b.commit));

/** `before` holds the releases deployed up to this one, oldest first. */
export function compareRelease(release: Build, before: RunSummary[]): Comparison<RunSummary> {
  const ownGood = before.filter((earlier) => isGood(earlier) && isSameBuild(earlier, release));
  // A re-run of a rollback's job is still that rollback.
  const lastLive = ownGood.findLast(({ deployment }) => deployment === null || deployment !== release.deployment);
  const others = lastLive ? after(lastLive, before).filter((later) => !isSameBuild(later, release)) : [];
  if (others.length === 0) return { ...againstLatestGood(before), inheritsFrom: [] };
  return {
    baseline: ownGood.at(-1),
    since: [],
    inheritsFrom: [],
    replaces: others.findLast(hasResults) ?? others.at(-1),
  };
}

/** `contained` holds the releases that the preview's commit has in its past. */
export function comparePreview(releases: RunSummary[], contained: RunSummary[]): Comparison<RunSummary> {
  const lastJudged = (among: RunSummary[]): RunSummary[] =>
    among.filter(({ verdict }) => verdict === 'passed' || verdict === 'blocked').slice(-1);
  // A branch older than every baseline is still measured, against the one nearest to it.
  const known = contained.some(isGood) ? contained : releases.slice(0, releases.findIndex(isGood) + 1);
  return {
    ...againstLatestGood(known),
    inheritsFrom: [...new Set([...lastJudged(releases), ...lastJudged(contained)])].filter((one) => !isGood(one)),
  };
}

export function againstLatestGood(releases: RunSummary[]): Pick<Comparison<RunSummary>, 'baseline' | 'since'> {
  const baseline = releases.findLast(isGood);
  const later = (baseline ? after(baseline, releases) : releases).filter(hasResults);
  // Each release carries every case's record on, but only the one that fixed a case has its answers.
  return { baseline, since: later.filter((release) => release.fixes > 0 || release === later.at(-1)) };
}

/** The latest whole run of the same deployment. Previews share a label, so only their commit or deployment tells. */
export function findEarlierRun(
  now: Build & Pick<RunSummary, 'kind' | 'environment'>,
  runs: RunSummary[],
): RunSummary | undefined {
  const isSamePreview = ({ commit, deployment, environment }: RunSummary): boolean =>
    commit !== null && now.commit !== null
      ? isSameCommit(commit, now.commit) && environment === now.environment
      : deployment !== null && deployment === now.deployment;
  return runs.findLast(
    (run) =>
      run.kind === now.kind &&
      run.whole_suite &&
      hasResults(run) &&
      (run.kind === 'release' ? isSameBuild(run, now) : isSamePreview(run)),
  );
}

const after = (release: RunSummary, releases: RunSummary[]): RunSummary[] =>
  releases.slice(releases.indexOf(release) + 1);

/** What the releases so far say of one case. */
interface KnownCase {
  id: string;
  /** The outcome that it is held to, with the version, the wording and the answers that it had then. */
  held: Pick<CaseBaseline, 'was' | 'version' | 'answers' | 'shown'> & { fingerprint: string; wasNewer: boolean };
  /** The newest result that carries its record. */
  latest: CaseResult;
}

/** The outcome that a release sets for those after it. A failure sets none unless the release passed all the same. */
function findOwnOutcome({ status, change, unconfirmed, was, record }: CaseResult, release: Run): Outcome | undefined {
  if (!isOutcome(status) || (change === 'fixed' && unconfirmed)) return undefined;
  if (status === 'failed' && was !== 'failed' && !isGood(release)) return undefined;
  if (change !== 'flaky' || !record) return status;
  return record.passes >= record.failures ? 'passed' : 'failed';
}

/** The baseline's cases, each brought up to date by the releases since. */
export function foldReleases({ baseline, since }: Comparison): Map<string, KnownCase> {
  const known = new Map<string, KnownCase>();
  for (const release of baseline ? [baseline, ...since] : since) {
    for (const result of release.cases) {
      const { id, status, fingerprint, shown, record } = result;
      const [earlier, own] = [known.get(id), findOwnOutcome(result, release)];
      const was = own ?? result.was;
      if (!earlier && !was && release !== baseline) continue;
      const version = own ? release.version : (result.was_on ?? release.baseline ?? release.version);
      const answers = lacksAnswers(release) ? undefined : was === status ? shown.turns : result.before;
      // The last good run may itself have been a rollback, and have failed this case for the same reason.
      const held = {
        was,
        version,
        answers,
        shown,
        fingerprint,
        wasNewer: result.newer === true && status !== 'passed',
      };
      known.set(id, {
        id,
        held: own || !earlier ? held : earlier.held,
        latest: own || !earlier || (record && !result.newer) ? result : earlier.latest,
      });
    }
  }
  return known;
}

const indexCases = (run: Run | undefined): Map<string, CaseResult> =>
  new Map(run?.cases.map((result) => [result.id, result]));

/** Only a confirmed failure is inherited, and not once it has been seen to pass. A release that was wholly down confirms none. */
function listInherited({ inheritsFrom, recovered = [] }: Comparison): Map<string, string> {
  const isConfirmed = ({ id, change, unconfirmed, blocked_since }: CaseResult): boolean =>
    change === 'regressed' && (!unconfirmed || blocked_since !== undefined) && !recovered.includes(id);
  return new Map(
    inheritsFrom
      .filter((release) => !hasCause(release, 'none_passed'))
      .flatMap(({ cases, version }) => cases.filter(isConfirmed).map(({ id }) => [id, version] as const)),
  );
}

/** The live release's regressions, if this run asks them all and none has been seen to pass. */
function listSuspected({ inheritsFrom: [live], recovered = [] }: Comparison, cases: Case[]): Set<string> {
  const asked = new Set(cases.map(({ id }) => id));
  const ids = live?.cases.filter(isOwnRegression).map(({ id }) => id) ?? [];
  return new Set(ids.every((id) => asked.has(id) && !recovered.includes(id)) ? ids : []);
}

/**
 * A blocked release confirms only its worst cases. A preview in which every one of its regressions fails again
 * confirms the rest: a blip and a later break would hardly hit the very same cases.
 */
export function inheritRepeatedFailures(cases: CaseRun[]): void {
  const suspected = cases.filter(({ baseline }) => baseline.suspectedOn !== undefined);
  if (!suspected.every(({ attempts }) => attempts[0]?.status === 'failed')) return;
  for (const { baseline } of suspected) baseline.inheritedFrom ??= baseline.suspectedOn;
}

/** Sets each case beside what the history says of it. */
export function startCaseRuns(cases: Case[], comparison: Comparison): CaseRun[] {
  const [known, inherited, suspected] = [
    foldReleases(comparison),
    listInherited(comparison),
    listSuspected(comparison, cases),
  ];
  const [replaced, rerun] = [indexCases(comparison.replaces), indexCases(comparison.rerunOf)];
  return cases.map((testCase) => {
    const { id, fingerprint } = testCase;
    const ifUnedited = (result?: CaseResult): CaseResult | undefined =>
      result?.fingerprint === fingerprint ? result : undefined;
    const { held, latest } = known.get(id) ?? {};
    const [own, lastTime] = [ifUnedited(latest), ifUnedited(rerun.get(id))];
    const edited = held !== undefined && held.fingerprint !== fingerprint;
    const since = lastTime?.blocked_since ?? own?.blocked_since;
    const baseline: CaseBaseline = {
      was: held?.was,
      version: held?.version,
      passHistory: own?.track ?? '',
      record: own ? readRecord(own) : NO_ATTEMPTS,
      doubt: (comparison.rerunOf?.kind === 'preview' ? lastTime?.doubt : undefined) ?? own?.doubt,
      block: since === undefined ? undefined : { since, isSameDeployment: lastTime?.blocked_since !== undefined },
      edited,
      answers: held?.answers?.map(({ actual_output, tools_called, retrieval_context }) => ({
        actual_output,
        tools_called,
        retrieval_context,
      })),
      shown: held?.shown,
      inheritedFrom: inherited.get(id),
      suspectedOn: suspected.has(id) ? comparison.inheritsFrom[0]?.version : undefined,
      newer:
        comparison.replaces !== undefined &&
        (!held || held.wasNewer || (edited && ifUnedited(replaced.get(id)) !== undefined)),
    };
    return { testCase, baseline, attempts: [], setAside: [], onOldVersion: [] };
  });
}

/** A check that applied in the baseline and no longer can is an error, unless the settings switched it off. */
export function requireSameChecks(attempt: Attempt, { testCase, baseline }: CaseRun): Attempt {
  const applied = (name: string): boolean =>
    testCase.assertions.some((one) => one.name === name && one.applies) &&
    baseline.shown?.checks.some(
      (check) => check.name === name && (check.status === 'passed' || check.status === 'failed'),
    ) === true;
  const lost = attempt.checks.find(({ name, status }) => status === 'not_applicable' && applied(name));
  if (!lost || (attempt.status !== 'passed' && attempt.status !== 'unscored')) return attempt;
  const reason = `The ${lost.name} check applied on ${baseline.version} and no longer can: ${lost.reason}. If that is meant, take it out of the settings.`;
  const checks = attempt.checks.map(
    (check): CheckResult => (check === lost ? { ...check, status: 'error', reason } : check),
  );
  return { ...attempt, status: 'error', reason, error: reason, checks };
}

/** Gives a case its present id in an earlier record, where nothing but the id has changed, as when it gains a duplicate. */
export function followRenames(record: Run, cases: Pick<Case, 'id' | 'fingerprint'>[]): Run {
  const [before, now] = [new Set(record.cases.map(({ id }) => id)), new Set(cases.map(({ id }) => id))];
  const newIds = new Map(cases.filter(({ id }) => !before.has(id)).map(({ id, fingerprint }) => [fingerprint, id]));
  const renamed = record.cases.map((result) => {
    const id = now.has(result.id) ? undefined : newIds.get(result.fingerprint);
    return id !== undefined && newIds.delete(result.fingerprint) ? { ...result, id } : result;
  });
  return { ...record, cases: renamed };
}
