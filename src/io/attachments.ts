import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { type Attachment, nameAttachment, type SentFile } from '../core/attachment.js';
import { Fault } from '../core/errors.js';
import { hashText } from '../text/hash.js';
import { maskDeep } from '../text/secrets.js';

const LARGE_BYTES = 2 ** 18;

/** Throws a `Fault` when the file is no longer what the case was read with. */
export async function readAttachment(attachment: Attachment, folder: string): Promise<SentFile> {
  // Each request leaves several copies of its file behind, and by default the heap may grow fourfold before they go.
  if (attachment.bytes > LARGE_BYTES) setFlagsFromString('--heap-growing-percent=20');
  const bytes = await readFile(resolve(folder, attachment.path)).catch(() => undefined);
  if (!bytes || hashText(bytes) !== attachment.hash)
    throw new Fault('bad_reply', `The attachment ${attachment.path} has changed or is gone.`, { sent: false });
  return { name: nameAttachment(attachment), media_type: attachment.media_type, data: bytes.toString('base64') };
}

/** Enough of a file to be found again, and too much to turn up by chance. */
const START_LENGTH = 64;

/** Servers quote a request in their errors, and agents pass a file on to their tools. Its name takes its place there. */
export function hideFiles<Value>(value: Value, files: SentFile[]): Value {
  const sought = files.filter(({ data }) => data.length >= START_LENGTH);
  return sought.length === 0 ? value : maskDeep(value, (text) => sought.reduce(hideFile, text));
}

function hideFile(text: string, { name, data }: SentFile): string {
  const start = data.slice(0, START_LENGTH);
  if (!text.includes(start)) return text;
  const copies = new RegExp(`${start.replaceAll('+', '\\+')}[A-Za-z0-9+/=]*`, 'g');
  return text.replace(copies, (copy) => (data.startsWith(copy) ? `(${name})` : copy));
}
