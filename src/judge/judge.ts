import type { Meter } from '../credits/meter.js';

export type Rating = 'met' | 'partly_met' | 'not_met';

export interface Verdict {
  reason: string;
  rating: Rating;
}

export interface RatingRequest {
  /** The check's own words: what to decide, and what each rating means. Never holds users' text. */
  task: string;
  scale: Record<Rating, string>;
  /** Shown to the judge as delimited data. `fromAgent` marks text in which a verdict would be a forgery. */
  evidence: { label: string; text: string; fromAgent?: boolean }[];
}

export interface Judge {
  /** Throws a `Fault` when no verdict can be had. */
  rate(request: RatingRequest, call: { meter: Meter; signal: AbortSignal }): Promise<Verdict>;
}
