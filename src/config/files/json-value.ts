import { bareSpelling } from '../../text/words.js';
import type { Scalar, TreePath } from './tree.js';
import { JSON_LITERAL } from './tree-builder.js';

/** Only a request body and a JSON Schema have JSON types. A number that JSON would change, such as `007`, stays text. */
export function asJson(text: string, { plain, text: written }: Scalar): unknown {
  if (!plain) return text;
  if (written === '' || written === '~') return null;
  const literal = /^(True|TRUE|False|FALSE|Null|NULL)$/.test(text) ? text.toLowerCase() : text;
  if (!JSON_LITERAL.test(literal)) return text;
  const value: unknown = JSON.parse(literal);
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER ? text : value;
}

/** Whether a path leads into the `json_schema` of a case, a turn or one of the team's checks. */
export function isInSchema(path: TreePath): boolean {
  const [first, ...rest] = path.filter((step) => typeof step === 'string').map(bareSpelling);
  const [key, below] = first === 'turns' || first === 'checks' ? rest : [first, ...rest];
  return key === 'jsonschema' && below !== undefined;
}

/** In `type: [string, null]`, null is the name of a type. */
export function asSchemaValue(text: string, scalar: Scalar, path: TreePath): unknown {
  return path.findLast((step) => typeof step === 'string') === 'type' && text === 'null' ? text : asJson(text, scalar);
}
