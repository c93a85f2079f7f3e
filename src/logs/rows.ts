import { asObject, asObjects, asString, isObject, type JsonObject } from '../core/json.js';
import { lookUp } from '../text/template.js';
import { bareSpelling, snakeCase } from '../text/words.js';
import { type Columns, type LogEntry, type LogFormat, toDayFirstTime, toKey, toTime } from './entry.js';
import { decode, findMessages, isKnownRole, listToolNames, readCalls, readMessage } from './messages.js';

// Logs that a team writes itself: a conversation, a request, a message or a question on each line or row.

type Meaning = keyof Columns | 'role' | 'speaker';
type Values = Partial<Record<Meaning, unknown>>;

/** A rating has no usual column: `Ratings` finds it among the scores. */
const USUAL_COLUMNS: Partial<Record<Meaning, RegExp>> = {
  input: /^(input|question|query|prompt|user_(input|message|query|question)|customer_message|utterance|text|message)$/,
  answer:
    /^(output|answer|response|reply|completion|actual_output|(assistant|bot|agent)_(answer|message|reply|response))$/,
  messages: /^(messages|conversations?|chat|transcript|dialog(ue)?|history)$/,
  tools: /^(tool_calls|tools_called)$/,
  conversation: /^(conversation|session|thread|chat)_?id$/,
  time: /^(time(stamp)?|created(_at)?|date)$/,
  name: /^(user|customer|contact)_name$/,
  role: /^role$/,
  speaker: /^(sender|speaker|author|from)(_type|_role)?$/,
};

/** The records of one log have few distinct keys, and a great many records. */
const meanings = new Map<string, Meaning | undefined>();

function findMeaning(key: string): Meaning | undefined {
  if (!meanings.has(key)) {
    const [meaning] = Object.entries(USUAL_COLUMNS).find(([, names]) => names.test(snakeCase(key))) ?? [];
    meanings.set(key, meaning as Meaning | undefined);
  }
  return meanings.get(key);
}

/** A column by which a table's header is told from a title above it. `text` may as well be a cell. */
export function marksHeader(cell: string, { input, messages }: Columns): boolean {
  const isMapped = [input, messages].some((path) => path && bareSpelling(path) === bareSpelling(cell));
  const name = snakeCase(cell);
  return (
    isMapped || (name !== 'text' && [USUAL_COLUMNS.input, USUAL_COLUMNS.conversation].some((one) => one?.test(name)))
  );
}

/** The value at a column or a dotted path, whatever the case of its letters. */
export function readPath(record: JsonObject, path: string): unknown {
  const key = Object.keys(record).find((one) => one.toLowerCase() === path.toLowerCase());
  return key === undefined ? lookUp(path, record) : record[key];
}

function readColumns(record: JsonObject, columns: Columns): Values {
  const values: JsonObject = {};
  for (const [key, value] of Object.entries(record)) {
    const meaning = findMeaning(key);
    if (meaning && value !== '') values[meaning] ??= value;
  }
  for (const [meaning, path] of Object.entries(columns)) values[meaning] = readPath(record, path);
  return values;
}

/** It has a question and its answer, so a `role` beside them is the user's job and not a message's speaker. */
const isExchange = ({ input, answer }: Values): boolean => input !== undefined && answer !== undefined;

export function holdsQuestion(record: JsonObject, columns: Columns): boolean {
  const values = readColumns(record, columns);
  const isNamed =
    values.input !== undefined && (columns.input !== undefined || 'question' in record || 'query' in record);
  return isNamed || isExchange(values) || asObjects(record.messages).length > 0;
}

/** Whether a list holds messages, none of which says what conversation it belongs to. */
export function isOneConversation(list: unknown[], columns: Columns): boolean {
  const records = asObjects(list);
  if (!records.some((record) => 'role' in record)) return false;
  const all = records.map((record) => readColumns(record, columns));
  return !all.some((values) => isExchange(values) || toKey(values.conversation) !== undefined);
}

/** Who speaks, where the record is one message. A sender may also be the address from which a question came. */
function findRole({ type }: JsonObject, values: Values): unknown {
  if (/^(function_call(_output)?|reasoning|human|ai|tool)$/.test(asString(type))) return values.role ?? type;
  if (isExchange(values)) return undefined;
  const { role, speaker, conversation } = values;
  const isSpeaker =
    speaker !== undefined && conversation !== undefined && isKnownRole(readMessage({ role: speaker }).role);
  return role ?? (isSpeaker ? speaker : undefined);
}

/** Any short value may be a score. Which one is the rating is settled when the whole log is read. */
function listScores(record: JsonObject, prefix = ''): JsonObject {
  const scores: JsonObject = {};
  for (const [key, value] of Object.entries(record)) {
    if (isObject(value) && prefix === '' && !/^(request|response)$/.test(key))
      Object.assign(scores, listScores(value, `${key}.`));
    // Langfuse writes a score in brackets, which stay when someone renames the columns of its export.
    else if (typeof value !== 'object' && String(value).length < 20)
      scores[prefix + key] = String(value).replace(/^\[(.*)\]$/, '$1');
  }
  return scores;
}

export const rows: LogFormat = {
  name: 'messages or questions',
  read(record, columns) {
    const values = readColumns(record, columns);
    const request = asObject(decode(record.request ?? record.body));
    const listed = decode(values.messages ?? request.messages);
    const role = Array.isArray(listed) ? undefined : findRole(record, values);
    const person = asObject(record.user ?? record.customer);
    const entry: LogEntry = {
      kind: role ? 'message' : 'request',
      conversation: toKey(values.conversation),
      time: toTime(values.time),
      dayFirstTime: toDayFirstTime(values.time),
      scores: columns.rating ? { [columns.rating]: values.rating } : listScores(record),
      names: [values.name, person.name, asObject(record.metadata).user_name].map(asString),
      offeredTools: listToolNames(record.tools ?? request.tools),
    };
    if (role) {
      const text = asString(values.input ?? readPath(record, 'content')) || undefined;
      return [{ ...entry, messages: [readMessage({ text, ...record, role })] }];
    }

    const isListed = Array.isArray(listed) && columns.input === undefined;
    const asked = isListed ? listed.map(readMessage) : findMessages(values.input, 'user');
    if (asked.length === 0) return undefined;
    const answered =
      asked.at(-1)?.role === 'assistant' ? [] : findMessages(values.answer ?? record.choices, 'assistant');
    const { tools } = values;
    const calls = readCalls(typeof decode(tools) === 'string' ? asString(tools).split(/[,;]/) : tools);
    const replies = isListed ? asObjects(listed).filter((one) => one.role === 'assistant') : [];
    for (const { weight, feedback, rating } of replies) {
      // In a file for fine-tuning, a weight of 0 marks a reply that is not to be learned.
      const score = weight === 0 ? 'bad' : (feedback ?? rating);
      if (score !== undefined) entry.scores = { ...entry.scores, feedback: score };
    }
    return [{ ...entry, messages: [...asked, ...answered], calls }];
  },
};
