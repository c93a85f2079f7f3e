import { isContainer } from './template.js';

export type Mask = (text: string) => string;

export const MASKED = '***';
/** Masking a shorter value, such as `1` or `true`, would garble ordinary text and protect nothing. */
const SHORTEST_SECRET = 6;

/** This much of a key is its own, past a provider's prefix such as `sk-ant-api03-`. */
const TELLING_START = /^[\w-]{16}/;

const unmasked: Mask = (text) => text;

/** Replaces each secret with `***`: as it is, JSON-escaped, URL-encoded, in base64, and cut short. */
export function createMask(secrets: string[]): Mask {
  const values = secrets.map((secret) => secret.trim()).filter(isLongEnough);
  if (values.length === 0) return unmasked;
  // Longest first, or a secret that holds another would keep its ends.
  const forms = [...new Set(values.flatMap(listForms))].filter(isLongEnough).sort((a, b) => b.length - a.length);
  const starts = values.flatMap((secret) => TELLING_START.exec(secret)?.[0] ?? []);
  const cutShort = starts.length > 0 && new RegExp(`(?:${starts.join('|')})[\\w-]*`, 'g');
  return (text) => {
    const masked = forms.reduce((rest, form) => (rest.includes(form) ? rest.replaceAll(form, MASKED) : rest), text);
    return cutShort ? masked.replace(cutShort, MASKED) : masked;
  };
}

function isLongEnough(value: string): boolean {
  return value.length >= SHORTEST_SECRET;
}

function listForms(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const json = JSON.stringify(secret).slice(1, -1);
  // By way of bytes, because a lone surrogate makes `encodeURIComponent` throw.
  const url = encodeURIComponent(bytes.toString());
  return [
    secret,
    json,
    json.replaceAll('/', '\\/'),
    json.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    url,
    url.replaceAll('%2F', '/'),
    url.replace(/%../g, (code) => code.toLowerCase()),
    new URLSearchParams({ '': secret }).toString().slice(1),
    ...(['base64', 'base64url'] as const).flatMap((encoding) => [
      bytes.toString(encoding),
      ...[0, 1, 2].map((offset) => encodedAt(offset, bytes, encoding)),
    ]),
  ];
}

/** The characters that a secret alone decides when it is encoded after other bytes, as in `Basic` credentials. */
function encodedAt(offset: number, bytes: Buffer, encoding: BufferEncoding): string {
  const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString(encoding);
  return encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
}

/** Masks every text in JSON data, keys included. With no secrets it returns the value itself. */
export function maskDeep<T>(value: T, mask: Mask): T {
  if (mask === unmasked) return value;
  if (typeof value === 'string') return mask(value) as T;
  if (Array.isArray(value)) return value.map((item) => maskDeep(item, mask)) as T;
  if (!isContainer(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [mask(key), maskDeep(item, mask)])) as T;
}

const SECRET_WORD =
  /(^|_)(auth|authorization|bearer|cookie|credentials?|jwt|pass|pat|pwd|sig|signature)($|_)|(key|token|secret|password|passwd|bypass)($|_)/;
const PLAIN_NAME = /_(url|type|mode)$|(cache|partition|sort|routing|idempotency)_key$/i;

/** Whether a variable, header, query parameter or body key is named like a credential. */
export function namesSecret(name: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, '$1_$2').replace(/\W/g, '_');
  return SECRET_WORD.test(words.toLowerCase()) && !PLAIN_NAME.test(words);
}
