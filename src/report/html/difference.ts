import { diffArrays } from 'diff/lib/diff/array.js';
import { type Content, html } from './tag.js';

const MOST_EDITS = 400;
const MS_FOR_A_REPORT = 1000;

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

/** Marks what differs. Answers with little in common, and all once the report's time is spent, are left unmarked. */
export function createComparer(): Compare {
  let timeLeft = MS_FOR_A_REPORT;
  return (before, after) => {
    if (timeLeft <= 0) return [before, after];
    const started = performance.now();
    const limits = { maxEditLength: MOST_EDITS, timeout: timeLeft };
    const parts = diffArrays(before.match(TOKEN) ?? [], after.match(TOKEN) ?? [], limits);
    timeLeft -= performance.now() - started;
    if (!parts) return [before, after];
    const stretches = toStretches(parts);
    return [
      stretches.map((part) => (part.isChanged ? marked('del', part.before) : part.before)),
      stretches.map((part) => (part.isChanged ? marked('ins', part.after) : part.after)),
    ];
  };
}
