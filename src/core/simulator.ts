import type { Stop } from './attempt.js';
import type { Meter } from './credits.js';

/** The brief of a user whom a model plays. */
export interface SimulatedUser {
  goal: string;
  persona?: string;
  knows: string[];
  max_turns: number;
}

/** A message, a stop, or a last message with a stop. */
export interface UserMove {
  message?: string;
  stop?: Stop;
}

/** All that a simulated user sees of a conversation: no tool calls, chunks or checks. */
export type Dialogue = { input: string; answer: string }[];

export interface Simulator {
  /** Throws a `Fault` when no usable move can be had. */
  speak(user: SimulatedUser, dialogue: Dialogue, call: { meter: Meter; signal: AbortSignal }): Promise<UserMove>;
}
