import { InvalidInput } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import { type NewTurn, omitEmpty } from '../scaffold/new-case.js';
import { type Criteria, readCriteria, readRubrics } from './adk-criteria.js';
import { type Draft, type Importer, readExpectedTools } from './importer.js';
import { hasContent, isTrue, readList, readSnakeCased, readText } from './loose-values.js';

const KNOWN_IN_CASE =
  /^(eval_id|name|conversation(_scenario)?|data|session_input|initial_(session|state)|final_session_state|rubrics|creation_timestamp)$/;
const KNOWN_IN_TURN =
  /^(invocation_id|user_content|final_response|intermediate_data|rubrics|creation_timestamp|app_details|query|reference|expected_(tool_use|intermediate_agent_responses))$/;

function noteUnknown(record: JsonObject, known: RegExp, notes: string[]): void {
  const unknown = Object.keys(record).filter((key) => !known.test(key) && hasContent(record[key]));
  if (unknown.length > 0) notes.push(`dropped ${unknown.join(', ')}: no check here means the same`);
}

const readParts = (content: unknown): JsonObject[] => readList(readSnakeCased(content).parts).map(readSnakeCased);

function readSpokenText(content: unknown): string | undefined {
  const spoken = readParts(content).filter((part) => !isTrue(part.thought));
  return readText(spoken.flatMap((part) => readText(part.text) ?? []).join('\n'));
}

function readCalls(intermediateData: unknown): unknown {
  if (intermediateData === undefined) return undefined;
  const { tool_uses, invocation_events } = readSnakeCased(intermediateData);
  const parts = readList(invocation_events).flatMap((event) => readParts(readSnakeCased(event).content));
  return tool_uses ?? parts.flatMap((part) => part.function_call ?? []);
}

/** Reads an invocation, or a turn of the older format. */
function readTurns(invocations: unknown, criteria: Criteria, notes: string[]): NewTurn[] {
  return readList(invocations).flatMap((invocation, index) => {
    const turn = readSnakeCased(invocation);
    const input = readText(turn.query) ?? readSpokenText(turn.user_content);
    if (input === undefined) {
      notes.push(`dropped turn ${index + 1}: it has no text to send`);
      return [];
    }
    noteUnknown(turn, KNOWN_IN_TURN, notes);
    if (readParts(turn.user_content).some((part) => part.inline_data ?? part.file_data)) {
      notes.push(`dropped an image or a file from turn ${index + 1}: add it under attachments`);
    }
    const { intermediate_responses } = readSnakeCased(turn.intermediate_data);
    if (hasContent(turn.expected_intermediate_agent_responses ?? intermediate_responses))
      notes.push("dropped the sub-agents' intermediate responses: only the final answer is checked");
    return {
      input,
      expected_output: readText(turn.reference) ?? readSpokenText(turn.final_response),
      ...criteria.expectTools(readExpectedTools(turn.expected_tool_use ?? readCalls(turn.intermediate_data), notes)),
      rubric: readRubrics(turn.rubrics),
    };
  });
}

function toDraft(evalCase: unknown, criteria: Criteria): Draft {
  const record = readSnakeCased(evalCase);
  const name = readText(record.eval_id ?? record.name);
  const conversation = record.conversation ?? record.data;
  const scenario = hasContent(conversation) ? {} : readSnakeCased(record.conversation_scenario);
  const opening = readText(scenario.starting_prompt);
  const goal = readText(scenario.conversation_plan);
  const persona = readText(readSnakeCased(scenario.user_persona).description ?? scenario.user_persona);
  const notes: string[] = [];
  noteUnknown(record, KNOWN_IN_CASE, notes);
  const state = readSnakeCased(record.session_input ?? record.initial_session).state ?? record.initial_state;
  if (hasContent(state))
    notes.push('the session state is not sent; it is kept as fields.state, for {{fields.state}} in agent.body');
  if (hasContent(record.final_session_state))
    notes.push("dropped final_session_state: an agent's state cannot be seen");
  return {
    name,
    turns: opening ? [{ input: opening }] : readTurns(conversation, criteria, notes),
    simulated: goal ? omitEmpty({ goal, persona }) : undefined,
    checks: { rubric: [...readRubrics(record.rubrics), ...criteria.rubric] },
    fields: hasContent(state) ? { state } : {},
    notes,
  };
}

export const adk: Importer = {
  tool: 'Google ADK',
  recognises: (keys) =>
    ['eval_cases', 'eval_id'].some((key) => keys.has(key)) ||
    (keys.has('name') && keys.has('data')) ||
    (keys.has('query') && (keys.has('expected_tool_use') || (keys.has('reference') && !keys.has('answer')))),
  convert(source, notes) {
    const { records, isRows, maps } = source;
    if (maps.length > 0) throw new InvalidInput('An eval set of Google ADK has no columns. Leave out --map.');
    const criteria = readCriteria(source, notes);
    if (records.some((record) => 'query' in readSnakeCased(record))) {
      // In ADK's older format a JSON list is one conversation. Rows and lines are separate questions.
      const conversations = isRows ? records.map((record) => [record]) : [records];
      return conversations.map((data) => toDraft({ data }, criteria));
    }
    return records
      .flatMap((record) => readSnakeCased(record).eval_cases ?? record)
      .map((evalCase) => toDraft(evalCase, criteria));
  },
};
