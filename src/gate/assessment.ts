import { type CaseStatus, isOutcome } from '../core/attempt.js';
import { isScorable } from '../core/case.js';
import type { Change, Excuse } from '../core/run.js';
import { addTallies, countOutcomes, type Tally } from '../core/tally.js';
import type { Evidence, Past } from './evidence.js';
import { type Cover, findExcuse, listCovers, listFailedChecks } from './excuses.js';
import { type Gate, SEVERAL, WARM_ATTEMPTS } from './gate.js';
import { type CaseLog, canAsk, countLeft } from './log.js';

/** The parts of `gate.false_blocks` that go to single cases and to the suite. The rest is a margin for lucky records. */
export const FALSE_BLOCK_SHARES = { cases: 0.4, suite: 0.25 };
/** An answer is bought when the odds of a drop, times what it would tell in nats, are above this. */
export const MIN_INFORMATION_GAIN = { case: 1.8, suite: 0.7 };
/** Where a loss has been proved before, these odds confirm it and their inverse clears it. */
export const DECISIVE_ODDS = 100;

/** Where the test for a drop stands, for a whole case or for one of its assertions. */
interface DropTest {
  /** The assertion's id. */
  guard?: string;
  now: Tally;
  evidence: Evidence;
  isProved: boolean;
  /** While it is undecided: the attempts to make side by side, and whether their failing would prove it. */
  open?: { attempts: number; mayProve: boolean };
}

/** Where a case stands after its attempts so far. */
export interface Assessment extends CaseLog {
  now: Tally;
  status: CaseStatus;
  change: Change;
  excuse?: Excuse;
  /** The change is neither proved nor ruled out. */
  isUnconfirmed?: boolean;
  /** One failure decides: it is critical, or it called a forbidden tool. */
  blocksOnSight?: 'critical' | 'forbidden';
  /** The one that comes nearest to proving a drop. */
  test?: DropTest;
  /** Further attempts that would settle its score, or confirm its fix. */
  wants?: { attempts: number; to: 'score' | 'fix' };
}

/** What the whole run says, as far as one case's test depends on it. */
interface SuiteContext {
  /** An acceptance covers cases that are only less reliable, so only failing every attempt proves a loss. */
  isDeclineAccepted: boolean;
  /** Some case has both passed and failed on one build. */
  isNoisy: boolean;
}

export function assessCase(gate: Gate, log: CaseLog, suite: SuiteContext): Assessment {
  const { subject, attempts, setAside, onOldVersion, onStoredAnswer } = log;
  const now = countOutcomes(attempts);
  const change = subject.was === undefined ? 'new' : 'unchanged';
  const base: Assessment = { subject, attempts, setAside, onOldVersion, onStoredAnswer, now, status: 'failed', change };
  const covers = now.failures > 0 ? listCovers(gate, log, suite.isDeclineAccepted) : subject.covers;
  const failed = now.failures > 0 ? listFailedChecks(attempts) : [];
  return Object.assign(
    base,
    assessOnSight(base, covers, failed) ?? assessGap(base, covers) ?? assessOutcomes(gate, base, covers, failed, suite),
  );
}

type Assessed = Partial<Assessment>;

function assessOnSight(
  { subject, attempts, now }: Assessment,
  covers: Cover[],
  failed: string[],
): Assessed | undefined {
  const { testCase, was } = subject;
  const isForbidden = attempts.some((attempt) => attempt.called_forbidden_tool);
  if (!isForbidden && !(testCase.critical && now.failures > 0)) return undefined;
  const isBan = (check: string): boolean =>
    testCase.assertions.some(({ id, blocksOnSight }) => blocksOnSight && id === check);
  const owed = failed.map((check) => {
    const as = isBan(check) ? 'forbidden' : testCase.critical ? 'critical' : undefined;
    return { as, excuse: findExcuse(covers, check, as) } as const;
  });
  const own = owed.filter(({ excuse }) => !excuse);
  // Where only an ordinary check is left uncovered, it takes the usual test.
  if (own.length > 0 && own.every(({ as }) => as === undefined)) return undefined;
  const isRegression = was === 'passed' && !failed.every((check) => findExcuse(covers, check)?.kind === 'measure');
  return {
    change: isRegression ? 'regressed' : was === undefined ? 'new' : now.passes > 0 ? 'flaky' : 'unchanged',
    excuse: own.length === 0 ? owed[0]?.excuse : undefined,
    blocksOnSight: own.length === 0 ? undefined : own.some(({ as }) => as === 'forbidden') ? 'forbidden' : 'critical',
  };
}

