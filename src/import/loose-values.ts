import type { ExpectedTool } from '../config/cases/schema.js';
import { asObject, isContainer, isObject, type JsonObject } from '../core/json.js';
import { splitItems } from '../schema/collections.js';
import { snakeCase } from '../text/words.js';
import { writeJson } from './json-types.js';
import { parseLiteral } from './literal.js';

// Other tools' files follow no schema of ours: any value may be missing, null, or spelled as text inside a cell.

export const isSupplied = (value: unknown): boolean =>
  value !== undefined && value !== null && (typeof value !== 'string' || value.trim() !== '');

export const hasContent = (value: unknown): boolean =>
  isContainer(value) ? Object.keys(value).length > 0 : isSupplied(value);

export const isTrue = (value: unknown): boolean => /^true$/i.test(String(value));

/** The list or mapping that a text spells, or else the value itself. */
export const decodeLiteral = (value: unknown): unknown =>
  typeof value === 'string' ? (parseLiteral(value) ?? value) : value;

export function readText(value: unknown): string | undefined {
  if (!isSupplied(value)) return undefined;
  return typeof value === 'object' ? writeJson(value) : String(value);
}

/** A lone value is a list of one, unless it is text that `separator` divides. */
export function readList(value: unknown, separator?: string | RegExp): unknown[] {
  const list = decodeLiteral(value);
  if (Array.isArray(list)) return list.filter(isSupplied);
  if (typeof list !== 'string' || separator === undefined) return [list].filter(isSupplied);
  return list
    .split(separator)
    .map((item) => item.trim())
    .filter(isSupplied);
}

/** A list as JSON or as Python prints it, or else one item a line. */
export const readItems = (value: unknown): unknown[] =>
  typeof decodeLiteral(value) === 'string' ? splitItems(String(value)) : readList(value);

export const readTexts = (value: unknown, separator?: string | RegExp): string[] =>
  readList(value, separator).flatMap((item) => readText(item) ?? []);

/** With its keys as written. */
export const readMapping = (value: unknown): JsonObject => asObject(decodeLiteral(value));

/** With its keys in snake case, and without those that are null or blank. */
export function readSnakeCased(value: unknown): JsonObject {
  const entries = Object.entries(readMapping(value)).filter(([, item]) => isSupplied(item));
  return Object.fromEntries(entries.map(([key, item]) => [snakeCase(key), item]));
}

/** A call in any of the usual shapes, or undefined when it names no tool. */
export function readTool(value: unknown): string | ExpectedTool | undefined {
  if (!isObject(value)) return readText(value)?.trim();
  const outer = readSnakeCased(value);
  const call = isObject(outer.function) ? readSnakeCased(outer.function) : outer;
  const name = readText(call.name ?? call.tool_name ?? call.tool)?.trim();
  const args = readMapping(call.args ?? call.arguments ?? call.input_parameters ?? call.tool_input ?? call.input);
  return name !== undefined && hasContent(args) ? { name, args } : name;
}
