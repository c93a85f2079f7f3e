import { createReadStream, statSync } from 'node:fs';
import { readTextFile, whyUnreadable } from '../config/files/text-file.js';
import { isTable, readAnyRecords } from '../config/records.js';
import { InvalidInput } from '../core/errors.js';
import { asObject, isObject, parseJson } from '../core/json.js';

/** JSON Lines are read as a stream. Any other file is read whole, within the limit of a case file. */
export const MAX_LOG_MEGABYTES = 1000;
const MAX_LINE_MEGABYTES = 50;
/** Where an API's reply has its list. */
const LISTS = ['data', 'items', 'payload', 'conversations', 'runs', 'traces', 'tickets', 'spans', 'results', 'logs'];

/** Takes each line of JSON Lines, row of a table, or item of a list. `parse` gives undefined for a line that is not JSON. */
type Visit = (place: Place, parse: () => unknown) => void;

export interface Place {
  unit: 'line' | 'record';
  /** From 1. */
  number: number;
}

export function measureFile(path: string, file: string): number {
  try {
    return statSync(path).size;
  } catch (error) {
    throw new InvalidInput([{ file, message: whyUnreadable(error) }]);
  }
}

/** The records inside a page of an API's replies, or else the value itself. */
export function unwrapPage(value: unknown): unknown[] {
  if (Array.isArray(value))
    return value.some((item) => isObject(item) && 'role' in item && !('conversation_id' in item))
      ? [{ messages: value }]
      : value.map((item) => (Array.isArray(item) ? { messages: item } : item));
  const list = LISTS.map((key) => asObject(value)[key]).find(
    (items) => Array.isArray(items) && items.every((item) => isObject(item) && !('from' in item || 'role' in item)),
  );
  return (list as unknown[] | undefined) ?? [value];
}

async function* readLines(path: string, file: string): AsyncGenerator<string[]> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let rest = '';
  try {
    for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 18 })) {
      const lines = decoder.decode(chunk, { stream: true }).split('\n');
      lines[0] = rest + lines[0];
      rest = lines.pop() as string;
      if (rest.length > MAX_LINE_MEGABYTES * 2 ** 20)
        throw new Error(`A line is longer than the limit of ${MAX_LINE_MEGABYTES} MB. Export the log as JSON Lines.`);
      yield lines;
    }
  } catch (error) {
    throw new InvalidInput([{ file, message: whyUnreadable(error) }]);
  }
  yield [rest];
}

/** Tools save JSON Lines under any name, so the first line decides where the name does not. */
async function isJsonLines(path: string, file: string): Promise<boolean> {
  if (isTable(path)) return false;
  for await (const lines of readLines(path, file)) {
    const first = lines.find((line) => line.trim() !== '')?.trim();
    if (first)
      return typeof parseJson(first) === 'object' || (/\.(jsonl|ndjson|log)$/i.test(path) && !/^[[{]$/.test(first));
  }
  return true;
}

export async function visitRecords(path: string, file: string, visit: Visit): Promise<void> {
  if (await isJsonLines(path, file)) {
    let number = 0;
    for await (const lines of readLines(path, file)) {
      for (const line of lines) {
        number += 1;
        if (line.trim() !== '') visit({ unit: 'line', number }, () => parseJson(line));
      }
    }
    return;
  }
  const json = isTable(path) ? undefined : parseJson(readTextFile(path, file));
  const read = json ?? (await readAnyRecords(path, file, { typed: true }));
  for (const [index, record] of unwrapPage(read).entries()) visit({ unit: 'record', number: index + 1 }, () => record);
}
