import { createHash } from 'node:crypto';

/** The start of a text's SHA-256, in hex. Stored names and ids are made of it, so it must never change. */
export const hashText = (text: string | Uint8Array, length = 16): string =>
  createHash('sha256').update(text).digest('hex').slice(0, length);
