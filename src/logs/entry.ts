import type { JsonObject } from '../core/json.js';
import type { LoggedCall, LoggedMessage } from './messages.js';

/** What one record of an export, or one span in it, says. Entries that share a key make up a conversation. */
export interface LogEntry {
  /**
   * - `request`: what the application was asked and answered, or a whole conversation
   * - `model`: a call to a model, which usually repeats the conversation so far
   * - `message`: more messages of a conversation
   * - `detail`: a tool call, a rating or anything else that holds no message
   */
  kind: 'request' | 'model' | 'message' | 'detail';
  conversation?: string;
  /** One question and all that was done for it. */
  trace?: string;
  /** The id of its span or run, by which a rating may name it. */
  id?: string;
  /** The id of the span or run that it rates. */
  about?: string;
  /** In milliseconds. */
  time?: number;
  /** The same, if a date such as `02/03/2026` has its day first. */
  dayFirstTime?: number;
  messages?: LoggedMessage[];
  calls?: LoggedCall[];
  /** By name, the scores that it carries. */
  scores?: JsonObject;
  /** Of people. */
  names?: string[];
  offeredTools?: string[];
  /** What `--where` looks at, where that is not the record itself. */
  attributes?: JsonObject;
}

/** A column or a nested path, and what it holds. */
export type Columns = Partial<Record<(typeof COLUMN_KEYS)[number], string>>;
export const COLUMN_KEYS = ['input', 'answer', 'messages', 'tools', 'rating', 'conversation', 'time', 'name'] as const;

export interface LogFormat {
  name: string;
  /** Undefined when the record is of another format. */
  read(record: JsonObject, columns: Columns): LogEntry[] | undefined;
}

export const toKey = (id: unknown): string | undefined =>
  (typeof id === 'string' && id !== '') || typeof id === 'number' ? String(id) : undefined;

/** Seconds, milliseconds or a date. */
export function toTime(value: unknown): number | undefined {
  const number = Number(value ?? Number.NaN);
  return (number < 1e11 ? number * 1000 : number) || Date.parse(String(value)) || undefined;
}

/** As in `02/03/2026` or `2. 3. 2026`, which `Date.parse` reads month first. */
const DAY_AND_MONTH = /(?<=^|[\s,])(\d\d?)(?:[./-]|\. )(\d\d?)(?=[./\s-]|$)/;

export function toDayFirstTime(value: unknown): number | undefined {
  return toTime(
    typeof value === 'string' && Number.isNaN(Number(value)) ? value.replace(DAY_AND_MONTH, '$2/$1') : value,
  );
}
