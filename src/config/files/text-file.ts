import { readFileSync, statSync } from 'node:fs';
import { InvalidInput } from '../../core/errors.js';

export const MAX_MEGABYTES = 20;
const NOT_UTF8 = 'This file is not UTF-8 text. Save it again with the encoding UTF-8 (in a spreadsheet: "CSV UTF-8").';

/** The text of a user's file, without a byte-order mark. */
export function readTextFile(path: string, shownAs: string): string {
  return readFile(path, shownAs, (bytes) => {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    if (text.includes('\0')) throw new Error(NOT_UTF8);
    return text;
  });
}

/** A user's file, within the size limit. What `decode` throws becomes a problem in that file. */
export function readFile<Content>(path: string, shownAs: string, decode: (bytes: Uint8Array) => Content): Content {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new Error('This is a folder. Name a file.');
    if (stats.size > MAX_MEGABYTES * 2 ** 20) {
      throw new Error(`This file is larger than the limit of ${MAX_MEGABYTES} MB. Split it into several.`);
    }
    return decode(readFileSync(path));
  } catch (error) {
    throw new InvalidInput([{ file: shownAs, message: whyUnreadable(error) }]);
  }
}

export function whyUnreadable(error: unknown): string {
  const { code, message } = error as NodeJS.ErrnoException;
  if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') return NOT_UTF8;
  if (code === 'ENOENT' || code === 'ENOTDIR') return 'There is no such file. Check the path.';
  return code === undefined ? message : `This cannot be read (${code}). Check its path and permissions.`;
}

export function withUnixLineEnds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}
