import type { CheckContext, Finding } from '../model/check.js';
import { Refusal, textThat } from '../model/schema/values.js';
import { opening } from '../model/text/excerpt.js';
import { foldText, isBlank } from '../model/text/matching.js';

const MOST_LISTED = 5;

export function saysNothing({ turns }: CheckContext): boolean {
  return turns.every((turn) => isBlank(turn.actual_output));
}

export function emptyAnswer(expected: string): Finding {
  return { status: 'failed', reason: `expected ${expected}, but the answer is empty` };
}

/** The start of a text in quotation marks, masked before it is cut. */
export function quoted(text: string, { mask }: CheckContext): string {
  return `"${opening(mask(text))}"`;
}

/** The first few items, and how many more there are. */
export function listed<Item>(items: Item[], describe: (item: Item) => string, separator = ', '): string {
  const shown = items.slice(0, MOST_LISTED).map(describe).join(separator);
  return items.length > MOST_LISTED ? `${shown} and ${items.length - MOST_LISTED} more` : shown;
}

/** Text that is looked for in an answer. */
export const phrase = textThat((typed) => {
  // Folding keeps every letter and digit, which spares nearly all phrases its cost.
  if (/[a-z\d]/i.test(typed) || foldText(typed).trim()) return typed;
  return new Refusal('holds only characters that matching ignores, so it would match every answer. Use words.');
});
