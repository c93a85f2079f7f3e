import { isKeys } from '../../model/schema/collections.js';
import type { NewChecks } from '../new-case.js';
import { type Draft, type Importer, keepRest } from './importer.js';
import { readList, readRecord, readText, readTexts } from './loose-values.js';
import { type Message, readMessage } from './messages.js';

/** Phrases are searched without word boundaries, so nearly every answer contains "A" or "no". */
const TOO_SHORT_TO_SEARCH = /^\s*[a-z]{1,2}\s*$/i;

function readChecks(ideal: unknown, notes: string[]): NewChecks {
  const answers = [...new Set(Array.isArray(ideal) ? readTexts(ideal) : [readText(ideal) ?? []].flat())];
  if (answers.length < 2) return { expected_output: answers[0] };
  if (answers.some((answer) => TOO_SHORT_TO_SEARCH.test(answer))) {
    notes.push('its ideal answers are too short to search for, so they became a rubric');
    return { rubric: [`The answer is one of these: ${answers.map((answer) => JSON.stringify(answer)).join(', ')}`] };
  }
  return { must_contain: [answers] };
}

function toDraft(sample: unknown): Draft {
  const { input, ideal, ...rest } = readRecord(sample);
  const notes: string[] = [];
  const isChat = readList(input).some((item) => isKeys(item) && 'role' in item);
  const messages = isChat
    ? readList(input).map(readMessage)
    : [readMessage({ role: 'user', content: readText(input) })];
  // Many evals put the whole question in a system message.
  const question = messages.findLast(({ role }) => role === 'user') ?? messages.at(-1);
  const others = messages.filter((message) => message !== question);
  const isInstruction = (message: Message, index: number): boolean => message.role === 'system' && index === 0;
  const system = others.find(isInstruction)?.text;
  if (system)
    notes.push('the system message is not sent; it is kept as fields.system, for {{fields.system}} in agent.body');
  if (others.some((message, index) => !isInstruction(message, index))) {
    notes.push('dropped the examples and other messages around the question: only the last question is asked');
  }
  if (question?.hasMedia) notes.push('dropped an image or a file: a case sends text only');
  return {
    turns: question?.text === undefined ? [] : [{ input: question.text }],
    checks: readChecks(ideal, notes),
    fields: { ...keepRest(rest, ['completion'], notes), ...(system && { system }) },
    notes,
  };
}

export const openaiEvals: Importer = {
  tool: 'OpenAI evals',
  recognises: (keys) => keys.has('input') && keys.has('ideal'),
  convert: ({ records }) => records.map(toDraft),
};
