import { type LoggedMessage, readMessage as readLoggedMessage } from '../logs/messages.js';
import type { NewCase } from '../scaffold/new-case.js';
import type { Draft } from './importer.js';
import { readList, readSnakeCased } from './loose-values.js';

const LOST_MEDIA = 'dropped an image or a file: add it under attachments';

/** A message whose keys may be spelled in any way, or that is written as Python prints it. */
export const readMessage = (value: unknown): LoggedMessage =>
  readLoggedMessage(Array.isArray(value) ? value : readSnakeCased(value));

/** The user's side of a recorded conversation. */
export function listUserTurns(value: unknown, notes: string[]): { input: string }[] {
  const messages = readList(value).map(readMessage);
  const asked = messages.filter(({ role }) => role === 'user');
  if (asked.length < messages.length) notes.push("kept only the user's turns: the live agent gives its own answers");
  const keys = readList(value).flatMap((message) => Object.keys(readSnakeCased(message)));
  const checks = new Set(keys.filter((key) => /^(expect|must|should|forbid|assert|rubric)/.test(key)));
  if (checks.size > 0)
    notes.push(`dropped ${[...checks].join(', ')} from its messages: write them as checks of a turn`);
  if (asked.some(({ hasMedia }) => hasMedia)) notes.push(LOST_MEDIA);
  return asked.flatMap(({ text }) => (text === undefined ? [] : { input: text }));
}

function isMessage(item: unknown): boolean {
  if (typeof item !== 'object') return false;
  const { role, text } = readMessage(item);
  return /^(user|assistant|system)$/.test(role) && text !== undefined;
}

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
  if (messages.some(({ hasMedia }) => hasMedia)) notes.push(LOST_MEDIA);
  draft.turns = question.text === undefined ? [] : [{ input: question.text }];
  draft.prior = toPriorMessages(before, notes);
  const last = messages.at(-1);
  if (last !== question) draft.reply = last?.role === 'assistant' ? last.text : undefined;
}
