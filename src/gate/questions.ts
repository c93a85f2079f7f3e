import type { Asking } from '../core/attempt.js';
import { type Assertion, onlyForbids } from '../core/case.js';
import { sum } from '../core/lists.js';
import { sizeTally } from '../core/tally.js';
import { type Assessment, isAskable, isProvedLoss } from './assessment.js';
import { findExcuse, listFailedChecks } from './excuses.js';
import { type Gate, SEVERAL, type Subject, WARM_ATTEMPTS } from './gate.js';
import { countLeft, countMissing } from './log.js';
import { assessErrors } from './measures.js';
import { chooseRerating, isJudgeWavering } from './ratings.js';
import { startsAnew } from './states.js';
import { assessRun, type RunAssessment } from './suite.js';
import type { LoggedAttempt, Question, Round } from './types.js';

/** The fewest questions that a round asks, where that many are wanted. A large suite asks a twentieth of its cases. */
const ROUND_SIZE = 8;
/** The pauses for an outage. Each is as long as all before it, within these bounds. */
const PAUSE_MS = { least: 250, most: 8000 };

/** Cases whose latencies differ by less than this keep the order of their files. */
const NOTABLE_MS = 200;

/** A question before it has its place in the log. */
type PendingQuestion = { of: Assessment } & Pick<Question, 'stored' | 'isReserve'> &
  Pick<Asking, 'target' | 'pause_ms'>;

const ask = (of: Assessment, times = 1, more?: Partial<PendingQuestion>): PendingQuestion[] =>
  Array.from({ length: times }, () => ({ of, ...more }));
const askAgain = (of: Assessment, times = 1): PendingQuestion[] =>
  isAskable(of) ? ask(of, Math.min(times, countLeft(of))) : [];

/** What to ask next. No questions when nothing is left to learn. */
export function chooseRound(gate: Gate, log: LoggedAttempt[]): Round {
  const run = assessRun(gate, log);
  // What can change the verdict comes first, and last the warm-up, which so gets only spare credits.
  const steps = [
    probeOutage,
    askRequired,
    checkStoredAnswers,
    askOldVersion,
    testErrors,
    testDrops,
    confirmFixes,
    warmUp,
  ];
  for (const step of steps) {
    const pending = step(gate, run);
    if (pending.length > 0) return { questions: numberQuestions(gate, run, pending), isRequired: step === askRequired };
  }
  return { questions: [], isRequired: false };
}

function numberQuestions(gate: Gate, { cases, next }: RunAssessment, pending: PendingQuestion[]): Question[] {
  const isWavering = isJudgeWavering(
    gate.subjects,
    cases.flatMap(({ attempts }) => attempts),
  );
  const counts = new Map<Assessment, number>();
  return pending.map(({ of, target, pause_ms, stored, isReserve }, index) => {
    const { subject, attempts, setAside, onOldVersion } = of;
    const count = (counts.get(of) ?? attempts.length + setAside.length + onOldVersion.length) + 1;
    counts.set(of, count);
    return {
      testCase: subject.testCase,
      asked: { order: next.order + index, round: next.round, target, pause_ms },
      number: count,
      knownOn: subject.state?.version,
      isExpectedToPass: subject.was === 'passed' && subject.covers.length === 0,
      ratesAgain: chooseRerating(gate, of, count, isWavering),
      stored,
      isReserve,
    };
  });
}

/** Cases that have passed in this run, and so can show whether the agent is up. The steadiest and least asked come first. */
function listControls({ cases }: RunAssessment): Assessment[] {
  return cases
    .filter((one) => one.now.passes > 0 && !one.subject.testCase.critical && !onlyForbids(one.subject.testCase))
    .filter(isAskable)
    .sort(
      (a, b) =>
        a.now.failures - b.now.failures ||
        a.attempts.length - b.attempts.length ||
        b.subject.past.rate - a.subject.past.rate,
    );
}

