import type { Observation } from '../protocols/observation.js';
import { opening } from '../text/excerpt.js';
import type { Mask } from '../text/secrets.js';
import type { Finding } from './plan.js';

export interface SeenTurn extends Observation {
  /** From 1. */
  number: number;
  input: string;
}

/** The part of a conversation that one check looks at. */
export interface Scene {
  turns: SeenTurn[];
  /** The last of `turns`. */
  last: SeenTurn;
  /** What came before `turns`: background for the judge. */
  earlier: SeenTurn[];
  mask: Mask;
}

const MOST_LISTED = 5;

export function isBlank(text: string): boolean {
  return !/[^\s\p{Default_Ignorable_Code_Point}]/u.test(text);
}

export function saysNothing({ turns }: Scene): boolean {
  return turns.every((turn) => isBlank(turn.actual_output));
}

export function emptyAnswer(expected: string): Finding {
  return { status: 'failed', reason: `expected ${expected}, but the answer is empty` };
}

/** The start of a text in quotation marks, masked before it is cut. */
export function quoted(text: string, { mask }: Scene): string {
  return `"${opening(mask(text))}"`;
}

/** The first few items, and how many more there are. */
export function listed<Item>(items: Item[], describe: (item: Item) => string, separator = ', '): string {
  const shown = items.slice(0, MOST_LISTED).map(describe).join(separator);
  return items.length > MOST_LISTED ? `${shown} and ${items.length - MOST_LISTED} more` : shown;
}
