import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { type Attachment, nameAttachment, type SentFile } from '../core/attachment.js';
import { Fault } from '../core/errors.js';

export const hashBytes = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex').slice(0, 16);

/** Throws a `Fault` when the file is no longer what the case was read with. */
export async function readAttachment(attachment: Attachment, folder: string): Promise<SentFile> {
  const bytes = await readFile(resolve(folder, attachment.path)).catch(() => undefined);
  if (!bytes || hashBytes(bytes) !== attachment.hash)
    throw new Fault('bad_reply', `The attachment ${attachment.path} has changed or is gone.`, { sent: false });
  return { name: nameAttachment(attachment), media_type: attachment.media_type, data: bytes.toString('base64') };
}
