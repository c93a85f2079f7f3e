import { MARKDOWN_MARK, stripEmphasis } from './emphasis.js';
import { foldLetters } from './letters.js';

/** A stretch of folded text. */
export interface Match {
  folded: string;
  start: number;
  end: number;
}

/** Matches at a position that lies within one number. */
const INSIDE_NUMBER = new RegExp(
  [
    /(?<=\p{Nd})(?=[.,]?\p{Nd}|[¼-¾⅐-⅞])/u,
    /(?<=\p{Nd}[.,])(?=\p{Nd})/u,
    // A fraction with no leading zero, as in `$.99`.
    /(?<=(?:^|[ (\p{Sc}])\.)(?=\p{Nd})/u,
    // An Arabic comma or an apostrophe is part of a number only before a group of three.
    /(?<=\d)(?=[\u060c']\d{3}(?!\d))|(?<=\d[\u060c'])(?=\d{3}(?!\d))/u,
  ]
    .map(({ source }) => source)
    .join('|'),
  'uy',
);
/** An accent, dakuten or nukta makes another letter of the one before it. A vowel sign only continues the word. */
const CHANGES_LETTER = /[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u3099\u309a\u093c\u09bc\u0a3c\u0abc\u0b3c\u0cbc]/;

/** The form in which texts are compared. Never shown: reports quote the original. */
export function foldText(text: string): string {
  return evenSpaces(stripEmphasis(foldLetters(text)));
}

/** False for a phrase that folds to nothing. */
export function containsText(text: string, phrase: string): boolean {
  return searchIn(text)(phrase) !== undefined;
}

/** Folds a text once, to look for any number of phrases in it. */
export function searchIn(text: string): (phrase: string) => Match | undefined {
  const letters = foldLetters(text);
  const folded = evenSpaces(stripEmphasis(letters));
  let withMarks: string | undefined;
  return (phrase) => {
    const asWritten = evenSpaces(foldLetters(phrase));
    const wanted = evenSpaces(stripEmphasis(asWritten));
    if (wanted === '') return undefined;
    const match = firstMatch(folded, wanted);
    if (match || !MARKDOWN_MARK.test(asWritten)) return match;
    // Marks may pair up on one side only, as with the phrase `**` or `_id`, so the phrase is also tried with its own.
    withMarks ??= evenSpaces(letters);
    return firstMatch(folded, asWritten) ?? firstMatch(withMarks, asWritten);
  };
}

function evenSpaces(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, ' ').trim();
}

function firstMatch(folded: string, wanted: string): Match | undefined {
  for (let start = folded.indexOf(wanted); start !== -1; start = folded.indexOf(wanted, start + 1)) {
    const end = start + wanted.length;
    const isWhole = !cutsNumber(folded, start) && !cutsNumber(folded, end) && !CHANGES_LETTER.test(folded.charAt(end));
    if (isWhole) return { folded, start, end };
  }
  return undefined;
}

function cutsNumber(folded: string, position: number): boolean {
  INSIDE_NUMBER.lastIndex = position;
  return INSIDE_NUMBER.test(folded);
}
