import { foldLetters, UNSPACED } from './letters.js';
import { foldNumbers, listReadings } from './numbers.js';

/** Goes up when a check can end otherwise on the same answer, so that a run does not blame the agent for that. */
export const MATCHING_VERSION = 2;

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
/** The letters of a script without spaces do not join what stands beside them. */
const JOINING = String.raw`(?![${UNSPACED}])[\p{L}\p{N}\p{M}]`;
const INSIDE_WORD = new RegExp(`(?<=${JOINING})(?=${JOINING})`, 'uy');
/** Between a minus sign and its number. A hyphen after a word or an amount, as in `A-40` or `5%-9%`, is no sign. */
const AFTER_SIGN = new RegExp(String.raw`(?<=(?<!${JOINING}|[-%)\]°]|\d ?\p{Sc})-\p{Sc}?)(?=\p{Sc}?\.?\p{Nd})`, 'uy');
/** Before a hyphen that is no minus sign. */
const AFTER_OPERAND = new RegExp(String.raw`(?<=${JOINING}|[%)\]°]|\d ?\p{Sc})(?=-\p{Sc}?\.?\p{Nd})`, 'uy');
/** A letter of a script that spaces its words and attaches no prefixes. */
const SPACED = String.raw`(?:(?![${UNSPACED}\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Ethiopic}])[\p{L}\p{M}])`;
/** `non-refundable` and `can't` do not say `refundable` and `can`. */
const AFTER_LETTER = new RegExp(String.raw`(?<=${SPACED}|\b(?:non|un)-)(?=${SPACED})`, 'uy');
const BEFORE_LETTER = new RegExp(String.raw`(?=${SPACED}|'t\b)`, 'uy');
/** A Korean syllable is several letters. */
const SHORT = String.raw`(?:(?!\p{sc=Hangul})${SPACED}){1,3}`;
const STARTS_SHORT = new RegExp(`^${SHORT}(?!${SPACED})`, 'u');
const ENDS_SHORT = new RegExp(`(?<!${SPACED})${SHORT}$`, 'u');
const IS_SHORT = new RegExp(`^${SHORT}$`, 'u');
const PUNCTUATION_ALONE = /^ *\p{P}[\p{P} ]*$/u;
/** An accent, dakuten or nukta makes another letter of the one before it. A vowel sign only continues the word. */
const CHANGES_LETTER = /[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u3099\u309a\u093c\u09bc\u0a3c\u0abc\u0b3c\u0cbc]/;

/** The form in which texts are compared. Never shown: reports quote the original. */
export function foldText(text: string): string {
  return evenSpaces(stripEmphasis(foldLetters(text)));
}

/**
 * What a phrase is looked for as. Where there is doubt, a `required` phrase is not found and a `banned` one is. A
 * `part` may lie anywhere in a word, and its numbers are taken as written.
 */
export type Purpose = 'required' | 'banned' | 'part';

/** False for a phrase that folds to nothing. */
export function containsText(text: string, phrase: string, purpose: Purpose = 'part'): boolean {
  return searchIn(text, purpose)(phrase) !== undefined;
}

/** Folds a text once, to look for any number of phrases in it. */
export function searchIn(text: string, purpose: Purpose = 'part'): (phrase: string) => Match | undefined {
  const read = (letters: string): string[] =>
    (purpose === 'banned' ? listReadings(letters) : [purpose === 'part' ? letters : foldNumbers(letters)]).map(
      evenSpaces,
    );
  const letters = foldLetters(text);
  const folded = read(stripEmphasis(letters));
  let withMarks: string[] | undefined;
  return (phrase) => {
    if (PUNCTUATION_ALONE.test(phrase)) return findAsWritten(text, phrase);
    const find = (texts: string[], phrases: string[]): Match | undefined =>
      texts.flatMap((one) =>
        phrases.flatMap((wanted) => firstMatch(one, wanted, listCuts(phrase, wanted, purpose)) ?? []),
      )[0];
    const asWritten = foldLetters(phrase);
    const wanted = read(stripEmphasis(asWritten));
    if (wanted[0] === '') return undefined;
    const match = find(folded, wanted);
    if (match || !MARKDOWN_MARK.test(asWritten)) return match;
    // Marks may pair up on one side only, as with the phrase `**` or `_id`, so the phrase is also tried with its own.
    withMarks ??= read(letters);
    return find([...folded, ...withMarks], read(asWritten));
  };
}

/** The places at which a match may not start, and those at which it may not end. */
type Cuts = Record<'start' | 'end', RegExp[]>;

