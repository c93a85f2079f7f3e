import { isKeys } from '../../model/schema/collections.js';
import { type Draft, expectedTools, type Importer, inOrder, keepRest, readContext } from './importer.js';
import { readList, readRecord, readText, readTexts } from './loose-values.js';
import { userTurns } from './messages.js';

const FILLED_BY_RUN = [
  'response',
  'answer',
  'contexts',
  'retrieved_contexts',
  'retrieved_context_ids',
  'multi_responses',
];

function toDraft(sample: unknown): Draft {
  const {
    id,
    user_input,
    question,
    reference,
    ground_truth,
    ground_truths,
    reference_contexts,
    reference_tool_calls,
    ...rest
  } = readRecord(sample);
  const notes: string[] = [];
  const asked = user_input ?? question;
  const isConversation = readList(asked).some((message) => isKeys(message) && 'content' in message);
  const input = readText(asked);
  const truth = reference ?? ground_truth;
  const truths = typeof truth === 'string' ? [truth] : readTexts(truth ?? ground_truths);
  // pandas prints a missing value as nan.
  const answer = truths.filter((text) => text !== 'nan').join('\n') || undefined;
  return {
    name: readText(id),
    turns: isConversation ? userTurns(asked, notes) : input === undefined ? [] : [{ input }],
    checks: {
      // In a conversation the reference is the goal, not the last answer.
      ...(isConversation && answer
        ? { rubric: [`The conversation reaches this outcome: ${answer}`] }
        : { expected_output: answer }),
      context: readContext(reference_contexts, notes),
      ...inOrder(expectedTools(reference_tool_calls, notes)),
    },
    fields: keepRest(rest, FILLED_BY_RUN, notes),
    notes,
  };
}

/** A dataset may be saved as one list for each column. */
function readRows(records: unknown[]): unknown[] {
  const columns = readRecord(records[0]);
  const questions = columns.user_input ?? columns.question;
  if (records.length > 1 || !Array.isArray(questions) || questions.some(isKeys)) return records;
  return questions.map((_, row) =>
    Object.fromEntries(Object.entries(columns).map(([key, cells]) => [key, Array.isArray(cells) ? cells[row] : cells])),
  );
}

export const ragas: Importer = {
  tool: 'ragas',
  recognises: (keys) => keys.has('user_input') || (keys.has('question') && !keys.has('input')),
  convert: ({ records }) => readRows(records).map(toDraft),
};
