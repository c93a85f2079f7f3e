import { hasRightToLeft } from '../plain.js';
import { type Content, html } from './tag.js';

const WORD = /\p{L}[\p{L}\p{M}]*/gu;
const LEFT_TO_RIGHT_MARK = '\u200e';
const RIGHT_TO_LEFT_MARK = '\u200f';
/** Well under half, since Arabic borrows Latin names far more often than English borrows Arabic ones. */
const RIGHT_TO_LEFT_SHARE = 1 / 3;

function readsRightToLeft(text: string): boolean {
  if (!hasRightToLeft(text)) return false;
  const words = text.match(WORD) ?? [];
  return words.filter(hasRightToLeft).length >= words.length * RIGHT_TO_LEFT_SHARE;
}

/** The invisible mark that makes a line run as the text does. */
export const chooseMark = (text: string): string => (readsRightToLeft(text) ? RIGHT_TO_LEFT_MARK : '');

/** Groups of digits, as in a phone number, which a line from right to left would reverse. */
const DIGIT_GROUPS = /(?:\+\p{Nd}{1,4}|(?<!\p{Nd})\p{Nd}{2,4})(?:[ -]\p{Nd}{2,4}){2,6}/gu;

/** A browser takes a line's direction from its first letter. Where most of the line disagrees, a mark goes first. */
export function markDirection(text: string): string {
  if (!hasRightToLeft(text)) return text;
  return text.replace(/.+/g, (line) => {
    const isRightToLeft = readsRightToLeft(line);
    const marked = line.replace(DIGIT_GROUPS, (number) =>
      number.replace(/^|[ -]/g, `${LEFT_TO_RIGHT_MARK}$&${LEFT_TO_RIGHT_MARK}`),
    );
    if (marked === line && isRightToLeft === hasRightToLeft(line.match(/\p{L}/u)?.[0] ?? '')) return line;
    return (isRightToLeft ? RIGHT_TO_LEFT_MARK : LEFT_TO_RIGHT_MARK) + marked;
  });
}

/** The pieces outside and inside the outermost quotation marks, in turn. The marks go with the outside. */
function splitAtQuotes(text: string): string[] {
  const pieces: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: mark, index } of text.matchAll(/["“”]/g)) {
    const opens = depth === 0 || mark === '“' || /^[\s(…]"[^\s;,.]/.test(text.slice(index - 1, index + 2));
    depth += opens ? 1 : -1;
    if (depth !== (opens ? 1 : 0)) continue;
    const end = opens ? index + 1 : index;
    pieces.push(text.slice(start, end));
    start = end;
  }
  return [...pieces, text.slice(start)];
}

/** A sentence that runs the way of its own words. Each quotation in it runs its own way, and wraps by itself. */
export function sentence(text: string): Content {
  if (!hasRightToLeft(text)) return text;
  const pieces = splitAtQuotes(text);
  const own = pieces.filter((_, index) => index % 2 === 0).join(' ');
  const isolated = pieces.map((piece, index) =>
    index % 2 === 0 ? piece : html`<bdi class="quote">${markDirection(piece)}</bdi>`,
  );
  return html`<bdi dir="${readsRightToLeft(own) ? 'rtl' : 'ltr'}">${isolated}</bdi>`;
}
