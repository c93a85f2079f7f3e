import * as z from 'zod/mini';
import { isObject } from '../../core/json.js';
import {
  adviseOn,
  defaulted,
  described,
  type KeyFault,
  type Keys,
  names,
  optional,
  section,
  valueAt,
} from '../../schema/collections.js';
import { pattern } from '../../schema/expected.js';
import {
  choice,
  duration,
  flag,
  type Reader,
  Refusal,
  refusable,
  trimmedText,
  wholeNumber,
} from '../../schema/values.js';
import { placeholdersIn } from '../../text/template.js';
import { bareSpelling, nearestWord, quoteInput } from '../../text/words.js';
import { findAddressFaults, NO_ADDRESS, readyAddress, runTarget } from './code.js';
import { connectionKeys, findSignInFaults } from './connection.js';
import { hasModelInUrl } from './hosted-claude.js';
import { agentName, headers, jsonPath, url } from './values.js';

const replyPaths = section(
  {
    answer: optional(jsonPath, 'The answer. On http the default is $.answer; $ takes a plain-text reply.'),
    tools: optional(jsonPath, 'The tool calls.'),
    retrieved: optional(jsonPath, 'The chunks that the agent fetched.'),
    cost: optional(jsonPath, 'What the call cost.'),
    input_tokens: optional(jsonPath, 'The number of input tokens.'),
    output_tokens: optional(jsonPath, 'The number of output tokens.'),
    conversation_id: optional(jsonPath, 'The id of a conversation that the agent makes.'),
    error: optional(jsonPath, 'An error inside a 200 reply.'),
  },
  { shorthand: 'answer' },
);

const version = section({
  url: optional(url, 'Where the agent reports its version. Optional for a2a, whose card holds it.'),
  path: defaulted(jsonPath, '$.version', 'The version in that reply; $ for plain text.'),
  headers: optional(headers, 'Headers for that request.'),
  expect: optional(trimmedText, 'The version to wait for. By default --agent-version, or the commit.'),
  wait: defaulted(duration({ least: 0 }), '5m', 'How long to wait for it.'),
});

const condition = refusable((value): Keys | Refusal =>
  isObject(value) &&
  Object.keys(value).length > 0 &&
  Object.keys(value).every((path) => jsonPath.safeParse(path).success)
    ? value
    : new Refusal('must map a JSONPath to a value, as in { $.status: done }.'),
);

const poll = section({
  url: optional(
    trimmedText,
    "The job's status address. It may quote the first reply, as in /jobs/{{reply.id}}. By default its Location.",
  ),
  until: described(condition, 'The job is done when each JSONPath has its value, or one of a list.'),
  failed: optional(condition, 'The same for a job that has failed.'),
});

const traces = section(
  {
    enabled: defaulted(flag, true, 'False switches it off.'),
    port: optional(wholeNumber(65_535), 'The loopback port to listen on. By default a free one.'),
    wait: defaulted(duration({ least: 1 }), '10s', 'How long after a reply its trace may take to arrive.'),
  },
  { shorthand: 'enabled' },
);

export const agentSection = section(
  {
    name: defaulted(agentName, 'agent', 'Keys the history, the comment and the check run.'),
    protocol: defaulted(
      choice(
        'http',
        'openai-chat',
        'openai-responses',
        'anthropic',
        'ai-sdk',
        'ag-ui',
        'a2a',
        'langgraph',
        'adk',
        'mastra',
      ),
      'http',
      'How the agent is asked.',
    ),
    url: described(
      z.prefault(url, NO_ADDRESS) as Reader<string>,
      'The endpoint. For the OpenAI and Anthropic protocols, the base URL.',
    ),
    run: optional(runTarget, 'In place of url: FILE:FUNCTION, or a command that reads JSON and prints JSON or text.'),
    start: optional(trimmedText, 'A shell command that serves the agent at url for the length of a run.'),
    ready: optional(readyAddress, 'With start: a URL or a path that answers 2xx once the agent is ready.'),
    start_timeout: defaulted(duration({ least: 1 }), '2m', 'How long the command in start may take to get ready.'),
    baseline_url: optional(url, 'Where the old version still answers. It is asked only the cases in doubt.'),
    model: optional(trimmedText, 'The model. The OpenAI and Anthropic protocols need it, unless url names it.'),
    ...connectionKeys,
    reply: defaulted(replyPaths, {}, 'JSONPaths into the reply. A path alone is that of the answer.'),
    stream: defaulted(flag, false, 'Asks for a streamed reply; the same as body: { stream: true }.'),
    closing_event: optional(
      trimmedText,
      'For http: the name of the event that ends a stream, if it is not done or end.',
    ),
    poll: optional(poll, 'For http: waits for a job that the question starts.'),
    max_tool_rounds: defaulted(wholeNumber(50), 5, "How often in one turn a case's tool_results answer the model."),
    assistant_id: defaulted(trimmedText, 'agent', 'For langgraph: the graph or assistant to run.'),
    version: optional(version, 'How to tell that the new version is the one that answers.'),
    traces: optional(traces, 'true: takes tool calls, results, chunks and tokens from OpenTelemetry spans.'),
    retrieval_tools: defaulted(names, [], 'Tools whose results are the retrieved chunks.'),
    tool_error: optional(pattern, 'A regular expression for tool results that mean failure.'),
    omits_empty_tools: defaulted(flag, false, 'A reply that shows no tool call means that none was made.'),
    ask_once: defaulted(flag, false, 'No case is asked again, or retried once its request was sent.'),
  },
  {
    check: agentRules,
    refused: {
      ...adviseOn(['endpoint', 'base_url'], 'is not a key. Use url.'),
      ...adviseOn(['request', 'payload'], 'is not a key. The request goes in body.'),
      ...adviseOn(
        ['response', 'output'],
        'is not a key. Say where the answer is with reply, as in reply: { answer: $.text }.',
      ),
      ...adviseOn(['answer', 'tools', 'retrieved'], 'belongs under reply. Indent it there.'),
    },
  },
);

