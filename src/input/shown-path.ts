import { relative, sep } from 'node:path';

/** A path as messages and records give it: from the working folder, with forward slashes. */
export function shownPath(path: string, cwd: string): string {
  return relative(cwd, path).replaceAll(sep, '/') || '.';
}
