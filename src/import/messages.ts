import type { ExpectedTool } from '../config/cases/schema.js';
import { isObject, type JsonObject } from '../core/json.js';
import type { NewCase } from '../scaffold/new-case.js';
import type { Draft } from './importer.js';
import { readList, readSnakeCased, readText, readTool } from './loose-values.js';

export interface LoggedMessage {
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

/** LangChain saves a message as a pair, inside `data`, or as a constructor's name and arguments. */
function unwrapMessage(value: unknown): JsonObject {
  if (Array.isArray(value)) return { role: value[0], content: value[1] };
  const message = readSnakeCased(value);
  if (isObject(message.kwargs)) {
    return {
      ...readSnakeCased(message.kwargs),
      role: String(readList(message.id).at(-1)).replace(/Message(Chunk)?$/, ''),
    };
  }
  // OpenAI evals marks its few-shot examples by name.
  const example = /^example_(user|assistant)$/.exec(String(message.name))?.[1];
  return { ...readSnakeCased(message.data), ...message, ...(example && { role: example }) };
}

/** A chat message whose content is text or parts. */
export function readMessage(value: unknown): LoggedMessage {
  const message = unwrapMessage(value);
  const content = message.content;
  const parts = (Array.isArray(content) ? content : [content]).map(
    (part): JsonObject => (isObject(part) ? part : { text: part }),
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
  const keys = readList(value).flatMap((message) => Object.keys(readSnakeCased(message)));
  const checks = new Set(keys.filter((key) => /^(expect|must|should|forbid|assert|rubric)/.test(key)));
  if (checks.size > 0)
    notes.push(`dropped ${[...checks].join(', ')} from its messages: write them as checks of a turn`);
  if (asked.some(({ hasMedia }) => hasMedia)) notes.push('dropped an image or a file: a case sends text only');
  return asked.flatMap(({ text }) => (text === undefined ? [] : { input: text }));
}

const isMessage = (item: unknown): boolean =>
  typeof item === 'object' &&
  /^(user|assistant|system)$/.test(readMessage(item).role) &&
  readMessage(item).text !== undefined;

export const isChat = (value: unknown): boolean => readList(value).some(isMessage);

export function toPriorMessages(messages: LoggedMessage[], notes: string[]): NewCase['prior_messages'] {
  const spoken = messages.flatMap(({ role, text }) =>
    /^(user|assistant)$/.test(role) && text ? { role, content: text } : [],
  );
  if (spoken.length < messages.length) {
    notes.push("dropped some earlier messages: only the user's and the assistant's words are sent");
  }
  return spoken;
}

/** Makes the last question of a list of messages the case's input, and what came before it the prior messages. */
export function askLastMessage(value: unknown, draft: Draft): void {
  const { notes } = draft;
  const messages = readList(value).map(readMessage);
  // Many evals put the whole question in a system message.
  const question = messages.findLast(({ role }) => role === 'user') ?? (messages.at(-1) as LoggedMessage);
  const before = messages.slice(0, messages.indexOf(question));
  const system = before[0]?.role === 'system' ? before.shift()?.text : undefined;
  if (system) {
    notes.push('the system message is not sent; it is kept as fields.system, for {{fields.system}} in agent.body');
    draft.fields = { ...draft.fields, system };
  }
  if (messages.some(({ hasMedia }) => hasMedia)) notes.push('dropped an image or a file: a case sends text only');
  draft.turns = question.text === undefined ? [] : [{ input: question.text }];
  draft.prior = toPriorMessages(before, notes);
  const last = messages.at(-1);
  if (last !== question) draft.reply = last?.role === 'assistant' ? last.text : undefined;
}