/** Asks failed cases again, with controls and any fresh questions. It pauses only when all of a probe has failed. */
function probeOutage(gate: Gate, run: RunAssessment): PendingQuestion[] {
  const { open, waitedMs } = run.outages;
  if (!open) return [];
  const failed = new Set(open.cases);
  const suspects = run.cases
    .filter((one) => failed.has(one.subject) && countLeft(one) > 0)
    .sort((a, b) => b.subject.past.stake - a.subject.past.stake || a.attempts.length - b.attempts.length);
  const fresh = run.cases.filter((one) => one.attempts.length + one.setAside.length === 0).slice(0, SEVERAL);
  const probe = (cases: Assessment[], pause_ms: number): PendingQuestion[] => cases.map((of) => ({ of, pause_ms }));
  if (!open.isOngoing) return suspects.length === 0 ? [] : probe([...suspects.slice(0, SEVERAL), ...fresh], 0);

  const controls = listControls(run);
  // With no control, waiting makes sense only for a whole suite that used to pass and is now wholly down.
  const isAllDown = run.cases.every(({ now, subject }) => now.passes === 0 || onlyForbids(subject.testCase));
  if (controls.length === 0 && !(isAllDown && gate.whole_suite && open.cases.some(({ was }) => was))) return [];
  const others = controls.filter(({ subject }) => !failed.has(subject));
  if (!open.isProbed) return probe([...suspects.slice(0, SEVERAL), ...fresh, ...others.slice(0, SEVERAL)], 0);
  const pause = Math.min(Math.max(waitedMs, PAUSE_MS.least), PAUSE_MS.most, gate.settings.gate.patience - waitedMs);
  return pause > 0 ? probe([...new Set([...controls.slice(0, 1), ...suspects.slice(0, 1)])], pause) : [];
}

/**
 * Every case's first attempt comes before any second. Slow cases go first, so that none is left running alone at the
 * end. The last two steady cases of the first round are its reserve.
 */
function askRequired(gate: Gate, { cases, next }: RunAssessment): PendingQuestion[] {
  const lacking = cases.flatMap((one) => {
    const turns = gate.comparison.answers.get(one.subject.testCase.id) ?? [];
    const time = Math.floor(sum(turns, ({ latency_ms }) => latency_ms) / NOTABLE_MS);
    return ask(one, countMissing(one)).map((question, turn) => ({ question, turn, time }));
  });
  const pending = lacking.sort((a, b) => a.turn - b.turn || b.time - a.time).map(({ question }) => question);
  const isSteady = ({ of: { subject } }: PendingQuestion): boolean =>
    subject.was === 'passed' && subject.covers.length === 0;
  if (next.round > 0) return pending;
  const queued = pending.slice(gate.settings.concurrency, cases.length);
  for (const question of queued.filter(isSteady).slice(-2)) question.isReserve = true;
  return pending;
}

/** The failed assertions of a case that now rate differently than in the baseline, with the change behind each. */
export function listRemeasured(
  { comparison: { changed } }: Gate,
  { subject: { testCase, was, isEdited, covers }, attempts, now }: Assessment,
): Assertion[] {
  if (was !== 'passed' || isEdited || now.failures === 0 || !(changed.judge || changed.matching)) return [];
  const failed = listFailedChecks(attempts).filter((check) => !findExcuse(covers, check));
  return testCase.assertions.filter(
    ({ id, judgeCalls, calls, readsTime, readsResponse }) =>
      failed.includes(id) &&
      (judgeCalls > 0 ? changed.judge : changed.matching && !calls && !readsTime && !readsResponse),
  );
}

/** After a change of judge or of matching, a failure is the agent's only if the baseline's answer still passes. */
function checkStoredAnswers(gate: Gate, { cases }: RunAssessment): PendingQuestion[] {
  return cases.flatMap((of) => {
    const { id, template } = of.subject.testCase;
    // The checks of a case with a template were filled from that attempt's own `setup`.
    const turns = template ? undefined : gate.comparison.answers.get(id);
    const isChecked = (assertion: Assertion): boolean =>
      of.onStoredAnswer.some(({ checks }) => checks[0]?.id === assertion.id);
    return (turns ? listRemeasured(gate, of) : [])
      .filter((assertion) => !isChecked(assertion))
      .map((assertion): PendingQuestion => ({ of, target: 'stored', stored: turns && { assertion, turns } }));
  });
}

export const countOnOldVersion = ({ limit, testCase }: Subject): number =>
  testCase.ask_once ? 0 : Math.min(WARM_ATTEMPTS, limit);

function askOldVersion(gate: Gate, { cases, drop }: RunAssessment): PendingQuestion[] {
  if (!gate.hasOldVersion) return [];
  const inDoubt = cases.filter(
    ({ test, change }) => change === 'regressed' && (test?.isProved || (test?.now.failures ?? 0) >= SEVERAL),
  );
  return [...new Set([...inDoubt, ...(drop.isProved ? drop.stumbled.slice(0, ROUND_SIZE) : [])])]
    .filter(({ onOldVersion, blocksOnSight }) => onOldVersion.length === 0 && !blocksOnSight)
    .flatMap((one) => ask(one, countOnOldVersion(one.subject), { target: 'old_version' }));
}

/** Server errors that are retried cost no case, so a rise in them is confirmed with cases that pass. */
function testErrors(gate: Gate, run: RunAssessment): PendingQuestion[] {
  if (!assessErrors(gate, run.cases).isOpen) return [];
  const controls = listControls(run).slice(0, ROUND_SIZE);
  return controls.flatMap((one) => askAgain(one, Math.ceil(ROUND_SIZE / controls.length)));
}

