import { expect, test } from 'vitest';
import { ask, expectError, lenient } from './asking.js';
import { testShop } from './contract.js';
import { calls, finished, returns, says, startAgUi } from './servers/ag-ui.js';

const agentAt = ({ url }, more = {}) => ({ protocol: 'ag-ui', url, ...more });
const isFirst = ({ messages }) => messages.length === 1;
const TWO_TURNS = { turns: ['One', 'Two'], must_not_contain: 'zebra' };
const toolCall = (id, name) => ({ id, type: 'function', function: { name, arguments: '{"n":1}' } });

testShop(async () => agentAt(await startAgUi()));

test.each([
  ['several messages', () => [...says('a', 'One moment.'), ...says('b', 'Done.')], 'One moment.\n\nDone.', []],
  [
    'chunks, with ids only on the first',
    () => [
      { type: 'TOOL_CALL_CHUNK', toolCallId: 'c1', toolCallName: 'look', delta: '{"n"' },
      { type: 'TOOL_CALL_CHUNK', delta: ':1}' },
      { type: 'TOOL_CALL_CHUNK', toolCallId: 'c2', toolCallName: 'book', delta: '{"n":' },
      { type: 'TOOL_CALL_CHUNK', toolCallId: 'c2', toolCallName: 'book', delta: '1}' },
      { type: 'TEXT_MESSAGE_CHUNK', messageId: 'a', delta: 'Do' },
      { type: 'TEXT_MESSAGE_CHUNK', delta: 'ne.' },
    ],
    'Done.',
    ['look', 'book'],
  ],
  [
    'chunks that reuse a call id',
    () => [
      { type: 'TOOL_CALL_CHUNK', toolCallId: 'c', toolCallName: 'look', delta: '{"n":1}' },
      returns('c', 'found'),
      { type: 'TOOL_CALL_CHUNK', toolCallId: 'c', toolCallName: 'look', delta: '{"n":1}' },
      { type: 'TOOL_CALL_CHUNK', toolCallId: 'c', toolCallName: 'book', delta: '{"n":1}' },
      ...says('a', 'Done.'),
    ],
    'Done.',
    ['look', 'look', 'book'],
  ],
  [
    'reasoning and other roles',
    () => [
      { type: 'REASONING_MESSAGE_CHUNK', messageId: 'r', delta: 'A zebra?' },
      ...says('s', 'A zebra.', { role: 'system' }),
      ...says('a', 'Done.'),
    ],
    'Done.',
    [],
  ],
  [
    "a subagent's text and calls",
    () => [
      ...says('s', 'A zebra.', { subagentRunId: 'sub' }),
      ...calls('c', 'look', { n: 1 }, { subagentRunId: 'sub' }),
      ...says('a', 'Done.'),
    ],
    'Done.',
    ['look'],
  ],
  [
    'only a snapshot',
    ({ messages }) => [
      {
        type: 'MESSAGES_SNAPSHOT',
        messages: [
          ...messages,
          { id: crypto.randomUUID(), role: 'assistant', content: 'Done.', toolCalls: [toolCall('c', 'look')] },
        ],
      },
    ],
    'Done.',
    ['look'],
  ],
  [
    'a snapshot that renames every message and drops a streamed call',
    ({ messages }) => [
      ...calls('c', 'look', { n: 1 }),
      ...says('a', 'Done.'),
      {
        type: 'MESSAGES_SNAPSHOT',
        messages: [...messages, { role: 'assistant', content: 'Done.' }].map((one) => ({
          ...one,
          id: crypto.randomUUID(),
        })),
      },
    ],
    'Done.',
    ['look'],
  ],
])('reads %s, in each of two turns', async (_, run, answer, names) => {
  const result = await ask(agentAt(await startAgUi((input) => [...run(input), finished()])), TWO_TURNS);
  const turn = { actual_output: answer, tools_called: names.map((name) => ({ name, args: { n: 1 } })) };
  expect(result).toMatchObject({ code: 0, turns: [turn, turn] });
});

