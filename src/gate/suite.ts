import { coversDrop } from '../core/acceptance.js';
import { sum } from '../core/lists.js';
import type { Drop } from '../core/reasons.js';
import type { Trade } from '../core/run.js';
import { addTallies, countOutcomes, NO_ATTEMPTS, sizeTally, type Tally } from '../core/tally.js';
import {
  type Assessment,
  assessCase,
  DECISIVE_ODDS,
  FALSE_BLOCK_SHARES,
  isAskable,
  MIN_INFORMATION_GAIN,
} from './assessment.js';
import { resembles, weighSuite } from './evidence.js';
import { coversDecline } from './excuses.js';
import { countSeveral, type Gate } from './gate.js';
import { type CaseLog, type RunLog, readLog } from './log.js';
import type { LoggedAttempt } from './types.js';

/** Standard errors by which the paired test calls a suite better or worse: one-sided, at 5%. */
const ONE_SIDED_Z_95 = 1.64;

/** Where the suite as a whole stands in the test for a drop. */
interface BroadDrop {
  odds: number;
  isProved: boolean;
  /** It is proved, and no excuse covers it. */
  blocks: boolean;
  isOnOldVersionToo: boolean;
  /** An earlier run of this build was blocked by it, and the suite has not yet shown that it is well. */
  isStillBlocked: boolean;
  /** The cases that usually pass, and those among them that failed an attempt. */
  passing: Assessment[];
  stumbled: Assessment[];
  /** The cases that are worth another attempt, the most telling first. */
  wants: Assessment[];
}

/** Where a run stands. */
export interface RunAssessment extends Omit<RunLog, 'cases'> {
  cases: Assessment[];
  drop: BroadDrop;
  net: Trade['net'];
}

export function assessRun(gate: Gate, attempts: LoggedAttempt[]): RunAssessment {
  const log = readLog(gate, attempts);
  const net = compareFirstAttempts(log.cases);
  const isMixed = ({ passes, failures }: Tally): boolean => passes > 0 && failures > 0;
  const isNoisy = log.cases.some((one) => isMixed(one.subject.past.total) || isMixed(countOutcomes(one.attempts)));
  const cases = log.cases.map((one) =>
    assessCase(gate, one, { isDeclineAccepted: coversDecline(gate, one.subject, net === 'worse'), isNoisy }),
  );
  const isTradeAccepted = net !== 'worse' && gate.acceptances?.some(({ trade }) => trade);
  return { ...log, cases, net, drop: assessSuite(gate, isTradeAccepted ? [] : cases) };
}

const getRate = (tally: Tally): number => tally.passes / (sizeTally(tally) || 1);

/** The paired test: each case's first attempt, less its record's rate. Later attempts depend on how the first went. */
function compareFirstAttempts(cases: CaseLog[]): Trade['net'] {
  const differences = cases.flatMap(({ subject: { was, isEdited, past, covers }, attempts: [first] }) => {
    const isCompared = was && !isEdited && covers.every(({ excuse }) => excuse.kind === 'accepted');
    const outcome = first?.status === 'passed' ? 1 : first?.status === 'failed' ? 0 : undefined;
    return isCompared && outcome !== undefined ? outcome - getRate(past.total) : [];
  });
  const z = sum(differences, Number) / Math.sqrt(sum(differences, (difference) => difference ** 2));
  return z > ONE_SIDED_Z_95 ? 'better' : z < -ONE_SIDED_Z_95 ? 'worse' : 'level';
}

function assessSuite(gate: Gate, cases: Assessment[]): BroadDrop {
  // A loss that is proved or excused by itself says nothing about the other cases.
  const members = cases.filter(
    ({ subject: { was, isEdited, covers }, now, test, excuse }) =>
      was &&
      !isEdited &&
      covers.length === 0 &&
      sizeTally(now) > 0 &&
      !test?.isProved &&
      (excuse?.kind ?? 'accepted') === 'accepted',
  );
  const weigh = ({ subject, now }: Assessment) => subject.past.weigh(now);
  const { odds, weighAnswer } = weighSuite(members.map(weigh));
  const passing = members.filter(({ subject }) => subject.was === 'passed');
  const stumbled = passing.filter(({ now }) => now.failures > 0);
  const askable = passing.filter(isAskable);
  const fewest = countSeveral(passing.length);

  const earlier = gate.comparison.rerunOf?.run;
  const isRerun = earlier?.verdict === 'blocked' && coversDrop(earlier.reasons.map(({ cause }) => cause));
  const isInForce = isRerun && odds > 1 / DECISIVE_ODDS;
  const threshold = isRerun ? DECISIVE_ODDS : 1 / (FALSE_BLOCK_SHARES.suite * gate.settings.gate.false_blocks);
  const isProved = stumbled.length >= fewest && (odds >= threshold || (isInForce && askable.length === 0));

  const asked = stumbled.filter(({ onOldVersion }) => onOldVersion.length > 0);
  const pool = (read: (one: Assessment) => Tally): Tally => asked.map(read).reduce(addTallies, NO_ATTEMPTS);
  const isOnOldVersionToo =
    isProved &&
    resembles(
      pool(({ onOldVersion }) => countOutcomes(onOldVersion)),
      { passes: sum(passing, ({ now }) => getRate(now)), failures: sum(passing, ({ now }) => 1 - getRate(now)) },
      pool(({ subject }) => subject.past.total),
    );
  // One case that does nothing but fail is left to its own test.
  const isSuspected = stumbled.length > 1 || stumbled.some(({ now }) => now.passes > 0);
  const mayProve = !isProved && passing.length >= fewest && (isSuspected || isInForce);
  const bids = (mayProve ? askable : []).map((one) => ({ one, worth: weighAnswer(weigh(one)) }));
  return {
    odds: stumbled.length >= fewest ? odds : 0,
    isProved,
    blocks: isProved && !(isOnOldVersionToo && gate.kind === 'preview'),
    isOnOldVersionToo,
    isStillBlocked: isInForce && mayProve && askable.length > 0,
    passing,
    stumbled,
    wants: bids
      .filter(({ worth }) => isInForce || worth > MIN_INFORMATION_GAIN.suite)
      .sort((a, b) => b.worth - a.worth)
      .map(({ one }) => one),
  };
}

export const measureDrop = ({ passing, stumbled }: BroadDrop): Drop => ({
  passing: passing.length,
  stumbled: stumbled.length,
  before: sum(passing, ({ subject }) => getRate(subject.past.total)) / passing.length,
  now: sum(passing, ({ now }) => getRate(now)) / passing.length,
});
