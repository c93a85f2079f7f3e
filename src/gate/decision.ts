import type { GateSettings } from '../config/settings/gate.js';
import { type Attempt, createBareAttempt, isOutcome, sumLatency } from '../core/attempt.js';
import type { CaseRun, Comparison, Decision } from '../core/policy.js';
import { type CaseResult, isOwnRegression, type Reason, type Run, type Verdict } from '../core/run.js';
import { addTallies, countOutcomes, sizeTally, type Tally } from '../core/tally.js';
import { countScore } from '../history/releases.js';
import { counted } from '../text/words.js';
import { type Assessed, WORTH_ASKING } from './assessment.js';
import { foldReleases } from './baseline.js';
import type { BroadDrop } from './broad-drop.js';
import { compareMeasures, measureRun } from './measures.js';
import { type DecisionInput, reachVerdict } from './verdict.js';

const REMEMBERED_ATTEMPTS = 30;
/** A broad drop that is this likely is worth a warning, although it is not proved. */
const ODDS_WORTH_A_WARNING = 10;
/** A repeat that takes under this share of the first attempt's time, with the same words, was probably not computed. */
const CACHED = { share: 0.25, leastFirstMs: 40, repeats: 2 };

/** Turns the assessments into a run's results, its verdict, and the records that the next run starts from. */
export function decide(assessed: Assessed[], drop: BroadDrop, input: DecisionInput, gate: GateSettings): Decision {
  const { comparison, wholeSuite } = input;
  const { baseline, replaces } = comparison;
  const caseRuns = assessed.map(({ caseRun }) => caseRun);
  const dropped = new Set(drop.holds ? drop.stumbled : []);
  const isDropOwn = drop.holds && drop.inheritedFrom === undefined && !(drop.isOnOldVersionToo && input.isPreview);
  const found = assessed.map((one) => {
    const isDropped = dropped.has(one);
    const failsOnOldVersion = one.failsOnOldVersion || (isDropped && drop.isOnOldVersionToo);
    return toResult({ ...one, failsOnOldVersion, status: isDropped && isDropOwn ? 'failed' : one.status }, input);
  });
  const isSettled = isDropOwn || found.some((result) => isOwnRegression(result) && !result.unconfirmed);
  const results = isSettled ? found.map(creditPasses) : found;
  const measured = compareMeasures(caseRuns, input, gate);
  const ofSuite = [...(isDropOwn ? [explainDrop(drop)] : []), ...measured.reasons];
  const { cases: ruled, ...verdict } = reachVerdict(input, results, ofSuite, gate);
  const outcome = { verdict: verdict.verdict, version: input.label, isDropped: isDropOwn };
  const cases = ruled.map((result, index) =>
    Object.assign(result, updateRecord(assessed[index] as Assessed, result, outcome)),
  );
  const recovered = assessed.filter(
    ({ caseRun: { baseline }, status, unconfirmed, odds }) =>
      baseline.block && status === 'passed' && !unconfirmed && odds < 1,
  );
  return {
    ...verdict,
    score: countScore(cases),
    measures: measureRun(cases),
    regressions: cases.filter(isOwnRegression).length,
    fixes: cases.filter(({ change }) => change === 'fixed').length,
    recovered: recovered.length > 0 ? recovered.map(({ caseRun }) => caseRun.testCase.id) : undefined,
    baseline: baseline?.version ?? null,
    baseline_run: baseline?.run ?? null,
    rollback: replaces ? { from: replaces.version, loses: findLost(replaces, cases, wholeSuite) } : null,
    ...(wholeSuite ? findRemoved(comparison, cases) : { removed: [], removed_passing: [] }),
    warnings: [
      ...warnOfDrop(drop, isDropOwn),
      ...measured.warnings,
      ...warnOfLiveFailures(cases, comparison),
      ...warnOfCache(caseRuns),
      ...warnOfBlindSpots(caseRuns, cases),
    ],
    cases,
  };
}

/**
 * A case that blocked this deployment is suspected until its recovery is confirmed, and a run that others block stops
 * short of that. One that has only passed is then no regression of this run, although its block is kept.
 */
function creditPasses(result: CaseResult): CaseResult {
  const [first] = result.attempts;
  const hasFailed = result.attempts.some(({ status }) => status === 'failed');
  if (result.change !== 'regressed' || !result.unconfirmed || hasFailed || first?.status !== 'passed') return result;
  return {
    ...result,
    status: 'passed',
    change: 'unchanged',
    shown: first,
    before: undefined,
    record_before: undefined,
  };
}

