import type { GateSettings } from '../config/settings/gate.js';
import type { Comparison } from '../core/policy.js';
import { hasCause } from '../core/run.js';
import { countOutcomes, sizeTally } from '../core/tally.js';
import { type Assessed, canAsk, isAnswerable } from './assessment.js';
import { weighBroadDrop } from './evidence.js';

/** Fewer failing cases than this are not a broad drop, however unlikely. */
const FEWEST_IN_A_BROAD_DROP = 3;
const MOST_ROUNDS_OF_THE_SUITE = 6;
/** Its share of the allowed false blocks. */
const SHARE_OF_THE_SUITE = 0.3;
const WORTH_A_ROUND = 1.5;
/** Where a drop has been proved already, in an earlier run or on this version, these odds decide either way. */
const ODDS_OF_A_KNOWN_DROP = 30;

/** Where the suite as a whole stands. */
export interface BroadDrop {
  odds: number;
  holds: boolean;
  /** The cases that usually pass, and those among them that failed an attempt. */
  passing: Assessed[];
  stumbled: Assessed[];
  /** Those to ask once more, while the drop is neither proved nor ruled out. */
  wants: Assessed[];
  isOnOldVersionToo: boolean;
  inheritedFrom?: string;
}

export function assessSuite(assessed: Assessed[], comparison: Comparison, gate: GateSettings): BroadDrop {
  const members = assessed.filter(({ caseRun, now }) => {
    const { was, edited } = caseRun.baseline;
    return was !== undefined && !edited && isAnswerable(caseRun) && sizeTally(now) > 0;
  });
  const passing = members.filter(({ caseRun }) => caseRun.baseline.was === 'passed');
  const stumbled = passing.filter(({ now }) => now.failures > 0);
  const odds = weighBroadDrop(members.map(({ belief, now }) => ({ belief, attempts: now })));
  const askable = passing.filter(({ caseRun }) => canAsk(caseRun, gate));
  const rounds = askable.reduce(
    (least, { caseRun }) => Math.min(least, caseRun.attempts.length),
    MOST_ROUNDS_OF_THE_SUITE,
  );

  // A deployment that was blocked for a drop stays so until the suite is seen to recover.
  const wasBlocked =
    comparison.rerunOf !== undefined &&
    comparison.rerunOf.verdict === 'blocked' &&
    hasCause(comparison.rerunOf, 'broad_drop');
  const threshold = wasBlocked ? ODDS_OF_A_KNOWN_DROP : 1 / (SHARE_OF_THE_SUITE * gate.false_blocks);
  const isOpen = odds >= (wasBlocked ? 1 / ODDS_OF_A_KNOWN_DROP : WORTH_A_ROUND);
  const isBroad = stumbled.length >= FEWEST_IN_A_BROAD_DROP;
  const holds = isBroad && (odds >= threshold || (wasBlocked && isOpen && rounds === MOST_ROUNDS_OF_THE_SUITE));
  const isWorthAsking =
    !holds && isOpen && stumbled.length >= (wasBlocked ? 1 : 2) && rounds < MOST_ROUNDS_OF_THE_SUITE;
  const onOldVersion = stumbled.map(({ belief, caseRun }) => ({
    belief,
    attempts: countOutcomes(caseRun.onOldVersion),
  }));
  return {
    odds: isBroad ? odds : 0,
    holds,
    passing,
    stumbled,
    wants: isWorthAsking ? askable.filter(({ caseRun }) => caseRun.attempts.length === rounds) : [],
    isOnOldVersionToo: holds && weighBroadDrop(onOldVersion) >= ODDS_OF_A_KNOWN_DROP,
    inheritedFrom: comparison.inheritsFrom.find((release) => hasCause(release, 'broad_drop'))?.version,
  };
}
