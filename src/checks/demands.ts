import type { Expectations } from '../cases/schema.js';
import type { TestCase } from '../cases/test-case.js';
import type { Settings } from '../settings/schema.js';
import { checksFor, type Demand } from './binding.js';
import { fillExpectations, isFieldName, placeholdersOf } from './filling.js';
import { forbiddenTools } from './forbidden-tools.js';
import type { Suggestion } from './plan.js';

/** What is written on the case and its turns, and the `fields.NAME` that this refers to in vain. */
export function ownDemands(testCase: TestCase): { demands: Demand[]; missing: string[] } {
  const demands: Demand[] = [];
  const missing: string[] = [];
  for (const [index, place] of [...testCase.turns, testCase].entries()) {
    const checks = checksFor(place).filter(({ name }) => !testCase.skip.includes(name));
    if (checks.length === 0) continue;
    const turn = place === testCase ? undefined : index + 1;
    const written = turn ? withOptions(place, testCase) : place;
    const result = fillExpectations(written, placeholdersOf(written).filter(isFieldName), { fields: testCase.fields });
    if ('missing' in result) missing.push(...result.missing);
    else demands.push(...checks.map((check) => ({ check, name: check.name, expected: result.filled, turn })));
  }
  return { demands, missing: [...new Set(missing)] };
}

/** A turn compares as its case does, unless it says otherwise. */
function withOptions(turn: Expectations, { match, tool_match, ignore_tools = [] }: TestCase): Expectations {
  return {
    ...turn,
    match: turn.match ?? match,
    tool_match: turn.tool_match ?? tool_match,
    ignore_tools: [...(turn.ignore_tools ?? []), ...ignore_tools],
  };
}

/** Adds `gate.forbidden_tools` to the case's own list. It comes after `skip`, which therefore cannot remove it. */
export function withSuiteWide(demands: Demand[], { gate }: Settings): Demand[] {
  if (gate.forbidden_tools.length === 0) return demands;
  const own = demands.find(({ check, turn }) => check === forbiddenTools && turn === undefined);
  const forbidden_tools = [...new Set([...(own?.expected.forbidden_tools ?? []), ...gate.forbidden_tools])];
  return [
    ...demands.filter((demand) => demand !== own),
    { check: forbiddenTools, name: forbiddenTools.name, expected: { forbidden_tools }, isSuiteWide: !own },
  ];
}

/** The standard fields that a team's check may refer to, beside `fields.NAME`. */
export const TEAM_PLACEHOLDERS = ['input', 'expected_output', 'context'];

/** The team's checks that the case has the values for, and the fields that would bring in the others. */
export function teamDemands(testCase: TestCase, settings: Settings): { demands: Demand[]; wanting: Suggestion[] } {
  const demands: Demand[] = [];
  const wanting: Suggestion[] = [];
  const { fields, turns, ignore_tools = [] } = testCase;
  const last = turns.at(-1);
  const values = {
    fields,
    input: last?.input,
    expected_output: testCase.expected_output ?? last?.expected_output,
    context: testCase.context ?? last?.context,
  };
  for (const written of settings.checks.filter(({ name }) => !testCase.skip.includes(name))) {
    const result = fillExpectations(written, placeholdersOf(written), values);
    if ('missing' in result) {
      wanting.push(...result.missing.map((field) => ({ field, check: written.name })));
      continue;
    }
    const expected = { ...result.filled, ignore_tools: [...(result.filled.ignore_tools ?? []), ...ignore_tools] };
    demands.push(...checksFor(expected).map((check) => ({ check, name: written.name, expected })));
  }
  return { demands, wanting };
}
