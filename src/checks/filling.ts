import type { Expectations, ExpectedTool } from '../cases/schema.js';
import { asText, fillTemplate, lookUp, placeholdersIn, WHOLE_PLACEHOLDER } from '../text/template.js';
import { CHECKS } from './table.js';

/** Values by their placeholder's whole name, such as `fields.plan`. */
type Values = Record<string, unknown>;

const FIELDS = [...new Set([...CHECKS.map(({ field }) => field), 'ignore_tools' as const])];

export const isFieldName = (placeholder: string): boolean => placeholder.startsWith('fields.');

/** The placeholders in the checks of a case, a turn or the team. A question is never a template. */
export function placeholdersOf(expected: Expectations): string[] {
  return placeholdersIn(FIELDS.map((field) => expected[field]));
}

/** Fills in the named placeholders and no others, unless `source` is missing some of them. */
export function fillExpectations(
  expected: Expectations,
  names: string[],
  source: Values,
): { filled: Expectations } | { missing: string[] } {
  if (names.length === 0) return { filled: expected };
  const values = Object.fromEntries(names.map((name) => [name, lookUp(name, source)]));
  const missing = names.filter((name) => [values[name] ?? []].flat().length === 0);
  if (missing.length > 0) return { missing };
  const fields = FIELDS.map((field) => [field, fillField(expected[field], values)]);
  return { filled: { ...expected, ...Object.fromEntries(fields) } };
}

function fillField(value: Expectations[keyof Expectations], values: Values): unknown {
  if (typeof value === 'string') return fillText(value, values);
  return Array.isArray(value) ? value.flatMap((item) => fillItem(item, values)) : value;
}

function fillItem(item: string | string[] | ExpectedTool, values: Values): unknown[] {
  if (typeof item === 'string') return fillList(item, values);
  if (Array.isArray(item)) return [item.flatMap((choice) => fillList(choice, values))];
  return fillList(item.name, values).map((name) => ({ name, args: fillTemplate(item.args, values) }));
}

/** An item that is one whole placeholder for a list stands for every item of that list. */
function fillList(item: string, values: Values): string[] {
  return WHOLE_PLACEHOLDER.test(item) ? textsOf(fillTemplate(item, values)) : [fillText(item, values)];
}

/** Inside a text, a list is one item a line. */
function fillText(text: string, values: Values): string {
  const texts = Object.entries(values).map(([name, value]) => [name, textsOf(value).join('\n')]);
  return fillTemplate(text, Object.fromEntries(texts));
}

function textsOf(value: unknown): string[] {
  return [value].flat(2).map(asText);
}
