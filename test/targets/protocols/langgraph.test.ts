import { expect, test } from 'vitest';
import { testLangGraph } from '../../frameworks/langgraph/contract.js';
import { serve } from '../../rig/servers.js';
import { ask, expectError, lenient } from './asking.js';
import { aiMessage, startLangGraph } from './servers/langgraph.js';

const agentAt = ({ url }, more = {}) => ({ protocol: 'langgraph', url, ...more });
const TWO_TURNS = { turns: ['One', 'Two'], must_not_contain: 'zebra' };

/** A graph that adds what `added()` gives to the thread in each run. */
const adding = (added, more = {}) =>
  startLangGraph(({ messages }) => {
    messages.push(...added());
    return { messages, ...more };
  });

testLangGraph(async () => (await startLangGraph()).url);

test('sends the key as x-api-key, and adds body and body.input to the run', async () => {
  const server = await startLangGraph();
  const body = { config: { configurable: { plan: 'gold' } }, input: { locale: 'en' } };
  await ask(agentAt(server, { api_key: 'key-123456', body }), TWO_TURNS);
  expect(server.requests.map(({ headers }) => [headers['x-api-key'], headers.authorization])).toEqual(
    Array(3).fill(['key-123456', undefined]),
  );
  expect(server.requests[2].body).toMatchObject({
    ...body,
    on_disconnect: 'cancel',
    input: { locale: 'en', messages: [{ content: 'Two' }] },
  });
});

test.each([
  [
    'content blocks',
    () => [aiMessage([{ type: 'thinking', thinking: 'A zebra?' }, { type: 'text', text: 'Do' }, 'ne.'])],
    [],
  ],
  [
    "calls made before a human message of the graph's own",
    () => [aiMessage('', { tool_calls: [{ name: 'look' }] }), { type: 'human', content: 'Go on.' }, aiMessage('Done.')],
    [{ name: 'look', args: {} }],
  ],
  [
    'a call that could not be parsed',
    () => [aiMessage('Done.', { invalid_tool_calls: [{ name: 'refund', args: '{"a' }] })],
    [{ name: 'refund', args: '{"a' }],
  ],
  ['plain dictionaries, which show no calls', () => [{ role: 'assistant', content: 'Done.' }], null],
])('reads %s, in each of two turns', async (_, added, tools_called) => {
  const turn = { actual_output: 'Done.', tools_called };
  expect(await ask(agentAt(await adding(added)), TWO_TURNS)).toMatchObject({ code: 0, turns: [turn, turn] });
});

test('reads a graph without messages through reply.answer, and sees no tools in it', async () => {
  const server = await startLangGraph((_, { input }) => ({ answer: `About ${input.question}` }));
  const agent = agentAt(server, { body: { input: { question: '{{input}}' } }, reply: { answer: '$.answer' } });
  expect(await ask(agent, lenient('hats'))).toMatchObject({ code: 0, actual_output: 'About hats', tools_called: null });
  expectError(await ask(agent, { input: 'hats', expected_tools: [] }), /tool/);
});

test("does not take an earlier turn's answer from the thread", async () => {
  const answers = [[aiMessage('Done.')], []];
  expectError(await ask(agentAt(await adding(() => answers.shift())), TWO_TURNS), /answer/);
});

test('answers several interrupts by their ids', async () => {
  const server = await adding(() => [], { __interrupt__: ['a', 'b'].map((id) => ({ id, value: { ask: id } })) });
  const result = await ask(agentAt(server), TWO_TURNS);
  expect(result.turns[0].actual_output).toBe('{"ask":"a"}\n\n{"ask":"b"}');
  expect(server.requests[2].body.command).toEqual({ resume: { a: 'Two', b: 'Two' } });
});

test.each([
  ['reaches its token limit', { response_metadata: { stop_reason: 'max_tokens' } }, {}, /limit/],
  ['is filtered', { response_metadata: { finish_reason: 'content_filter' } }, {}, /filter/],
  ['stops at a breakpoint', {}, { __interrupt__: [] }, /pause/],
])('a graph that %s gives an error', async (_, fields, more, cause) => {
  expectError(await ask(agentAt(await adding(() => [aiMessage('You have', fields)], more)), lenient()), cause);
});

test('a run with no state gives an error', async () => {
  expectError(await ask(agentAt(await startLangGraph(() => null)), lenient()), /no state/);
});

test('a server that makes no thread gives an error', async () => {
  expectError(await ask(agentAt(await serve(() => ({ ok: true }))), lenient()), /made no thread/);
});

test('out of credit stops the run although it is labelled a rate limit', async () => {
  const __error__ = { error: 'RateLimitError', message: "Error code: 429 - {'error': {'type': 'insufficient_quota'}}" };
  const server = await startLangGraph(() => ({ __error__ }));
  expect((await ask(agentAt(server), { input: 'Hi', must_contain: 'Hi' })).code).toBe(3);
  expect(server.requests.filter(({ path }) => path.endsWith('/wait'))).toHaveLength(1);
});

test('the cost is unknown when one model message has no usage', async () => {
  const server = await adding(() => [aiMessage('One.'), aiMessage('Two.', { usage_metadata: null })]);
  const agent = agentAt(server, { price: { per_million_input: 1, per_million_output: 1 } });
  expect(await ask(agent, lenient(), { credits: { unit: 'usd' } })).toMatchObject({ code: 0, cost: null });
});

/** The Python server, which hides an error's text. `state` is what the thread holds afterwards. */
async function startFailingGraph(state, beside = {}) {
  const __error__ = { error: 'OpenAIRateLimitError', message: 'An internal error occurred' };
  return agentAt(
    await serve(({ path }) => (path.endsWith('/state') ? state : { thread_id: 'thread', __error__, ...beside })),
  );
}

test('a hidden error is read from the thread, or else its likely causes are named', async () => {
  const error = "OpenAIRateLimitError('Error code: 429 - You exceeded your current quota')";
  expect((await ask(await startFailingGraph({ tasks: [{ error }] }), lenient())).code).toBe(3);
  expectError(await ask(await startFailingGraph({}), lenient()), /rate limited or out of credit/);
});

const ERASING = { messages: [{ type: 'ai', content: '', tool_calls: [{ id: 'a', name: 'erase', args: {} }] }] };

test.each([
  ['in the thread', { values: ERASING }, {}],
  ['beside the error', {}, ERASING],
])('a forbidden call %s still blocks after an error', async (_, state, beside) => {
  const result = await ask(await startFailingGraph(state, beside), {
    ...lenient(),
    forbidden_tools: ['erase'],
  });
  expect(result).toMatchObject({ code: 1, called_forbidden_tool: true });
});
