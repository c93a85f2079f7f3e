import { isContainer } from '../core/json.js';

export type Mask = (text: string) => string;

export const MASKED = '***';
/** Masking a shorter value, such as `1` or `true`, would garble ordinary text and protect nothing. */
const SHORTEST_SECRET = 6;

/** This much of a key is its own, past a provider's prefix such as `sk-ant-api03-`. */
const TELLING_LENGTH = 16;
const TELLING_START = new RegExp(`^[\\w-]{${TELLING_LENGTH}}`);

const unmasked: Mask = (text) => text;

/** A list of secrets that may grow by a session for every conversation. Masking takes no longer for that. */
export class Secrets {
  /** Each form of each secret, by its first characters. */
  readonly #forms = new Map<string, Set<string>>();
  readonly #starts = new Set<string>();

  constructor(secrets: string[]) {
    for (const secret of secrets) this.add(secret);
  }

  add(written: string): void {
    const secret = written.trim();
    if (!isLongEnough(secret)) return;
    for (const form of listForms(secret).filter(isLongEnough)) {
      const key = form.slice(0, SHORTEST_SECRET);
      this.#forms.set(key, (this.#forms.get(key) ?? new Set<string>()).add(form));
    }
    const start = TELLING_START.exec(secret)?.[0];
    if (start) this.#starts.add(start);
  }

  /** Replaces each secret with `***`: as it is, JSON-escaped, URL-encoded, in base64, and cut short. */
  get mask(): Mask {
    return this.#forms.size === 0 ? unmasked : (text) => this.#mask(text);
  }

  #mask(text: string): string {
    let masked = '';
    let done = 0;
    for (let at = 0; at <= text.length - SHORTEST_SECRET; at++) {
      const forms = this.#forms.get(text.slice(at, at + SHORTEST_SECRET));
      if (forms === undefined) continue;
      let end = at;
      for (const form of forms) if (text.startsWith(form, at)) end = Math.max(end, at + form.length);
      if (end === at && at >= done && this.#starts.has(text.slice(at, at + TELLING_LENGTH))) {
        while (/[\w-]/.test(text.charAt(end))) end++;
      }
      // Secrets that overlap go as one.
      if (end > at && at >= done) masked += text.slice(done, at) + MASKED;
      if (end > at) done = Math.max(done, end);
    }
    return masked + text.slice(done);
  }
}

export const createMask = (secrets: string[]): Mask => new Secrets(secrets).mask;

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
