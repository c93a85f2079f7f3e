import { clip, hasRightToLeft, plainLines, plainText } from '../plain.js';

const LONGEST_PROSE = 600;

/** An underscore inside a word is inert, which keeps `must_contain` readable. GitLab runs a line that starts with a slash. */
const SYNTAX = /[\\`*[\]|~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|&(?=#?\w+;)|^[-+#>/]|(?<=^\d+)[.)](?= |$)|#$/gu;

/** Mentions, references, emoji codes and bare addresses are found after rendering, when backslashes are gone. */
const FOUND_LATER = /@|#(?=\d)|\bGH-(?=\d)|www(?=\.)|:(?=\/\/|[\w+\\-]+:)/gi;
const JOINER = '&NoBreak;';

/** Right-to-left text keeps its own punctuation, and does not reorder its neighbours. */
const isolated = (text: string): string => (hasRightToLeft(text) ? `\u2068${text}\u2069` : text);

/** Math needs two dollar signs, and none that is followed by a digit can close it. */
const withoutMath = (text: string): string =>
  /\$(?!\d)/.test(text.slice(text.indexOf('$') + 1)) ? text.replaceAll('$', `${JOINER}\\$`) : text;

/** Any text as one line of inert words, for a paragraph, a heading, a list item, a link or a table cell. */
export function prose(text: string, length = LONGEST_PROSE): string {
  const escaped = plainText(clip(text, length))
    .trim()
    .replace(SYNTAX, '\\$&')
    .replace(FOUND_LATER, `$&${JOINER}`)
    .replaceAll('<', '&lt;');
  return withoutMath(escaped).replace(/[^"“”]+/g, isolated);
}

/** A fence longer than any run of backticks inside it. */
export function fenced(language: string, lines: string[]): string {
  const body = lines.map(plainText).join('\n');
  const longest = (body.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${body.replace(/(?<=│ ).+/g, isolated)}\n${fence}`;
}

/** The same for a span. */
export function inlineCode(text: string): string {
  const ticks = '`'.repeat(1 + Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)));
  return ticks.length > 1 ? `${ticks} ${plainText(text)} ${ticks}` : `\`${plainText(text)}\``;
}

const LINE_OF_WORDS = /.{1,84}(?: |$)|.{84}/gu;

/** A fence scrolls sideways, so long lines are broken beforehand. */
export function wrapped(text: string): string[] {
  return plainLines(text.trim()).flatMap((line) => line.match(LINE_OF_WORDS)?.map((part) => part.trimEnd()) ?? ['']);
}

/** `label` is Markdown already. */
export function link(label: string, address: string | null | undefined): string {
  if (!address || !/^https?:\/\//i.test(address)) return label;
  const encode = (char: string): string => Buffer.from(char).toString('hex').toUpperCase().replace(/../g, '%$&');
  return `[${label}](${address.replace(/[^\w%#&+,./:=?@~-]/gu, encode)})`;
}

/** The cells are Markdown already. */
export const tableRow = (cells: string[]): string => `| ${cells.join(' | ')} |`;

export function tableHead(titles: string[], numeric = 0): string {
  const rule = titles.map((_, index) => (index >= titles.length - numeric ? '--:' : ':--'));
  return `${tableRow(titles)}\n${tableRow(rule)}`;
}
