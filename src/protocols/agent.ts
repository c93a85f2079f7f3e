import type { Meter } from '../credits/meter.js';
import type { Fault } from '../http/fault.js';
import type { Observation } from './observation.js';

/** What an agent's protocol and `reply` paths are able to report. */
export interface Abilities {
  tools: boolean;
  retrieved: boolean;
  usage: boolean;
  cost: boolean;
}

export interface ConversationRequest {
  inputs: string[];
  fields: Record<string, unknown>;
  version: string;
  askOnce: boolean;
  meter: Meter;
  signal: AbortSignal;
}

export interface Transcript {
  /** One for each input, or fewer beside a fault. */
  turns: Observation[];
  /** The conversation as it stood at each fault, the broken reply included. A forbidden call in one still counts. */
  abandoned: Observation[][];
  fault?: Fault;
}

export interface Agent {
  /** Asks the inputs in one new conversation, with retries. Faults are returned, so that paid answers are kept. */
  converse(request: ConversationRequest): Promise<Transcript>;
  /** Asks once which version is answering. Absent when the settings give no way to ask. Throws a `Fault`. */
  reportedVersion?(signal: AbortSignal): Promise<string>;
}