function describeDrop({ passing, stumbled }: BroadDrop): string {
  const rate = (tallies: Tally[]): string =>
    `${Math.round((100 * tallies.reduce((sum, one) => sum + one.passes / (sizeTally(one) || 1), 0)) / tallies.length)}%`;
  const [before, now] = [passing.map(({ caseRun }) => caseRun.baseline.record), passing.map((one) => one.now)];
  return `${stumbled.length} of the ${passing.length} cases that usually pass failed an attempt, and their pass rate fell from ${rate(before)} to ${rate(now)}`;
}

const explainDrop = (drop: BroadDrop): Reason => ({
  cause: 'broad_drop',
  text: `A broad drop: ${describeDrop(drop)}.`,
  cases: drop.stumbled.map(({ caseRun }) => caseRun.testCase.id),
});

function warnOfDrop(drop: BroadDrop, isOwn: boolean): string[] {
  if (drop.holds && drop.inheritedFrom)
    return [`A broad drop is inherited from ${drop.inheritedFrom}, so it does not block this preview.`];
  if (drop.isOnOldVersionToo)
    return [`The old version shows the ${isOwn ? 'same' : 'same broad'} drop, so its cause is not this change.`];
  return !drop.holds && drop.odds >= ODDS_WORTH_A_WARNING
    ? [`The suite may have dropped, which is not proved: ${describeDrop(drop)}.`]
    : [];
}

function toResult(
  { caseRun, status, change, unconfirmed, failsOnOldVersion }: Assessed,
  { comparison, isPreview }: DecisionInput,
): CaseResult {
  const { testCase, baseline, attempts, setAside, onOldVersion } = caseRun;
  const { id, file, line, fingerprint, known_failure } = testCase;
  const forbidden = attempts.find((attempt) => attempt.called_forbidden_tool);
  const unasked = setAside.length > 0 ? 'It was asked during an outage, and may not be asked again.' : undefined;
  const shown = forbidden ??
    attempts.find((attempt) => attempt.status === status) ?? { ...createBareAttempt(status), reason: unasked };
  const hasChanged = change === 'regressed' || change === 'fixed' || change === 'flaky';
  const outcomes = attempts.map((one) => (one.status === 'passed' ? 'p' : one.status === 'failed' ? 'f' : '')).join('');
  const history = change === 'fixed' && !baseline.passHistory.includes('p') ? '' : baseline.passHistory;
  return {
    id,
    file,
    line,
    status,
    change,
    blocking: false,
    edited: baseline.edited,
    tags: testCase.tags.length > 0 ? testCase.tags : undefined,
    attempts,
    shown,
    inputs: [...shown.turns.map(({ input }) => input), ...testCase.inputs.slice(shown.turns.length)],
    reason: shown.reason ?? (change === 'flaky' ? attempts.find((one) => one.status === 'failed')?.reason : undefined),
    was: baseline.was,
    was_on:
      baseline.was && (!isOutcome(status) || baseline.version !== comparison.baseline?.version)
        ? baseline.version
        : undefined,
    before: hasChanged && baseline.answers?.length ? baseline.answers : undefined,
    record_before: hasChanged && sizeTally(baseline.record) > 0 ? baseline.record : undefined,
    critical: testCase.critical || undefined,
    known_failure,
    called_forbidden_tool: forbidden && true,
    inherited_from: change === 'regressed' ? baseline.inheritedFrom : undefined,
    old_version:
      onOldVersion.length > 0 || failsOnOldVersion
        ? { ...countOutcomes(onOldVersion), fails_too: failsOnOldVersion, excused: failsOnOldVersion && isPreview }
        : undefined,
    newer: baseline.newer || undefined,
    unconfirmed: unconfirmed || undefined,
    set_aside: setAside.length || undefined,
    fingerprint,
    track: `${history}${outcomes}`.slice(-REMEMBERED_ATTEMPTS),
  };
}