const NEEDS_MODEL = /^(openaichat|openairesponses|anthropic)$/;
export const REQUEST_PLACEHOLDERS = ['input', 'messages', 'conversation_id', 'version', 'attempt', 'attachments'];

function agentRules(keys: Keys): KeyFault[] {
  const { protocol = 'http', model, version, body } = keys;
  const spelt = typeof protocol === 'string' ? bareSpelling(protocol) : '';
  const faults = findAddressFaults(keys, spelt);
  if (NEEDS_MODEL.test(spelt) && model === undefined && !hasModelInUrl(keys)) {
    faults.push({ path: ['protocol'], message: 'agent.model is missing. This protocol needs it in every request.' });
  }
  const hasVersionUrl = valueAt(version, 'url') !== undefined;
  if ((isObject(version) || version === '') && !hasVersionUrl && spelt !== 'a2a') {
    faults.push({
      path: ['version'],
      message: 'agent.version.url is missing. Say where the agent reports its version.',
    });
  }
  for (const key of ['poll', 'closing_event'].filter((one) => one in keys && (spelt !== 'http' || 'run' in keys)))
    faults.push({ path: [key], message: `agent.${key} is only for a server on the http protocol. Remove it.` });
  faults.push(...findSignInFaults('agent', keys));
  for (const key of ['url', 'baseline_url']) {
    const advice = typeof keys[key] === 'string' && findUrlFault(keys[key], spelt);
    if (advice) faults.push({ path: [key], message: `agent.${key} ${advice}` });
  }
  if (spelt === 'http' && isObject(body) && !mayAsk(body) && !placeholdersIn(keys.url).some(isQuestion)) {
    const message = 'agent.body never sends the question. Put "{{input}}" or "{{messages}}" in it.';
    faults.push({ path: ['body'], message });
  }
  return faults;
}

const isQuestion = (name: string): boolean => name === 'input' || name === 'messages';

function findUrlFault(address: string, protocol: string): string | undefined {
  if (/^\s*https?:\/\/[^/?]*\{\{/i.test(address)) {
    return 'takes placeholders only in its path and query, so that no case chooses where the key is sent.';
  }
  return protocol !== 'http' && placeholdersIn(address).some(isQuestion)
    ? 'is the same for a whole conversation on this protocol, so it cannot hold the question. Remove that placeholder.'
    : undefined;
}

/** An unknown placeholder counts, because it gets a message of its own. */
function mayAsk(body: Keys): boolean {
  return placeholdersIn(body).some(
    (name) => name !== 'conversation_id' && name !== 'version' && name !== 'attempt' && name !== 'attachments',
  );
}

/** For a text of `agent.body` as it was written. */
export function placeholderFaults(text: string): string[] {
  return placeholdersIn(text)
    .filter((name) => !REQUEST_PLACEHOLDERS.includes(name) && !/^fields(\..+)?$/.test(name))
    .map((name) => {
      const nearest = nearestWord(name, REQUEST_PLACEHOLDERS);
      const fix = nearest ? `Did you mean {{${nearest}}}?` : `Use ${REQUEST_PLACEHOLDERS.join(', ')} or fields.NAME.`;
      return `Unknown placeholder ${quoteInput(`{{${name}}}`)} in agent.body. ${fix}`;
    });
}

export type AgentSettings = z.output<typeof agentSection>;
export type ProtocolName = AgentSettings['protocol'];
export type PollSettings = z.output<typeof poll>;
/** JSONPaths, each present only where the user wrote it. */
export type ReplyPaths = z.output<typeof replyPaths>;
export type VersionSettings = z.output<typeof version>;
