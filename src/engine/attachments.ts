import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, extname, isAbsolute, join, relative, resolve } from 'node:path';
import { type CaseDefinition, hash } from '../config/cases/identity.js';
import { whyUnreadable } from '../config/files/text-file.js';
import type { Attachment } from '../core/attachment.js';
import type { Problem } from '../core/errors.js';
import { hashText } from '../text/hash.js';
import { asText, fillTemplate } from '../text/template.js';
import { shownPath } from '../text/words.js';

/** In base64 this still fits into a reply, for a server that sends the conversation back. */
const MAX_ATTACHMENT_MB = 10;

/** Providers refuse a type that does not match the bytes, and a picture's name often lies. */
const BY_START: [RegExp, string][] = [
  [/^\x89PNG/, 'image/png'],
  [/^\xff\xd8\xff/, 'image/jpeg'],
  [/^GIF8[79]a/, 'image/gif'],
  [/^RIFF.{4}WEBP/s, 'image/webp'],
  [/^RIFF.{4}WAVE/s, 'audio/wav'],
  [/^(ID3|\xff[\xf2\xf3\xfb])/, 'audio/mpeg'],
  [/^OggS/, 'audio/ogg'],
  [/^%PDF-/, 'application/pdf'],
];
const OFFICE = 'application/vnd.openxmlformats-officedocument';
const BY_ENDING: Record<string, string> = {
  '.txt': 'text/plain',
  '.md': 'text/markdown',
  '.csv': 'text/csv',
  '.html': 'text/html',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.heic': 'image/heic',
  '.m4a': 'audio/mp4',
  '.mp4': 'video/mp4',
  '.webm': 'video/webm',
  '.docx': `${OFFICE}.wordprocessingml.document`,
  '.xlsx': `${OFFICE}.spreadsheetml.sheet`,
};

/** The top of the repository, or without one the folder itself. */
function findRoot(folder: string, from = folder): string {
  if (existsSync(join(from, '.git'))) return from;
  return dirname(from) === from ? folder : findRoot(folder, dirname(from));
}

/** Throws an error whose message says what is wrong. */
export function describeAttachment(path: string, folder: string): Attachment {
  const fromRoot = relative(realpathSync(findRoot(folder)), realpathSync(path));
  // A pull request's case must not be able to send the runner's own files, or the checkout's token, anywhere.
  if (/^\.\.([\\/]|$)|(^|[\\/])\.git([\\/]|$)/.test(fromRoot) || isAbsolute(fromRoot))
    throw new Error("It is outside the repository's files, or is a link that leads there. Copy it beside the case.");
  const stats = statSync(path);
  if (!stats.isFile() || stats.size === 0) throw new Error('It is empty, or is no file.');
  if (stats.size > MAX_ATTACHMENT_MB * 2 ** 20)
    throw new Error(`It is larger than the limit of ${MAX_ATTACHMENT_MB} MB. Use a smaller file.`);
  const bytes = readFileSync(path);
  const start = bytes.toString('latin1', 0, 40);
  if (start.startsWith('version https://git-lfs'))
    throw new Error('It is only a pointer of Git LFS. Check out with lfs: true.');
  const media_type = BY_START.find(([mark]) => mark.test(start))?.[1] ?? BY_ENDING[extname(path).toLowerCase()];
  return {
    path: shownPath(path, folder),
    media_type: media_type ?? 'application/octet-stream',
    bytes: stats.size,
    hash: hashText(bytes),
  };
}

/** Gives each case its `files`, whose hashes join its fingerprint. The case's own go with its first turn. */
export function loadAttachments(cases: CaseDefinition[], folder: string, cwd: string): Problem[] {
  const problems: Problem[] = [];
  const known = new Map<string, Attachment>();
  for (const definition of cases) {
    const { file, line, fields, turns, attachments = [] } = definition;
    if (attachments.length === 0 && !turns.some((turn) => turn.attachments)) continue;
    const load = (written: string): Attachment | [] => {
      const name = asText(fillTemplate(written, { fields }));
      const path = resolve(cwd, dirname(file), name.replaceAll('\\', '/'));
      try {
        return known.set(path, known.get(path) ?? describeAttachment(path, folder)).get(path) as Attachment;
      } catch (error) {
        problems.push({ file, line, message: `The attachment ${name} cannot be sent. ${whyUnreadable(error)}` });
        return [];
      }
    };
    const [first, ...others] = turns.map((turn) => turn.attachments ?? []);
    definition.files = [[...attachments, ...(first ?? [])], ...others].map((names) => names.flatMap(load));
    definition.fingerprint = hash([definition.fingerprint, definition.files.flat().map((one) => one.hash)]).slice(
      0,
      16,
    );
  }
  return problems;
}
