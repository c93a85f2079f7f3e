import { isContainer, type JsonObject } from '../core/json.js';

// Importers read a number as text, so that `1.10` keeps its 0. Only an object that is written out needs the types.

const typedCopies = new WeakMap<object, JsonObject>();

/** `typed` is the same data as `value`, read with numbers and booleans as such. */
export function rememberTypes(value: unknown, typed: unknown): void {
  if (!isContainer(value) || !isContainer(typed)) return;
  typedCopies.set(value, typed);
  for (const [key, item] of Object.entries(value)) rememberTypes(item, typed[key]);
}

/** Like `JSON.stringify`, but what the file had as a number or a boolean is one again, with its digits as written. */
export function writeJson(value: unknown, typed?: unknown): string {
  if (typeof typed === 'number') return String(value);
  if (!isContainer(value)) return JSON.stringify(typeof typed === 'boolean' ? typed : value);
  const items = Object.entries(value).map(([key, item]) => {
    const written = writeJson(item, typedCopies.get(value)?.[key]);
    return Array.isArray(value) ? written : `${JSON.stringify(key)}:${written}`;
  });
  return Array.isArray(value) ? `[${items.join(',')}]` : `{${items.join(',')}}`;
}

/** For a case's own keys. A number that would change in writing, such as `1.10`, stays text, and still equals 1.1 in a run. */
export function restoreTypes(value: unknown, typed?: unknown): unknown {
  if (!isContainer(value))
    return typeof typed === 'boolean' || (typeof typed === 'number' && `${typed}` === value) ? typed : value;
  const entries = Object.entries(value).map(([key, item]) => [key, restoreTypes(item, typedCopies.get(value)?.[key])]);
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}
