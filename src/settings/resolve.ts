import { IGNORED_KEY } from '../input/collections.js';
import type { Environment } from '../input/environment.js';
import type { Problem } from '../input/problem.js';
import { bareSpelling, snakeCase } from '../input/spelling.js';
import { describePath, plainValue, type Scalar, type Tree, type TreePath } from '../input/tree.js';
import { JSON_LITERAL } from '../input/tree-builder.js';
import { UNSET } from '../input/values.js';
import { placeholderFaults } from './rules.js';
import { type Setting, secretsIn } from './secrets.js';
import type { SettingsFile } from './settings-file.js';
import { expandVariables, unsetMessage } from './variables.js';

/** The keys below these are the user's own, and keep their spelling. */
const OWN_KEYS = ['headers', 'body', 'args'];

export interface Resolved extends Pick<SettingsFile, 'unset' | 'secrets' | 'variables' | 'problems'> {
  value: unknown;
}

/** The settings as plain values with their variables filled in, ready for the schema. */
export function resolveSettings(tree: Tree, file: string, env: Environment): Resolved {
  const unset: Resolved['unset'] = [];
  const secrets = new Set<string>();
  const variables = new Set<string>();
  const problems: Problem[] = [];

  const value = plainValue(tree, (scalar, writtenPath): unknown => {
    const { line, text: written } = scalar;
    if (written === null || IGNORED_KEY.test(String(writtenPath[0]))) return written;
    const { path, under } = placeOf(writtenPath);
    const key = describePath(path);
    const { text, used, unset: missing, fault } = expandVariables(written, env, { isUrl: under === 'url' });

    if (fault) problems.push({ file, line, message: `${key} ${fault}` });
    if (path[0] === 'agent' && under === 'body' && !fault) {
      for (const message of placeholderFaults(written)) problems.push({ file, line, message });
    }
    for (const variable of new Set(missing)) {
      unset.push({ path, problem: { file, line, variable, message: unsetMessage(variable, key) } });
    }
    for (const [name] of used) variables.add(name);
    const known = { under, key: String(path.at(-1)), text: missing.length > 0 ? '' : text, variables: used };
    for (const secret of secretsIn(known)) secrets.add(secret);

    if (under === 'body' && path.at(-1) !== 'body') return missing.length > 0 ? written : asJson(text, scalar);
    if (path.includes('args')) return missing.length > 0 ? written : text;
    if (missing.length > 0 || fault) return UNSET;
    // `${NAME:-}` makes a key optional, and `checks:` with nothing under it is no check.
    return text === '' && (written !== '' || key === 'checks') ? null : text;
  });
  return { value, unset, secrets: [...secrets], variables, problems };
}

function placeOf(written: TreePath): { path: TreePath; under: Setting['under'] } {
  const own = written.findIndex((step) => OWN_KEYS.includes(bareSpelling(String(step))));
  const last = own === -1 ? written.length - 1 : own;
  const path = written.map((step, index) => (typeof step === 'string' && index <= last ? snakeCase(step) : step));
  const setting = bareSpelling(String(written[last]));
  return { path, under: (['url', 'apikey', 'headers', 'body'] as const).find((name) => name === setting) };
}

/** Only a request body has JSON types. A number that JSON would change, such as `007` or a long id, stays text. */
function asJson(text: string, { plain, text: written }: Scalar): unknown {
  if (!plain) return text;
  if (written === '' || written === '~') return null;
  const literal = /^(True|TRUE|False|FALSE|Null|NULL)$/.test(text) ? text.toLowerCase() : text;
  if (!JSON_LITERAL.test(literal)) return text;
  const value: unknown = JSON.parse(literal);
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER ? text : value;
}
