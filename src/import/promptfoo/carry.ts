import type { JsonObject } from '../../core/json.js';
import type { NewChecks } from '../../scaffold/new-case.js';

/** What the assertions of one test are gathered into. */
export interface CarryTarget {
  checks: NewChecks;
  notes: string[];
  vars: JsonObject;
  /** The variable that became the question. */
  inputVar: string | undefined;
  /** Takes what holds for every assertion of a kind, to be said once. */
  remarks: Set<string>;
}

/** Adds the assertion to the checks, or returns why it cannot. */
export type Carry = (assertion: JsonObject, target: CarryTarget) => string | undefined;

type ListKey = {
  [Key in keyof NewChecks]-?: NonNullable<NewChecks[Key]> extends unknown[] ? Key : never;
}[keyof NewChecks];

export function append<Key extends ListKey>(
  checks: NewChecks,
  key: Key,
  items: NonNullable<NewChecks[Key]>,
): undefined {
  const added = items.filter((item) => !(checks[key] as unknown[] | undefined)?.includes(item));
  Object.assign(checks, { [key]: [...(checks[key] ?? []), ...added] });
}

/** `not-contains` is `contains`, inverted. */
export function readType({ type }: JsonObject): { kind: string; isInverse: boolean } {
  return { kind: String(type).replace(/^not-/, ''), isInverse: String(type).startsWith('not-') };
}

export const isText = (value: unknown): boolean => value !== undefined && value !== '' && typeof value !== 'object';
export const NOT_TEXT = 'its value is not text';
