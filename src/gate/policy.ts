import { createBareAttempt, isOutcome } from '../model/attempt.js';
import type { CaseRun, Comparison, Decision, GateInput, Policy } from '../model/policy.js';
import { countScore } from '../model/releases.js';
import { type CaseResult, hasCause, isOwnRegression, type Run } from '../model/run.js';
import type { GateSettings } from '../model/settings/gate.js';
import { counted } from '../model/text/words.js';
import { findLastOutcome, resultsToMatch } from './baseline.js';
import { findBroadDrop } from './broad-drop.js';
import {
  ENOUGH_REGRESSIONS,
  extendPassHistory,
  isAnswerable,
  limitAttempts,
  listOutcomes,
  settle,
} from './confirming.js';
import { reachVerdict } from './verdict.js';

/** Each error has had its retries, so this many in a row end a case's confirming. */
const ERRORS_THAT_END_CONFIRMING = 2;

export function createPolicy(gate: GateSettings): Policy {
  return { next: (cases) => chooseNext(cases, gate), decide: (input) => decide(input, gate) };
}

/** Suspected regressions first, and no more of them than it takes to block. Then fixes and new passes. */
function chooseNext(cases: CaseRun[], gate: GateSettings): CaseRun[] {
  const settled = cases.map((caseRun) => ({ caseRun, ...settle(caseRun, gate) }));
  const held = settled.filter(
    ({ caseRun, change, unconfirmed }) => change === 'regressed' && !unconfirmed && isAnswerable(caseRun),
  );
  if (held.length >= ENOUGH_REGRESSIONS) return [];
  const open = settled.filter(({ unconfirmed }) => unconfirmed);
  const suspected = open.filter(({ change }) => change === 'regressed');
  const canAsk = ({ testCase, attempts }: CaseRun): boolean =>
    attempts.length < limitAttempts(testCase, gate) &&
    attempts.slice(-ERRORS_THAT_END_CONFIRMING).some(({ status }) => isOutcome(status));
  const askable = (suspected.length > 0 ? suspected : open).map(({ caseRun }) => caseRun).filter(canAsk);
  return suspected.length > 0 ? askable.slice(0, 1) : askable;
}

function decide(input: GateInput, gate: GateSettings): Decision {
  const { comparison, wholeSuite } = input;
  const results = input.cases.map((caseRun) => toResult(caseRun, gate));
  const broadDrop = findBroadDrop(input.cases);
  const droppedBefore = broadDrop && comparison.inheritsFrom.find((release) => hasCause(release, 'broad_drop'));
  const { cases, ...verdict } = reachVerdict(input, results, droppedBefore ? undefined : broadDrop, gate);
  const { baseline, replaces } = comparison;
  return {
    ...verdict,
    score: countScore(cases),
    regressions: cases.filter(isOwnRegression).length,
    fixes: cases.filter(({ change }) => change === 'fixed').length,
    baseline: baseline?.version ?? null,
    baseline_run: baseline?.run ?? null,
    rollback: replaces ? { from: replaces.version, loses: findLost(replaces, cases, wholeSuite) } : null,
    ...(wholeSuite ? findRemoved(comparison, cases) : { removed: [], removed_passing: [] }),
    warnings: [
      ...(droppedBefore
        ? [`A broad drop is inherited from ${droppedBefore.version}, so it does not block this preview.`]
        : []),
      ...warnOfBlindSpots(input.cases, cases),
    ],
    cases,
  };
}

function toResult(caseRun: CaseRun, gate: GateSettings): CaseResult {
  const { testCase, baseline, attempts } = caseRun;
  const { id, file, line, fingerprint, known_failure } = testCase;
  const { status, change, unconfirmed } = settle(caseRun, gate);
  const forbidden = attempts.find((attempt) => attempt.called_forbidden_tool);
  const shown = forbidden ?? attempts.find((attempt) => attempt.status === status) ?? createBareAttempt(status);
  const hasChanged = change === 'regressed' || change === 'fixed' || change === 'flaky';
  return {
    ...{ id, file, line, status, change, blocking: false, edited: baseline.edited, attempts, shown },
    inputs: [...shown.turns.map(({ input }) => input), ...testCase.inputs.slice(shown.turns.length)],
    reason: shown.reason ?? (change === 'flaky' ? attempts.find((one) => one.status === 'failed')?.reason : undefined),
    was: baseline.was,
    was_on: baseline.was && !isOutcome(status) ? baseline.version : undefined,
    before: hasChanged && baseline.answers?.length ? baseline.answers : undefined,
    critical: testCase.critical || undefined,
    known_failure,
    called_forbidden_tool: forbidden && true,
    inherited_from: change === 'regressed' ? baseline.inheritedFrom : undefined,
    newer: baseline.newer || undefined,
    unconfirmed: unconfirmed || undefined,
    fingerprint,
    track: extendPassHistory(baseline.passHistory, listOutcomes(caseRun), change === 'fixed'),
  };
}

function findRemoved(comparison: Comparison, cases: CaseResult[]): Pick<Run, 'removed' | 'removed_passing'> {
  const present = new Set(cases.map(({ id }) => id));
  const removed = [...resultsToMatch(comparison).values()]
    .map(({ result }) => result)
    .filter(({ id }) => !present.has(id));
  return {
    removed: removed.map(({ id }) => id),
    removed_passing: removed.filter((result) => findLastOutcome(result) === 'passed').map(({ id }) => id),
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
