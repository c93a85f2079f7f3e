import type { Fault } from '../http/fault.js';
import { type JsonObject, objectOf, objectsOf } from '../http/json.js';
import type { JudgeSettings } from '../settings/schema.js';
import { RULES } from './prompt.js';
import { RATINGS } from './verdict.js';

// A model writes the keys in this order, so it has reasoned before it rates.
const schema = {
  type: 'object',
  properties: { reason: { type: 'string' }, rating: { type: 'string', enum: RATINGS } },
  required: ['reason', 'rating'],
  additionalProperties: false,
};

/** The request's fields for each way of asking for JSON, the strictest first and the prompt alone last. */
export function bodiesFor({ protocol, body = {} }: JudgeSettings): JsonObject[] {
  if (protocol === 'anthropic') {
    const plain = { ...body, system: body.system ? [{ type: 'text', text: RULES }, ...blocksOf(body.system)] : RULES };
    return [
      { ...plain, output_config: { format: { type: 'json_schema', schema }, ...objectOf(body.output_config) } },
      plain,
    ];
  }
  const plain = { ...body, messages: [{ role: 'system', content: RULES }, ...objectsOf(body.messages)] };
  if (body.response_format !== undefined) return [plain];
  return [
    { ...plain, response_format: { type: 'json_schema', json_schema: { name: 'verdict', strict: true, schema } } },
    { ...plain, response_format: { type: 'json_object' } },
    plain,
  ];
}

const blocksOf = (system: unknown): unknown[] => (Array.isArray(system) ? system : [{ type: 'text', text: system }]);

const ABOUT_FORMAT = /format|schema|json[_ ](object|mode)|output_config|structured|grammar/i;
const ABOUT_A_FIELD = /(unsupported|unknown|unrecognized|unexpected|extra) (\w+ )?(param|field|arg|input|key)/i;

/** Whether a server turned a request away for its way of asking for JSON. Some local servers say so with a 500. */
export function refusesFormat({ kind, details: { status, quote = '', billing } }: Fault): boolean {
  if (billing) return false;
  if (kind === 'bad_reply' && (status === 400 || status === 422))
    return ABOUT_FORMAT.test(quote) || ABOUT_A_FIELD.test(quote);
  return (kind === 'bad_reply' || status === 500) && /response_format|json_schema|output_config/.test(quote);
}
