import type { GateSettings } from '../config/settings/gate.js';
import { type CaseStatus, isOutcome } from '../core/attempt.js';
import { type Case, isScorable } from '../core/case.js';
import type { CaseRun } from '../core/policy.js';
import type { Change } from '../core/run.js';
import { addTallies, countOutcomes, sizeTally, type Tally } from '../core/tally.js';
import type { Belief } from './evidence.js';

/** A record this long tells a break from bad luck. */
const WARM_ATTEMPTS = 5;
/** A record with a failure in it is not on the floor, so it takes more passes to do the same. */
const PASSES_AFTER_A_FAILURE = 8;
/** Evidence below these odds is not worth another attempt, nor carrying to the next run. */
export const WORTH_ASKING = 2.5;
const ODDS_OF_A_FIX = 10;
const ODDS_OF_A_RECOVERY = 100;
const SHARE_THAT_CLEARS = 1 / 3;
/** When credits or errors end the asking, this many failures and no pass are "every attempt". */
const FEWEST_FOR_THE_FLOOR = 6;
/** Each error has had its retries, so this many in a row end a case's asking. */
const ERRORS_THAT_END_ASKING = 2;

/** What the policy holds fixed for one case throughout a run. */
export interface Standard {
  gate: GateSettings;
  /** From its record. */
  belief: Belief;
  /** From its record and its doubt together: what to expect, unless it broke in this very run. */
  beliefLately: Belief;
  /** The odds at which a drop is proved. */
  threshold: number;
  isRelease: boolean;
}

/** Where a case stands after its attempts so far. */
export interface Assessment {
  status: CaseStatus;
  change: Change;
  /** The change is neither proved nor ruled out. */
  unconfirmed?: boolean;
  /** The evidence of a drop, doubt from earlier runs included. */
  odds: number;
  /** Further attempts that are worth making side by side, and what for. */
  wants?: {
    attempts: number;
    to: 'test a drop' | 'settle the score' | 'confirm a fix' | 'warm up';
    mayProve?: boolean;
  };
}

export const limitAttempts = ({ ask_once, repeat }: Case, gate: GateSettings): number =>
  ask_once ? 1 : Math.max(repeat, gate.max_attempts);

export const countAttemptsLeft = ({ testCase, attempts, setAside }: CaseRun, gate: GateSettings): number =>
  limitAttempts(testCase, gate) - attempts.length - setAside.length;

export const canAsk = (caseRun: CaseRun, gate: GateSettings): boolean =>
  countAttemptsLeft(caseRun, gate) > 0 &&
  caseRun.attempts.slice(-ERRORS_THAT_END_ASKING).some(({ status }) => isOutcome(status));

/** Whether a failure of this case can be laid at this run's door. */
export const isAnswerable = ({ testCase, baseline }: CaseRun): boolean =>
  testCase.known_failure === undefined && baseline.inheritedFrom === undefined && !baseline.newer;

/** An edited case starts a new record, and is held to the one pass that it had as it was. */
export const findPast = ({ baseline }: CaseRun): Tally =>
  baseline.edited && baseline.was === 'passed' && sizeTally(baseline.record) === 0
    ? { passes: 1, failures: 0 }
    : baseline.record;

/** The attempts that a release adds to a case that passes, to bring its record up to `WARM_ATTEMPTS`. */
export function countWarmUp(
  { testCase, baseline }: Pick<CaseRun, 'testCase' | 'baseline'>,
  made: number,
  gate: GateSettings,
): number {
  if (!gate.confirm_new || testCase.critical) return 0;
  const wanted = WARM_ATTEMPTS - sizeTally(addTallies(baseline.record, baseline.doubt));
  return Math.max(0, Math.min(wanted, limitAttempts(testCase, gate)) - made);
}

/** `isFinal` says that no more attempts will be made. */
export function assessCase(caseRun: CaseRun, standard: Standard, isFinal: boolean): Assessment {
  const assessment = weighAttempts(caseRun, standard, isFinal);
  const { gate, isRelease } = standard;
  if (!isOutcome(assessment.status) || !canAsk(caseRun, gate)) return { ...assessment, wants: undefined };
  const passes = caseRun.baseline.record.passes + countOutcomes(caseRun.attempts).passes;
  const warmUp =
    isRelease && passes > 0 && assessment.change !== 'regressed'
      ? countWarmUp(caseRun, caseRun.attempts.length, gate)
      : 0;
  const wants = assessment.wants ?? (warmUp > 0 ? { attempts: warmUp, to: 'warm up' } : undefined);
  return {
    ...assessment,
    wants: wants && { ...wants, attempts: Math.min(wants.attempts, countAttemptsLeft(caseRun, gate)) },
  };
}

function weighAttempts(caseRun: CaseRun, standard: Standard, isFinal: boolean): Assessment {
  const { testCase, baseline, attempts, setAside } = caseRun;
  const { was } = baseline;
  const now = countOutcomes(attempts);
  const unchanged = was === undefined ? 'new' : 'unchanged';
  if (attempts.some((one) => one.called_forbidden_tool) || (testCase.critical && now.failures > 0)) {
    return {
      status: 'failed',
      change: was === 'passed' ? 'regressed' : was && now.passes > 0 ? 'flaky' : unchanged,
      odds: 0,
    };
  }
  const unasked = setAside.length > 0 ? 'error' : isScorable(testCase) ? 'not_run' : 'unscored';
  const required = attempts.slice(0, testCase.critical ? testCase.repeat : 1);
  const gap = attempts.length === 0 ? unasked : required.find(({ status }) => !isOutcome(status))?.status;
  if (gap) return { status: gap, change: unchanged, odds: 0 };
  if (was === undefined) return assessNewCase(now, standard);
  return was === 'passed' ? assessDrop(caseRun, now, standard, isFinal) : assessFix(caseRun, now, standard);
}

