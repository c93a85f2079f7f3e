import type * as z from 'zod/mini';
import type { Stop } from '../core/attempt.js';
import type { Meter } from '../core/credits.js';
import { adviseOn, defaulted, described, oneOrMany, optional, section } from './collections.js';
import { trimmedText, wholeNumber } from './values.js';

export const simulatedUserSchema = section(
  {
    goal: described(trimmedText, 'What the user wants, and will not accept. It may use {{fields.NAME}}.'),
    persona: optional(trimmedText, 'How the user writes and behaves.'),
    knows: defaulted(oneOrMany(trimmedText, { mayBeEmpty: true }), [], 'Facts that the user gives when asked.'),
    max_turns: defaulted(wholeNumber(100), 8, 'The case fails if the user has not stopped within this many turns.'),
  },
  {
    shorthand: 'goal',
    refused: {
      ...adviseOn(['instructions', 'scenario', 'task'], 'is not a key. Use goal.'),
      ...adviseOn(['facts', 'known_info'], 'is not a key. Use knows.'),
    },
  },
);

/** The brief of a user whom a model plays. */
export type SimulatedUser = z.output<typeof simulatedUserSchema>;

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
