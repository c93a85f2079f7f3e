import type { Answer, PriorMessage } from './attempt.js';
import type { Billing, Meter } from './credits.js';
import type { JsonObject } from './json.js';

/** What an agent's protocol and `reply` paths are able to report. */
export interface Abilities {
  tools: boolean;
  retrieved: boolean;
  usage: boolean;
  cost: boolean;
  /** Not a report: whether a request can carry messages that came before the question. */
  priorMessages: boolean;
}

/** The agent under test. The runner owns the turn loop, retries, charging and masking, so none of them is here. */
export interface Agent {
  /** Gets ready for a run, before the first question. Throws a `Fault`. */
  start(run: { signal: AbortSignal; learnSecret(secret: string): void }): Promise<void>;
  /** Sends nothing yet. `id` is a new UUID for the conversation. */
  open(about: {
    id: string;
    fields: JsonObject;
    version: string;
    attempt: number;
    prior?: PriorMessage[];
  }): Conversation;
  /** Asks once which version is answering. Absent when the settings give no way to ask. Throws a `Fault`. */
  reportedVersion?(signal: AbortSignal): Promise<string>;
  /** Called on every way out of a run, also when `start` failed. */
  close(): Promise<void>;
}

export interface Conversation {
  /** The id that the agent has made for it, where it makes its own. */
  readonly agentsId?: unknown;
  /** Throws a `Fault`. After one that did not reach the agent, the same input may be sent again. */
  send(input: string, signal: AbortSignal): Promise<Reply>;
}

export interface Reply extends Answer {
  latency_ms: number;
  billing: Billing;
}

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
  /** Shown to the judge as delimited data. `fromAgent` marks text in which a rating would be a forgery. */
  evidence: { label: string; text: string; fromAgent?: boolean }[];
}

export interface Judge {
  /** Throws a `Fault` when no judgement can be had. */
  rate(request: JudgeRequest, call: { meter: Meter; signal: AbortSignal }): Promise<Judgement>;
}