/** What the next run is to know of a case. Attempts in a blocked run say nothing of how it usually does. */
function updateRecord(
  { caseRun: { baseline }, now, odds }: Assessed,
  { status, change, unconfirmed, blocking }: CaseResult,
  run: { verdict: Verdict; version: string; isDropped: boolean },
): Pick<CaseResult, 'record' | 'doubt' | 'blocked_since'> {
  const { record, doubt, block } = baseline;
  const kept = { record, doubt, blocked_since: block?.since };
  if (!isOutcome(status)) return kept;
  if (change === 'fixed') return unconfirmed ? kept : { record: now };
  if (run.verdict === 'passed' && (change === 'regressed' || run.isDropped)) return { record: now };
  if (change === 'regressed' && !unconfirmed)
    return { ...kept, blocked_since: block?.since ?? (blocking ? run.version : undefined) };
  if ((change === 'regressed' || (unconfirmed && block)) && run.verdict === 'blocked') return kept;
  if (run.verdict === 'blocked')
    return { record: sizeTally(record) === 0 && status === 'passed' ? now : record, doubt };
  const latest = addTallies(now, doubt);
  if (odds < WORTH_ASKING || sizeTally(record) === 0) return { record: addTallies(record, latest) };
  return {
    record,
    doubt: { ...latest, since: doubt?.since ?? block?.since ?? run.version },
    blocked_since: unconfirmed ? block?.since : undefined,
  };
}

/** A preview answers for a failure that the live release did not confirm, and its author should know of that. */
function warnOfLiveFailures(cases: CaseResult[], { inheritsFrom: [live] }: Comparison): string[] {
  const failed = new Set(live?.cases.filter(({ status }) => status === 'failed').map(({ id }) => id));
  const shared = cases.filter((result) => result.blocking && isOwnRegression(result) && failed.has(result.id)).length;
  if (shared === 0) return [];
  return [
    `${counted(shared, 'blocking case')} also failed on ${live?.version}, unconfirmed or with a pass since, so the cause may not be this change. agent.baseline_url would tell.`,
  ];
}

function warnOfCache(cases: CaseRun[]): string[] {
  const cached = cases.filter(({ attempts: [first, ...repeats] }) => {
    const time = (first && sumLatency(first)) ?? 0;
    const isCopy = (one: Attempt): boolean =>
      one.turns.at(-1)?.actual_output === first?.turns.at(-1)?.actual_output &&
      (sumLatency(one) ?? time) < time * CACHED.share;
    return time >= CACHED.leastFirstMs && repeats.length >= CACHED.repeats && repeats.every(isCopy);
  });
  // The first replies of any run are slow, so a few quick repeats among many are no sign.
  const repeated = cases.filter(({ attempts }) => attempts.length > CACHED.repeats);
  if (cached.length === 0 || cached.length * 2 < repeated.length) return [];
  return [
    `Repeats of ${counted(cached.length, 'case')} look cached: the same answer in a fraction of the time, which is no new evidence. Put {{attempt}} in agent.body or agent.headers to get past the cache.`,
  ];
}

function findRemoved(comparison: Comparison, cases: CaseResult[]): Pick<Run, 'removed' | 'removed_passing'> {
  const present = new Set(cases.map(({ id }) => id));
  const removed = [...foldReleases(comparison).values()].filter(({ id }) => !present.has(id));
  return {
    removed: removed.map(({ id }) => id),
    removed_passing: removed.filter(({ held }) => held.was === 'passed').map(({ id }) => id),
  };
}

function findLost(replaced: Run, cases: CaseResult[], wholeSuite: boolean): string[] {
  const statuses = new Map(cases.map(({ id, status }) => [id, status]));
  const isLost = (id: string): boolean => statuses.get(id) === 'failed' || (wholeSuite && !statuses.has(id));
  return replaced.cases.filter(({ id, status }) => status === 'passed' && isLost(id)).map(({ id }) => id);
}

function warnOfBlindSpots(caseRuns: CaseRun[], cases: CaseResult[]): string[] {
  const unguarded = cases.filter(({ status, was }) => status === 'unscored' && was === 'passed').length;
  const answered = caseRuns.filter(({ attempts }) => attempts.some(({ turns }) => turns.length > 0));
  const areToolChecksBlind =
    answered.some(({ testCase }) => testCase.assertions.some(({ readsTools }) => readsTools)) &&
    !answered.some(({ attempts }) => attempts.some(({ saw_tool_call }) => saw_tool_call));
  return [
    unguarded > 0 &&
      `${counted(unguarded, 'case')} that passed before can no longer be scored, so a regression there would go unseen.`,
    areToolChecksBlind &&
      'No reply showed a tool call, so the tool checks may be blind. Check that the agent reports its calls.',
  ].filter((warning) => warning !== false);
}
