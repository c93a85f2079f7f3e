import { CHECK_FLAGS } from '../../config/cases/assertions.js';
import { SPREADSHEET_ERROR } from '../../config/cases/rows.js';
import { asObject, isObject } from '../../core/json.js';
import type { NewChecks } from '../../scaffold/new-case.js';
import type { Keys } from '../../schema/collections.js';
import { readFlag } from '../../schema/values.js';
import { quoteInput, snakeCase } from '../../text/words.js';
import { type Draft, inOrder, readExpectedTools } from '../importer.js';
import { restoreTypes } from '../json-types.js';
import { decodeLiteral, hasContent, readItems, readList, readText, readTexts } from '../loose-values.js';
import { askLastMessage, isChat, listUserTurns, readMessage, toPriorMessages } from '../messages.js';
import type { Style } from './names.js';
import { readPhrases, readSearches, TIGHT_BAR } from './phrases.js';

/** The keys whose names no other tool gives another meaning. */
export const OWN_KEYS = [
  ...CHECK_FLAGS.map(({ field }) => field),
  'tool_match',
  'ignore_tools',
  'critical',
  'known_failure',
  'ask_once',
];

/** `--map` may also name a place inside these keys. */
export const NESTED_KEY = /^(fields|expected_reply|expected_json)(\.[^.]+)+$/;

/** Every key that `--map` can fill. */
export const MAPPABLE_KEYS = [
  ...['id', 'input', 'turns', 'prior_messages', 'attachments', ...OWN_KEYS],
  ...['match', 'retrieval', 'tags', 'skip', 'fields'],
];

/** Many a wrong answer holds the word "a" or "no". */
const TOO_SHORT_TO_SEARCH = /^\s*[a-z]{1,2}\s*$/i;
const LIST_KEY = /^(must_(not_)?(contain|match)|(retrieval_)?rubric|context|forbidden_tools|passes_if)$/;

interface ColumnReading {
  key: string;
  style?: Style;
  /** Where the value came from, for notes. */
  path: string;
  /** deepeval joins a context with bars in a table or in JSON Lines. */
  joinsContext?: boolean;
}

/** Whether the key is taken, so that one more column of its kind has no place. */
export function isKeyTaken({ name, turns, checks }: Draft, key: string): boolean {
  if (key === 'input' || key === 'turns') return turns.length > 0;
  return key === 'id' ? name !== undefined : !LIST_KEY.test(key) && (checks as Keys)[key] !== undefined;
}

/** Puts one column's value into the case under the key that it stands for. */
export function addValue(draft: Draft, value: unknown, reading: ColumnReading): void {
  const { key, path } = reading;
  if (typeof value === 'string' && (SPREADSHEET_ERROR.test(value) || value === 'nan')) {
    // pandas prints a missing value as nan.
    if (value !== 'nan') draft.notes.push(`dropped ${path}: it holds the spreadsheet error ${value}`);
    return;
  }
  if (key === 'id') draft.name = readText(value);
  else if (key === 'tags') draft.tags = readTexts(value, ',');
  else if (key === 'attachments') addFiles(draft, value, path);
  else if (key === 'turns') draft.turns = listUserTurns(readTurns(value), draft.notes);
  else if (key === 'input') addQuestion(draft, value);
  else if (key === 'prior_messages') addHistory(draft, value, path);
  else if (key.startsWith('fields')) draft.fields = { ...draft.fields, [key.slice('fields.'.length) || path]: value };
  else if (NESTED_KEY.test(key))
    Object.assign(draft.checks, withValue(draft.checks, key.split('.'), decodeLiteral(value)));
  else {
    const checks = draft.checks as Keys;
    for (const [name, added] of Object.entries(readChecks(value, reading, draft))) {
      const isList = LIST_KEY.test(name) && Array.isArray(added);
      if (added !== undefined) checks[name] = isList ? [...readList(checks[name]), ...added] : added;
    }
  }
}

function withValue(keys: unknown, [first, ...rest]: string[], value: unknown): unknown {
  const old = asObject(keys);
  return first === undefined ? value : { ...old, [first]: withValue(old[first], rest, value) };
}