test('sends back one thread, with its state and each result behind its call', async () => {
  const server = await startAgUi(() => [
    { type: 'STATE_DELTA', delta: [{ op: 'add', path: '/basket/-', value: 'hat' }] },
    { type: 'STATE_DELTA', delta: [{ op: 'remove', path: '/not/there' }] },
    { type: 'ACTIVITY_SNAPSHOT', messageId: 'x', activityType: 'plan', content: {} },
    ...calls('c1', 'look'),
    ...calls('c2', 'show_in_browser'),
    ...says('a', 'Done.'),
    returns('c1', 'found'),
    finished(),
  ]);
  const body = { state: { basket: ['cap'] }, forwardedProps: { plan: 'gold' } };
  await ask(agentAt(server, { body, api_key: 'key-123456' }), TWO_TURNS);
  const [first, second] = server.requests;
  expect(second.headers.authorization).toBe('Bearer key-123456');
  expect(second.body).toMatchObject({ ...body, threadId: first.body.threadId, state: { basket: ['cap', 'hat'] } });
  expect(second.body.runId).not.toBe(first.body.runId);
  expect(second.body.messages.map(({ role, content, toolCalls }) => [role, content ?? toolCalls[0].id])).toEqual([
    ['user', 'One'],
    ['assistant', 'c1'],
    ['tool', '"found"'],
    ['assistant', 'c2'],
    ['tool', 'The tool was not run.'],
    ['assistant', 'Done.'],
    ['user', 'Two'],
  ]);
});

test('starts the thread with body.messages', async () => {
  const server = await startAgUi(() => [...says('a', 'Done.'), finished()]);
  await ask(agentAt(server, { body: { messages: [{ role: 'system', content: 'Be brief.' }] } }), TWO_TURNS);
  expect(server.requests[1].body.messages.map(({ content }) => content)).toEqual(['Be brief.', 'One', 'Done.', 'Two']);
});

test('answers an interrupt with the next turn, and counts its call once', async () => {
  const interrupts = [{ id: 'i1', reason: 'tool_call', message: 'Refund it?', toolCallId: 'c' }];
  const server = await startAgUi(({ resume }) =>
    resume
      ? [...calls('c', 'refund'), returns('c', 'ok'), ...says('a', 'Refunded.'), finished()]
      : [...calls('c', 'refund'), finished({ outcome: { type: 'interrupt', interrupts } })],
  );
  const turns = [{ input: 'Refund me', must_contain: 'Refund it?' }, '{"approved": true}'];
  const result = await ask(agentAt(server), { turns, must_contain: 'Refunded', expected_tools: ['refund'] });
  expect(result.status).toBe('passed');
  expect(server.requests[1].body.resume).toEqual([
    { interruptId: 'i1', status: 'resolved', payload: { approved: true } },
  ]);
});

test("resumes LangGraph's interrupt with the next turn", async () => {
  const server = await startAgUi(({ forwardedProps }) => [
    ...(forwardedProps?.command ? says('a', 'Refunded.') : [{ type: 'CUSTOM', name: 'on_interrupt', value: 'Sure?' }]),
    finished(),
  ]);
  const turns = [{ input: 'Refund me', must_contain: 'Sure?' }, 'yes'];
  expect((await ask(agentAt(server), { turns, must_contain: 'Refunded' })).status).toBe('passed');
  expect(server.requests[1].body.forwardedProps.command.resume).toBe('yes');
});

test("does not take an earlier turn's answer from a snapshot", async () => {
  const server = await startAgUi((input) => [
    ...(isFirst(input) ? says('a', 'Done.') : [{ type: 'MESSAGES_SNAPSHOT', messages: input.messages.slice(0, -1) }]),
    finished(),
  ]);
  expectError(await ask(agentAt(server), TWO_TURNS), /answer/);
});

test.each([
  ['has no RUN_FINISHED', says('a', 'You have'), /without RUN_FINISHED/],
  ['fails part-way', [...says('a', 'You have'), { type: 'RUN_ERROR', message: 'Lost the model' }], /Lost the model/],
  [
    'hides its error',
    [{ type: 'RUN_ERROR', message: 'RateLimitError: An internal error occurred' }],
    /or out of credit/,
  ],
  ['is cancelled', [...says('a', 'You have'), finished({ outcome: { type: 'cancelled' } })], /cancelled its run/],
  ['says nothing', [finished()], /answer/],
])('a run that %s gives an error', async (_, events, cause) => {
  expectError(await ask(agentAt(await startAgUi(() => events)), lenient()), cause);
});

test.each([
  ['no usage', undefined],
  ['usage with a count missing', [{ inputTokens: 5, outputTokens: 5 }, { totalTokens: 900 }]],
])('a run with %s has an unknown cost', async (_, usage) => {
  const server = await startAgUi(() => [...says('a', 'Done.'), finished({ usage })]);
  const agent = agentAt(server, { price: { per_million_input: 1, per_million_output: 1 } });
  expect(await ask(agent, lenient(), { credits: { unit: 'usd' } })).toMatchObject({ code: 0, cost: null });
});
