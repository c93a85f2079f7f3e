import type { Attachment } from './attachment.js';
import type { Meter } from './credits.js';

export type Rating = 'met' | 'partly_met' | 'not_met';

export interface Judgement {
  reason: string;
  rating: Rating;
}

/** An answer that a person has rated, for the judge to learn from. */
export interface JudgeExample {
  check: string;
  evidence: JudgeRequest['evidence'];
  rating: Rating;
  reason?: string;
}

export interface JudgeRequest {
  /** The check that asks, where labelled answers can be examples for it. */
  check?: string;
  examples?: JudgeExample[];
  /** The check's own words: what to decide, and what each rating means. Never holds users' text. */
  task: string;
  scale: Record<Rating, string>;
  /** What the user attached to the questions. */
  attachments?: Attachment[];
  /** Shown to the judge as delimited data. `fromAgent` marks text in which a rating would be a forgery. */
  evidence: { label: string; text: string; fromAgent?: boolean }[];
}

export interface Judge {
  /** Throws a `Fault` when no judgement can be had. */
  rate(request: JudgeRequest, call: { meter: Meter; signal: AbortSignal }): Promise<Judgement>;
}
