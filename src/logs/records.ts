import { createReadStream, statSync } from 'node:fs';
import { readTextFile, whyUnreadable, withUnixLineEnds } from '../config/files/text-file.js';
import { isTable, readAnyRecords } from '../config/records.js';
import { InvalidInput } from '../core/errors.js';
import { asObject, isObject, parseJson } from '../core/json.js';
import type { Columns } from './entry.js';
import { holdsQuestion, isOneConversation, marksHeader } from './rows.js';

/** JSON Lines are read as a stream. Any other file is read whole, within the limit of a case file. */
export const MAX_LOG_MEGABYTES = 1000;
const MAX_LINE_MEGABYTES = 50;
/** Where an API's reply has its list. */
const LISTS = ['data', 'items', 'payload', 'conversations', 'runs', 'traces', 'tickets', 'spans', 'results', 'logs'];

/** Takes each line of JSON Lines, row of a table, or item of a list. `parse` gives undefined for a line that is not JSON. */
type Visit = (place: Place, parse: () => unknown) => void;

export interface LogFile {
  path: string;
  /** As the user named it. */
  file: string;
}

export interface Place {
  unit: 'line' | 'record';
  /** From 1. */
  number: number;
}

export function measureFile({ path, file }: LogFile): number {
  try {
    return statSync(path).size;
  } catch (error) {
    throw new InvalidInput([{ file, message: whyUnreadable(error) }]);
  }
}

/** The records inside a page of an API's replies, or else the value itself. */
export function unwrapPage(value: unknown, columns: Columns): unknown[] {
  if (Array.isArray(value)) {
    if (isOneConversation(value, columns)) return [{ messages: value }];
    return value.map((item) => (Array.isArray(item) ? { messages: item } : item));
  }
  const record = asObject(value);
  const isRecord = (item: unknown): boolean => isObject(item) && !('from' in item || 'role' in item);
  const list = LISTS.map((key) => record[key]).find((items) => Array.isArray(items) && items.every(isRecord));
  // Beside a question, a list such as `results` holds what was retrieved for it.
  return Array.isArray(list) && !holdsQuestion(record, columns) ? list : [value];
}

async function* readLines({ path, file }: LogFile): AsyncGenerator<string[]> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let rest = '';
  let endedInReturn = false;
  try {
    for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 18 })) {
      const text = decoder.decode(chunk, { stream: true });
      // A chunk may end in the middle of a CRLF.
      const lines = withUnixLineEnds(endedInReturn ? text.replace(/^\n/, '') : text).split('\n');
      endedInReturn = text.endsWith('\r');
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
async function isJsonLines({ path, file }: LogFile): Promise<boolean> {
  if (isTable(path)) return false;
  for await (const lines of readLines({ path, file })) {
    const first = lines.find((line) => line.trim() !== '')?.trim();
    if (first)
      return typeof parseJson(first) === 'object' || (/\.(jsonl|ndjson|log)$/i.test(path) && !/^[[{]$/.test(first));
  }
  return true;
}

/** Returns notes on what was passed over, such as the rows above a table's header. */
export async function visitRecords({ path, file }: LogFile, columns: Columns, visit: Visit): Promise<string[]> {
  if (await isJsonLines({ path, file })) {
    let number = 0;
    for await (const lines of readLines({ path, file })) {
      for (const line of lines) {
        number += 1;
        if (line.trim() !== '') visit({ unit: 'line', number }, () => parseJson(line));
      }
    }
    return [];
  }
  const notes: string[] = [];
  const isQuestion = (cell: string): boolean => marksHeader(cell, columns);
  const json = isTable(path) ? undefined : parseJson(readTextFile(path, file));
  const records = unwrapPage(json ?? (await readAnyRecords(path, file, { typed: true, isQuestion, notes })), columns);
  for (const [index, record] of records.entries()) visit({ unit: 'record', number: index + 1 }, () => record);
  return notes;
}