/** For a case that lacks an outcome in an attempt that it must have. */
function assessGap({ subject: { testCase }, attempts, setAside }: Assessment, covers: Cover[]): Assessed | undefined {
  const unasked = setAside.length > 0 ? 'error' : isScorable(testCase) ? 'not_run' : 'unscored';
  const required = attempts.slice(0, testCase.critical ? testCase.repeat : 1);
  const status = attempts.length === 0 ? unasked : required.find((attempt) => !isOutcome(attempt.status))?.status;
  return status && { status, excuse: findExcuse(covers, '', 'error') };
}

function assessOutcomes(gate: Gate, own: Assessment, covers: Cover[], failed: string[], suite: SuiteContext): Assessed {
  const { subject, now } = own;
  const excuse = failed.map((check) => findExcuse(covers, check)).find(Boolean);
  if (subject.was === undefined) return { ...assessNewCase(gate, now), excuse };

  const uncovered = failed.filter((check) => !findExcuse(covers, check));
  const isWholeTested = subject.was === 'passed' && !excuse && (now.failures > 0 || covers.length === 0);
  const tests = listGuards(own, uncovered, isWholeTested).map(({ guard, record, now: seen }) =>
    testForDrop(gate, own, { guard, past: gate.recall(record), now: seen }, suite),
  );
  if (isWholeTested) tests.unshift(testForDrop(gate, own, { past: subject.past, now }, suite));
  const isSuspected = (test: DropTest): boolean => test.open !== undefined && test.now.passes === 0;
  const test =
    tests.find(({ isProved }) => isProved) ?? tests.find(isSuspected) ?? tests.find(({ open }) => open) ?? tests[0];
  if (test && (test.isProved || isSuspected(test))) return { change: 'regressed', test, isUnconfirmed: !test.isProved };
  if (subject.was === 'failed') return { ...assessFix(own), test, excuse };

  if (now.passes > 0) return { status: 'passed', change: now.failures > 0 ? 'flaky' : 'unchanged', test, excuse };
  if (excuse) return { change: excuse.kind === 'measure' ? 'unchanged' : 'regressed', test, excuse };
  const { fail_on, min_score } = gate.settings.gate;
  const isScoreAtStake = (fail_on === 'any' || min_score !== undefined) && countLeft(own) > 0;
  return { change: 'flaky', test, ...(isScoreAtStake && { isUnconfirmed: true, wants: { attempts: 1, to: 'score' } }) };
}

/** The assertions that get a test of their own, since the case as a whole is failing, excused or flakier than they are. */
function listGuards(
  { subject: { state, isEdited, was, past, block }, attempts }: Assessment,
  uncovered: string[],
  isWholeTested: boolean,
): { guard: string; record: Tally; now: Tally }[] {
  const doubted = block?.guard ?? (state?.loss?.proved && state.loss.guard);
  return [...new Set(doubted ? [...uncovered, doubted] : uncovered)].flatMap((guard) => {
    const known = state && !isEdited && Object.hasOwn(state.checks, guard) ? state.checks[guard] : undefined;
    const [passes, failures] = known ?? [was === 'passed' ? 1 : 0, 0];
    const isSteadier = known !== undefined && failures < past.total.failures;
    const results = attempts.map(({ checks }) => checks.find(({ id }) => id === guard)?.status);
    const count = (outcome: string): number => results.filter((status) => status === outcome).length;
    const now = { passes: count('passed'), failures: count('failed') };
    const isTested = passes > failures && (isSteadier || !isWholeTested) && now.passes + now.failures > 0;
    return isTested ? { guard, record: { passes, failures }, now } : [];
  });
}

interface Series {
  guard?: string;
  past: Past;
  now: Tally;
}

