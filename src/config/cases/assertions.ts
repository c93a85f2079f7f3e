import * as z from 'zod/mini';
import { findUnmetNeeds, type WrittenAssertion } from '../../checks/assertion.js';
import type { CheckKeys, Need, Setup } from '../../checks/check.js';
import { CHECKS, findChecks, OPTION_KEYS } from '../../checks/registry.js';
import type { Case } from '../../core/case.js';
import { type Keys, takesList } from '../../schema/collections.js';
import type { Settings } from '../settings/settings.js';
import type { CaseDefinition } from './identity.js';
import { fillExpectations, findPlaceholders, isFieldName } from './placeholders.js';
/** A field that would add a check to a case. */
export interface Suggestion {
  field: string;
  check: string;
}

/** The standard fields that a team's check may refer to, beside `fields.NAME`. */
export const TEAM_PLACEHOLDERS = ['input', 'expected_output', 'context'];

/** What is written on the case and its turns, and the `fields.NAME` that this refers to in vain. */
export function listOwnAssertions(definition: CaseDefinition): { written: WrittenAssertion[]; missing: string[] } {
  const written: WrittenAssertion[] = [];
  const missing: string[] = [];
  for (const [index, place] of [...definition.turns, definition].entries()) {
    const checks = findChecks(place).filter(({ name }) => !definition.skip.includes(name));
    if (checks.length === 0) continue;
    const turn = place === definition ? undefined : index + 1;
    const keys = turn ? inheritOptions(place, definition) : { ...place };
    const result = fillExpectations(keys, findPlaceholders(keys).filter(isFieldName), { fields: definition.fields });
    if ('missing' in result) missing.push(...result.missing);
    else written.push(...checks.map((check) => ({ check, name: check.name, expected: result.filled, turn })));
  }
  return { written, missing: [...new Set(missing)] };
}

/** A turn compares as its case does, unless it says otherwise. Lists add up. */
function inheritOptions(own: object, outer: object, { onlyLists = false } = {}): Keys {
  const merged: Keys = { ...own };
  for (const key of OPTION_KEYS) {
    const value = (outer as Keys)[key];
    if (Array.isArray(value)) merged[key] = [merged[key] ?? [], value].flat();
    else if (!onlyLists) merged[key] ??= value;
  }
  return merged;
}

/** Adds `gate.forbidden_tools` to the case's own list. It comes after `skip`, which therefore cannot remove it. */
export function addSuiteWide(written: WrittenAssertion[], { gate }: Settings): WrittenAssertion[] {
  const expected = { forbidden_tools: gate.forbidden_tools };
  const [check] = gate.forbidden_tools.length > 0 ? findChecks(expected) : [];
  if (!check) return written;
  const own = written.find((one) => one.check === check && one.turn === undefined);
  const forbidden_tools = [...new Set([own?.expected.forbidden_tools ?? [], gate.forbidden_tools].flat())];
  return [
    ...written.filter((one) => one !== own),
    { check, name: check.name, expected: { forbidden_tools }, isSuiteWide: !own },
  ];
}

/** The team's checks that the case has the values for, and the fields that would bring in the others. */
export function listTeamAssertions(
  definition: CaseDefinition,
  settings: Settings,
): { written: WrittenAssertion[]; wanting: Suggestion[] } {
  const written: WrittenAssertion[] = [];
  const wanting: Suggestion[] = [];
  const last = definition.turns.at(-1);
  const values = {
    fields: definition.fields,
    input: last?.input,
    expected_output: definition.expected_output ?? last?.expected_output,
    context: definition.context ?? last?.context,
  };
  for (const teamCheck of settings.checks.filter(({ name }) => !definition.skip.includes(name))) {
    const { name } = teamCheck;
    const result = fillExpectations(teamCheck, findPlaceholders(teamCheck), values);
    if ('missing' in result) {
      wanting.push(...result.missing.map((field) => ({ field, check: name })));
      continue;
    }
    const expected = inheritOptions(result.filled, definition, { onlyLists: true });
    written.push(...findChecks(expected).map((check) => ({ check, name, expected })));
  }
  return { written, wanting };
}

/** The fields that would each add a check to a case. */
export function suggestFields(definition: CaseDefinition, { assertions }: Case, settings: Settings): Suggestion[] {
  const supplied = new Set([definition, ...definition.turns].flatMap(findChecks));
  const known = new Set([...assertions.map(({ name }) => name), ...definition.skip]);
  const absent = CHECKS.filter((check) => !supplied.has(check) && !known.has(check.name));
  return [
    ...absent.map(({ field, name }) => ({ field, check: name })),
    ...listTeamAssertions(definition, settings).wanting,
  ];
}

/** Each check's field, for `add` to offer as a flag. */
export const CHECK_FLAGS = [...new Map(CHECKS.map((check) => [check.field, check])).values()].map(
  ({ field, flag, keys }) => {
    const key = keys[field] as CheckKeys[string];
    return {
      field,
      flag: flag ?? field.replaceAll('_', '-'),
      isList: takesList(key),
      help: z.globalRegistry.get(key)?.description ?? '',
    };
  },
);

/** What `add` and `import` should say of the checks on one case or turn. */
export const listAdvice = (written: object, setup: Setup<Settings> | undefined): Need[] =>
  findChecks(written).flatMap((check) => findUnmetNeeds(check, written, setup).filter(({ advice }) => advice));
