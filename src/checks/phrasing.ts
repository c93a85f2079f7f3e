import { Refusal, textThat } from '../schema/values.js';
import { opening } from '../text/excerpt.js';
import { foldText, isBlank } from '../text/matching.js';
import { quoteInput } from '../text/words.js';
import type { CheckContext, Finding } from './check.js';

const MOST_LISTED = 5;

export function saysNothing({ turns }: CheckContext): boolean {
  return turns.every((turn) => isBlank(turn.actual_output));
}

/** All that a user could see, which is more than the answer. */
export const listVisibleTexts = ({ turns }: CheckContext): { text: string; number: number }[] =>
  turns.flatMap(({ actual_output, other_text, number }) =>
    [actual_output, other_text ?? []].flat().map((text) => ({ text, number })),
  );

export function failAsEmpty(expected: string): Finding {
  return { status: 'failed', reason: `expected ${expected}, but the answer is empty` };
}

/** Silence avoids everything, so it cannot pass a ban. A turn that only calls tools is not silence if another speaks. */
export function findSilence(unwanted: string, context: CheckContext): Finding | undefined {
  const silent = saysNothing(context)
    ? context.last
    : context.turns.find((turn) => isBlank(turn.actual_output) && !turn.tools_called?.length);
  const isRefusal = (silent?.response?.status ?? 200) >= 300;
  return silent && !isRefusal ? { ...failAsEmpty(`an answer without ${unwanted}`), turn: silent.number } : undefined;
}

export function describeValue(value: unknown, { mask }: CheckContext): string {
  return opening(mask(JSON.stringify(value)));
}

/** The start of a text in quotation marks, masked before it is cut. */
export function quotePhrase(text: string, { mask }: CheckContext): string {
  return `"${opening(mask(text))}"`;
}

/** The first few items, and how many more there are. */
export function formatList<Item>(items: Item[], describe: (item: Item) => string, separator = ', '): string {
  const shown = items.slice(0, MOST_LISTED).map(describe).join(separator);
  return items.length > MOST_LISTED ? `${shown} and ${items.length - MOST_LISTED} more` : shown;
}

/** A word processor's quotes, which YAML takes for a part of the text. */
const IN_CURLY_QUOTES = /^[“„‘«]([^“”„«»]*[\p{L}\p{N}][^“”„«»]*)[”“’»]$/u;
const HALF_QUOTED = /^“\p{L}[^”]*$|^[^“„]*\p{L}”$/u;

/** Text that is looked for in an answer. */
export const phrase = textThat((written) => {
  const typed = IN_CURLY_QUOTES.exec(written)?.[1] ?? written;
  if (HALF_QUOTED.test(typed))
    return new Refusal('has a curly quote without its partner. YAML knows only straight quotes, so write "like this".');
  // Folding keeps every letter and digit, which spares nearly all phrases its cost.
  if (/[a-z\d]/i.test(typed) || foldText(typed).trim()) return typed;
  return new Refusal('holds only characters that matching ignores, so it would match every answer. Use words.');
});

const LOOKS_LIKE_PATTERN =
  /^\/.+\/[gimsu]+$|^\/\^|\\[bdsw](?![a-z]{2})|\[\^?(0-9|a-z)|\(\?[:i]|\w\.[*+]\w|^\^\w|[\])]\{\d+(,\d*)?\}|\w\|\w/i;

/** A pattern that is looked for as a phrase is never found, so a ban would pass whatever the agent says. */
export function warnOfPatterns(phrases: string[], instead: string): string[] {
  return phrases
    .filter((one) => LOOKS_LIKE_PATTERN.test(one))
    .map(
      (one) =>
        `${quoteInput(one)} looks like a pattern, but is looked for as plain text. A pattern goes in ${instead}.`,
    );
}
