import type { Attempt, Turn } from '../core/attempt.js';
import { createBareAttempt, isOutcome } from '../core/attempt.js';
import { type Case, isScorable } from '../core/case.js';
import type { ReplacedCheck } from '../core/run.js';
import { type CaseResult, isOwnRegression, type Run, type Trade } from '../core/run.js';
import { countScore } from '../core/score.js';
import type { CaseState } from '../core/state.js';
import { countOutcomes, sizeTally, writeTrack } from '../core/tally.js';
import { measureLikeness } from '../text/similarity.js';
import type { Assessment } from './assessment.js';
import { failsOnOldVersion, listFailedChecks } from './excuses.js';
import { findHeldOutcome, type Gate, sumSettled } from './gate.js';
import { compareMeasures, measureRun } from './measures.js';
import { listNotices } from './notices.js';
import { findLikeness, updateStates } from './states.js';
import { assessRun, type RunAssessment } from './suite.js';
import type { Decision, LoggedAttempt, RunEnding } from './types.js';
import { listIds, reachVerdict } from './verdict.js';

/** Answers that vary at all vary by this much more, now and then, than they have been seen to. */
const LIKENESS_MARGIN = 0.15;
const UNSCORED = { status: 'unscored', change: 'unchanged', excuse: undefined } as const;

/** The verdict on a log, with each case's result and what is to be remembered. */
export function decide(gate: Gate, log: LoggedAttempt[], ending: RunEnding): Decision {
  const { baseline, replaces } = gate.comparison;
  const run = assessRun(gate, log);
  const { drop } = run;
  const trade = findTrade(run);
  const measured = compareMeasures(gate, run.cases);
  const { blocking, isAccepted, ...ruling } = reachVerdict(gate, run, ending, trade, measured.grounds);
  const states = updateStates(gate, run, { verdict: ruling.verdict, isAccepted });

  const [after, dropped] = [new Map(Object.entries(states)), new Set(drop.isProved ? drop.stumbled : [])];
  const results = run.cases.flatMap((one) => {
    const { id, isHeld, assertions } = one.subject.testCase;
    if (isHeld && !blocking.has(id)) return [];
    const failsThereToo = failsOnOldVersion(one) || (dropped.has(one) && drop.isOnOldVersionToo);
    // The cases of a broad drop count as failed, so that the score shows it.
    const isDropped = dropped.has(one) && drop.blocks && trade.net === 'worse';
    const result = toResult(gate, isDropped ? { ...one, status: 'failed' } : one, after.get(id), failsThereToo);
    // Checks that are only held once more give a case no score.
    const isUnscored = !blocking.has(id) && assertions.every((each) => !each.scores || each.isHeld);
    return Object.assign(
      result,
      { blocking: blocking.has(id) },
      isUnscored && isScorable(one.subject.testCase) && UNSCORED,
    );
  });
  const removed = new Set(gate.cases.flatMap(({ id, isHeld }) => (isHeld ? id : [])));
  const own = results.filter(({ id }) => !removed.has(id));
  const recovered = run.cases.filter(
    ({ subject, status }) =>
      status === 'passed' && (subject.block ?? subject.state?.loss)?.proved && !after.get(subject.testCase.id)?.loss,
  );
  return {
    ...ruling,
    score: countScore(own),
    measures: measureRun(own),
    trade: trade.lost.length + trade.gained.length > 0 || trade.net !== 'level' ? trade : undefined,
    regressions: results.filter(isOwnRegression).length,
    fixes: results.filter(({ change }) => change === 'fixed').length,
    recovered: recovered.length > 0 ? listIds(recovered) : undefined,
    baseline: baseline?.version ?? null,
    baseline_run: baseline?.run ?? null,
    baseline_score: baseline?.score,
    rollback: replaces ? { from: replaces.version, loses: findLost(replaces, own, gate.whole_suite) } : null,
    ...findRemoved(gate),
    notices: [...listNotices(gate, run, ruling.complete ? ending.stop : undefined), ...measured.notices],
    cases: results,
    states,
  };
}

/** A drop that is proved of the whole suite, with nothing gained, is worse whatever its first attempts say. */
function findTrade({ cases, drop, net }: RunAssessment): Trade {
  const lost = cases.filter(
    ({ change, excuse }) => change === 'regressed' && (excuse?.kind ?? 'accepted') === 'accepted',
  );
  const gained = cases.filter(({ change, subject }) => change === 'fixed' && !subject.isEdited);
  return { lost: listIds(lost), gained: listIds(gained), net: drop.isProved && gained.length === 0 ? 'worse' : net };
}

