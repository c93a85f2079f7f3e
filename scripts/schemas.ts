// The editors' JSON Schemas. `npm run schemas` writes them to schemas/ through the test that holds them fresh.

import * as z from 'zod/mini';
import { caseSchema } from '../src/config/cases/schema.js';
import { NO_ADDRESS } from '../src/config/settings/code.js';
import { settingsSchema } from '../src/config/settings/schema.js';
import { IGNORED_KEY } from '../src/schema/collections.js';

// biome-ignore lint/suspicious/noExplicitAny: a JSON Schema under construction
type Json = Record<string, any>;

const DRAFT = 'http://json-schema.org/draft-07/schema#';
const SCALAR = { type: ['string', 'number', 'boolean'] };

export function editorSchemas(): Record<string, Json> {
  const oneCase = { $ref: '#/definitions/case' };
  const list = { type: 'array', items: oneCase };
  const wrapper = withSpellings({ type: 'object', properties: { cases: list }, required: ['cases'] }, true);
  const asks = ['input', 'turns'].map(hasKey);
  const settings = asWritten(settingsSchema);
  settings.properties.agent.oneOf = ['url', 'run'].map(hasKey);
  return {
    settings: { $schema: DRAFT, title: 'agent-gate settings', ...settings },
    cases: {
      $schema: DRAFT,
      title: 'agent-gate test cases',
      description: 'One case, a list of cases, or cases: with a list.',
      anyOf: [list, wrapper, oneCase],
      definitions: { case: { ...asWritten(caseSchema), oneOf: asks } },
    },
  };
}

function asWritten(schema: z.ZodMiniType): Json {
  const { $schema, ...json } = z.toJSONSchema(schema, {
    io: 'input',
    target: 'draft-7',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }: Json) {
      // zod takes every transform for optional, so the readers themselves are asked.
      const readers = Object.entries<z.ZodMiniType>(zodSchema.shape ?? {});
      const required = readers.filter(([, reader]) => !reader.safeParse(undefined).success).map(([key]) => key);
      if (required.length > 0) jsonSchema.required = required;
      if (jsonSchema.default === NO_ADDRESS) jsonSchema.default = undefined;
      if (jsonSchema.options)
        Object.assign(jsonSchema, { anyOf: jsonSchema.options.map(asWritten), options: undefined });
    },
  });
  return widened(json);
}

/** Readers take more than their types say. Their metadata tells what, and here it becomes JSON Schema. */
function widened({ section, oneOrMany, choices, description, default: fallback, ...json }: Json): Json {
  const notes = { description, default: fallback };
  if (choices) {
    const pattern = `^(${choices.map(anySpelling).join('|')})$|\\$\\{`;
    return { ...notes, anyOf: [{ enum: choices }, { type: 'string', pattern }] };
  }
  if (oneOrMany) {
    const items = widened(json.items);
    return { ...notes, anyOf: [{ ...json, items }, items, ...(json.minItems === 0 ? [{ type: 'null' }] : [])] };
  }
  if (!section) return { ...notes, ...json };
  const entries = Object.entries<Json>(json.properties).map(([key, value]) => [key, widened(value)]);
  const written = { type: ['object', 'null'], properties: Object.fromEntries(entries), required: json.required ?? [] };
  const keys = withSpellings(written, section.topLevel);
  return section.shorthand ? { ...notes, anyOf: [keys, SCALAR] } : { ...notes, ...keys };
}

/** Other spellings of a key are let through; editors complete and check the usual one. */
function withSpellings({ required, ...object }: Json, topLevel: boolean): Json {
  const spellings = Object.keys(object.properties).map(anySpelling);
  return {
    ...object,
    patternProperties: { [`^(${spellings.join('|')})$`]: true, ...(topLevel && { [IGNORED_KEY.source]: true }) },
    additionalProperties: false,
    ...(required.length > 0 && { allOf: required.map(hasKey) }),
  };
}

function hasKey(key: string): Json {
  const spelt = { not: { propertyNames: { not: { pattern: `^${anySpelling(key)}$` } } } };
  return { anyOf: [{ required: [key] }, spelt] };
}

function anySpelling(key: string): string {
  const words = key.split(/[_-]/);
  return words
    .map((word) => `(${word}|${word.toUpperCase()}|${word.replace(/./, (first) => first.toUpperCase())})`)
    .join('[ _-]?');
}
