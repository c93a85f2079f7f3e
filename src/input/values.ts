import * as z from 'zod/mini';
import { bareSpelling } from './spelling.js';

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
