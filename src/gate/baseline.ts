import { isOutcome, type Outcome } from '../model/attempt.js';
import type { Case } from '../model/case.js';
import type { CaseBaseline, Comparison } from '../model/policy.js';
import { hasResults, isGood, isSameCommit } from '../model/releases.js';
import { type CaseResult, lacksAnswers, type Run, type RunSummary } from '../model/run.js';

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
    fixedSince: [],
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

function againstLatestGood(releases: RunSummary[]): Pick<Comparison<RunSummary>, 'baseline' | 'fixedSince'> {
  const baseline = releases.findLast(isGood);
  const since = baseline ? after(baseline, releases) : [];
  return { baseline, fixedSince: since.filter((release) => release.fixes > 0 && hasResults(release)) };
}

const after = (release: RunSummary, releases: RunSummary[]): RunSummary[] =>
  releases.slice(releases.indexOf(release) + 1);

/** A release in which a case was unscored, or its error excused, does not wipe out what was known of it. */
export const findLastOutcome = ({ status, was }: CaseResult): Outcome | undefined => (isOutcome(status) ? status : was);

type Earlier = { result: CaseResult; version: string; hidden: boolean };

function resultsById(
  records: (Run | undefined)[],
  keep: (result: CaseResult) => boolean = () => true,
): Map<string, Earlier> {
  return new Map(
    records.flatMap(
      (record) =>
        record?.cases
          .filter(keep)
          .map((result) => [result.id, { result, version: record.version, hidden: lacksAnswers(record) }] as const) ??
        [],
    ),
  );
}

/** The baseline's results, overlaid with the fixes that releases have confirmed since. */
export function resultsToMatch({ baseline, fixedSince }: Comparison): Map<string, Earlier> {
  const fixes = resultsById(fixedSince, (result) => result.change === 'fixed' && !result.unconfirmed);
  return new Map([...resultsById([baseline]), ...fixes]);
}

export function findCaseBaselines(
  comparison: Comparison,
): (testCase: Pick<Case, 'id' | 'fingerprint'>) => CaseBaseline {
  const toMatch = resultsToMatch(comparison);
  const replaced = resultsById([comparison.replaces]);
  const inherited = resultsById(comparison.inheritsFrom, ({ change }) => change === 'regressed');
  return ({ id, fingerprint }) => {
    const earlier = toMatch.get(id);
    const { result, version } = earlier ?? {};
    const edited = result !== undefined && result.fingerprint !== fingerprint;
    const isAsReplaced = replaced.get(id)?.result.fingerprint === fingerprint;
    // The last good run may itself have been a rollback, and have failed this case for the same reason.
    const wasNewer = result?.newer === true && result.status !== 'passed';
    return {
      was: result && findLastOutcome(result),
      version: result?.was_on ?? version,
      passHistory: result && !edited ? result.track : '',
      edited,
      answers: earlier?.hidden
        ? undefined
        : result?.shown.turns.map(({ actual_output, tools_called, retrieval_context }) => ({
            actual_output,
            tools_called,
            retrieval_context,
          })),
      inheritedFrom: inherited.get(id)?.version,
      newer: comparison.replaces !== undefined && (!result || wasNewer || (edited && isAsReplaced)),
    };
  };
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
