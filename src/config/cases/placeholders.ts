import { CHECK_KEYS, CHECKS } from '../../checks/registry.js';
import type { Case } from '../../core/case.js';
import { isObject } from '../../core/json.js';
import type { SimulatedUser } from '../../core/simulator.js';
import type { Keys } from '../../schema/collections.js';
import { escapePattern } from '../../text/matching.js';
import { asText, fillTemplate, lookUp, placeholdersIn, WHOLE_PLACEHOLDER } from '../../text/template.js';
import type { CaseDefinition } from './identity.js';

/** Values by their placeholder's whole name, such as `fields.plan`. */
type Values = Record<string, unknown>;

const KEYS = Object.keys(CHECK_KEYS);
const HOLDS = new Map(CHECKS.map(({ field, holds }) => [field, holds]));

export const isFieldName = (placeholder: string): boolean => placeholder.startsWith('fields.');

/** The placeholders in the checks of a case, a turn or the team. */
export const findPlaceholders = (expected: Keys): string[] => placeholdersIn(KEYS.map((key) => expected[key]));

/** Fills in the named placeholders and no others, unless `source` is missing some of them. */
export function fillExpectations(
  expected: Keys,
  names: string[],
  source: Values,
): { filled: Keys } | { missing: string[] } {
  if (names.length === 0) return { filled: expected };
  const values = Object.fromEntries(names.map((name) => [name, lookUp(name, source)]));
  const missing = names.filter((name) => [values[name] ?? []].flat().length === 0);
  if (missing.length > 0) return { missing };
  const fields = KEYS.map((field) => {
    const value = fillPatterns(expected[field], values, HOLDS.get(field) === 'patterns');
    return [field, HOLDS.get(field) === 'values' ? fillTemplate(value, values) : fillField(value, values)];
  });
  return { filled: { ...expected, ...Object.fromEntries(fields) } };
}

/** Inside a pattern, a field is plain text. A field that stands alone is the pattern itself, and is filled in later. */
function fillPatterns(value: unknown, values: Values, isPattern: boolean): unknown {
  if (Array.isArray(value)) return value.map((item) => fillPatterns(item, values, isPattern));
  if (isObject(value)) {
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, fillPatterns(item, values, key === '$match')]),
    );
  }
  if (!isPattern || typeof value !== 'string' || WHOLE_PLACEHOLDER.test(value)) return value;
  const escaped = Object.entries(values).map(([name, one]) => [name, escapePattern(toTexts(one).join('\n'))]);
  return fillTemplate(value, Object.fromEntries(escaped));
}

/** What is said to the agent, with the case's fields filled in, and the names of those that the case lacks. */
export function fillQuestions({
  turns,
  prior_messages,
  fields,
  conversation_id,
}: CaseDefinition): Pick<Case, 'inputs' | 'prior_messages'> & { missing: string[] } {
  const inputs = turns.map(({ input }) => input);
  const names = placeholdersIn([inputs, prior_messages]).filter(isFieldName);
  const found = names.map((name) => [name, lookUp(name, { fields }) ?? undefined] as const);
  const values = Object.fromEntries(
    [...found, ['conversation_id', conversation_id]].filter(([, value]) => value !== undefined),
  );
  return {
    inputs: inputs.map((input) => fillText(input, values)),
    prior_messages: prior_messages?.map(({ role, content }) => ({ role, content: fillText(content, values) })),
    missing: names.filter((name) => !(name in values)),
  };
}

/** A simulated user's brief with the case's fields filled in, and the names of those that the case lacks. */
export function fillBrief(user: SimulatedUser, fields: Values): { user: SimulatedUser; missing: string[] } {
  const { goal, persona, knows } = user;
  const names = placeholdersIn([goal, persona, knows]).filter(isFieldName);
  const values = Object.fromEntries(names.map((name) => [name, lookUp(name, { fields }) ?? []]));
  return {
    user: {
      ...user,
      goal: fillText(goal, values),
      persona: persona && fillText(persona, values),
      knows: knows.flatMap((fact) => fillList(fact, values)),
    },
    missing: names.filter((name) => toTexts(values[name]).length === 0),
  };
}

function fillField(value: unknown, values: Values): unknown {
  if (typeof value === 'string') return fillText(value, values);
  return Array.isArray(value) ? value.flatMap((item) => fillItem(item, values)) : fillTemplate(value, values);
}

function fillItem(item: unknown, values: Values): unknown[] {
  if (typeof item === 'string') return fillList(item, values);
  if (Array.isArray(item)) return [item.flatMap((choice) => fillList(choice, values))];
  if (!isObject(item) || typeof item.name !== 'string') return [fillTemplate(item, values)];
  return fillList(item.name, values).map((name) => ({ ...fillTemplate(item, values), name }));
}

/** An item that is one whole placeholder for a list stands for every item of that list. */
function fillList(item: string, values: Values): string[] {
  return WHOLE_PLACEHOLDER.test(item) ? toTexts(fillTemplate(item, values)) : [fillText(item, values)];
}

/** Inside a text, a list is one item a line. */
function fillText(text: string, values: Values): string {
  const texts = Object.entries(values).map(([name, value]) => [name, toTexts(value).join('\n')]);
  return fillTemplate(text, Object.fromEntries(texts));
}

function toTexts(value: unknown): string[] {
  return [value].flat(2).map(asText);
}
