import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Attachment, nameAttachment } from '../../core/attachment.js';
import { hashText } from '../../text/hash.js';
import { type Html, html } from './tag.js';

/** Of all the pictures in one report. Those that come after are only named. */
const PICTURE_BYTES = 6 * 2 ** 20;

export type RenderFile = (attachment: Attachment) => Html;

/** Undefined when the file is no longer the one that was sent. The history holds only its hash. */
function readPicture({ path, hash }: Attachment, folder: string): string | undefined {
  try {
    const bytes = readFileSync(resolve(folder, path));
    return hashText(bytes) === hash ? bytes.toString('base64') : undefined;
  } catch {
    return undefined;
  }
}

/** `folder` is that of the settings. */
export function createPictures(folder: string | undefined): RenderFile {
  let room = PICTURE_BYTES;
  return (attachment) => {
    const { media_type, bytes } = attachment;
    const isShown = folder !== undefined && /^image\/(png|jpeg|gif|webp)$/.test(media_type) && bytes <= room;
    const data = isShown ? readPicture(attachment, folder) : undefined;
    if (data) room -= bytes;
    const picture = data && html`<img alt="" src="data:${media_type};base64,${data}">`;
    return html`<span class="file">${picture}<bdi>${nameAttachment(attachment)}</bdi></span>`;
  };
}
