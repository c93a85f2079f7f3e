import * as z from 'zod/mini';
import { bareSpelling } from '../text/words.js';

/** Stands where a variable has no value, so that the rest of the settings can still be read. */
export const UNSET = Symbol('unset');

/** Why a value is refused: the words that follow its key. They never hold the value, which may be a secret. */
export class Refusal {
  constructor(
    readonly message: string,
    /** The message may go on to quote what the file says. */
    readonly quotable = false,
  ) {}
}

export type Reader<T> = z.ZodMiniType<T, unknown>;

interface ScalarKind<T> {
  /** Completes "must be …". */
  expected: string;
  /** What editors should accept, as JSON Schema. */
  written: Record<string, unknown>;
  /** The value that an unset variable gives. */
  standIn: T;
  /** Undefined when the text is not what is expected. */
  read(text: string): T | Refusal | undefined;
}

/** Every scalar arrives as the text that was typed, and only its key knows what that text means. */
export function scalar<T>({ expected, written, standIn, read }: ScalarKind<T>): Reader<T> {
  const readValue = (value: unknown): T | Refusal => {
    if (value === UNSET) return standIn;
    if (value === undefined) return new Refusal('is missing. Add it.');
    if (value === null || (typeof value === 'string' && value.trim() === '')) {
      return new Refusal('is blank. Give it a value, or remove it.');
    }
    if (typeof value === 'string') return read(value) ?? new Refusal(`must be ${expected}`, true);
    if (Array.isArray(value)) return new Refusal(`must be ${expected}, not a list.`);
    return new Refusal(`must be ${expected}, not keys and values. Put text that holds a colon or braces in quotes.`);
  };
  return refusable(readValue).check(z.meta(written));
}

export function refusable<T>(read: (value: unknown) => T | Refusal): Reader<T> {
  return z.transform((input: unknown, { issues }): T => {
    const result = read(input);
    if (!(result instanceof Refusal)) return result;
    issues.push({ code: 'custom', input, message: result.message, params: { quotable: result.quotable } });
    return z.NEVER;
  }) as Reader<T>;
}

export function textThat(read: (text: string) => string | Refusal, standIn = 'unset'): Reader<string> {
  return scalar({ expected: 'text', written: { type: ['string', 'number', 'boolean', 'null'] }, standIn, read });
}

export const text = textThat((typed) => typed);
export const trimmedText = textThat((typed) => typed.trim());

export function readFlag(typed: string): boolean | undefined {
  if (/^(true|yes|y|on|1)$/i.test(typed.trim())) return true;
  return /^(false|no|n|off|0)$/i.test(typed.trim()) ? false : undefined;
}

export const flag = scalar({
  expected: 'true or false',
  written: { anyOf: [{ type: 'boolean' }, { enum: [0, 1] }, { type: 'string', pattern: '^([TtFfYyNnOo01]|\\$\\{)' }] },
  standIn: false,
  read: readFlag,
});

export function choice<const T extends string>(...options: [T, ...T[]]): Reader<T> {
  return scalar({
    expected: `one of ${options.join(', ')}`,
    written: { choices: options },
    standIn: options[0],
    read: (typed) => options.find((option) => bareSpelling(option) === bareSpelling(typed)),
  });
}

const NUMBER_OR_TEXT = { type: ['number', 'string'], minimum: 0, pattern: '^\\s*[0-9.]|\\$\\{' };

const MILLISECONDS_IN: [RegExp, number][] = [
  [/^(ms|msecs?|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
];
const DAY = 86_400_000;

/** A comma is a decimal point, except in `1,500`, which could be either and is refused. */
function readNumber(typed: string): number | undefined {
  const digits = typed.trim().replace(/^(?![1-9]\d{0,2},\d{3}$)(\d+),(?=\d)/, '$1.');
  const number = /^(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(digits) ? Number(digits) : Number.NaN;
  return Number.isFinite(number) ? number : undefined;
}

export const amount = scalar({
  expected: 'a plain number of 0 or more, such as 1500 or 0.05',
  written: NUMBER_OR_TEXT,
  standIn: 0,
  read: readNumber,
});

export function wholeNumber(most: number): Reader<number> {
  return scalar({
    expected: `a whole number from 1 to ${most}`,
    written: { ...NUMBER_OR_TEXT, type: ['integer', 'string'], minimum: 1, maximum: most },
    standIn: most,
    read: (typed) => (/^\s*\d+\s*$/.test(typed) && +typed >= 1 && +typed <= most ? +typed : undefined),
  });
}

/** From 0 to 1. A bare number above 1 is a percentage. */
export const share = scalar({
  expected: 'a percentage from 0% to 100%, such as 80% or 0.8',
  written: { ...NUMBER_OR_TEXT, maximum: 100 },
  standIn: 0,
  read(typed) {
    const number = readNumber(typed.trim().replace(/%$/, ''));
    if (number === undefined || number > 100) return undefined;
    return typed.includes('%') || number > 1 ? number / 100 : number;
  },
});

/** A percentage that needs its sign, since a bare 1 or 0.5 could be meant either way. */
const percentage = (expected: string, fits: (share: number) => boolean) =>
  scalar({
    expected,
    written: { type: 'string' },
    standIn: 0.01,
    read(typed) {
      const number = typed.trim().endsWith('%') ? readNumber(typed.trim().slice(0, -1).trim()) : undefined;
      return number !== undefined && fits(number / 100) ? number / 100 : undefined;
    },
  });

export const increase = percentage('a percentage with its sign, such as 50%', () => true);
export const smallShare = percentage(
  'a percentage above 0% and up to 50%, such as 1%',
  (share) => share > 0 && share <= 0.5,
);

/** In milliseconds. Strict on purpose: duration libraries skip what they do not know, and read `1,5s` as 15 s. */
function readDuration(typed: string): number | undefined {
  let total = 0;
  const parts = typed
    .trim()
    .toLowerCase()
    .split(/(?<=[a-z])\s*(?=\d)/);
  for (const part of parts) {
    const [, digits = '', unit = ''] = /^([\d.,]+)\s*([a-z]+)$/.exec(part) ?? [];
    total +=
      (readNumber(digits) ?? Number.NaN) * (MILLISECONDS_IN.find(([name]) => name.test(unit))?.[1] ?? Number.NaN);
  }
  return total <= DAY ? Math.round(total) : undefined;
}

export function duration({ least }: { least: 0 | 1 }): Reader<number> {
  return scalar({
    expected: `a duration from ${least}ms to 24h, such as 500ms, 60s or 5m`,
    written: { type: ['string', 'integer'], maximum: 0, pattern: '^\\s*[0-9.].*[A-Za-z]\\s*$|^0$|\\$\\{' },
    standIn: 60_000,
    read(typed) {
      const bare = readNumber(typed);
      if (bare) return new Refusal('needs a unit, as in 500ms, 60s or 5m', true);
      const milliseconds = bare ?? readDuration(typed);
      return milliseconds !== undefined && milliseconds >= least ? milliseconds : undefined;
    },
  });
}

/** A bare whole number is in milliseconds, like the `latency_ms` that it is compared with. */
export const latency = scalar({
  expected: 'a duration such as 500ms or 2.5s, or a whole number of milliseconds',
  written: { ...NUMBER_OR_TEXT, type: ['integer', 'string'] },
  standIn: DAY,
  read: (typed) => (/^\s*\d+\s*$/.test(typed) ? Number(typed) : readDuration(typed)),
});
