import { isKeys } from '../../input/collections.js';
import { contextOf, type Draft, expectedTools, type Importer, keepRest, leftOut } from './importer.js';
import { hasContent, listOf, mappingOf, recordOf, textOf, textsOf } from './loose-values.js';
import { userTurns } from './messages.js';

const FILLED_BY_RUN = ['actual_output', 'retrieval_context', 'tools_called', 'token_cost', 'completion_time'];

/** Older versions save the turns in a cell as `user: … [retrieval_context: …]|assistant: …`. */
function messagesOf(turns: unknown): unknown {
  if (typeof turns !== 'string' || !/^(user|assistant):/.test(turns)) return turns;
  return turns.split(/\|(?=(?:user|assistant):)/).map((turn) => {
    const [role, ...content] = turn.split(':');
    return { role, content: content.join(':').split('[retrieval_context:')[0]?.trim() };
  });
}

function draftOf(golden: unknown): Draft {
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
  } = recordOf(golden);
  const notes: string[] = [];
  const question = textOf(input);
  const asked = question === undefined ? userTurns(messagesOf(turns), notes) : [{ input: question }];
  if (asked.length === 0 && rest.scenario) {
    return leftOut('a scenario without turns needs a simulated user; write its turns', textOf(name));
  }
  if (listOf(expected_tools).some((tool) => isKeys(tool) && hasContent(tool.output))) {
    notes.push("dropped the expected tools' output: only names and arguments are checked");
  }
  const outcome = textOf(expected_outcome);
  return {
    name: textOf(name ?? rest.id),
    turns: asked,
    checks: {
      expected_output: textOf(expected_output),
      rubric: outcome === undefined ? [] : [`The conversation reaches this outcome: ${outcome}`],
      context: contextOf(context, notes, '|'),
      expected_tools: expectedTools(expected_tools, notes, ';'),
      agent_role: textOf(chatbot_role),
    },
    fields: {
      ...keepRest(rest, FILLED_BY_RUN, notes),
      ...metadataOf('additional_metadata', additional_metadata),
      ...metadataOf('custom_column_key_values', custom_column_key_values),
    },
    tags: textsOf(tags, ','),
    notes,
  };
}

function metadataOf(key: string, value: unknown): object {
  const mapping = mappingOf(value);
  return hasContent(mapping) || listOf(value).every(isKeys) ? mapping : { [key]: value };
}

export const deepeval: Importer = {
  tool: 'deepeval',
  recognises: (keys) => ['input', 'scenario', 'turns'].some((key) => keys.has(key)),
  convert: ({ records }) => records.map(draftOf),
};
