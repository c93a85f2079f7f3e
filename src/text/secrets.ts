import { isContainer } from '../core/json.js';
import { findShapes, type Span } from './shapes.js';

export type Mask = (text: string) => string;

export const MASKED = '***';
/** Masking a shorter value, such as `1` or `true`, would garble ordinary text and protect nothing. */
const SHORTEST_SECRET = 6;

/** This much of a key is its own, past a provider's prefix such as `sk-ant-api03-`. */
const TELLING_LENGTH = 16;
const TELLING_START = new RegExp(`^[\\w-]{${TELLING_LENGTH}}`);

/** A hash of the last six characters: each shifts the earlier ones up by three bits, and the seventh out. */
const HASHES = 1 << (3 * SHORTEST_SECRET);
const rollHash = (hash: number, code: number): number => ((hash << 3) ^ code) & (HASHES - 1);
/** One byte a character. `charCodeAt` is ten times slower once it has met many kinds of string. */
const toLowBytes = (text: string): Uint8Array => Buffer.from(text, 'latin1');

/** A list of secrets that may grow by a session for every conversation. Masking takes no longer for that. */
export class Secrets {
  /** Each form of each secret, by its first characters. */
  readonly #forms = new Map<string, Set<string>>();
  readonly #starts = new Set<string>();
  /** Marks the hashes of those first characters, so that most places in a text need no look-up. */
  readonly #mayStart = new Uint8Array(HASHES);

  constructor(secrets: string[]) {
    for (const secret of secrets) this.add(secret);
  }

  add(written: string): void {
    const secret = written.trim();
    if (!isLongEnough(secret)) return;
    for (const form of listForms(secret).filter(isLongEnough)) {
      const key = form.slice(0, SHORTEST_SECRET);
      this.#forms.set(key, (this.#forms.get(key) ?? new Set<string>()).add(form));
      this.#mayStart[toLowBytes(key).reduce(rollHash, 0)] = 1;
    }
    const start = TELLING_START.exec(secret)?.[0];
    if (start) this.#starts.add(start);
  }

  /** Replaces with `***` all that `find` finds. */
  readonly mask: Mask = (text) => {
    let masked = '';
    let done = 0;
    for (const { start, end } of this.find(text)) {
      masked += text.slice(done, start) + MASKED;
      done = end;
    }
    return masked + text.slice(done);
  };

  /** The known secrets, and keys, passwords and card numbers by their shape: in order, with overlaps joined. */
  find(text: string): Span[] {
    if (!isLongEnough(text)) return [];
    const joined: Span[] = [];
    for (const span of this.#findKnown(text)
      .concat(findShapes(text))
      .sort((a, b) => a.start - b.start)) {
      const last = joined.at(-1);
      if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
      else joined.push(span);
    }
    return joined;
  }

  /** As they are, JSON-escaped, URL-encoded, in base64, and cut short. */
  #findKnown(text: string): Span[] {
    const spans: Span[] = [];
    if (this.#forms.size === 0) return spans;
    const bytes = toLowBytes(text);
    for (let last = 0, hash = 0, done = 0; last < bytes.length; last++) {
      hash = rollHash(hash, bytes[last] as number);
      if (this.#mayStart[hash] === 0) continue;
      const start = last + 1 - SHORTEST_SECRET;
      let end = start;
      for (const form of this.#forms.get(text.slice(start, last + 1)) ?? []) {
        if (text.startsWith(form, start)) end = Math.max(end, start + form.length);
      }
      if (end === start && start >= done && this.#starts.has(text.slice(start, start + TELLING_LENGTH))) {
        while (/[\w-]/.test(text.charAt(end))) end++;
      }
      if (end === start) continue;
      spans.push({ start, end, kind: 'secret' });
      done = Math.max(done, end);
    }
    return spans;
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

/** The least number that could be a card's. */
const LEAST_CARD = 1e13;

/** Masks every text in JSON data, keys included, and a card number that is written as a number. */
export function maskDeep<T>(value: T, mask: Mask): T {
  if (typeof value === 'string') return mask(value) as T;
  if (typeof value === 'number' && value > LEAST_CARD && mask(`${value}`) !== `${value}`) return mask(`${value}`) as T;
  if (Array.isArray(value)) return value.map((item) => maskDeep(item, mask)) as T;
  if (!isContainer(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [mask(key), maskDeep(item, mask)])) as T;
}

const SECRET_WORD =
  /(^|_)(auth|authorization|bearer|cookie|credentials?|jwt|pass|pat|pwd|sig|signature)($|_)|(key|token|secret|password|passwd|passphrase|bypass)($|_)/;
const PLAIN_NAME = /_(url|type|mode)$|(cache|partition|sort|routing|idempotency)_key$/i;

/** Whether a variable, header, query parameter or body key is named like a credential. */
export function namesSecret(name: string): boolean {
  const words = joinWords(name);
  return SECRET_WORD.test(words) && !PLAIN_NAME.test(words);
}

/** `apiKey`, `API-KEY` and `api.key` are all `api_key`. */
export function joinWords(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/\W/g, '_')
    .toLowerCase();
}
