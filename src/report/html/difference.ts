import { diffArrays } from 'diff/lib/diff/array.js';
import { chooseMark } from './direction.js';
import { type Content, html } from './tag.js';

const MOST_EDITS = 400;
/** Once a report has spent this long on comparing, it marks only small differences, which are quick to find. */
const MS_FOR_A_REPORT = 1000;
const MOST_EDITS_AFTERWARDS = 20;
/** Characters that stay in view on each side of a change. */
const MARGIN = 80;
const SHORTEST_FOLD = 120;

/** Whole words in any script, since a mark inside an Arabic word would break its joins. */
const TOKEN =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c]*|\s+|.(?:\u200d.|[\p{M}\p{EMod}])*/gsu;

export type Compare = (before: string, after: string) => [before: Content, after: Content];

interface Stretch {
  isChanged: boolean;
  before: string;
  after: string;
}

/** A space between two changed words belongs to the change, so that a phrase is marked as one. */
function toStretches(parts: { value: string[]; added: boolean; removed: boolean }[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const [index, { value, added, removed }] of parts.entries()) {
    const text = value.join('');
    const isChanged = added || removed || (text.trim() === '' && index > 0 && index < parts.length - 1);
    if (stretches.at(-1)?.isChanged !== isChanged) stretches.push({ isChanged, before: '', after: '' });
    const stretch = stretches.at(-1) as Stretch;
    if (!added) stretch.before += text;
    if (!removed) stretch.after += text;
  }
  return stretches;
}

function marked(tag: 'del' | 'ins', text: string): Content {
  const words = text.trim();
  const start = text.indexOf(words);
  return words ? html`${text.slice(0, start)}<${tag}>${words}</${tag}>${text.slice(start + words.length)}` : text;
}

/** Hides the middle of a text behind a button. `start` and `end` are how many characters stay, to the next space. */
export function foldAway(text: string, start: number, end: number, label: string): Content {
  const from = start === 0 ? 0 : findBreak(text, start);
  const to = end === 0 ? text.length : findBreak(text, Math.max(0, text.length - end));
  if (to - from < SHORTEST_FOLD) return text;
  const button = html`<button type="button" class="fold">${label}</button>`;
  // A line may now start in its middle, on a word of the other direction.
  return html`${text.slice(0, from)}${chooseMark(text)}${button}<span hidden>${text.slice(from, to)}</span>${text.slice(to)}`;
}

/** The next space, or in a script without spaces the next whole character. */
function findBreak(text: string, position: number): number {
  const ahead = text.slice(position, position + 30);
  const space = ahead.search(/\s/);
  return position + (space >= 0 ? space : Math.max(0, ahead.search(/[^\p{M}\p{Cs}]/u)));
}

/** Marks what differs, and folds away what does not. Answers with little in common are left as they are. */
export function createComparer(): Compare {
  let timeLeft = MS_FOR_A_REPORT;
  return (before, after) => {
    const started = performance.now();
    const maxEditLength = timeLeft > 0 ? MOST_EDITS : MOST_EDITS_AFTERWARDS;
    const parts = diffArrays(before.match(TOKEN) ?? [], after.match(TOKEN) ?? [], { maxEditLength });
    timeLeft -= performance.now() - started;
    if (!parts) return [before, after];
    const sides = toStretches(parts).map((part, index, { length }) => {
      if (part.isChanged) return [marked('del', part.before), marked('ins', part.after)];
      const same = foldAway(part.after, index === 0 ? 0 : MARGIN, index === length - 1 ? 0 : MARGIN, 'unchanged text');
      return [same, same];
    });
    return [sides.map(([old]) => old), sides.map(([, current]) => current)];
  };
}
