import type { Outcome } from '../core/attempt.js';
import type { Credits } from '../core/credits.js';
import type { Rating } from '../core/judge.js';
import type { Verdict } from '../core/run.js';

/** What one check made of a labelled answer, once. */
interface RowRating {
  status: Outcome | 'error';
  /** With the judge's own words, masked. */
  reason: string;
}

export interface RatedRow {
  id?: string;
  file: string;
  line: number;
  check: string;
  label: Rating;
  /** Empty when the calibration stopped before it. */
  ratings: RowRating[];
}

/** From 0 to 1, at 95%. */
export type Interval = [low: number, high: number];

/** A good answer is one labelled `met`. A figure that no row bears on is null. */
export interface CheckAccuracy {
  name: string;
  bad_answers: number;
  bad_answers_caught: number;
  true_negative_rate: number | null;
  true_negative_interval: Interval | null;
  good_answers: number;
  good_answers_passed: number;
  true_positive_rate: number | null;
  true_positive_interval: Interval | null;
  kappa: number | null;
  /** Rows with more than one outcome, and those among them whose outcomes differ. */
  repeated: number;
  flipped: number;
  flip_rate: number | null;
  /** Rows that only ever ended in an error, and rows that were not reached. Neither is in any rate. */
  errors: number;
  not_run: number;
}

export type RowFinding = Omit<RatedRow, 'ratings'> & RowRating;

/** A judge measured against people's labels. `calibrate --json` prints it as it is. */
export interface Calibration {
  /** `blocked` means that a rate is below the minimum. */
  verdict: Verdict;
  reasons: string[];
  warnings: string[];
  model: string;
  checks: CheckAccuracy[];
  disagreements: RowFinding[];
  errors: RowFinding[];
  credits: Credits;
}
