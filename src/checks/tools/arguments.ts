import { isContainer } from '../../model/text/template.js';

export interface Difference {
  /** Such as `address.city` or `items[0]`. */
  path: string;
  expected: unknown;
  /** Undefined when the call lacks the argument. */
  actual: unknown;
}

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** Where a call's arguments depart from the expected subset. A list must have the same items in the same order. */
export function differences(expected: unknown, actual: unknown, path = ''): Difference[] {
  const whole = [{ path, expected, actual }];
  if (!isContainer(expected)) return isSameScalar(String(expected), actual) ? [] : whole;
  if (Array.isArray(expected)) {
    if (!Array.isArray(actual) || actual.length !== expected.length) return whole;
    return expected.flatMap((item, index) => differences(item, actual[index], `${path}[${index}]`));
  }
  const isMap = isContainer(actual) && !Array.isArray(actual);
  if (!isMap && path !== '') return whole;
  return Object.entries(expected).flatMap(([key, item]) =>
    differences(item, isMap && Object.hasOwn(actual, key) ? actual[key] : undefined, path ? `${path}.${key}` : key),
  );
}

/** A case file holds text as typed, so the call's own type decides how that text is read. */
function isSameScalar(typed: string, actual: unknown): boolean {
  if (typeof actual === 'string') return typed === actual;
  if (typeof actual === 'number') return DECIMAL.test(typed) && Number(typed) === actual;
  if (typeof actual === 'boolean') return typed.toLowerCase() === String(actual);
  return actual === null && /^(null|~)$/i.test(typed);
}