function toResult(gate: Gate, one: Assessment, after: CaseState | undefined, failsThereToo: boolean): CaseResult {
  const { subject, attempts, setAside, onOldVersion, onStoredAnswer, status, change, test } = one;
  const { testCase, state, was, isEdited } = subject;
  const guard = change === 'regressed' ? test?.guard : undefined;
  const forbidden = attempts.find((attempt) => attempt.called_forbidden_tool);
  const unasked = setAside.length > 0 ? 'It was asked during an outage, and may not be asked again.' : undefined;
  const shown = forbidden ??
    attempts.find(({ checks }) => checks.some((check) => check.id === guard && check.status === 'failed')) ??
    attempts.find((attempt) => attempt.status === status) ?? { ...createBareAttempt(status), reason: unasked };
  const hasChanged = change === 'regressed' || change === 'fixed' || change === 'flaky';
  const before = state && !isEdited ? state : undefined;
  const now = after?.fingerprint === testCase.fingerprint ? after : before;
  const isRecorded = now !== undefined && now.recent !== before?.recent;
  const others = [...setAside, ...onOldVersion, ...onStoredAnswer];
  const recordBefore = hasChanged && before ? sumSettled(before) : undefined;
  const answers = gate.comparison.answers.get(testCase.id);
  const isAnswerChanged = hasAnswerChanged(one, shown, answers);
  const failed = listFailedChecks(attempts);
  const isHeld = testCase.isHeld || testCase.assertions.some((each) => each.isHeld && failed.includes(each.id));
  return {
    id: testCase.id,
    file: testCase.file,
    line: testCase.line,
    fingerprint: testCase.fingerprint,
    status,
    change,
    blocking: false,
    excuse: status === 'passed' ? subject.covers.find(({ excuse }) => excuse.kind === 'rollback')?.excuse : one.excuse,
    lost_check: guard,
    unconfirmed: one.isUnconfirmed || undefined,
    edited: isEdited,
    replaced: status === 'passed' ? listReplaced(testCase, shown) : undefined,
    held: isHeld || undefined,
    answer_changed: isAnswerChanged || undefined,
    tags: testCase.tags.length > 0 ? testCase.tags : undefined,
    critical: testCase.critical || undefined,
    known_failure: testCase.known_failure,
    called_forbidden_tool: forbidden && true,
    attempts,
    other_attempts: others.length > 0 ? others : undefined,
    set_aside: setAside.length || undefined,
    old_version:
      onOldVersion.length > 0 || failsThereToo
        ? { ...countOutcomes(onOldVersion), fails_too: failsThereToo }
        : undefined,
    shown,
    inputs: [...shown.turns.map(({ input }) => input), ...testCase.inputs.slice(shown.turns.length)],
    reason:
      shown.reason ?? (change === 'flaky' ? attempts.find((each) => each.status === 'failed')?.reason : undefined),
    was,
    was_on: !isOutcome(status) || state?.version !== gate.comparison.baseline?.version ? state?.version : undefined,
    before: (hasChanged || isEdited || isAnswerChanged ? answers : undefined)?.map(
      ({ input, actual_output, tools_called, retrieval_context }) => ({
        ...{ actual_output, tools_called, retrieval_context },
        input: isEdited && !testCase.inputs.includes(input) ? input : undefined,
      }),
    ),
    fixed_in: change === 'fixed' ? undefined : now?.fixed_in,
    track: `${now?.recent.join('') ?? ''}${isRecorded ? '' : writeTrack(attempts)}`,
    record: now ? sumSettled(now) : { passes: 0, failures: 0 },
    record_before: recordBefore && sizeTally(recordBefore) > 0 ? recordBefore : undefined,
    doubt: now?.doubt,
    blocked_since: after?.loss?.proved && after.loss.since,
  };
}

function hasAnswerChanged({ subject, attempts }: Assessment, shown: Attempt, before: Turn[] | undefined): boolean {
  const [was, now] = [before?.at(-1), shown.turns.at(-1)];
  if (!was?.actual_output || !now?.actual_output || was.input !== now.input) return false;
  const likeness = measureLikeness(was.actual_output, now.actual_output);
  const usual = likeness < 1 ? findLikeness(attempts, subject.state?.likeness) : undefined;
  return usual !== undefined && likeness < (usual === 1 ? 1 : usual - LIKENESS_MARGIN);
}

function listReplaced({ assertions }: Case, { replaced_checks }: Attempt): ReplacedCheck[] | undefined {
  return replaced_checks?.map(({ id, name, reason }) => {
    const present = assertions.filter((one) => !one.isReplaced && !one.isHeld && one.scores);
    const successors = present.filter((one) => one.name === name);
    return {
      was: assertions.find((one) => one.id === id)?.expected ?? {},
      now: (successors.length > 0 ? successors : present).map(({ expected }) => expected),
      reason,
    };
  });
}

function findRemoved({ whole_suite, cases, comparison }: Gate): Pick<Run, 'removed' | 'removed_passing'> {
  const present = new Set(cases.flatMap(({ id, isHeld }) => (isHeld ? [] : id)));
  const states = new Map(Object.entries(comparison.states));
  const known = new Set([...(comparison.baseline?.cases ?? []).map(({ id }) => id), ...states.keys()]);
  const removed = whole_suite ? [...known].filter((id) => !present.has(id)) : [];
  const hasPassed = (state?: CaseState): boolean => state !== undefined && findHeldOutcome(state) === 'passed';
  return { removed, removed_passing: removed.filter((id) => hasPassed(states.get(id))) };
}

function findLost(replaced: Run, cases: CaseResult[], wholeSuite: boolean): string[] {
  const statuses = new Map(cases.map(({ id, status }) => [id, status]));
  const isLost = (id: string): boolean => statuses.get(id) === 'failed' || (wholeSuite && !statuses.has(id));
  return replaced.cases.filter(({ id, status }) => status === 'passed' && isLost(id)).map(({ id }) => id);
}