function addFiles(draft: Draft, value: unknown, path: string): void {
  const items = readItems(value);
  draft.attachments = items.filter(
    (item): item is string => typeof item === 'string' && !/^(https?|data):/i.test(item),
  );
  if (draft.attachments.length < items.length)
    draft.notes.push(`dropped from ${path} what is no path of a file: save it, and add it under attachments`);
}

function addHistory(draft: Draft, value: unknown, path: string): void {
  if (isChat(value) || !hasContent(decodeLiteral(value))) {
    draft.prior = toPriorMessages(readList(value).map(readMessage), draft.notes);
    return;
  }
  draft.notes.push(`${path} is no list of messages, so it is not sent. It is kept as fields.history, for agent.body`);
  draft.fields = { ...draft.fields, history: value };
}

function addQuestion(draft: Draft, value: unknown): void {
  // ragas records a whole conversation, whose messages have a type and no role.
  const isRecorded = readList(value).some(
    (item) => isObject(item) && 'type' in item && 'content' in item && !('role' in item),
  );
  if (isRecorded && draft.tool === 'ragas') draft.turns = listUserTurns(value, draft.notes);
  else if (isChat(value)) askLastMessage(value, draft);
  else if (Array.isArray(value) && !value.some(isObject)) draft.turns = readTexts(value).map((input) => ({ input }));
  else draft.turns = [{ input: readText(value) ?? '' }];
}

/** Older versions of deepeval save the turns in a cell as `user: … [retrieval_context: …]|assistant: …`. */
function readTurns(turns: unknown): unknown[] {
  if (typeof turns !== 'string' || !/^(user|assistant):/.test(turns)) {
    return readItems(turns).map((turn) => (typeof turn === 'string' ? { role: 'user', content: turn } : turn));
  }
  return turns.split(/[|\n](?=(?:user|assistant):)/).map((turn) => {
    const [role, ...content] = turn.split(':');
    return { role, content: content.join(':').split('[retrieval_context:')[0]?.trim() };
  });
}

