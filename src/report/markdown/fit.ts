import { counted } from '../../text/words.js';

/** What is kept longest comes first. */
const RANKS = ['headline', 'summary', 'detail', 'passing', 'passing detail'] as const;
export type Rank = (typeof RANKS)[number];

export interface Row {
  rank: Rank;
  /** Called only while there is room, so a huge suite costs no more than the rows that are shown. */
  write(): string;
}

/** Rows are whole pieces of Markdown, in the order of their ranks. A section without rows is not shown. */
export interface Section {
  head?: string;
  rows: Row[];
  /** Between rows; a line end by default. */
  gap?: string;
  foot?: string;
  /** What the rows are, in the line that says what was left out. */
  noun: string;
}

interface Filling extends Section {
  kept: string[];
  isFull: boolean;
}

const bytes = (text: string): number => Buffer.byteLength(text);

export const paragraph = (rank: Rank, text: string): Section => ({ rows: [{ rank, write: () => text }], noun: 'line' });

export function folded(title: string, section: Section): Section {
  const head = `<details><summary>${title}</summary>\n\n${section.head ?? ''}`;
  return { ...section, head, foot: '\n\n</details>' };
}

function leftOut(sections: Filling[]): string {
  const counts = new Map<string, number>();
  for (const { rows, kept, noun } of sections) counts.set(noun, (counts.get(noun) ?? 0) + rows.length - kept.length);
  const missing = [...counts].filter(([, count]) => count > 0).map(([noun, count]) => counted(count, noun));
  if (missing.length === 0) return '';
  return `<sub>Left out to fit: ${missing.join(', ')}. The JSON and HTML reports have the rest.</sub>\n`;
}

/** Takes rows rank by rank, one from each section in turn, so that no long section crowds out the others. */
function fill(sections: Section[], room: number): Filling[] {
  const fillings = sections.map((section): Filling => ({ ...section, kept: [], isFull: false }));
  let left = room;
  const take = (section: Filling, rank: Rank): boolean => {
    const { rows, kept, head = '', foot = '', gap = '\n' } = section;
    const row = rows[kept.length];
    if (section.isFull || row?.rank !== rank) return false;
    const text = row.write();
    const size = bytes(text) + bytes(kept.length === 0 ? `${head}${foot}\n\n` : gap);
    section.isFull = size > left;
    if (section.isFull) return false;
    kept.push(text);
    left -= size;
    return true;
  };
  for (const rank of RANKS) {
    if (rank.startsWith('passing') && fillings.some(({ isFull }) => isFull)) break;
    for (let open = fillings; open.length > 0; ) open = open.filter((section) => take(section, rank));
  }
  return fillings;
}

const written = (sections: Filling[]): string =>
  sections
    .filter(({ kept }) => kept.length > 0)
    .map(({ head = '', kept, gap = '\n', foot = '' }) => `${head}${kept.join(gap)}${foot}\n\n`)
    .join('');

/** The sections in at most `maxBytes` of UTF-8, with a last line that says what was left out. */
export function fit(sections: Section[], maxBytes: number): string {
  // The blank line after the last section is not written, which frees a byte.
  const whole = fill(sections, maxBytes + 1);
  const longestNote = bytes(leftOut(fill(sections, -1)));
  if (leftOut(whole) === '' || maxBytes < 2 * longestNote) return written(whole).slice(0, -1);
  const shortened = fill(sections, maxBytes - longestNote);
  return written(shortened) + leftOut(shortened);
}
