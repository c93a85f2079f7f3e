import type { Environment } from '../input/environment.js';

const REFERENCE = /\$\$\{|\$\{([A-Za-z_]\w*)(?::-([^{}]*))?\}(\/?)/g;
const WORKFLOW_EXPRESSION = /\$\{\{\s*(secrets|env|vars|github|inputs|steps|needs)\./;

export interface Expansion {
  text: string;
  /** The variables that were read, with their values. */
  used: [name: string, value: string][];
  unset: string[];
  /** Set when the text holds something that only looks like a reference. */
  fault?: string;
}

/** Fills `${NAME}` and `${NAME:-default}`, once: a value is never searched for more of them. */
export function expandVariables(written: string, env: Environment, { isUrl }: { isUrl: boolean }): Expansion {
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

export function unsetMessage(name: string, key: string): string {
  const fix =
    name === 'DEPLOYMENT_URL' ? "Pass --url or the Action's url input, or set it." : 'Set it in the environment.';
  return `${key} needs the variable ${name}, which is unset or empty. ${fix}`;
}
