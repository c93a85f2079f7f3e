import { relative, sep } from 'node:path';
import { distance } from 'fastest-levenshtein';

/** `1 case`, `2 cases`. */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** What `Must contain`, `mustContain` and `must_contain` have in common. */
export function bareSpelling(key: string): string {
  return key.toLowerCase().replace(/[\s_\-\p{Cf}]/gu, '');
}

/** The same text however its lines are wrapped and its accents coded. Fingerprints rest on it, so it must never change. */
export const normalizeText = (text: string): string => text.normalize().replace(/\s+/g, ' ').trim();

export const snakeCase = (key: string): string =>
  key
    .trim()
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[\s-]+/g, '_')
    .toLowerCase();

/** The known word that was probably meant, if one is near enough. */
export function nearestWord(written: string, known: readonly string[]): string | undefined {
  const bare = bareSpelling(written);
  if (bare.length > 60) return undefined;
  const [nearest] = known
    .map((word) => ({ word, edits: distance(bare, bareSpelling(word)) }))
    .sort((a, b) => a.edits - b.edits);
  if (nearest && nearest.edits <= Math.max(Math.min(2, bare.length - 1), bare.length / 3)) return nearest.word;
  return bare.length < 4 ? undefined : known.find((word) => bareSpelling(word).includes(bare));
}

/** The user's words in a message: in quotes, on one line, and short. */
export function quoteInput(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

/** A path as messages and records give it: from the working folder, with forward slashes. */
export function shownPath(path: string, cwd: string): string {
  return relative(cwd, path).replaceAll(sep, '/') || '.';
}
