import { Fault } from '../core/errors.js';
import { asNumber, isContainer, isObject, parseJson } from '../core/json.js';
import { findMatcherFaults, isMatcher, MATCHER_NAMES, type MatcherName } from '../schema/expected.js';
import { readFlag } from '../schema/values.js';
import { containsText, type Purpose } from '../text/matching.js';
import { findPattern } from '../text/pattern.js';
import { asText } from '../text/template.js';
import { quoteInput } from '../text/words.js';
import type { CheckContext, Finding } from './check.js';
import { describeValue, formatList } from './phrasing.js';

export interface Difference {
  /** Such as `address.city` or `items[0]`; empty for the whole value. */
  path: string;
  expected: unknown;
  /** Undefined when it is absent. */
  actual: unknown;
}

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

const isPresent = (actual: unknown): boolean => actual !== undefined && actual !== null;

const MATCHERS: Record<MatcherName, (operand: unknown, actual: unknown, purpose: Purpose) => boolean> = {
  $min: (least, actual) => (asNumber(actual) ?? Number.NaN) >= Number(least),
  $max: (most, actual) => (asNumber(actual) ?? Number.NaN) <= Number(most),
  $contains: (parts, actual, purpose) => [parts].flat().every((part) => contains(part, actual, purpose)),
  $match: (pattern, actual) => isPresent(actual) && findPattern(String(pattern), asText(actual)) !== null,
  $any_of: (options, actual, purpose) => [options].flat().some((option) => matches(option, actual, purpose)),
  $exists: (wanted, actual) => readFlag(String(wanted)) === isPresent(actual),
};

function contains(part: unknown, actual: unknown, purpose: Purpose): boolean {
  if (Array.isArray(actual)) return actual.some((item) => matches(part, item, purpose));
  return isPresent(actual) && !isContainer(part) && containsText(asText(actual), String(part), purpose);
}

export const matches = (expected: unknown, actual: unknown, purpose?: Purpose): boolean =>
  findDifferences(expected, actual, purpose).length === 0;

/** Where a value departs from the expected subset. A list must have the same items in the same order. */
export function findDifferences(
  expected: unknown,
  actual: unknown,
  purpose: Purpose = 'required',
  path = '',
): Difference[] {
  const whole = [{ path, expected, actual }];
  if (!isContainer(expected)) return isSameScalar(String(expected), actual) ? [] : whole;
  if (Array.isArray(expected)) {
    if (!Array.isArray(actual) || actual.length !== expected.length) return whole;
    return expected.flatMap((item, index) => findDifferences(item, actual[index], purpose, `${path}[${index}]`));
  }
  // A value that has these very keys is a database query, and is compared as it is.
  const isQuery = isObject(actual) && Object.keys(expected).every((key) => Object.hasOwn(actual, key));
  if (isMatcher(expected) && !isQuery) return holds(expected, actual, purpose) ? [] : whole;
  if (!isObject(actual)) return whole;
  return Object.entries(expected).flatMap(([key, item]) =>
    findDifferences(item, Object.hasOwn(actual, key) ? actual[key] : undefined, purpose, path ? `${path}.${key}` : key),
  );
}

function holds(matcher: object, actual: unknown, purpose: Purpose): boolean {
  // Only a field can have brought this in. Taken for a mismatch, it would switch a ban off.
  const [fault] = findMatcherFaults(matcher);
  if (fault) throw new Fault('bad_reply', `Once its field is filled in, ${fault.path.join('.')} ${fault.message}`);
  return Object.entries(matcher).every(([name, operand]) => MATCHERS[name as MatcherName](operand, actual, purpose));
}

/** A case file holds text as typed, so the actual value's own type decides how that text is read. */
function isSameScalar(typed: string, actual: unknown): boolean {
  if (typeof actual === 'string') return typed === actual;
  if (typeof actual === 'number') return DECIMAL.test(typed) && Number(typed) === actual;
  if (typeof actual === 'boolean') return typed.toLowerCase() === String(actual);
  return actual === null && /^(null|~)$/i.test(typed);
}

/** A case file holds every value as text. Shown in quotation marks, `true` would look like the cause of a failure. */
export function asWritten(expected: unknown): unknown {
  if (Array.isArray(expected)) return expected.map(asWritten);
  if (isObject(expected))
    return Object.fromEntries(Object.entries(expected).map(([key, item]) => [key, asWritten(item)]));
  const read = typeof expected === 'string' ? parseJson(expected) : undefined;
  return !isContainer(read) && String(read) === expected && read !== undefined ? read : expected;
}

/** One side of the differences, such as `amount 80, no currency`. */
export function listDifferences(off: Difference[], side: 'expected' | 'actual', context: CheckContext): string {
  return formatList(off, ({ path, [side]: value }) =>
    value === undefined
      ? `no ${path}`
      : `${path} ${describeValue(side === 'expected' ? asWritten(value) : value, context)}`.trim(),
  );
}

/** Holds a value against a subset of it. `subject` is what to call the value. */
export function compareSubset(subject: string, expected: unknown, actual: unknown, context: CheckContext): Finding {
  const off = findDifferences(expected, actual);
  if (off.length === 0)
    return { status: 'passed', reason: `${subject} has ${describeValue(asWritten(expected), context)}` };
  return {
    status: 'failed',
    reason: `expected ${subject} to have ${listDifferences(off, 'expected', context)}`,
    quote: `it has ${listDifferences(off, 'actual', context)}`,
  };
}

/** A misspelt matcher is a plain key, which no value has. */
export function warnOfMatchers(expected: unknown): string[] {
  if (!isContainer(expected)) return [];
  const plainKeys = isMatcher(expected) ? [] : Object.keys(expected).filter((key) => key.startsWith('$'));
  const advice = `The matchers are ${MATCHER_NAMES.join(', ')}, with no other key beside them.`;
  return [
    ...plainKeys.map((key) => `${quoteInput(key)} is compared as a plain key. ${advice}`),
    ...Object.values(expected).flatMap(warnOfMatchers),
  ];
}
