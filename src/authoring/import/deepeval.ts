import { isKeys } from '../../model/schema/collections.js';
import { type Draft, expectedTools, type Importer, keepRest, leftOut, readContext } from './importer.js';
import { hasContent, readList, readMapping, readRecord, readText, readTexts } from './loose-values.js';
import { userTurns } from './messages.js';

const FILLED_BY_RUN = ['actual_output', 'retrieval_context', 'tools_called', 'token_cost', 'completion_time'];

/** Older versions save the turns in a cell as `user: … [retrieval_context: …]|assistant: …`. */
function readMessages(turns: unknown): unknown {
  if (typeof turns !== 'string' || !/^(user|assistant):/.test(turns)) return turns;
  return turns.split(/\|(?=(?:user|assistant):)/).map((turn) => {
    const [role, ...content] = turn.split(':');
    return { role, content: content.join(':').split('[retrieval_context:')[0]?.trim() };
  });
}

function toDraft(golden: unknown): Draft {
  const {
    name,
    input,
    turns,
    expected_output,
    expected_outcome,
    context,
    expected_tools,
    chatbot_role,
    tags,
    additional_metadata,
    custom_column_key_values,
    ...rest
  } = readRecord(golden);
  const notes: string[] = [];
  const question = readText(input);
  const asked = question === undefined ? userTurns(readMessages(turns), notes) : [{ input: question }];
  if (asked.length === 0 && rest.scenario) {
    return leftOut('a scenario without turns needs a simulated user; write its turns', readText(name));
  }
  if (readList(expected_tools).some((tool) => isKeys(tool) && hasContent(tool.output))) {
    notes.push("dropped the expected tools' output: only names and arguments are checked");
  }
  const outcome = readText(expected_outcome);
  return {
    name: readText(name ?? rest.id),
    turns: asked,
    checks: {
      expected_output: readText(expected_output),
      rubric: outcome === undefined ? [] : [`The conversation reaches this outcome: ${outcome}`],
      context: readContext(context, notes, '|'),
      expected_tools: expectedTools(expected_tools, notes, ';'),
      agent_role: readText(chatbot_role),
    },
    fields: {
      ...keepRest(rest, FILLED_BY_RUN, notes),
      ...readMetadata('additional_metadata', additional_metadata),
      ...readMetadata('custom_column_key_values', custom_column_key_values),
    },
    tags: readTexts(tags, ','),
    notes,
  };
}

function readMetadata(key: string, value: unknown): object {
  const mapping = readMapping(value);
  return hasContent(mapping) || readList(value).every(isKeys) ? mapping : { [key]: value };
}

export const deepeval: Importer = {
  tool: 'deepeval',
  recognises: (keys) => ['input', 'scenario', 'turns'].some((key) => keys.has(key)),
  convert: ({ records }) => records.map(toDraft),
};
