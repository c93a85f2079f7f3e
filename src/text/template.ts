import { isContainer } from '../core/json.js';

const PLACEHOLDER = /\{\{([^{}]+)\}\}/g;
export const WHOLE_PLACEHOLDER = /^\{\{([^{}]+)\}\}$/;

/** The names in `{{…}}` in every text of a value, such as `fields.plan`, each once. */
export function placeholdersIn(value: unknown): string[] {
  const names = new Set<string>();
  collectNames(value, names);
  return [...names];
}

function collectNames(value: unknown, names: Set<string>): void {
  if (isContainer(value)) for (const item of Object.values(value)) collectNames(item, names);
  else if (typeof value === 'string' && value.includes('{{'))
    for (const [, name = ''] of value.matchAll(PLACEHOLDER)) names.add(name.trim());
}

/** Follows a dotted name through own keys, so that `fields.constructor` is missing like any other field. */
export function lookUp(name: string, values: unknown): unknown {
  if (!isContainer(values)) return undefined;
  if (Object.hasOwn(values, name)) return values[name];
  const dot = name.indexOf('.');
  if (dot === -1) return undefined;
  return lookUp(name.slice(dot + 1), lookUp(name.slice(0, dot), values));
}

/**
 * Fills every text of a value once: what is filled in is never read as a template. A text that is one whole placeholder
 * takes the value itself. A name with no value stays as written.
 */
export function fillTemplate<T>(value: T, values: Record<string, unknown>): T {
  if (typeof value === 'string') return value.includes('{{') ? (fillText(value, values) as T) : value;
  if (Array.isArray(value)) return value.map((item) => fillTemplate(item, values)) as T;
  if (!isContainer(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fillTemplate(item, values)])) as T;
}

function fillText(text: string, values: Record<string, unknown>): unknown {
  const wholeName = WHOLE_PLACEHOLDER.exec(text)?.[1];
  if (wholeName !== undefined) {
    const found = lookUp(wholeName.trim(), values);
    return found === undefined ? text : found;
  }
  return text.replace(PLACEHOLDER, (written, name: string) => {
    const found = lookUp(name.trim(), values);
    return found === undefined ? written : asText(found);
  });
}

/** Text as it is, and any other value as JSON. */
export function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
