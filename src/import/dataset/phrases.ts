import { escapePattern } from '../../text/matching.js';
import { compilePattern } from '../../text/pattern.js';
import { decodeLiteral, readItems, readText, readTexts } from '../loose-values.js';
import type { Style } from './names.js';

type Phrase = string | string[];

interface Origin {
  path: string;
  style?: Style;
}

/** With a space beside it, a bar belongs to the text, as in a Markdown table. */
export const TIGHT_BAR = /(?<=[^\s|])\|(?=[^\s|])/g;
/** What prose, paths and LaTeX seldom hold: `\d+`, `.*`, `(a|b)`, `[0-9]`, `(?i)`. */
const SIGN_OF_PATTERN = /\\[bdsw](?![a-z])|\\\.|\.[*+][^*]|\([^()]*[^\s|]\|[^\s|][^()]*\)|\[(0-9|a-z|A-Z)|\(\?[i:!=]/;

/** A phrase may hold a comma, so only a column of keywords is divided at one, and never inside a number. */
export function readPhrases(value: unknown, { style, path }: Origin, notes: string[]): Phrase[] {
  const items = readItems(value).map((item) => (Array.isArray(item) ? readTexts(item) : (readText(item) ?? '')));
  if (typeof decodeLiteral(value) !== 'string' || items.length > 1) return items;
  const text = String(items[0]);
  const separator = [/\|/, /;/, /(?<!\d)[,，、،]|,(?!\d{3}\b)/].find((mark) => mark.test(text));
  if (!separator || isPattern(text)) return items;
  if (style === undefined) {
    notes.push(
      `${path} is read as one phrase, though it holds a comma, semicolon or bar. For several, write one a line or a JSON list`,
    );
    return items;
  }
  if (style === 'keywords') notes.push(`${path} was divided into phrases, and each one is checked`);
  return readTexts(text, separator);
}

/** How a sheet says that a cell is a pattern. A subject line, "Re: your order", has a capital or a space. */
const PATTERN_PREFIX = /^(re:(?=\S)|regexp?:\s*)/;

/** Without what only marks it as a pattern: a prefix, slashes around it, or `(?i)`. */
const toSource = (text: string): string =>
  text
    .replace(PATTERN_PREFIX, '')
    .replace(/^\/([^/]+)\/i?$/, '$1')
    .replace(/^\(\?i\)/, '');

const isPattern = (text: string): boolean =>
  (PATTERN_PREFIX.test(text) || SIGN_OF_PATTERN.test(text)) && compilePattern(`/${toSource(text)}/i`) instanceof RegExp;

/** Teams' own scripts often search for a list's items as patterns. Taken as text, those would never be found. */
export function readSearches(
  value: unknown,
  origin: Origin,
  notes: string[],
): Record<'phrases' | 'patterns', Phrase[]> {
  const isList = typeof decodeLiteral(value) !== 'string';
  const listWordings = (text: string): string[] => {
    const wordings = isList && !isPattern(text) ? text.split(TIGHT_BAR) : [text];
    if (wordings.length > 1) notes.push(`a bar in ${origin.path} is read as "or"`);
    return wordings;
  };
  const items = readPhrases(value, origin, notes);
  const groups = (origin.style === 'any' ? [items.flat()] : items).map((item) => [item].flat().flatMap(listWordings));
  const patterns = groups
    .filter((group) => group.some(isPattern))
    .map((group) => `/${group.map((text) => (isPattern(text) ? toSource(text) : escapePattern(text))).join('|')}/i`);
  if (patterns.length > 0) notes.push(`what looks like a pattern in ${origin.path} is read as one, in any letter case`);
  const phrases = groups.filter((group) => group.length > 0 && !group.some(isPattern));
  return { phrases: phrases.map((group) => (group.length === 1 ? (group[0] as string) : group)), patterns };
}