/** The majority decides. Under `fail_on: new` a failure blocks, so it has to be a majority of `WARM_ATTEMPTS`. */
function assessNewCase({ passes, failures }: Tally, { gate }: Standard): Assessment {
  const lacking =
    gate.fail_on === 'new' && failures > 0 ? Math.ceil(WARM_ATTEMPTS / 2) - Math.max(passes, failures) : 0;
  const wants = lacking > 0 ? ({ attempts: lacking, to: 'settle the score' } as const) : undefined;
  return { status: passes >= failures ? 'passed' : 'failed', change: 'new', odds: 0, wants };
}

function assessDrop(caseRun: CaseRun, now: Tally, standard: Standard, isFinal: boolean): Assessment {
  const { gate, belief, beliefLately, threshold } = standard;
  const { doubt, block, inheritedFrom } = caseRun.baseline;
  const status = now.passes > 0 ? 'passed' : 'failed';
  const left = countAttemptsLeft(caseRun, gate);
  const weigh = (more: number): number => {
    const ahead = addTallies(now, { passes: 0, failures: more });
    return Math.max(beliefLately.weighBreak(ahead), doubt ? belief.weighBreak(addTallies(doubt, ahead)) : 0);
  };
  const odds = weigh(0);
  const regressed: Assessment = { status: 'failed', change: 'regressed', odds };
  const unproved: Assessment = { status, change: now.failures > 0 ? 'flaky' : 'unchanged', odds };
  if (!isAnswerable(caseRun) && (status === 'failed' || inheritedFrom === undefined))
    return status === 'failed' ? regressed : unproved;

  const isOnTheFloor = addTallies(findPast(caseRun), doubt).failures === 0 && now.passes === 0;
  const isEveryAttempt =
    left <= 0 ? now.failures * 2 > caseRun.attempts.length : isFinal && now.failures >= FEWEST_FOR_THE_FLOOR;
  if ((odds >= threshold && now.failures > 0) || (isOnTheFloor && isEveryAttempt)) return regressed;

  const toProve =
    odds >= WORTH_ASKING || block
      ? Array.from({ length: Math.max(0, left) }, (_, index) => index + 1).find((more) => weigh(more) >= threshold)
      : undefined;
  const ask = (attempts: number): Assessment['wants'] => ({
    attempts,
    to: 'test a drop',
    mayProve: attempts >= (toProve ?? left),
  });
  const suspected: Assessment = { ...regressed, unconfirmed: true };
  if (block && !isOnTheFloor) {
    if (belief.weighBreak(now) <= 1 / ODDS_OF_A_RECOVERY || (left <= 0 && now.failures === 0)) return unproved;
    // A new deployment need not be as good as the record, which may have been lucky. It must pass a fair share.
    const staysBlocked =
      block.isSameDeployment || now.passes < SHARE_THAT_CLEARS * (sizeTally(now) + Math.max(0, left));
    if (left <= 0 || !(staysBlocked || toProve)) return staysBlocked ? regressed : unproved;
    return { ...(now.failures > 0 || !isFinal || block.isSameDeployment ? suspected : unproved), wants: ask(2) };
  }
  if (isOnTheFloor || toProve !== undefined) {
    // The more failures in a row, the less is wasted by asking side by side.
    const wants = ask(now.passes > 0 ? 1 : Math.min(toProve ?? left, now.failures * (isOnTheFloor ? 2 : 1)));
    return { ...(status === 'failed' ? suspected : unproved), wants };
  }
  const isScoreAtStake = status === 'failed' && (gate.fail_on === 'any' || gate.min_score !== undefined);
  return isScoreAtStake
    ? { ...unproved, unconfirmed: left > 0, wants: { attempts: 1, to: 'settle the score' } }
    : unproved;
}

function assessFix(caseRun: CaseRun, now: Tally, { gate, belief }: Standard): Assessment {
  if (now.passes === 0) return { status: 'failed', change: 'unchanged', odds: 0 };
  const { record } = caseRun.baseline;
  const left = countAttemptsLeft(caseRun, gate);
  // A case that passes a third of the time would look fixed too often.
  const odds = record.failures > 2 * record.passes || sizeTally(record) === 0 ? belief.weighFix(now) : 0;
  const fixed: Assessment = { status: 'passed', change: 'fixed', odds: 0 };
  const enough = now.failures > 0 ? PASSES_AFTER_A_FAILURE : WARM_ATTEMPTS;
  const isProved = now.passes >= enough && (odds >= ODDS_OF_A_FIX || sizeTally(addTallies(record, now)) === now.passes);
  if (isProved || (left <= 0 && now.failures === 0 && odds > 0)) return fixed;
  if (left > 0 && (odds >= WORTH_ASKING || (odds > 0 && now.failures === 0))) {
    return { ...fixed, unconfirmed: true, wants: { attempts: now.passes > 1 ? 2 : 1, to: 'confirm a fix' } };
  }
  return { status: now.passes > now.failures ? 'passed' : 'failed', change: 'flaky', odds: 0 };
}

export interface Assessed extends Assessment {
  caseRun: CaseRun;
  /** It takes doubt as part of the record, which would otherwise flatter the suite. */
  belief: Belief;
  now: Tally;
  failsOnOldVersion: boolean;
}

export const countOnOldVersion = ({ ask_once }: Case, gate: GateSettings): number =>
  ask_once ? 0 : Math.min(WARM_ATTEMPTS, gate.max_attempts);