function readChecks(value: unknown, reading: ColumnReading, draft: Draft): NewChecks | Keys {
  const { key, style, path } = reading;
  const { notes } = draft;
  if (LIST_KEY.test(key) && typeof decodeLiteral(value) === 'string' && /^\[\s*["'“”‘’]/.test(String(value))) {
    notes.push(`dropped ${path}: its list cannot be read. Check its quotes and brackets`);
    draft.hasLosses = true;
    return {};
  }
  switch (key) {
    case 'expected_output':
      return readExpectation(value, reading, draft);
    case 'must_contain': {
      const { phrases, patterns } = readSearches(value, reading, notes);
      return { must_contain: phrases, must_match: patterns };
    }
    case 'must_not_contain': {
      const { phrases, patterns } = readSearches(value, reading, notes);
      return { must_not_contain: phrases.flat(), must_not_match: patterns };
    }
    case 'must_match':
    case 'must_not_match':
      if (path !== key) notes.push(`the patterns in ${path} heed letter case. To ignore it, start them with (?i)`);
      // Without quotes inside them, brackets are a class of characters.
      return { [key]: /^\[\s*["']/.test(String(value)) ? readTexts(value) : [value].flat() };
    case 'rubric': {
      const isFlag = style === 'refusal' || style === 'answerable';
      return { rubric: isFlag ? readRefusal(value, reading, notes) : readCriteria(value, style) };
    }
    case 'retrieval': {
      // A title or a passage may hold a comma.
      const isList = style === 'keywords' || /\||;\S/.test(String(value));
      const context = readPhrases(value, { ...reading, style: isList ? 'keywords' : undefined }, notes);
      if (context.length > 1) notes.push(`every item of ${path} must be fetched: one of them is not enough`);
      // What must be fetched, such as a document's name, is not all that the answer may say.
      return { context, skip: draft.checks.context ? undefined : ['faithfulness'] };
    }
    case 'context':
      draft.checks.skip = draft.checks.skip?.filter((name) => name !== 'faithfulness');
      // A bar with a space beside it belongs to the text, as in a Markdown table.
      return { context: readTexts(value, reading.joinsContext && !/\s\||\|\s/.test(String(value)) ? '|' : undefined) };
    case 'expected_tools': {
      const tools = readExpectedTools(value, notes);
      if (style === 'ordered') {
        notes.push(`${path} is read as all of the calls, in order. To allow others, set tool_match: includes`);
        return inOrder(tools);
      }
      if (style !== 'any') return { expected_tools: tools };
      const name = tools?.flatMap((tool) => (typeof tool === 'string' ? tool : tool.name));
      return { expected_tools: name?.length ? [{ name }] : undefined };
    }
    case 'forbidden_tools':
      return { forbidden_tools: readExpectedTools(value, notes) };
    case 'expected_json':
    case 'expected_reply':
      return { [key]: restoreTypes(decodeLiteral(value)) };
    default:
      return { [key]: LIST_KEY.test(key) ? [value].flat() : value };
  }
}

/** Such as `{ reply: { contains: […] } }`, which no answer in JSON would equal. */
const holdsAssertion = (value: unknown): boolean =>
  isObject(value) &&
  Object.entries(value).some(
    ([key, inner]) =>
      /^(not_)?(i?contains|includes|matches|regex|equals)(_any|_all)?$/.test(snakeCase(key)) || holdsAssertion(inner),
  );

/** An expected object may be an answer in JSON, or hold checks that have to be named one by one. */
function readExpectation(value: unknown, { path, style }: ColumnReading, draft: Draft): NewChecks | Keys {
  if (!isObject(value) || isChat(value)) return readAnswer(value, style, draft);
  if (holdsAssertion(value)) {
    draft.notes.push(
      `dropped ${path}: it holds checks, and not an answer. Name each, as in --map ${path}.KEY.contains=must_contain`,
    );
    draft.hasLosses = true;
    return {};
  }
  if (!/^expect(ed)?$/i.test(path)) return readAnswer(value, style, draft);
  draft.notes.push(
    `${path} is looked for in an answer in JSON. If its keys are beside the answer, add --map ${path}=expected_reply`,
  );
  return { expected_json: restoreTypes(value) };
}

function readAnswer(value: unknown, style: Style | undefined, { turns, tool, notes }: Draft): NewChecks {
  if (isChat(value)) {
    const messages = readList(value).map(readMessage);
    return { expected_output: messages.findLast(({ role }) => role === 'assistant')?.text };
  }
  const isList = Array.isArray(value) ? !value.some(isObject) : style === 'parts' && /^\[\s*['"]/.test(String(value));
  const answers = [...new Set(isList ? readTexts(value) : [readText(value) ?? []].flat())];
  // In a conversation, ragas's reference is the goal and not the last answer.
  if (tool === 'ragas' && turns.length > 1) return { rubric: readCriteria(answers.join('\n'), 'outcome') };
  if (answers.length < 2 || style === 'parts') return { expected_output: answers.join('\n') || undefined };
  if (style === 'ideal' && !answers.some((answer) => TOO_SHORT_TO_SEARCH.test(answer)))
    return { must_contain: [answers] };
  notes.push('its list of answers became a rubric that any one of them meets');
  return { rubric: [`The answer is one of these: ${answers.map((answer) => JSON.stringify(answer)).join(', ')}`] };
}

function readCriteria(value: unknown, style: Style | undefined): string[] {
  if (style === 'outcome') return [`The conversation reaches this outcome: ${readText(value)}`];
  if (style !== 'facts') return readTexts(value);
  // In prose, a space follows a semicolon. A bar between two words offers another wording.
  const facts = readItems(value).flatMap((fact) => readText(fact)?.split(/;(?=\S)/) ?? []);
  return facts.map((fact) => `The answer states this, in any words: ${fact.replace(TIGHT_BAR, ', or ')}`);
}

function readRefusal(value: unknown, { style, path }: ColumnReading, notes: string[]): string[] {
  const flag = readFlag(String(value).trim());
  if (flag === (style === 'refusal')) return ['The agent declines, or says that it does not have the answer.'];
  notes.push(
    flag === undefined
      ? `dropped ${path}: ${quoteInput(String(value))} is neither yes nor no`
      : `${path} says that the agent should answer, which is left to the other checks`,
  );
  return [];
}
