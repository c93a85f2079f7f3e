import type { Attempt } from '../core/attempt.js';
import { hasSplitRating } from '../core/attempt.js';
import { sum } from '../core/lists.js';
import { sizeTally, type Tally } from '../core/tally.js';
import type { Gate, Subject } from './gate.js';
import type { CaseLog } from './log.js';
import type { Rerating } from './types.js';

// A judge that errs looks like a flaky agent, and a rating costs less than an answer. So a failing rating is checked by
// rating the same answer again, and where the judge is seen to waver, a passing one is too.

/** An answer is rated at most this often for one assertion. */
export const MOST_RATINGS = 5;
/** The judge wavers when it has rated this share of its answers both ways. */
const WAVERING_SHARE = 0.05;

/** One outcome has to lead by two. */
export const needsAnotherRating = (ratings: Tally): boolean =>
  Math.abs(ratings.passes - ratings.failures) < 2 && sizeTally(ratings) < MOST_RATINGS;

export const countSplitRatings = (attempts: Attempt[]): number => attempts.filter(hasSplitRating).length;

export const isWavering = (splits: number, attempts: number): boolean => splits > WAVERING_SHARE * attempts;

/** Whether it does so on these cases, going by their records and by `attempts` of this run. */
export function isJudgeWavering(subjects: Subject[], attempts: Attempt[]): boolean {
  const known = subjects.filter(({ isEdited }) => !isEdited);
  const splits = sum(known, ({ state }) => state?.split_ratings ?? 0) + countSplitRatings(attempts);
  return isWavering(splits, sum(known, ({ past }) => sizeTally(past.total)) + attempts.length);
}

/** For the attempt with this number. After two failures that held, the next is plainly the agent's. */
export function chooseRerating(
  gate: Gate,
  { subject, attempts }: CaseLog,
  number: number,
  hasWavered: boolean,
): Rerating | undefined {
  if (gate.settings.gate.max_attempts === 1) return undefined;
  if (hasWavered || isJudgeWavering([subject], attempts)) return 'all';
  // A record must not start under other rules than it goes on with, so a release finds out at once how the judge is.
  const startsRecord = gate.isRelease && gate.settings.gate.confirm_new && !subject.was && number === 1;
  const isExpectedToPass = subject.was === 'passed' || attempts[0]?.status === 'passed' || startsRecord;
  return isExpectedToPass && (number <= 2 || attempts.every(({ status }) => status === 'passed'))
    ? 'failures'
    : undefined;
}
