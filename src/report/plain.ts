const LINE_END = /\r\n|[\n\v\f\r\u0085\u2028\u2029]/;
/** Embeddings, overrides and isolates reorder whatever follows them. */
const BIDI_CONTROL = /[\u202a-\u202e\u2066-\u2069]/g;
const UNPRINTABLE = /(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]/gu;
const CONTROL_PICTURES = 0x2400;
const SIMPLE = /^[ -~]*$/;
/** Text without these needs no change. Looking for them is far quicker than the three patterns above. */
const MAY_STEER = /[^\t\n -~\u00a0-\u2027\u202f-\u2065\u206a-\ud7ff\ue000-\ufffd]/;

export const hasRightToLeft = (text: string): boolean => /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u200f]/.test(text);

/** The text with `\n` line ends and nothing that steers a display: an escape character becomes `␛`. */
export function printable(text: string): string {
  if (!MAY_STEER.test(text)) return text;
  return text
    .split(LINE_END)
    .join('\n')
    .replace(BIDI_CONTROL, '')
    .replace(UNPRINTABLE, (char) =>
      char < ' ' ? String.fromCharCode(CONTROL_PICTURES + char.charCodeAt(0)) : '\ufffd',
    );
}

/** The runner may overlook invisible characters, so its commands are broken with a real space. */
function withoutCommands(line: string): string {
  return line.replace(/^([\s\p{Cf}]*:\p{Cf}*):/u, '$1 :').replace(/(#\p{Cf}*#\p{Cf}*)\[/gu, '$1 [');
}

/** Each line of the text, safe in a terminal and in an Actions log. */
export function plainLines(text: string): string[] {
  return printable(text).replaceAll('\t', '  ').split('\n').map(withoutCommands);
}

/** One line, safe in a terminal and in an Actions log. */
export function plainText(text: string): string {
  return withoutCommands(printable(text).replace(/[\t\n]+/g, ' '));
}

/** At most `length` characters, ending in `…` when some were cut. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\uff01-\uff60]/gu;

/** The columns that the text takes in a terminal. */
function measureWidth(text: string): number {
  return SIMPLE.test(text) ? text.length : [...text.replace(/[\p{Mn}\p{Cf}]/gu, '').replace(WIDE, '  ')].length;
}

function padded(text: string, width: number): string {
  return text + ' '.repeat(Math.max(0, width - measureWidth(text)));
}

/** One long cell runs over instead of widening every row. */
const WIDEST_COLUMN = 60;

export function renderTable(rows: string[][]): string {
  const cells = rows.map((row) => row.map(plainText));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries()) {
      widths[column] = Math.min(WIDEST_COLUMN, Math.max(widths[column] ?? 0, measureWidth(cell)));
    }
  }
  const align = (row: string[]): string => row.map((cell, column) => padded(cell, widths[column] ?? 0)).join('  ');
  return cells.map((row) => align(row).trimEnd()).join('\n');
}

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
  '::': ':&#58;',
  '##[': '##&#91;',
};

/** Text that stays text in XML and HTML, as content or as an attribute's value, and holds no workflow command. */
export function escapeMarkup(text: string): string {
  return printable(text).replace(/[&<>"']|::|##\[/g, (found) => ENTITIES[found] ?? found);
}

/** `2026-03-01 12:00`, in UTC. */
export const describeTime = (iso: string): string => iso.slice(0, 16).replace('T', ' ');
