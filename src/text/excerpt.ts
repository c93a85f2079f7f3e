import { foldLetters } from './letters.js';
import { escapePattern, foldText, type Match, searchIn } from './matching.js';
import { MASKED } from './secrets.js';

/** A text of this length is quoted whole. */
const LENGTH = 120;
const MARGIN = 30;
const LONGEST_WORD = 15;
const NUMBER = /\d(?:[\d.,]{0,20}\d)?/;

/** The start of a text, on one line. */
export function opening(text: string, length = LENGTH): string {
  return stretch(text, 0, length);
}

/** The original words around a phrase. Where masking took the phrase away, the words around the mask. */
export function excerptAround(text: string, phrase: string): string {
  const search = searchIn(text, 'banned');
  return excerptAt(text, search(phrase) ?? searchIn(text)(phrase) ?? search(MASKED));
}

/** The stretch that best shows why a phrase is missing: for `14 days`, where the text says `30 days`. */
export function excerptNearest(text: string, phrase: string): string {
  if (text.length <= LENGTH) return opening(text);
  const folded = foldText(text);
  for (const clue of cluesTo(foldText(phrase.slice(0, LENGTH)))) {
    const found = clue.exec(folded);
    if (found) return excerptAt(text, { folded, start: found.index, end: found.index + found[0].length });
  }
  return opening(text);
}

/** Both texts around the first place where they differ, or undefined when their openings already show it. */
export function excerptsAtDifference(one: string, other: string): [string, string] | undefined {
  const [first, second] = [foldText(one), foldText(other)];
  let start = 0;
  while (start < first.length && first[start] === second[start]) start++;
  if (start < LENGTH - MARGIN) return undefined;
  const around = (text: string, folded: string): string => excerptAt(text, { folded, start, end: start + MARGIN });
  return [around(one, first), around(other, second)];
}

/** The phrase with any number for its own, then its words from the longest down, then any number. */
function cluesTo(wanted: string): RegExp[] {
  const words = (wanted.match(/[\p{L}\p{M}]{3,}/gu) ?? []).sort((a, b) => b.length - a.length).slice(0, 5);
  const inWords = words.map((word) => new RegExp(word));
  if (!NUMBER.test(wanted)) return inWords;
  const aroundNumbers = wanted.split(NUMBER).map(escapePattern);
  return [new RegExp(aroundNumbers.join(NUMBER.source)), ...inWords, NUMBER];
}

function excerptAt(text: string, match: Match | undefined): string {
  if (!match || text.length <= LENGTH) return opening(text);
  const start = offsetAfter(weigh(match.folded.slice(0, match.start)), text);
  const end = start + Math.min(match.end - match.start, LENGTH);
  return stretch(text, start - MARGIN, end + MARGIN);
}

/** How much of a text is left whatever is around it, which is the same before and after folding. */
function weigh(text: string): number {
  return foldLetters(text).replace(/[\s*_`~]+/g, '').length;
}

/** Maps a folded position back by halving, so that folding need keep no map of positions. */
function offsetAfter(weight: number, text: string): number {
  if (text.length <= 2) return 0;
  const middle = wholeCharacter(text, Math.ceil(text.length / 2));
  const left = text.slice(0, middle);
  const leftWeight = weigh(left);
  if (weight < leftWeight) return offsetAfter(weight, left);
  return middle + offsetAfter(weight - leftWeight, text.slice(middle));
}

function stretch(text: string, from: number, to: number): string {
  const start = from <= 0 ? 0 : wordEdge(text, from, -1);
  const end = to >= text.length ? text.length : wordEdge(text, to, 1);
  const words = text.slice(start, end).replace(/\s+/g, ' ').trim();
  return `${start > 0 ? '…' : ''}${words}${text.slice(end).trim() === '' ? '' : '…'}`;
}

/** The nearest end of a word in one direction, or the position itself in a script that has no spaces. */
function wordEdge(text: string, position: number, step: 1 | -1): number {
  for (let edge = position; Math.abs(edge - position) <= LONGEST_WORD; edge += step) {
    if (edge === 0 || edge === text.length || /\s/.test(text.charAt(edge))) return edge;
  }
  return wholeCharacter(text, position);
}

function wholeCharacter(text: string, position: number): number {
  return (text.codePointAt(position - 1) ?? 0) > 0xffff ? position - 1 : position;
}
