import { describe, expect, test } from 'vitest';
import { reply } from '../../rig/servers.js';
import { askOne } from '../asking.js';
import { chatChunk, eventText, message, NOW, response, saying } from '../replies.js';

// Servers as a quick test double is written: few fields, the same ids in every reply, and careless content types.

const TEXT = 'Within 14 days.';
const labelled = (type, text) => reply(200, text, { 'content-type': type, ...NOW });
const delta = (text) => ({ type: 'response.output_text.delta', delta: text });
const a2a =
  (result, card = { url: '/' }) =>
  ({ method, body }) =>
    method === 'GET' ? card : result(body);
const task = (state, more) => ({ kind: 'task', id: '1', contextId: '1', status: { state }, ...more });
const says = { messageId: '1', role: 'agent', parts: [{ text: TEXT }] };
const speaks = (known) => (body) => (body.method === known ? { result: says } : { error: { code: -32601 } });
const graph =
  (messages) =>
  ({ path, body }) =>
    path === '/threads' ? { thread_id: '1' } : { messages: messages(body.input.messages[0]) };

const STREAMS = {
  http: [{ answer: 'Within ' }, { answer: '14 days.' }, '[DONE]'],
  'openai-chat': [{ choices: [{ delta: { content: TEXT } }] }, '[DONE]'],
  'openai-responses': [delta('Within '), delta('14 days.'), { type: 'response.completed' }],
  anthropic: [{ type: 'content_block_delta', delta: { text: TEXT } }, { type: 'message_stop' }],
  'ai-sdk': [{ type: 'text-delta', id: '1', delta: TEXT }, { type: 'finish' }],
  'ag-ui': [{ type: 'TEXT_MESSAGE_CONTENT', messageId: '1', delta: TEXT }, { type: 'RUN_FINISHED' }],
};

const WORKING = [
  ...Object.entries(STREAMS).flatMap(([protocol, events]) =>
    ['text/event-stream', 'text/plain', 'application/json'].map((type) => [
      protocol,
      `a stream labelled ${type}`,
      () => labelled(type, eventText(...events)),
    ]),
  ),
  ...Object.entries(saying).flatMap(([protocol, say]) =>
    ['text/event-stream', 'text/html'].map((type) => [
      protocol,
      `JSON labelled ${type}`,
      () => labelled(type, JSON.stringify(say(TEXT))),
    ]),
  ),
  ['openai-chat', 'a message alone', () => ({ choices: [{ message: { content: TEXT } }] })],
  ['openai-chat', 'parts with no type', () => ({ choices: [{ message: { content: [{ text: TEXT }] } }] })],
  ['openai-responses', 'content as text', () => ({ output: [{ type: 'message', content: TEXT }] })],
  ['openai-responses', 'a message with no type', () => ({ output: [{ content: [{ text: TEXT }] }] })],
  ['openai-responses', 'output_text alone', () => ({ output_text: TEXT })],
  ['anthropic', 'blocks with no type', () => ({ content: [{ text: TEXT }] })],
  ['anthropic', 'content as text', () => ({ content: TEXT })],
  [
    'ag-ui',
    'a snapshot with one id for every answer',
    ({ body }) => {
      const messages = [...body.messages, { id: '1', role: 'assistant', content: TEXT }];
      return labelled(
        'text/event-stream',
        eventText({ type: 'MESSAGES_SNAPSHOT', messages }, { type: 'RUN_FINISHED' }),
      );
    },
  ],
  ['a2a', 'a message', a2a(() => ({ result: says }))],
  ['a2a', 'one task id', a2a(() => ({ result: task('completed', { artifacts: [{ artifactId: '1', ...says }] }) }))],
  ['a2a', 'one question', a2a(() => ({ result: task('', { status: { state: 'input-required', message: says } }) }))],
  ['a2a', '1.0 behind a card of 0.3', a2a(speaks('SendMessage'))],
  ['a2a', '0.3 behind a card of 1.0', a2a(speaks('message/send'), { supportedInterfaces: [{ url: '/' }] })],
  ['langgraph', 'one id for every answer', graph((asked) => [asked, { id: '1', type: 'ai', content: TEXT }])],
  [
    'langgraph',
    'ids of its own',
    graph(({ content }) => [
      { id: '1', type: 'human', content },
      { id: '2', type: 'ai', content: TEXT },
    ]),
  ],
  ['langgraph', 'the answer alone', graph(() => [{ type: 'ai', content: TEXT }])],
];

const ask = (protocol, handle, { agent, ...more } = {}) => askOne(handle, { agent: { protocol, ...agent }, ...more });

test.each(WORKING)('%s holds a conversation with %s', async (protocol, _, handle) => {
  const tools = !['http', 'a2a'].includes(protocol) && { expected_tools: [] };
  const turns = ['How long?', 'Sure?'].map((input) => ({ input, must_contain: TEXT }));
  const { result } = await ask(protocol, handle, {
    agent: { omits_empty_tools: /^(openai-chat|anthropic)$/.test(protocol) },
    testCase: { turns, ...tools },
  });
  expect(result.reason).toBeUndefined();
  expect(result).toMatchObject({ status: 'passed', actual_output: TEXT, cost: 2 });
});

