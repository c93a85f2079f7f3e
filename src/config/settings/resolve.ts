import type { Problem } from '../../core/errors.js';
import { IGNORED_KEY } from '../../schema/collections.js';
import { UNSET } from '../../schema/values.js';
import { placeholdersIn } from '../../text/template.js';
import { bareSpelling, quoteInput, snakeCase } from '../../text/words.js';
import { asJson, asSchemaValue, isInSchema } from '../files/json-value.js';
import { describePath, plainValue, type Tree, type TreePath } from '../files/tree.js';
import { placeholderFaults } from './agent.js';
import { type SettingText, secretsIn } from './secrets.js';
import type { Environment, SettingsFile } from './settings.js';

/** The keys below these are the user's own, and keep their spelling. */
const OWN_KEYS = [
  'headers',
  'body',
  'args',
  'result',
  'expectedjson',
  'expectedreply',
  'jsonschema',
  'until',
  'failed',
];

const EXPECTED_VALUES = ['args', 'result', 'expected_json', 'expected_reply'];

const TAKES_PLACEHOLDERS = /^(agent|variants\..+)\.(url|baseline_url|api_key|headers|poll\.url)\b/;

interface Resolved extends Pick<SettingsFile, 'unset' | 'secrets' | 'variables' | 'problems'> {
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
    const { path, under } = locateSetting(writtenPath);
    const key = describePath(path);
    const { text, used, unset: missing, fault } = expandVariables(written, env, { isUrl: under === 'url' });

    if (fault) problems.push({ file, line, message: `${key} ${fault}` });
    if ((path[0] === 'agent' || path[0] === 'variants') && under === 'body' && !fault) {
      for (const message of placeholderFaults(written)) problems.push({ file, line, message });
    }
    const [unfilled] =
      under && under !== 'body' && !fault && !TAKES_PLACEHOLDERS.test(key) ? placeholdersIn(written) : [];
    if (unfilled !== undefined) {
      const message = `${key} holds ${quoteInput(`{{${unfilled}}}`)}, and placeholders are filled only in the agent's own request. For a variable, write \${NAME}.`;
      problems.push({ file, line, message });
    }
    for (const variable of new Set(missing)) {
      unset.push({ path, problem: { file, line, variable, message: unsetMessage(variable, key) } });
    }
    for (const [name] of used) variables.add(name);
    const known = { under, key: String(path.at(-1)), text: missing.length > 0 ? '' : text, variables: used };
    for (const secret of secretsIn(known)) secrets.add(secret);

    if (under === 'body' && path.at(-1) !== 'body') return missing.length > 0 ? written : asJson(text, scalar);
    if (isInSchema(path)) return missing.length > 0 ? written : asSchemaValue(text, scalar, path);
    if (path.some((step) => EXPECTED_VALUES.includes(String(step)))) return missing.length > 0 ? written : text;
    if (missing.length > 0 || fault) return UNSET;
    // `${NAME:-}` makes a key optional, and `checks:` with nothing under it is no check.
    return text === '' && (written !== '' || key === 'checks') ? null : text;
  });
  return { value, unset, secrets: [...secrets], variables, problems };
}

function locateSetting(written: TreePath): { path: TreePath; under: SettingText['under'] } {
  const own = written.findIndex((step) => OWN_KEYS.includes(bareSpelling(String(step))));
  const last = own === -1 ? written.length - 1 : own;
  const path = written.map((step, index) => (typeof step === 'string' && index <= last ? snakeCase(step) : step));
  const setting = bareSpelling(String(written[last]));
  const kind = setting.replace(/^(baseline|token)url$/, 'url').replace(/^clientsecret$/, 'apikey');
  return { path, under: (['url', 'apikey', 'headers', 'body'] as const).find((name) => name === kind) };
}

const REFERENCE = /\$\$\{|\$\{([A-Za-z_]\w*)(?::-([^{}]*))?\}(\/?)/g;
const WORKFLOW_EXPRESSION = /\$\{\{\s*(secrets|env|vars|github|inputs|steps|needs)\./;

interface Expansion {
  text: string;
  /** The variables that were read, with their values. */
  used: [name: string, value: string][];
  unset: string[];
  /** Set when the text holds something that only looks like a reference. */
  fault?: string;
}

/** Fills `${NAME}` and `${NAME:-default}`, once: a value is never searched for more of them. */
function expandVariables(written: string, env: Environment, { isUrl }: { isUrl: boolean }): Expansion {
  const used: Expansion['used'] = [];
  const unset: string[] = [];
  const text = written.replace(REFERENCE, (_, name?: string, fallback?: string, slash = ''): string => {
    if (name === undefined) return '${';
    const set = Object.hasOwn(env, name) ? env[name]?.trim() : undefined;
    if (set) used.push([name, set]);
    else if (fallback === undefined) unset.push(name);
    const value = set || fallback || '';
    // A base URL comes with or without its last slash, and many servers answer //chat with a 404.
    return isUrl && slash && value.endsWith('/') ? value : value + slash;
  });
  return { text, used, unset, fault: faultIn(written.replace(REFERENCE, '')) };
}

function faultIn(rest: string): string | undefined {
  if (WORKFLOW_EXPRESSION.test(rest)) {
    return 'holds a workflow expression, which works only in a workflow. Pass it there under env, and write ${NAME} here.';
  }
  // ${{fields.price}} is a dollar sign before a placeholder.
  if (!/\$\{(?!\{)/.test(rest)) return undefined;
  return 'holds a ${ that is no variable. Write ${NAME} or ${NAME:-default}, or $${ for the characters themselves.';
}

function unsetMessage(name: string, key: string): string {
  const fix =
    name === 'DEPLOYMENT_URL'
      ? "Pass --url or the Action's url input, or set it."
      : 'Set it in the environment. On the command line, --env-file reads a .env file.';
  return `${key} needs the variable ${name}, which is unset or empty. ${fix}`;
}