export const isBlocked = ({ cases, drop }: RunAssessment): boolean => drop.blocks || cases.some(isProvedLoss);

function testDrops(gate: Gate, run: RunAssessment): PendingQuestion[] {
  const { cases, drop } = run;
  const size = Math.max(ROUND_SIZE, Math.ceil(cases.length / 20));
  const open = cases
    .filter((one) => one.test?.open && isAskable(one))
    .sort((a, b) => (b.test?.evidence.strength ?? 0) - (a.test?.evidence.strength ?? 0));
  if (isBlocked(run)) {
    // The verdict stands. What is left is to name the worst cases, and to see whether earlier losses are mended.
    const room = SEVERAL - cases.filter(isProvedLoss).length;
    const spent = cases
      .filter(({ now }) => now.failures > 0)
      .reduce((all, { attempts }) => all + attempts.length - 1, 0);
    const worst = open.filter(({ change }) => change === 'regressed');
    const mending = open.filter(({ subject, now }) => (subject.block ?? subject.state?.loss) && now.failures === 0);
    const mayName = room > 0 && spent < SEVERAL * gate.settings.gate.max_attempts + cases.length;
    return askWithControls([...(mayName ? worst.slice(0, room) : []), ...mending], run);
  }
  const suspects = open.slice(0, size);
  const asked = new Set(suspects);
  return [
    ...askWithControls(suspects, run),
    ...drop.wants.flatMap((one) => (asked.has(one) ? [] : { of: one })).slice(0, size - suspects.length),
    ...cases.flatMap((one) => (one.wants?.to === 'score' && !asked.has(one) ? askAgain(one, one.wants.attempts) : [])),
  ].filter(createLimiter());
}

/** Keeps a round within each case's limit, whatever its questions are for. */
function createLimiter(): (question: PendingQuestion) => boolean {
  const counts = new Map<Assessment, number>();
  return ({ of }) => (counts.set(of, (counts.get(of) ?? 0) + 1).get(of) as number) <= countLeft(of);
}

/** Concurrent retries can all hit one outage, so two passing cases go along as controls where a drop may be proved. */
function askWithControls(suspects: Assessment[], run: RunAssessment): PendingQuestion[] {
  const pending = suspects.flatMap((one) => askAgain(one, one.test?.open?.attempts));
  if (!suspects.some(({ test }) => test?.open?.mayProve && test.now.passes === 0)) return pending;
  const controls = listControls(run).filter(({ now, test }) => now.failures === 0 && !test?.open);
  const [first, last] = controls.slice(0, 2).map((one) => ask(one));
  return [...(first ?? []), ...pending, ...(last ?? [])];
}

const confirmFixes = (_: Gate, { cases }: RunAssessment): PendingQuestion[] =>
  cases.flatMap((one) => (one.wants?.to === 'fix' ? askAgain(one, one.wants.attempts) : []));

/** The attempts that a release adds to a case, to bring its record up to `WARM_ATTEMPTS`. */
export function countWarmUp(gate: Gate, subject: Subject, made: number, isAnew: boolean): number {
  if (!gate.isRelease || !gate.settings.gate.confirm_new || subject.testCase.critical) return 0;
  return Math.max(0, Math.min(WARM_ATTEMPTS - (isAnew ? 0 : sizeTally(subject.past.total)), subject.limit) - made);
}

/** A case that has nothing to lose is not warmed up. One that fails may still have a check to guard. */
function warmUp(gate: Gate, run: RunAssessment): PendingQuestion[] {
  const isBlockedAsItIs = isBlocked(run);
  const isAccepted = isBlockedAsItIs && gate.accept !== undefined;
  return run.cases.flatMap((one) => {
    const { subject, attempts, now, change } = one;
    const isAnew = isAccepted || startsAnew(gate, subject);
    // A blocked release adds to no record. It only starts those of new and edited cases that pass.
    if (
      isBlockedAsItIs &&
      !isAccepted &&
      !((!subject.state || subject.isEdited) && change !== 'regressed' && now.passes > 0)
    )
      return [];
    const scores = (check: string): boolean =>
      subject.testCase.assertions.some((each) => each.id === check && each.scores);
    const hasPassed =
      now.passes > 0 ||
      (!isAnew && subject.past.total.passes > 0 && change !== 'regressed') ||
      attempts.some(({ checks }) => checks.some(({ id, status }) => status === 'passed' && scores(id)));
    return hasPassed ? askAgain(one, countWarmUp(gate, subject, attempts.length, isAnew)) : [];
  });
}
