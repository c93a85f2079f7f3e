import * as z from 'zod/mini';
import { names, teamCheckSchema } from '../cases/schema.js';
import {
  adviceFor,
  defaulted,
  described,
  either,
  isKeys,
  oneOrMany,
  optional,
  ownKeys,
  section,
  valueAt,
} from '../input/collections.js';
import { amount, duration, share, wholeNumber } from '../input/quantities.js';
import { choice, flag, trimmedText } from '../input/values.js';
import { agentRules, checkRules, priceRules } from './rules.js';
import { agentName, headers, headerValue, jsonPath, url } from './values.js';

const JUDGE_URLS = { 'openai-chat': 'https://api.openai.com/v1', anthropic: 'https://api.anthropic.com' };

const price = section(
  {
    per_call: optional(amount, 'The cost of one call.'),
    per_million_input: optional(amount, 'The cost of a million input tokens.'),
    per_million_output: optional(amount, 'The cost of a million output tokens.'),
  },
  { shorthand: 'per_call', check: priceRules },
);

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

const connection = {
  api_key: optional(headerValue, 'The key, from a variable such as ${API_KEY}.'),
  headers: defaulted(headers, {}, 'Headers for every request.'),
  body: optional(ownKeys, 'On http the JSON request; on other protocols, extra request fields.'),
  timeout: defaulted(duration({ least: 1 }), '60s', 'How long one reply may take.'),
  price: optional(price, 'What a call costs, in credits.unit.'),
};

const agent = section(
  {
    name: defaulted(agentName, 'agent', 'Keys the history, the comment and the check run.'),
    protocol: defaulted(
      choice('http', 'openai-chat', 'openai-responses', 'anthropic', 'ai-sdk', 'ag-ui', 'a2a', 'langgraph'),
      'http',
      'How the agent is asked.',
    ),
    url: described(url, 'The endpoint. For the OpenAI and Anthropic protocols, the base URL.'),
    model: optional(trimmedText, 'The model. The OpenAI and Anthropic protocols need it.'),
    ...connection,
    reply: defaulted(replyPaths, {}, 'JSONPaths into the reply. A path alone is that of the answer.'),
    stream: defaulted(flag, false, 'Asks for a streamed reply; the same as body: { stream: true }.'),
    assistant_id: defaulted(trimmedText, 'agent', 'For langgraph: the graph or assistant to run.'),
    version: optional(version, 'How to tell that the new version is the one that answers.'),
    retrieval_tools: defaulted(names, [], 'Tools whose results are the retrieved chunks.'),
    omits_empty_tools: defaulted(flag, false, 'A reply without the tools field means that no tool was called.'),
    ask_once: defaulted(flag, false, 'No case is asked again, or retried once its request was sent.'),
  },
  {
    check: agentRules,
    refused: {
      ...adviceFor(['endpoint', 'base_url'], 'is not a key. Use url.'),
      ...adviceFor(['request', 'payload'], 'is not a key. The request goes in body.'),
      ...adviceFor(
        ['response', 'output'],
        'is not a key. Say where the answer is with reply, as in reply: { answer: $.text }.',
      ),
      ...adviceFor(['answer', 'tools', 'retrieved'], 'belongs under reply. Indent it there.'),
    },
  },
);

const judge = z.pipe(
  section({
    protocol: defaulted(choice('openai-chat', 'anthropic'), 'openai-chat', 'How the judge is asked.'),
    url: optional(url, "The base URL. By default that of the protocol's own service."),
    model: described(trimmedText, 'The model that rates answers.'),
    ...connection,
  }),
  z.transform((written) => ({ ...written, url: written.url ?? JUDGE_URLS[written.protocol] })),
);

const provider = choice('openrouter', 'deepseek', 'vercel', 'litellm');

const balance = either(
  [
    amount,
    section({
      url: described(url, 'Where the balance is reported.'),
      path: described(jsonPath, 'The balance in that reply.'),
      headers: optional(headers, 'Headers for that request.'),
    }),
    section({
      provider: described(provider, 'The service to ask.'),
      api_key: described(headerValue, 'The key whose balance is read.'),
      url: optional(url, "The service's address, where it is your own."),
    }),
  ],
  (value) => {
    if (!isKeys(value)) return 0;
    return (valueAt(value, 'provider') ?? valueAt(value, 'api_key')) === undefined ? 1 : 2;
  },
);

const credits = section({
  unit: defaulted(choice('credits', 'usd'), 'credits', 'The unit of prices, the budget and the balance.'),
  budget: optional(amount, 'The most that one run may spend.'),
  balance: optional(balance, 'What is left: a number, { url, path } or { provider, api_key }.'),
  when_short: defaulted(choice('run', 'refuse'), 'run', 'What to do when the estimate is more than is available.'),
});

const gate = section({
  fail_on: defaulted(choice('regression', 'any', 'never'), 'regression', 'What blocks. never only reports.'),
  min_score: optional(share, 'A score below this blocks, such as 80%.'),
  max_attempts: defaulted(wholeNumber(100), 14, 'The most times a case is asked to confirm a change. 1 turns it off.'),
  confirm_new: defaulted(flag, false, 'Confirms the first pass of a new case, as a fix is confirmed.'),
  forbidden_tools: defaulted(names, [], 'Names or globs of tools that no case may call.'),
  ignore_tools: defaulted(names, [], 'Names or globs of tools that expected_tools disregards.'),
});

/** What tells where the cases are and whose they are. It is read even from a file with other faults. */
export const outline = {
  cases: defaulted(oneOrMany(trimmedText), 'agent-tests', 'Files, folders or globs, relative to this file.'),
  max_cases: defaulted(wholeNumber(1_000_000), 10_000, 'A larger suite is refused.'),
};

export const settingsSchema = section(
  {
    ...outline,
    concurrency: defaulted(wholeNumber(1000), 8, 'How many cases are asked at once.'),
    agent: described(agent, 'The agent under test.'),
    judge: optional(judge, 'The model that rates answers. Only judged checks need it.'),
    credits: defaulted(credits, {}, 'What a run may spend.'),
    gate: defaulted(gate, {}, 'What blocks a version.'),
    checks: defaulted(
      oneOrMany(teamCheckSchema, { mayBeEmpty: true }),
      [],
      'Your own checks. Each runs on every case that has what it refers to.',
    ),
    hide_answers: defaulted(flag, false, 'Removes all that quotes a reply before anything is shown or recorded.'),
  },
  {
    topLevel: true,
    check: checkRules,
    refused: {
      ...adviceFor(['url', 'protocol', 'headers', 'body', 'reply', 'timeout'], 'belongs under agent. Indent it there.'),
      ...adviceFor(['budget', 'balance'], 'belongs under credits. Indent it there.'),
      ...adviceFor(['fail_on', 'min_score', 'max_attempts', 'forbidden_tools'], 'belongs under gate. Indent it there.'),
    },
  },
);

export type Settings = z.output<typeof settingsSchema>;
export type AgentSettings = Settings['agent'];
export type ProtocolName = AgentSettings['protocol'];
export type JudgeSettings = z.output<typeof judge>;
export type Price = z.output<typeof price>;
/** JSONPaths, each present only where the user wrote it. */
export type ReplyPaths = z.output<typeof replyPaths>;
export type VersionSettings = z.output<typeof version>;
export type BalanceProvider = z.output<typeof provider>;
export type BalanceSettings = z.output<typeof balance>;
export type CreditSettings = Settings['credits'];
export type GateSettings = Settings['gate'];
