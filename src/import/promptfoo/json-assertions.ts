import { parseValues } from '../../config/records.js';
import { InvalidInput } from '../../core/errors.js';
import { isObject, type JsonObject } from '../../core/json.js';
import { hasContent } from '../loose-values.js';
import { append, type Carry, type CarryTarget } from './carry.js';

export const ANY_JSON = { type: ['object', 'array', 'string', 'number', 'boolean', 'null'] };
/** No line of JSON starts so. Our checks look inside a fence, and promptfoo's do not. */
const FENCE = '/^\\s*```/m';
const BRACES = '\\{[\\s\\S]*\\}';

/** A schema may be written as YAML or JSON in a text, or have come from a file. */
function readSchema(value: unknown): unknown {
  try {
    return typeof value === 'string' ? parseValues(value, 'schema.yml', true)[0] : value;
  } catch (error) {
    if (error instanceof InvalidInput) return undefined;
    throw error;
  }
}

export function addSchema(value: unknown, { checks }: CarryTarget): string | undefined {
  const written = hasContent(value) ? readSchema(value) : ANY_JSON;
  if (!isObject(written)) return 'its schema cannot be read';
  if (written === ANY_JSON && checks.json_schema) return undefined;
  const earlier = checks.json_schema === ANY_JSON ? undefined : checks.json_schema;
  const both: JsonObject = earlier ? { allOf: [earlier, written] } : written;
  // promptfoo reads draft 7, where a list in `items` is a tuple.
  const isOlder = JSON.stringify(both).includes('"items":[');
  checks.json_schema = isOlder ? { $schema: 'http://json-schema.org/draft-07/schema#', ...both } : both;
  return undefined;
}

export const forbidFence = ({ checks }: CarryTarget): undefined => append(checks, 'must_not_match', [FENCE]);

const findsBraces =
  (key: 'must_match' | 'must_not_match'): Carry =>
  (_, { checks, remarks }) => {
    remarks.add('contains-json became a search for a pair of braces, which does not parse what is between them.');
    return append(checks, key, [BRACES]);
  };

export const JSON_ASSERTIONS: Record<string, Carry> = {
  'is-json': ({ value }, target) => addSchema(value, target) ?? forbidFence(target),
  'contains-json'(assertion, target) {
    if (!hasContent(assertion.value)) return findsBraces('must_match')(assertion, target);
    target.remarks.add(
      'contains-json with a schema became json_schema: the JSON must stand alone or in one fenced block.',
    );
    return addSchema(assertion.value, target);
  },
  'not-contains-json': (assertion, target) =>
    hasContent(assertion.value) ? 'no check forbids a schema' : findsBraces('must_not_match')(assertion, target),
};
