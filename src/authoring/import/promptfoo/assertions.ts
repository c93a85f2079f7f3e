import { isKeys } from '../../../model/schema/collections.js';
import { containsText } from '../../../model/text/matching.js';
import type { NewChecks } from '../../new-case.js';
import { isSupplied, type Mapping, readList, readMapping, readText } from '../loose-values.js';
import { render } from './template.js';
import { TOOL_ASSERTIONS } from './tool-assertions.js';

/** Adds the assertion to the checks, or returns why it cannot. */
export type Carry = (assertion: Mapping, checks: NewChecks, notes: string[]) => string | undefined;

type TextList = 'must_contain' | 'must_not_contain' | 'rubric';

const isText = (value: unknown): boolean => isSupplied(value) && typeof value !== 'object';
const NOT_TEXT = 'its value is not text';

const whole = (value: unknown): unknown[] => [value];
const each = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);
const commaSeparated = (value: unknown): unknown[] =>
  typeof value === 'string'
    ? value
        .split(',')
        .map((item) => item.trim())
        .filter(isSupplied)
    : each(value);

const adds =
  (key: TextList, split: (value: unknown) => unknown[], anyOne = false): Carry =>
  ({ value }, checks) => {
    const items = split(value);
    if (items.length === 0 || !items.every(isText)) return NOT_TEXT;
    const texts = items.map(String);
    Object.assign(checks, { [key]: [...(checks[key] ?? []), ...(anyOne ? [texts] : texts)] });
    return undefined;
  };

const expects =
  (match?: 'exact'): Carry =>
  ({ value }, checks) => {
    if (!isText(value)) return NOT_TEXT;
    if (checks.expected_output !== undefined) return 'a case has only one expected_output';
    Object.assign(checks, { expected_output: String(value), match });
    return undefined;
  };

const limits =
  (key: 'max_latency' | 'max_cost', unit: string): Carry =>
  ({ threshold }, checks) => {
    if (!(Number(threshold) > 0)) return 'it has no threshold';
    if (!(Number.parseFloat(checks[key] ?? '') < Number(threshold))) checks[key] = `${threshold}${unit}`;
    return undefined;
  };

const CARRIED = new Map<string, Carry>(
  Object.entries({
    contains: adds('must_contain', whole),
    'contains-all': adds('must_contain', commaSeparated),
    'contains-any': adds('must_contain', commaSeparated, true),
    'not-contains': adds('must_not_contain', whole),
    'not-contains-any': adds('must_not_contain', commaSeparated),
    equals: expects('exact'),
    factuality: expects(),
    'model-graded-factuality': expects(),
    'llm-rubric': adds('rubric', whole),
    'model-graded-closedqa': adds('rubric', whole),
    'g-eval': adds('rubric', each),
    latency: limits('max_latency', 'ms'),
    cost: limits('max_cost', ''),
    ...TOOL_ASSERTIONS,
  }),
);

const JUDGED = /rubric|closedqa|g-eval/;

function filled(value: unknown, vars: Mapping, unfilled: string[]): unknown {
  if (Array.isArray(value)) return value.map((item) => filled(item, vars, unfilled));
  if (isKeys(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, filled(item, vars, unfilled)]));
  }
  if (typeof value !== 'string') return value;
  const rendered = render(value, vars);
  if (rendered.unfilled) unfilled.push(rendered.unfilled);
  return rendered.text;
}

function carry(assertion: Mapping, vars: Mapping, checks: NewChecks, notes: string[]): string | undefined {
  const type = String(assertion.type);
  if (assertion.$ref) return `${assertion.$ref} cannot be found`;
  if (isSupplied(assertion.weight) && Number(assertion.weight) === 0) return 'with weight 0 it never fails';
  if (assertion.transform && !/^(latency|cost)$|trajectory/.test(type))
    return 'it checks the result of a transform, not the answer';
  if (type === 'assert-set') {
    if (Number(assertion.threshold ?? 1) < 1)
      return 'with its threshold only some must pass, and here every check must';
    carryAll(assertion.assert, vars, checks, notes);
    return undefined;
  }
  const add = CARRIED.get(type.replace('icontains', 'contains'));
  if (!add)
    return type.startsWith('similar')
      ? 'no check compares embeddings; expected_output comes closest'
      : 'no check here means the same';
  if (each(assertion.value).some((item) => /^(file:\/\/|package:)/.test(readText(item) ?? ''))) {
    return 'its value is code, or a file that cannot be read';
  }
  const unfilled: string[] = [];
  const value = filled(assertion.value, vars, unfilled);
  if (unfilled[0] && !(JUDGED.test(type) && /^\{\{\s*\w+\s*\}\}$/.test(unfilled[0]) && unfilled[0] !== value)) {
    return `only promptfoo can fill ${unfilled[0]}`;
  }
  if (unfilled[0]) notes.push(`${unfilled[0]} names no variable, and stays in the rubric as written`);
  if (JUDGED.test(type) && (assertion.threshold || assertion.rubricPrompt)) {
    notes.push(`dropped the threshold or prompt of ${type}: the judge must rate it Met`);
  }
  return add({ ...assertion, value }, checks, notes);
}

function carryAll(assertions: unknown, vars: Mapping, checks: NewChecks, notes: string[]): void {
  for (const assertion of readList(assertions).map(readMapping)) {
    const refusal = carry(assertion, vars, checks, notes);
    const value = readText(assertion.value)
      ?.trim()
      .replace(/^(.{40}).+/su, '$1…');
    if (refusal)
      notes.push(`dropped ${readText(assertion.type) ?? 'an assertion'}${value ? ` "${value}"` : ''}: ${refusal}`);
  }
}

export function convertAssertions(assertions: unknown, vars: Mapping, notes: string[]): NewChecks {
  const checks: NewChecks = {};
  carryAll(assertions, vars, checks, notes);
  // "Dag" but not "DAG" is possible in promptfoo; here it could never pass.
  const required = [...(checks.must_contain ?? []), ...(checks.expected_output ? [checks.expected_output] : [])];
  checks.must_not_contain = checks.must_not_contain?.filter((phrase) => {
    const clash = required.find((options) => [options].flat().every((text) => containsText(text, phrase)));
    if (clash) notes.push(`dropped not-contains "${phrase}": ignoring letter case, it contradicts "${clash}"`);
    return !clash;
  });
  return checks;
}
