import type { NewTurn } from '../new-case.js';
import { type Draft, expectedTools, type Importer, inOrder, leftOut } from './importer.js';
import { hasContent, isTrue, listOf, type Mapping, recordOf, textOf } from './loose-values.js';

const KNOWN_IN_CASE =
  /^(eval_id|name|conversation|data|session_input|initial_(session|state)|final_session_state|rubrics|creation_timestamp)$/;
const KNOWN_IN_TURN =
  /^(invocation_id|user_content|final_response|intermediate_data|rubrics|creation_timestamp|app_details|query|reference|expected_(tool_use|intermediate_agent_responses))$/;

function noteUnknown(record: Mapping, known: RegExp, notes: string[]): void {
  const unknown = Object.keys(record).filter((key) => !known.test(key) && hasContent(record[key]));
  if (unknown.length > 0) notes.push(`dropped ${unknown.join(', ')}: no check here means the same`);
}

const partsOf = (content: unknown): Mapping[] => listOf(recordOf(content).parts).map(recordOf);

function spokenText(content: unknown): string | undefined {
  const spoken = partsOf(content).filter((part) => !isTrue(part.thought));
  return textOf(spoken.flatMap((part) => textOf(part.text) ?? []).join('\n'));
}

const rubricsOf = (rubrics: unknown): string[] =>
  listOf(rubrics).flatMap((rubric) => textOf(recordOf(recordOf(rubric).rubric_content).text_property) ?? []);

function callsOf(intermediateData: unknown): unknown {
  if (intermediateData === undefined) return undefined;
  const { tool_uses, invocation_events } = recordOf(intermediateData);
  const parts = listOf(invocation_events).flatMap((event) => partsOf(recordOf(event).content));
  return tool_uses ?? parts.flatMap((part) => part.function_call ?? []);
}

/** Reads an invocation, or a turn of the older format. */
function turnsOf(invocations: unknown, notes: string[]): NewTurn[] {
  return listOf(invocations).flatMap((invocation, index) => {
    const turn = recordOf(invocation);
    const input = textOf(turn.query) ?? spokenText(turn.user_content);
    if (input === undefined) {
      notes.push(`dropped turn ${index + 1}: it has no text to send`);
      return [];
    }
    noteUnknown(turn, KNOWN_IN_TURN, notes);
    if (partsOf(turn.user_content).some((part) => part.inline_data ?? part.file_data)) {
      notes.push(`dropped an image or a file from turn ${index + 1}: a case sends text only`);
    }
    if (
      hasContent(turn.expected_intermediate_agent_responses ?? recordOf(turn.intermediate_data).intermediate_responses)
    ) {
      notes.push("dropped the sub-agents' intermediate responses: only the final answer is checked");
    }
    return {
      input,
      expected_output: textOf(turn.reference) ?? spokenText(turn.final_response),
      ...inOrder(expectedTools(turn.expected_tool_use ?? callsOf(turn.intermediate_data), notes)),
      rubric: rubricsOf(turn.rubrics),
    };
  });
}

function draftOf(evalCase: unknown): Draft {
  const record = recordOf(evalCase);
  const name = textOf(record.eval_id ?? record.name);
  const conversation = record.conversation ?? record.data;
  if (!hasContent(conversation) && record.conversation_scenario) {
    return leftOut('a conversation_scenario needs a simulated user; write its turns', name);
  }
  const notes: string[] = [];
  noteUnknown(record, KNOWN_IN_CASE, notes);
  const state = recordOf(record.session_input ?? record.initial_session).state ?? record.initial_state;
  if (hasContent(state))
    notes.push('the session state is not sent; it is kept as fields.state, for {{fields.state}} in agent.body');
  if (hasContent(record.final_session_state))
    notes.push("dropped final_session_state: an agent's state cannot be seen");
  return {
    name,
    turns: turnsOf(conversation, notes),
    checks: { rubric: rubricsOf(record.rubrics) },
    fields: hasContent(state) ? { state } : {},
    notes,
  };
}

export const adk: Importer = {
  tool: 'Google ADK',
  recognises: (keys) =>
    ['eval_cases', 'eval_id'].some((key) => keys.has(key)) ||
    (keys.has('name') && keys.has('data')) ||
    (keys.has('query') && (keys.has('expected_tool_use') || keys.has('reference'))),
  convert({ records, path }) {
    if (records.some((record) => 'query' in recordOf(record))) {
      // In ADK's older format a JSON list is one conversation. Rows and lines are separate questions.
      const conversations = /\.([ct]sv|jsonl)$/i.test(path) ? records.map((record) => [record]) : [records];
      return conversations.map((data) => draftOf({ data }));
    }
    return records.flatMap((record) => recordOf(record).eval_cases ?? record).map(draftOf);
  },
};