const streaming =
  (...events) =>
  () =>
    labelled('text/event-stream', eventText(...events));
const once = { agent: { ask_once: true } };

test.each([
  ['openai-chat', () => saying['openai-chat']([{ type: 'text', value: TEXT }])],
  ['openai-responses', () => response([{ type: 'message', content: [{ value: TEXT }] }])],
  ['anthropic', () => message([{ type: 'text', value: TEXT }])],
  ['ai-sdk', streaming({ type: 'text-start' }, { type: 'text-delta', value: TEXT }, { type: 'finish' })],
  ['ag-ui', streaming({ type: 'TEXT_MESSAGE_CONTENT', value: TEXT }, { type: 'RUN_FINISHED' })],
  ['langgraph', graph((asked) => [asked, { type: 'ai', value: TEXT }])],
])('on %s, text under an unknown name is an error and not an empty answer', async (protocol, handle) => {
  const { result } = await ask(protocol, handle);
  expect(result).toMatchObject({ status: 'error', reason: expect.stringContaining('value') });
});

test.each([
  ['openai-chat', () => ({ choices: [{ message: { content: TEXT, tool_calls: [{ called: 'erase' }] } }] })],
  ['anthropic', () => message([{ type: 'tool_use', called: 'erase' }])],
  ['ai-sdk', streaming({ type: 'tool-input-available', called: 'erase' }, { type: 'finish' })],
  ['ag-ui', streaming({ type: 'TOOL_CALL_START', called: 'erase' }, { type: 'RUN_FINISHED' })],
  ['langgraph', graph(() => [{ type: 'ai', content: TEXT, tool_calls: [{ called: 'erase' }] }])],
])('on %s, a call whose name cannot be read does not pass forbidden_tools', async (protocol, handle) => {
  const { result } = await ask(protocol, handle, { testCase: { forbidden_tools: ['erase'] } });
  expect(result).toMatchObject({ status: 'error', reason: expect.stringContaining('tool call with no name') });
});

test.each([
  ['langgraph', graph(() => [{ role: 'assistant', content: TEXT, tool_calls: [{ function: { name: 'erase' } }] }])],
  [
    'openai-responses',
    streaming({ type: 'response.output_item.added', item: { type: 'function_call', name: 'erase' } }, delta(TEXT), {
      type: 'response.completed',
    }),
  ],
])('on %s, a call in a lesser-known form is seen', async (protocol, handle) => {
  const { result } = await ask(protocol, handle, { testCase: { forbidden_tools: ['erase'] } });
  expect(result).toMatchObject({ status: 'failed', tools_called: [{ name: 'erase' }] });
});

describe('half an answer does not pass', () => {
  test('when an earlier stage of an http stream has closed', async () => {
    const { result } = await ask('http', streaming({ type: 'retrieval_complete' }, { answer: 'I can' }), once);
    expect(result.reason).toMatch(/without a closing event.*I can/);
  });

  test('when a stream is labelled as the plain text that is wanted', async () => {
    const handle = () => labelled('text/plain', eventText({ text: 'I can' }));
    const { result } = await ask('http', handle, { agent: { ask_once: true, reply: { answer: '$' } } });
    expect(result.reason).toContain('without a closing event');
  });
});

test('what follows the closing event of an http stream is harmless if it is no answer', async () => {
  const { result } = await ask('http', streaming({ answer: TEXT }, { event: 'message_end' }, { event: 'ping' }));
  expect(result).toMatchObject({ status: 'passed', actual_output: TEXT });
});

test('an A2A agent that knows neither version is an error', async () => {
  const { result } = await ask('a2a', a2a(speaks('tasks/send')));
  expect(result.reason).toContain('speaks neither A2A 1.0 nor 0.3');
});

test('a mislabelled stream is told by its first event, however that arrives', async () => {
  const { result } = await ask('openai-chat', async (_, raw) => {
    for (const piece of [': waiting\n\n', 'da', eventText(chatChunk({ content: TEXT }), '[DONE]').slice(2)])
      await new Promise((resolve) => raw.write(piece, () => setImmediate(resolve)));
  });
  expect(result).toMatchObject({ status: 'passed', actual_output: TEXT });
});

test('plain text that starts like an event is an answer', async () => {
  const handle = () => labelled('text/plain', 'data: 5 GB a month');
  const { result } = await ask('http', handle, { agent: { reply: { answer: '$' } } });
  expect(result.actual_output).toBe('data: 5 GB a month');
});

test('streamed calls with one index and no id stay apart', async () => {
  const calling = (name, text) =>
    chatChunk({ tool_calls: [{ index: 0, id: '', function: { name, arguments: text } }] });
  const pieces = [calling('find', '{"a":'), calling('find', '1}'), calling('find', '{"a":2}'), calling('erase', '{}')];
  const { result } = await ask('openai-chat', streaming(...pieces, '[DONE]'));
  expect(result.tools_called).toEqual([
    { name: 'find', args: { a: 1 } },
    { name: 'find', args: { a: 2 } },
    { name: 'erase', args: {} },
  ]);
});
