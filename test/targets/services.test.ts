import { expect, test } from 'vitest';
import { runCase, suiteOf } from '../checks/suite.js';
import { createProject } from '../rig/project.js';
import { chatCompletion, reply, serve } from '../rig/servers.js';
import { chatEnding, failure, inTurn, message, NOW, response, stream, verdict } from './replies.js';

// What real services send, where it differs from the usual.

async function ask(agent, handle, check = { must_contain: 'Half' }) {
  const server = await serve(handle);
  const project = createProject({
    settings: { agent: { url: server.url, ...agent } },
    cases: [{ input: 'Hi', ...check }],
  });
  const run = await project.run('--preview');
  return { ...run, result: run.cases[0], requests: server.requests };
}

const CHAT = { protocol: 'openai-chat', model: 'm' };

test.each([
  'content_filter: RECITATION',
  'function_call_filter: MALFORMED_FUNCTION_CALL',
  'model_length',
  'CONTINUATION',
  'IMAGE_SAFETY',
])('an answer that ends in "%s" does not pass', async (reason) => {
  expect((await ask(CHAT, () => chatEnding('Half an', reason))).result.status).toBe('error');
});

test('an AG-UI message with no end is cut off', async () => {
  const events = [
    { type: 'RUN_STARTED' },
    { type: 'TEXT_MESSAGE_START', messageId: '1', role: 'assistant' },
    { type: 'TEXT_MESSAGE_CONTENT', messageId: '1', delta: 'Half an' },
    { type: 'RUN_FINISHED' },
  ];
  expect((await ask({ protocol: 'ag-ui' }, () => stream(...events))).result.status).toBe('error');
});

test.each([
  [{ must_contain: '14 days' }, 'failed'],
  [{ must_contain: 'soon' }, 'passed'],
  [{ must_contain: 'soon', must_not_contain: '14 days' }, 'failed'],
])('commentary is not the answer, but a user sees it: %j has %s', async (check, status) => {
  const say = (phase, text) => ({ type: 'message', phase, content: [{ type: 'output_text', text }] });
  const output = [say('commentary', 'I recall 14 days.'), say('final_answer', 'Return it soon.')];
  const { result } = await ask({ protocol: 'openai-responses', model: 'm' }, () => response(output), check);
  expect(result.status).toBe(status);
});

test.each([503, 504])('a run waits for a %i to end', async (status) => {
  const down = Array(8).fill(() => reply(status, {}, NOW));
  expect(
    (
      await ask(
        {},
        inTurn(...down, () => ({ answer: 'Half' })),
      )
    ).code,
  ).toBe(0);
});

test('an A2A server that takes no context id of ours is asked without one', async () => {
  const { result } = await ask({ protocol: 'a2a' }, ({ method, headers, body }) => {
    const endpoint = { url: `http://${headers.host}/rpc`, protocolBinding: 'JSONRPC', protocolVersion: '1.0' };
    if (method === 'GET') return { name: 'agent', supportedInterfaces: [endpoint] };
    const outcome = body.params.message.contextId
      ? { error: { code: -32602, message: 'Unknown context' } }
      : { result: { message: { role: 'ROLE_AGENT', parts: [{ text: 'Half' }] } } };
    return { jsonrpc: '2.0', id: body.id, ...outcome };
  });
  expect(result.status).toBe('passed');
});

test('a result is checked inside an MCP text block', async () => {
  const result = { content: [{ type: 'text', text: '{"refunded": true}' }] };
  const check = { expected_tools: [{ name: 'refund', result: { refunded: true } }] };
  const run = await ask(
    { reply: { tools: '$.tools' } },
    () => ({ answer: 'Done', tools: [{ name: 'refund', result }] }),
    check,
  );
  expect(run.result.status).toBe('passed');
});

const rateWith = (rate, testCase = {}) => runCase({ rubric: 'Is polite.', ...testCase }, 'Hello', { rate });

test.each([
  '{"reason": "It is.", "rating": "met",}',
  '{"reason": "It is \\polite.", "rating": "met"}',
  '{"Reason": "It is.", "Rating": "met"}',
  `[THINK]${verdict('not_met')}[/THINK]${verdict('met')}`,
])('the judge is understood the first time in %s', async (text) => {
  const { status, prompts } = await rateWith(() => chatCompletion(text));
  expect([status, prompts.length]).toEqual(['passed', 1]);
});

test('a rating that is cut off is not guessed', async () => {
  expect((await rateWith(() => chatCompletion('{"reason": "It is.", "rating": "me'))).status).toBe('error');
});

test('a judge that can pay only with a token limit gets one', async () => {
  const refusal = {
    code: 402,
    message: 'This request requires more credits, or fewer max_tokens. You can only afford 3000.',
  };
  const rate = (_, { body }) => (body.max_tokens || body.max_completion_tokens ? 'met' : failure(402, refusal));
  expect((await rateWith(rate)).status).toBe('passed');
});

test('a judge that read only part of the prompt gives no rating', async () => {
  const rate = () => chatCompletion(verdict('met'), { usage: { prompt_tokens: 2050, completion_tokens: 9 } });
  const result = await rateWith(rate, { input: 'Tell me about returns. '.repeat(1400) });
  expect(result).toMatchObject({ status: 'error', reason: expect.stringContaining('context') });
});

test.each([
  [429, { status: 'RESOURCE_EXHAUSTED', message: 'Your project has exceeded its monthly spending cap.' }, 3, /credit/i],
  [
    403,
    { message: 'Your team has either used all available credits or reached its monthly spending limit.' },
    3,
    /credit/i,
  ],
  [429, { message: 'Too many tokens per day, please wait before trying again.' }, 3, /day|daily/],
  [400, { message: 'Please pass a valid API key', status: 'INVALID_ARGUMENT' }, 4, /refused the key/],
  [400, { message: 'The anthropic-workspace-id header is required for this key.' }, 4, /anthropic-workspace-id/],
  [
    429,
    { message: 'Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 45000.' },
    4,
    /too large/,
  ],
  [400, { code: 'invalid_prompt', message: 'Invalid prompt: it was flagged.' }, 4, /filter/],
])('%i %j from the judge is not tried again', async (status, error, code, text) => {
  const suite = await suiteOf([{ input: 'Hi', rubric: 'Is polite.' }], 'Hello', {
    rate: () => failure(status, error),
    gate: { max_attempts: 1 },
  });
  const run = await suite.cli('run');
  expect([run.code, suite.prompts().length]).toEqual([code, 1]);
  expect(run.output).toMatch(text);
});

test('output that missed its schema is not called filtered', async () => {
  const missed = () => message('Half', { stop_reason: 'schema_enforcement_failed' });
  expect((await ask({ protocol: 'anthropic', model: 'm' }, missed)).result.reason).toContain('could not parse');
});
