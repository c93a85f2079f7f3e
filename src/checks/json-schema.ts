import type { ErrorObject, ValidateFunction } from 'ajv';
import * as z from 'zod/mini';
import { isObject, parseJson } from '../core/json.js';
import { type Keys, optional } from '../schema/collections.js';
import { Refusal, refusable } from '../schema/values.js';
import { opening } from '../text/excerpt.js';
import { limitMatching } from '../text/pattern.js';
import { counted } from '../text/words.js';
import { defineCheck, type Finding } from './check.js';
import { failAsNotJson, readJsonAnswer } from './json-answer.js';
import { formatList } from './phrasing.js';

/** A text is the path of a file, which is read in before the check is resolved. */
const schemaOrPath = refusable((written): Keys | string | Refusal => {
  const value = typeof written === 'string' && /^\s*\{(?!\{)/.test(written) ? parseJson(written) : written;
  if (typeof value === 'string' && value.trim() !== '') return value.trim();
  if (isObject(value) && Object.keys(value).length > 0) return value;
  return new Refusal('must be a JSON Schema, as in { type: object, required: [id] }, or the path of a file with one.');
}).check(z.meta({ type: ['object', 'string'] }));

export const jsonSchema = defineCheck({
  name: 'json_schema',
  keys: {
    json_schema: optional(schemaOrPath, 'A JSON Schema for the answer, or its file, relative to the settings.'),
  },
  field: 'json_schema',
  holds: 'values',
  scope: 'last_answer',
  async run({ json_schema }, context): Promise<Finding> {
    const validate = await compileSchema(json_schema);
    if (validate instanceof Refusal) return { status: 'error', reason: `json_schema ${validate.message}` };
    const answer = readJsonAnswer(context);
    if (answer === undefined) return failAsNotJson(context);
    if (limitMatching('A pattern in json_schema', () => validate(answer))) {
      return { status: 'passed', reason: 'fits the JSON Schema' };
    }
    const errors = validate.errors ?? [];
    return {
      status: 'failed',
      reason: `breaks ${counted(errors.length, 'rule')} of the JSON Schema`,
      quote: formatList(errors, (error) => opening(context.mask(describeSchemaError(error))), '; '),
    };
  },
});

function describeSchemaError({ instancePath, message, params }: ErrorObject): string {
  const detail = params.additionalProperty ?? params.allowedValues ?? params.allowedValue;
  return `${instancePath || 'the answer'} ${message}${detail === undefined ? '' : `: ${JSON.stringify(detail)}`}`;
}

const compiled = new Map<string, Promise<ValidateFunction | Refusal>>();

/** Compiles each schema once, however many cases share it. */
export function compileSchema(schema: unknown): Promise<ValidateFunction | Refusal> {
  const key = JSON.stringify(schema);
  const result = compiled.get(key) ?? import('./schema-compiler.js').then(({ compile }) => compile(schema));
  compiled.set(key, result);
  return result;
}