function listCuts(phrase: string, wanted: string, purpose: Purpose): Cuts {
  const startsWord = purpose === 'required' || (purpose === 'banned' && STARTS_SHORT.test(wanted));
  const endsWord = purpose !== 'part' && (purpose === 'required' ? ENDS_SHORT : IS_SHORT).test(wanted);
  const where = (applies: boolean, place: RegExp): RegExp[] => (applies ? [place] : []);
  return {
    start: [
      INSIDE_NUMBER,
      AFTER_SIGN,
      AFTER_OPERAND,
      ...where(phrase.startsWith(' '), INSIDE_WORD),
      ...where(startsWord, AFTER_LETTER),
    ],
    end: [INSIDE_NUMBER, ...where(phrase.endsWith(' '), INSIDE_WORD), ...where(endsWord, BEFORE_LETTER)],
  };
}

function evenSpaces(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, ' ').trim();
}

/** Whoever forbids a dash or a curly quote means that very mark, which folding would take for its plain cousin. */
function findAsWritten(text: string, phrase: string): Match | undefined {
  const start = text.indexOf(phrase);
  return start === -1 ? undefined : { folded: text, start, end: start + phrase.length };
}

function firstMatch(folded: string, wanted: string, cuts: Cuts): Match | undefined {
  const isAt = (position: number) => (place: RegExp) => {
    place.lastIndex = position;
    return place.test(folded);
  };
  for (let start = folded.indexOf(wanted); start !== -1; start = folded.indexOf(wanted, start + 1)) {
    const end = start + wanted.length;
    const isCut = cuts.start.some(isAt(start)) || cuts.end.some(isAt(end));
    if (!isCut && !CHANGES_LETTER.test(folded.charAt(end))) return { folded, start, end };
  }
  return undefined;
}

const MARKDOWN_MARK = /[*_`~]/;
const RUNS = /\*+|_+|`+|~+/g;
const WORD = /[\p{L}\p{N}\p{M}]/u;

interface MarkRun {
  mark: string;
  at: number;
  before: string;
  after: string;
}

/** Removes paired emphasis and code marks from lower-cased text, in one pass. A mark without a partner stays. */
function stripEmphasis(text: string): string {
  if (!MARKDOWN_MARK.test(text)) return text;
  const open = new Map<string, MarkRun>();
  const paired = new Uint8Array(text.length);
  for (const run of runsIn(text)) {
    const opener = open.get(run.mark);
    if (opener && closes(run, opener)) {
      for (const { at, mark } of [opener, run]) paired.fill(1, at, at + mark.length);
      open.delete(run.mark);
      if (run.mark.startsWith('`')) forgetOpenersAfter(opener, open);
    } else if (opens(run)) open.set(run.mark, run);
  }
  return text.replace(/[*_`~]/g, (mark, at: number) => (paired[at] ? '' : mark));
}

function* runsIn(text: string): Generator<MarkRun> {
  for (const { 0: mark, index: at } of text.matchAll(RUNS)) {
    const before = text[at - 1] ?? ' ';
    const after = text[at + mark.length] ?? ' ';
    if (mark === '***' || mark === '___') {
      yield { mark: mark.slice(1), at, before, after };
      yield { mark: mark.slice(2), at: at + 2, before, after };
    } else if (/^(\*\*?|__?|~~|`{1,4})$/.test(mark)) yield { mark, at, before, after };
  }
}

/** What is opened inside a code span cannot be closed outside it. */
function forgetOpenersAfter(code: MarkRun, open: Map<string, MarkRun>): void {
  for (const [mark, run] of open) if (run.at > code.at) open.delete(mark);
}

function opens(run: MarkRun): boolean {
  if (run.mark.startsWith('`')) return true;
  if (/\s/.test(run.after) || joinsDigits(run)) return false;
  return !(run.mark.startsWith('_') && WORD.test(run.before));
}

function closes(run: MarkRun, opener: MarkRun): boolean {
  if (run.mark.startsWith('`')) return true;
  if (/[\s([{]/.test(run.before) || joinsDigits(run)) return false;
  if (run.mark.startsWith('_')) return !WORD.test(run.after);
  // `a*b*c` and `x**2 + y**2` are sums, but `re**fund**ed` is a word.
  return !(joinsOperands(opener) && joinsOperands(run)) || (run.mark.length === 2 && /[a-z]/.test(run.after));
}

function joinsDigits({ before, after }: MarkRun): boolean {
  return /\d/.test(before) && /\d/.test(after);
}

function joinsOperands({ before, after }: MarkRun): boolean {
  return /[a-z\d)\]]/.test(before) && /[a-z\d(]/.test(after);
}

export function isBlank(text: string): boolean {
  return !/[^\s\p{Default_Ignorable_Code_Point}]/u.test(text);
}

/** A regular expression that matches just this text. */
export const escapePattern = (text: string): string => text.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&');
