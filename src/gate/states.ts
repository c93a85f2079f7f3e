import { type Attempt, getLastAnswer, isOutcome } from '../core/attempt.js';
import type { Verdict } from '../core/run.js';
import type { CaseState, CaseStates, Loss } from '../core/state.js';
import { addTallies, countTrack, NO_ATTEMPTS, writeTrack } from '../core/tally.js';
import { measureLikeness } from '../text/similarity.js';
import { type Assessment, DECISIVE_ODDS, isProvedLoss } from './assessment.js';
import { WINDOW } from './evidence.js';
import { coversDecline, findExcuse, listFailedChecks, listKnownChecks } from './excuses.js';
import type { Gate, Subject } from './gate.js';
import { countSplitRatings } from './ratings.js';
import type { RunAssessment } from './suite.js';

/** How a run ended, as far as the records care. */
interface RunOutcome {
  verdict: Verdict;
  /** `--accept` let it through. */
  isAccepted: boolean;
}

/** Whether a case's record starts over if this release passes, whatever its attempts are. */
export const startsAnew = (gate: Gate, subject: Subject): boolean =>
  !subject.state ||
  subject.isEdited ||
  coversDecline(gate, subject) ||
  subject.covers.some(({ excuse }) => excuse.kind === 'accepted');

/** What is remembered after this run. */
export function updateStates(gate: Gate, { cases, outages }: RunAssessment, outcome: RunOutcome): CaseStates {
  const keepsOthers = gate.isRelease && outcome.verdict !== 'passed';
  const states = new Map(keepsOthers ? Object.entries(gate.comparison.states) : []);
  // Failures that never ended, controls and all, may be an outage's and not this build's.
  const isAttributable = !(outages.open?.isOngoing && outages.open.isProbed);
  for (const one of cases) {
    const { testCase, state: before } = one.subject;
    const state = gate.isRelease ? updateRecord(gate, one, outcome) : before;
    const loss = outcome.verdict === 'passed' ? undefined : findLoss(gate, one, isAttributable);
    if (state && (gate.isRelease || loss) && !testCase.isHeld)
      states.set(testCase.id, state.loss === loss ? state : { ...state, loss });
  }
  return Object.fromEntries(states);
}

function findLoss({ version }: Gate, one: Assessment, isAttributable: boolean): Loss | undefined {
  const { subject, status, change, attempts, test } = one;
  const earlier = subject.block ?? subject.state?.loss;
  if (!isOutcome(status) || !isAttributable) return earlier;
  if (change !== 'regressed')
    return earlier?.proved && (test?.open || one.now.passes === 0) && test ? earlier : undefined;
  const loss: Loss = { since: earlier?.since ?? version, checks: listFailedChecks(attempts) };
  if (isProvedLoss(one)) return { ...loss, proved: true, guard: test?.guard };
  return earlier?.proved ? { ...earlier, ...loss } : loss;
}

function updateRecord(gate: Gate, one: Assessment, { verdict, isAccepted }: RunOutcome): CaseState | undefined {
  const { subject, status, change, excuse, isUnconfirmed } = one;
  const { state, isEdited } = subject;
  if (!isOutcome(status) || (excuse?.kind === 'rollback' && status === 'failed')) return state;
  if (change === 'fixed') return isUnconfirmed ? state : addAttempts(gate, one);
  const isNew = !state || isEdited;
  if (verdict !== 'passed') {
    if (isNew) return status === 'passed' ? addAttempts(gate, one) : state;
    // Attempts in a blocked run say nothing of how a case usually does.
    return verdict === 'blocked' || change === 'regressed' || excuse ? state : addAttempts(gate, one, state);
  }
  const isGivenUp = excuse !== undefined && status === 'failed' && subject.was === 'passed';
  return addAttempts(gate, one, isAccepted || isGivenUp || startsAnew(gate, subject) ? undefined : state);
}

/** Adds this release's attempts to a state, or starts one from them. */
function addAttempts({ version }: Gate, one: Assessment, state?: CaseState): CaseState {
  const { subject, attempts, now, test } = one;
  const recent = [...(state?.recent ?? []), writeTrack(attempts)];
  const oldest = recent.length < WINDOW.releases ? '' : (recent.shift() as string);
  const isInDoubt = state && test && test.guard === undefined && test.evidence.odds ** 2 >= DECISIVE_ODDS;
  return {
    fingerprint: subject.testCase.fingerprint,
    code: subject.testCase.code,
    version,
    record: addTallies(state?.record ?? NO_ATTEMPTS, countTrack(oldest)),
    recent,
    checks: countChecks(attempts, state),
    doubt:
      isInDoubt && (state.doubt || now.failures > 0)
        ? { ...addTallies(now, state.doubt), since: state.doubt?.since ?? version }
        : undefined,
    known: subject.testCase.known_failure === undefined ? undefined : listKnown(one, state !== undefined),
    split_ratings: (state?.split_ratings ?? 0) + countSplitRatings(attempts) || undefined,
    saw_tool_call: state?.saw_tool_call ?? attempts.find(({ saw_tool_call }) => saw_tool_call)?.saw_tool_call,
    fixed_in: one.change === 'fixed' ? version : state?.fixed_in,
    likeness: findLikeness(attempts, state?.likeness),
  };
}

/** How alike the least alike answers of one build have been. Hidden answers tell nothing. */
export function findLikeness(attempts: Attempt[], before?: number): number | undefined {
  const [first, ...others] = attempts.map(({ turns }) => getLastAnswer(turns)).filter(Boolean);
  const seen = others.map((other) => Math.floor(100 * measureLikeness(first as string, other)) / 100);
  return seen.length === 0 ? before : Math.min(before ?? 1, ...seen);
}

/** An assertion that no longer applies is forgotten. */
function countChecks(attempts: Attempt[], state?: CaseState): CaseState['checks'] {
  const counts = new Map<string, [number, number]>();
  const earlier = new Map(Object.entries(state?.checks ?? {}));
  for (const { id, status } of attempts.flatMap(({ checks }) => checks)) {
    const [passes, failures] = counts.get(id) ?? earlier.get(id) ?? [0, 0];
    if (status === 'passed') counts.set(id, [passes + 1, failures]);
    if (status === 'failed') counts.set(id, [passes, failures + 1]);
  }
  return Object.fromEntries(counts);
}

/** A mark comes to stand for the failures that it has covered, and for those with which a record starts. */
function listKnown({ subject, attempts }: Assessment, goesOn: boolean): string[] | undefined {
  const covered = listFailedChecks(attempts).filter((check) => !goesOn || findExcuse(subject.covers, check));
  const known = [...new Set([...(listKnownChecks(subject) ?? []), ...covered])];
  return known.length > 0 ? known : undefined;
}
