// What a case may write where it expects a value: the value itself, a subset of it, or matchers.

import * as z from 'zod/mini';
import { asNumber, isContainer, isObject, parseJson } from '../core/json.js';
import { foldText } from '../text/matching.js';
import { compilePattern } from '../text/pattern.js';
import { described, either, type Keys, oneOrMany, optional, ownKeys, section } from './collections.js';
import { type Reader, Refusal, readFlag, textThat, trimmedText } from './values.js';

/** A regular expression, kept as it was written. */
export const pattern = textThat((typed) => {
  const compiled = compilePattern(typed.replace(/\{\{[^{}]+\}\}/g, 'x'));
  return typeof compiled === 'string' ? new Refusal(compiled) : typed;
});

const findNumberFault = (operand: unknown): string | undefined =>
  asNumber(operand) === undefined ? 'must be a plain number, such as 50 or 0.5.' : undefined;

/** What is wrong with each matcher's operand, if anything. */
const OPERAND_FAULTS = {
  $min: findNumberFault,
  $max: findNumberFault,
  $contains(operand: unknown) {
    const parts = [operand].flat();
    const isEmpty = parts.length === 0 || parts.some((part) => typeof part === 'string' && !foldText(part).trim());
    return isEmpty ? 'is empty, so it would match anything. Give it a value.' : undefined;
  },
  $match: (operand: unknown) => pattern.safeParse(operand).error?.issues[0]?.message,
  $any_of: (operand: unknown) =>
    Array.isArray(operand) && operand.length > 0 ? undefined : 'must be a list of values, as in [open, pending].',
  $exists: (operand: unknown) => (readFlag(String(operand)) === undefined ? 'must be true or false.' : undefined),
};

export type MatcherName = keyof typeof OPERAND_FAULTS;
export const MATCHER_NAMES = Object.keys(OPERAND_FAULTS) as MatcherName[];

/** A database query among a tool's arguments uses the same names, as in `$match: { … }` or `$max: $price`. */
function isMatcherEntry([key, operand]: [string, unknown]): boolean {
  if (!Object.hasOwn(OPERAND_FAULTS, key)) return false;
  if (key === '$match') return !isObject(operand);
  return (key !== '$min' && key !== '$max') || !(isContainer(operand) || /^\$[A-Za-z$]/.test(String(operand)));
}

/** Whether every key of the value is a matcher. All of them must then hold. */
export const isMatcher = (value: unknown): value is Partial<Record<MatcherName, unknown>> =>
  isObject(value) && Object.keys(value).length > 0 && Object.entries(value).every(isMatcherEntry);

interface MatcherFault {
  path: (string | number)[];
  message: string;
}

export function findMatcherFaults(value: unknown, path: MatcherFault['path'] = []): MatcherFault[] {
  if (!isContainer(value)) return [];
  const holdsMatchers = isMatcher(value);
  return Object.entries(value).flatMap(([key, item]) => {
    const here = [...path, Array.isArray(value) ? Number(key) : key];
    const awaitsField = typeof item === 'string' && item.includes('{{') && key !== '$match';
    const message = holdsMatchers && !awaitsField ? OPERAND_FAULTS[key as MatcherName](item) : undefined;
    return message ? [{ path: here, message }] : findMatcherFaults(item, here);
  });
}

const checkMatchers = <T>(): z.ZodMiniTransform<T, T> =>
  z.transform((input: T, { issues }): T => {
    for (const fault of findMatcherFaults(input)) issues.push({ code: 'custom', input, ...fault });
    return input;
  });

/** Any value. JSON text, as a cell of a table or a flag holds it, stands for what it encodes. */
export const expectedValue: Reader<unknown> = z.pipe(
  z.transform((input: unknown, { issues }): unknown => {
    if (input === '') issues.push({ code: 'custom', input, message: 'is blank. Give it a value, or remove it.' });
    return (typeof input === 'string' && /^\s*[[{]/.test(input) && parseJson(input)) || input;
  }),
  checkMatchers(),
);

/** An object or a list, in which the actual value may have more keys. */
export const expectedSubset: Reader<unknown> = z.pipe(
  expectedValue,
  z.transform((input: unknown, { issues }): unknown => {
    const isWhole = Array.isArray(input) || (isObject(input) && Object.keys(input).length > 0);
    if (!isWhole && !/^\{\{[^{}]+\}\}$/.test(String(input))) {
      issues.push({ code: 'custom', input, message: 'must be keys and values, as in { status: open }, or a list.' });
    }
    return input;
  }),
);

/** A name stays a text, so that a case keeps its fingerprint. */
const toolName = either([trimmedText, oneOrMany(trimmedText)], (value) => (Array.isArray(value) ? 1 : 0));

export const toolKeys = {
  name: described(toolName, 'The name of the tool, or a list of names of which any one counts.'),
  args: optional(
    z.pipe(ownKeys, checkMatchers<Keys>()),
    'A subset of the arguments of the call, with values or matchers. 42 and "42" are equal.',
  ),
};

export const MISNAMED_ARGS = { arguments: 'is not a key. Use args.', parameters: 'is not a key. Use args.' };

export const forbiddenTool = either([trimmedText, section(toolKeys, { refused: MISNAMED_ARGS })], (value) =>
  isObject(value) ? 1 : 0,
);

export type ForbiddenTool = z.output<typeof forbiddenTool>;
