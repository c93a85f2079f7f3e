/** The HTML report's search runs this function's own source, so it may use nothing from outside itself. */
export function createLetterFolder(): (text: string) => string {
  const NOT_ASCII = /[\u0080-\uffff]/;
  /** Zero-width and direction marks, soft hyphens and variation selectors. */
  const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;
  /** Arabic presentation forms, full and half width, the ellipsis. NFKC on everything would turn `10²` into `102`. */
  const OTHER_SHAPES = /[\u2026\u3131-\u318e\ufb50-\ufdff\ufe70-\ufefc\uff01-\uffee]/g;
  /** In Chinese, `订单1042，14天` holds two numbers, which a plain comma would join into one. */
  const COMMA_BETWEEN_CLAUSES = /(?<=\d)\uff0c(?=\d)(?!\d{3}(?!\d))/g;
  /** Normalising sorts a run of marks in quadratic time, so a joiner (U+034F) ends each run that no language needs. */
  const PILE_OF_MARKS = /\p{M}{30}(?=\p{M})/gu;
  /** Arabic diacritics and tatweel, that joiner, and the dot that lower-casing `İ` leaves behind. */
  const IGNORED_MARKS = /[\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed]|\u0640|\u034f|(?<=i)\u0307/g;

  const SAME_AS: Record<string, string> = {
    '\u0627': '\u0622\u0623\u0625\u0671', // alef
    '\u0643': '\u06a9', // kaf
    σ: 'ς',
    ' ': '\u0085',
    '-': '\u2010\u2011\u2012\u2013\u2014\u2015\u2212\ufe58\ufe63',
    "'": '\u2018\u2019\u201a\u201b\u02bc',
    '"': '\u201c\u201d\u201e\u201f',
    '%': '\u066a',
    '.': '\u066b',
    ',': '\u066c',
  };
  const USUAL_FORM = new Map(Object.entries(SAME_AS).flatMap(([usual, all]) => [...all].map((form) => [form, usual])));
  const VARIANTS = new RegExp(`[${[...USUAL_FORM.keys()].join('')}]`, 'g');

  const DIGIT = /\p{Nd}/u;
  const OTHER_DIGITS = /(?![0-9])\p{Nd}/gu;

  /** Each script's digits are in a row from zero, and some rows follow one another. */
  function readDigit(digit: string): string {
    let value = 0;
    while (DIGIT.test(String.fromCodePoint((digit.codePointAt(0) as number) - value - 1))) value += 1;
    return String(value % 10);
  }

  function foldPart(text: string): string {
    if (!NOT_ASCII.test(text)) return text.toLowerCase();
    return (
      text
        .replace(INVISIBLE, '')
        .replace(COMMA_BETWEEN_CLAUSES, ', ')
        // The presentation form of a diacritic expands to a space and the mark.
        .replace(OTHER_SHAPES, (shape) => shape.normalize('NFKC').trimStart())
        // Persian yeh changes before composing, so that a hamza on it is kept.
        .replaceAll('\u06cc', '\u064a')
        .replace(PILE_OF_MARKS, '$&\u034f')
        .normalize('NFD')
        // The round trip takes `ẞ` to `ß` to `SS` to `ss`.
        .toLowerCase()
        .toUpperCase()
        .toLowerCase()
        .normalize('NFC')
        .replace(IGNORED_MARKS, '')
        .replace(OTHER_DIGITS, readDigit)
        .replace(VARIANTS, (form) => USUAL_FORM.get(form) ?? form)
    );
  }

  /** No rule reaches across a space, so one curly quote need not send a whole English answer the slow way. */
  const ASCII_STRETCH = /( [^\u0080-\uffff]{40,4000} )/;
  return (text) => (NOT_ASCII.test(text) ? text.split(ASCII_STRETCH).map(foldPart).join('') : text.toLowerCase());
}

/** One spelling for each letter, digit and sign. White space and Markdown are left as they are. */
export const foldLetters = createLetterFolder();

/** For a character class: the scripts that put no spaces between words. */
export const UNSPACED = ['Han', 'Hiragana', 'Katakana', 'Thai', 'Lao', 'Khmer', 'Myanmar', 'Tibetan']
  .map((script) => `\\p{sc=${script}}`)
  .join('');
