import { resolve } from 'node:path';
import { InvalidInput } from '../../core/errors.js';
import { readList, readSnakeCased } from '../../import/loose-values.js';
import { type LoggedMessage, readMessage } from '../../import/messages.js';
import { readRecords } from '../../import/records.js';
import { counted } from '../../text/words.js';
import type { NewTurn } from '../new-case.js';

export interface LogChoices {
  conversation?: string;
  exchange?: string;
  keepAnswer?: boolean;
  /** False under `--no-tools`. */
  tools?: boolean;
  toolArgs?: boolean;
}

/** A question, and all that the agent did before the next one. */
interface LoggedExchange {
  input: string;
  hasMedia: boolean;
  replies: LoggedMessage[];
}

export function turnsFromLog(
  file: string,
  cwd: string,
  choices: LogChoices,
): { turns: NewTurn[]; answer?: string; notes: string[] } {
  const refuse = (message: string): never => {
    throw new InvalidInput([{ file, message }]);
  };
  const pick = <T>(items: T[], what: string, choice: string): T =>
    (choice === 'last' ? items.at(-1) : items[Number(choice) - 1]) ??
    refuse(`There is no ${what} ${choice}. Give --${what} a number from 1 to ${items.length}, or "last".`);

  const conversations = splitConversations(readRecords(resolve(cwd, file), file)).map(splitExchanges);
  if (conversations.every((exchanges) => exchanges.length === 0)) {
    refuse(
      'No user message was found. A log holds { "messages": [{ "role": "user", "content": "…" }] }, one a line or one a file.',
    );
  }
  if (conversations.length > 1 && choices.conversation === undefined) {
    const openings = conversations
      .slice(0, 10)
      .map(([first], index) => `${index + 1}: ${first?.input.slice(0, 60) ?? '(no question)'}`);
    const ask = `It holds ${conversations.length} conversations. Pick one with --conversation N.`;
    throw new InvalidInput([{ file, message: ask }, ...openings.map((message) => ({ message }))]);
  }
  const all = pick(conversations, 'conversation', choices.conversation ?? '1');
  if (all.length === 0) refuse('That conversation has no user message. Pick another with --conversation N.');
  const exchanges = choices.exchange === undefined ? all : [pick(all, 'exchange', choices.exchange)];
  if (exchanges.some(({ input }) => input === '')) {
    refuse('A question in it has no text, and a case sends only text. Pick another with --exchange N.');
  }

  // A log without a single call may simply not record them, so it says nothing about tools.
  const expectsTools =
    choices.tools !== false && all.some(({ replies }) => replies.some(({ calls }) => calls.length > 0));
  const turns = exchanges.map(({ input, replies }) => {
    const calls = replies
      .flatMap(({ calls }) => calls)
      .map((call) => (choices.toolArgs || typeof call === 'string' ? call : String(call.name)));
    return { input, expected_tools: expectsTools && replies.length > 0 ? calls : undefined };
  });
  const answer = exchanges.at(-1)?.replies.findLast(({ text }) => text !== undefined)?.text;
  if (choices.keepAnswer && answer === undefined)
    refuse('The last question has no answer to keep. Leave out --keep-answer.');

  const earlier = all.indexOf(exchanges[0] as LoggedExchange);
  const notes = [
    ...(earlier > 0
      ? [`It is asked without the ${counted(earlier, 'exchange')} before it: see that it makes sense alone.`]
      : []),
    ...(exchanges.some(({ hasMedia }) => hasMedia) ? ['An image or a file was left out: a case sends only text.'] : []),
  ];
  return { turns, answer: choices.keepAnswer ? answer : undefined, notes };
}

/** A record is a conversation, a logged request with its response, or one message of the file's only conversation. */
function splitConversations(records: unknown[]): unknown[][] {
  const isMessage = (record: unknown): boolean =>
    'role' in readSnakeCased(record) || 'content' in readSnakeCased(record);
  if (records.some(isMessage) && !records.some((record) => 'messages' in readSnakeCased(record))) return [records];
  return records.map((record) => {
    if (Array.isArray(record)) return record;
    const { request = record, response = record } = readSnakeCased(record);
    const reply = readSnakeCased(readList(readSnakeCased(response).choices)[0]).message;
    return [...readList(readSnakeCased(request).messages), ...readList(reply)];
  });
}

function splitExchanges(messages: unknown[]): LoggedExchange[] {
  const exchanges: LoggedExchange[] = [];
  for (const message of messages.map(readMessage)) {
    if (message.role === 'user') exchanges.push({ input: message.text ?? '', hasMedia: message.hasMedia, replies: [] });
    if (message.role === 'assistant') exchanges.at(-1)?.replies.push(message);
  }
  return exchanges;
}
