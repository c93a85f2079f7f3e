import { isObject, type JsonObject } from '../../core/json.js';

const TAG =
  /\{%-?\s*raw\s*-?%\}(.*?)\{%-?\s*endraw\s*-?%\}|\{\{-?\s*('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^{}]*?)\s*-?\}\}|\{%[^%]*%\}/gs;
const QUOTED = /^(['"])(.*)\1$/s;

interface Rendered {
  text: string;
  /** The first tag that only promptfoo could fill, which is left as written. */
  unfilled?: string;
}

function readVariable(path: string, vars: JsonObject): unknown {
  return path
    .split('.')
    .reduce<unknown>((value, key) => (isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined), vars);
}

/** Fills the part of Nunjucks that is only data: variables, quoted text and raw blocks. No code is run. */
export function render(template: string, vars: JsonObject): Rendered {
  let unfilled: string | undefined;
  const text = template.replace(TAG, (tag, raw: string | undefined, expression: string | undefined = '') => {
    const quoted = QUOTED.exec(expression)?.[2]?.replace(/\\(.)/gs, (_, char) => (char === 'n' ? '\n' : char));
    const value = raw ?? quoted ?? readVariable(expression, vars);
    if (value !== undefined && !isObject(value)) return String(value ?? '');
    unfilled ??= tag;
    return tag;
  });
  return { text, unfilled };
}

/** Every word inside a tag, which takes in the variables that the template reads. */
export function listVariableNames(template: string): Set<string> {
  const tags = template.match(/\{[{%][^{}]*[}%]\}/g) ?? [];
  return new Set(tags.flatMap((tag) => tag.match(/[\p{L}\p{N}_]+/gu) ?? []));
}

export const isOneTag = (template: string): boolean => /^\s*\{\{\s*[\p{L}\p{N}_]+\s*\}\}\s*$/u.test(template);
