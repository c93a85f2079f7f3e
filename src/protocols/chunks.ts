import { isObject, parseJson } from '../http/json.js';

const TEXT_KEYS = ['text', 'content', 'page_content', 'pageContent', 'chunk', 'snippet'];
const LIST_KEYS = ['results', 'documents', 'chunks', 'sources', 'matches', 'content'];

/** The texts in a list of chunks or in a tool's result. An object of no known shape is one chunk, as JSON. */
export function chunksOf(value: unknown): string[] {
  if (value === null || value === undefined || value === '') return [];
  if (Array.isArray(value)) return value.flatMap(chunksOf);
  if (!isObject(value)) return [String(value)];
  const inner =
    TEXT_KEYS.map((key) => value[key]).find((text) => typeof text === 'string') ??
    LIST_KEYS.map((key) => value[key]).find(Array.isArray);
  return inner === undefined ? [JSON.stringify(value)] : chunksOf(inner);
}

/** Most frameworks hand a tool's result on as JSON text. */
export function chunksOfResult(result: unknown): string[] {
  const parsed = typeof result === 'string' ? parseJson(result) : undefined;
  return chunksOf(typeof parsed === 'object' || typeof parsed === 'string' ? parsed : result);
}