/** The one test for a drop. */
function testForDrop(gate: Gate, log: CaseLog, { guard, past, now }: Series, suite: SuiteContext): DropTest {
  const { state, block, testCase, isEdited, limit } = log.subject;
  const left = countLeft(log);
  const isRerun = block !== undefined && block.guard === guard;
  const wasLost = state?.loss?.proved === true && state.loss.guard === guard;
  // The assertions of a case share one case's part of the allowed false blocks.
  const stakes = guard === undefined ? gate.stakes : (gate.stakes + past.stake) * testCase.assertions.length;
  const threshold = stakes / (FALSE_BLOCK_SHARES.cases * gate.settings.gate.false_blocks);
  // A case that never failed and now always does is lost. With a noisy agent a short record may have been luck, unless
  // the settings ask for so few attempts that nothing could ever be proved.
  const mayBeLuck = suite.isNoisy && !isEdited && past.total.passes < WARM_ATTEMPTS && limit >= WARM_ATTEMPTS;
  const isTotalBreak = past.total.failures === 0 && now.passes === 0 && !mayBeLuck;
  const proves = (seen: Tally): boolean => {
    const { strength, odds } = past.weigh(seen);
    return seen.failures > 0 && (strength >= threshold || (isRerun && odds >= DECISIVE_ODDS));
  };

  const evidence = past.weigh(now);
  const isBlockInForce = isRerun && evidence.odds > 1 / DECISIVE_ODDS;
  const test: DropTest = { guard, now, evidence, isProved: proves(now) };
  if (left <= 0) {
    const isStillBroken = wasLost && !mayBeLuck && evidence.oddsOfBreak ** 2 >= DECISIVE_ODDS;
    const hasOnlyFailed = isTotalBreak && 2 * now.failures > log.attempts.length;
    test.isProved ||= hasOnlyFailed || isStillBroken || (isBlockInForce && now.failures > 0);
    return test;
  }
  if (test.isProved && !(suite.isDeclineAccepted && now.passes === 0)) return test;

  const isWorthAsking = (evidence.worth * gate.subjects.length) / stakes > MIN_INFORMATION_GAIN.case;
  const mayStillBeBroken = wasLost && evidence.oddsOfBreak > 1 / DECISIVE_ODDS;
  if (!(isWorthAsking || isTotalBreak || isBlockInForce || mayStillBeBroken)) return test;
  const provesAfter = (failures: number): boolean => proves(addTallies(now, { passes: 0, failures }));
  // The more failures in a row, the less is wasted by asking side by side.
  const most = Math.min(left, now.passes > 0 ? 1 : 2 * now.failures);
  let attempts = test.isProved ? most : 1;
  while (attempts < most && !provesAfter(attempts)) attempts += 1;
  if (now.failures === 1 && !isTotalBreak) attempts = 1;
  return { ...test, isProved: false, open: { attempts, mayProve: attempts === left || provesAfter(attempts) } };
}

/** The majority decides. Under `fail_on: new` a failure blocks, so it has to be a majority of `WARM_ATTEMPTS`. */
function assessNewCase({ settings }: Gate, { passes, failures }: Tally): Assessed {
  const isAtStake = settings.gate.fail_on === 'new' && failures > 0;
  const attempts = Math.ceil(WARM_ATTEMPTS / 2) - Math.max(passes, failures);
  const wants = isAtStake && attempts > 0 ? ({ attempts, to: 'score' } as const) : undefined;
  return { status: passes >= failures ? 'passed' : 'failed', wants };
}

/** A fix takes `WARM_ATTEMPTS` passes, and `SEVERAL` more to make up for one stumble. */
function assessFix(own: Assessment): Assessed {
  const { passes, failures } = own.now;
  if (passes === 0) return {};
  const { total } = own.subject.past;
  const lacking = WARM_ATTEMPTS + SEVERAL * failures - passes;
  // A case that passes over a fifth of the time would look fixed too often.
  const mayBeFixed = total.failures >= 4 * total.passes && failures < Math.min(2, passes);
  const fixed: Assessed = { status: 'passed', change: 'fixed' };
  if (mayBeFixed && (lacking <= 0 || (countLeft(own) <= 0 && failures === 0))) return fixed;
  if (mayBeFixed && countLeft(own) > 0)
    return { ...fixed, isUnconfirmed: true, wants: { attempts: Math.min(lacking, passes), to: 'fix' } };
  return { status: passes > failures ? 'passed' : 'failed', change: 'flaky' };
}

export const isProvedLoss = ({ test, blocksOnSight }: Assessment): boolean =>
  test?.isProved === true || blocksOnSight !== undefined;

/** An earlier run of this build was blocked by it, and it has not yet shown that it is well. */
export const isStillBlocked = (one: Assessment): boolean =>
  one.subject.block !== undefined && one.test?.open !== undefined && one.test.evidence.odds > 1 / DECISIVE_ODDS;

export const isAskable = (one: Assessment): boolean => isOutcome(one.status) && canAsk(one) && !one.blocksOnSight;
