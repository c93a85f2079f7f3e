import { randomUUID } from 'node:crypto';
import type { SentFile } from '../../core/attachment.js';
import { asObject } from '../../core/json.js';
import { asText } from '../../text/template.js';

export const FORM = 'application/x-www-form-urlencoded';
const MULTIPART = 'multipart/form-data';

interface Encoded {
  contentType: string;
  body: string | Buffer;
}

/** A request's body in the content type that the settings name. JSON is the default. */
export function encodeBody(body: unknown, contentType = 'application/json'): Encoded {
  const type = contentType.toLowerCase();
  if (!type.startsWith(FORM) && !type.startsWith(MULTIPART)) return { contentType, body: JSON.stringify(body) };
  // A form holds only text and files, so a list or an object goes as JSON.
  const fields = Object.entries(asObject(body)).filter(([, value]) => value !== undefined && value !== null);
  if (type.startsWith(MULTIPART)) return encodeMultipart(fields);
  return {
    contentType,
    body: new URLSearchParams(fields.map(([name, value]): [string, string] => [name, asText(value)])).toString(),
  };
}

const isFile = (value: unknown): value is SentFile => Object.keys(asObject(value)).join() === 'name,media_type,data';
const quoteName = (name: string): string => `"${name.replace(/["\r\n]/g, encodeURIComponent)}"`;

function encodeMultipart(fields: [string, unknown][]): Encoded {
  const boundary = randomUUID();
  const writePart = (name: string, more: string, content: Buffer): Buffer[] => [
    Buffer.from(`--${boundary}\r\nContent-Disposition: form-data; name=${quoteName(name)}${more}\r\n\r\n`),
    content,
    Buffer.from('\r\n'),
  ];
  const parts = fields.flatMap(([name, value]) =>
    Array.isArray(value) && value.every(isFile)
      ? value.flatMap((file) =>
          writePart(
            name,
            `; filename=${quoteName(file.name)}\r\nContent-Type: ${file.media_type}`,
            Buffer.from(file.data, 'base64'),
          ),
        )
      : writePart(name, '', Buffer.from(asText(value))),
  );
  return {
    contentType: `${MULTIPART}; boundary=${boundary}`,
    body: Buffer.concat([...parts, Buffer.from(`--${boundary}--\r\n`)]),
  };
}
