import type { ExpectedTool } from '../../config/cases/schema.js';
import { isKeys } from '../../model/schema/collections.js';
import { type Mapping, readList, readRecord, readText, readTool } from './loose-values.js';

export interface Message {
  role: string;
  text: string | undefined;
  calls: (string | ExpectedTool)[];
  /** It held an image, a file or audio, which a case cannot send. */
  hasMedia: boolean;
}

const ROLES = new Map([
  ['human', 'user'],
  ['ai', 'assistant'],
  ['model', 'assistant'],
  ['function_call', 'assistant'],
  ['developer', 'system'],
]);

/** A chat message whose content is text or parts. */
export function readMessage(value: unknown): Message {
  const message = readRecord(value);
  const content = message.content;
  const parts = (Array.isArray(content) ? content : [content]).map(
    (part): Mapping => (isKeys(part) ? part : { text: part }),
  );
  const ofType = (type: RegExp): unknown[] => parts.filter((part) => type.test(String(part.type)));
  const text = parts.flatMap((part) => readText(part.text) ?? []).join('\n') || undefined;
  const written = String(message.role ?? message.type)
    .trim()
    .toLowerCase();
  const calls = [
    ...readList(message.tool_calls),
    ...readList(message.function_call),
    ...ofType(/^tool_use$/),
    ...(written === 'function_call' ? [value] : []),
  ];
  return {
    role: ofType(/^tool_result$/).length > 0 && text === undefined ? 'tool' : (ROLES.get(written) ?? written),
    text,
    calls: calls.flatMap((call) => readTool(call) ?? []),
    hasMedia: ofType(/image|file|audio|document|video/).length > 0,
  };
}

/** The user's side of a recorded conversation. */
export function userTurns(value: unknown, notes: string[]): { input: string }[] {
  const messages = readList(value).map(readMessage);
  const asked = messages.filter(({ role }) => role === 'user');
  if (asked.length < messages.length) notes.push("kept only the user's turns: the live agent gives its own answers");
  if (asked.some(({ hasMedia }) => hasMedia)) notes.push('dropped an image or a file: a case sends text only');
  return asked.flatMap(({ text }) => (text === undefined ? [] : { input: text }));
}
