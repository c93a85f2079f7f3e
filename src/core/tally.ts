import type { Attempt } from './attempt.js';

/** Passes and failures. An error is neither. */
export interface Tally {
  passes: number;
  failures: number;
}

/** Attempts that looked worse than a case's record without proving it. They count again in the next run. */
export interface Doubt extends Tally {
  /** The version on which they began. */
  since: string;
}

export const NO_ATTEMPTS: Tally = { passes: 0, failures: 0 };

export const sizeTally = ({ passes, failures }: Tally): number => passes + failures;

export const addTallies = (a: Tally, b: Tally = NO_ATTEMPTS): Tally => ({
  passes: a.passes + b.passes,
  failures: a.failures + b.failures,
});

export function countOutcomes(attempts: Pick<Attempt, 'status'>[]): Tally {
  const tally = { passes: 0, failures: 0 };
  for (const { status } of attempts) {
    if (status === 'passed') tally.passes += 1;
    if (status === 'failed') tally.failures += 1;
  }
  return tally;
}

/** `31 of 32`. */
export const describeTally = (tally: Tally): string => `${tally.passes} of ${sizeTally(tally)}`;

export const describeShare = (share: number): string => `${Number((share * 100).toFixed(2))}%`;

export const describeWholePercent = (share: number): string => `${Math.round(share * 100)}%`;

/** Rounded down, so that one failure never reads as 100%. */
export const describePassRate = (tally: Tally): string => `${Math.floor((100 * tally.passes) / sizeTally(tally))}%`;

/** Outcomes in order, with `p` for a pass and `f` for a failure. */
export const writeTrack = (attempts: Pick<Attempt, 'status'>[]): string =>
  attempts.map(({ status }) => (status === 'passed' ? 'p' : status === 'failed' ? 'f' : '')).join('');

export function countTrack(track: string): Tally {
  const passes = track.replaceAll('f', '').length;
  return { passes, failures: track.length - passes };
}
