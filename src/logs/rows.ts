import { asObject, asString, isObject, type JsonObject } from '../core/json.js';
import { lookUp } from '../text/template.js';
import { snakeCase } from '../text/words.js';
import { type Columns, type LogEntry, type LogFormat, toKey, toTime } from './entry.js';
import { decode, findMessages, listToolNames, readCalls, readMessage, toList } from './messages.js';

// Logs that a team writes itself: a conversation, a request, a message or a question on each line or row.

const USUAL_COLUMNS: Record<keyof Columns, RegExp> = {
  input: /^(input|question|query|prompt|user_(input|message|query|question)|customer_message|utterance|text|message)$/,
  answer:
    /^(output|answer|response|reply|completion|actual_output|(assistant|bot|agent)_(answer|message|reply|response))$/,
  messages: /^(messages|conversations?|chat|transcript|dialog(ue)?|history)$/,
  tools: /^(tool_calls|tools_called)$/,
  rating: /^$/,
  conversation: /^(conversation|session|thread|chat)_id$/,
  time: /^(time(stamp)?|created(_at)?|date)$/,
  name: /^(user|customer|contact)_name$/,
};

/** The records of one log have few distinct keys, and a great many records. */
const meanings = new Map<string, keyof Columns | undefined>();

function findMeaning(key: string): keyof Columns | undefined {
  if (!meanings.has(key)) {
    const [meaning] = Object.entries(USUAL_COLUMNS).find(([, names]) => names.test(snakeCase(key))) ?? [];
    meanings.set(key, meaning as keyof Columns);
  }
  return meanings.get(key);
}

/** The value at a column or a dotted path, whatever the case of its letters. */
export function readPath(record: JsonObject, path: string): unknown {
  const key = Object.keys(record).find((one) => one.toLowerCase() === path.toLowerCase());
  return key === undefined ? lookUp(path, record) : record[key];
}

function readColumns(record: JsonObject, columns: Columns): Partial<Record<keyof Columns, unknown>> {
  const values: JsonObject = {};
  for (const [key, value] of Object.entries(record)) {
    const meaning = findMeaning(key);
    if (meaning && value !== '') values[meaning] ??= value;
  }
  for (const [meaning, path] of Object.entries(columns)) values[meaning] = readPath(record, path);
  return values;
}

/** Any short value may be a score. Which one is the rating is settled when the whole log is read. */
function listScores(record: JsonObject, prefix = ''): JsonObject {
  const scores: JsonObject = {};
  for (const [key, value] of Object.entries(record)) {
    if (isObject(value) && prefix === '' && !/^(request|response)$/.test(key))
      Object.assign(scores, listScores(value, `${key}.`));
    else if (typeof value !== 'object' && String(value).length < 20) scores[prefix + key] = value;
  }
  return scores;
}

export const rows: LogFormat = {
  name: 'messages or questions',
  read(record, columns) {
    const values = readColumns(record, columns);
    const request = asObject(decode(record.request ?? record.body));
    const listed = decode(values.messages ?? request.messages);
    const isMessage =
      'role' in record || /^(function_call(_output)?|reasoning|human|ai|tool)$/.test(asString(record.type));
    const person = asObject(record.user ?? record.customer);
    const entry: LogEntry = {
      kind: isMessage && !Array.isArray(listed) ? 'message' : 'request',
      conversation: toKey(values.conversation),
      time: toTime(values.time),
      scores: listScores(record),
      names: [values.name, person.name, asObject(record.metadata).user_name].map(asString),
      offeredTools: listToolNames(record.tools ?? request.tools),
    };
    if (columns.rating) entry.scores = { [columns.rating]: values.rating };
    if (entry.kind === 'message') return [{ ...entry, messages: [readMessage(record)] }];

    const isListed = Array.isArray(listed) && columns.input === undefined;
    const asked = isListed ? listed.map(readMessage) : findMessages(values.input, 'user');
    if (asked.length === 0) return undefined;
    const answered =
      asked.at(-1)?.role === 'assistant' ? [] : findMessages(values.answer ?? record.choices, 'assistant');
    const calls = readCalls(
      typeof decode(values.tools) === 'string' ? asString(values.tools).split(/[,;]/) : values.tools,
    );
    const rated = isListed ? toList(listed).filter((one) => isObject(one) && one.role === 'assistant') : [];
    // A line for fine-tuning marks a reply that is not to be learned.
    for (const { weight, feedback, rating } of rated as JsonObject[])
      if (weight === 0 || (feedback ?? rating) !== undefined)
        entry.scores = { ...entry.scores, feedback: weight === 0 ? 'bad' : (feedback ?? rating) };
    return [{ ...entry, messages: [...asked, ...answered], calls }];
  },
};
