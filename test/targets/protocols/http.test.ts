import { brotliCompressSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createProject } from '../../rig/project.js';
import { chatCompletion, reply, serve } from '../../rig/servers.js';
import { askOne } from '../asking.js';
import { inTurn, stream } from '../replies.js';

const fine = () => ({ answer: 'Fine.' });
const plain =
  (text, type = 'text/plain') =>
  () =>
    reply(200, text, { 'content-type': type });
const packed = (encoding, pack) => (_, raw) =>
  void raw.writeHead(200, { 'content-encoding': encoding }).end(pack('{"answer":"Fine."}'));

test('fills body and headers as data', async () => {
  const input = 'Say "{{version}}" and ${HOME}\nمرحبا';
  const { requests } = await askOne(fine, {
    agent: {
      body: { q: '{{input}}', all: '{{messages}}', note: 'plan {{fields.plan}}' },
      headers: { 'X-Plan': '{{fields.plan}}' },
    },
    testCase: { input, fields: { plan: 'é\r\nX-Other: 1' } },
  });
  expect(requests[0].body).toEqual({ q: input, all: [{ role: 'user', content: input }], note: 'plan é\r\nX-Other: 1' });
  expect(requests[0].headers['x-plan']).toBe('%C3%A9%0D%0AX-Other: 1');
});

test('keeps one id of its own through a conversation, with the agent’s earlier answers', async () => {
  const { requests } = await askOne(fine, { testCase: { turns: ['One', 'Two'] } });
  expect(requests[0].body.conversation_id).toMatch(/^[\da-f-]{36}$/);
  expect(requests[1].body).toEqual({
    input: 'Two',
    conversation_id: requests[0].body.conversation_id,
    messages: [
      { role: 'user', content: 'One' },
      { role: 'assistant', content: 'Fine.' },
      { role: 'user', content: 'Two' },
    ],
  });
});

test('sends no id until the agent has made one', async () => {
  const { requests } = await askOne(
    inTurn(() => ({ answer: 'Fine.', thread: 77 }), fine),
    {
      agent: { reply: { conversation_id: '$.thread' }, headers: { 'x-thread': '{{conversation_id}}' } },
      testCase: { turns: ['One', 'Two', 'Three'] },
    },
  );
  expect(requests.map(({ body }) => body.conversation_id)).toEqual([undefined, 77, 77]);
  expect(requests.map(({ headers }) => headers['x-thread'])).toEqual([undefined, '77', '77']);
});

test('does not go on in a conversation whose id never came', async () => {
  const { result, requests } = await askOne(fine, {
    agent: { reply: { conversation_id: '$.thraed' } },
    testCase: { turns: ['One', 'Two'] },
  });
  expect(result).toMatchObject({ status: 'error', reason: expect.stringContaining('agent.reply.conversation_id') });
  expect(requests).toHaveLength(1);
});

test.each([
  ['plain text', plain('Fine.'), '$', 'Fine.'],
  ['plain text that looks like a number', plain('1.10'), '$', '1.10'],
  ['plain text labelled as HTML', plain('Fine.', 'text/html'), '$', 'Fine.'],
  ['a JSON string', plain('"Fine."', 'application/json'), '$', 'Fine.'],
  ['JSON with a byte-order mark', (_, raw) => void raw.end('\ufeff{"answer":"Fine."}'), '$.answer', 'Fine.'],
  ['a number', () => ({ answer: 0 }), '$.answer', '0'],
  ['several messages', () => [{ text: 'One.' }, { text: 'Two.' }], '$[*].text', 'One.\nTwo.'],
  ['content parts', () => ({ answer: [{ type: 'text', text: 'Fine.' }] }), '$.answer', 'Fine.'],
  ['an empty error', () => ({ answer: 'Fine.', error: { code: 0, message: '' } }), '$.answer', 'Fine.'],
  ['gzip', packed('gzip', gzipSync), '$.answer', 'Fine.'],
  ['brotli', packed('br', brotliCompressSync), '$.answer', 'Fine.'],
  [
    'a stream of JSON',
    () => stream({ answer: 'Fi' }, { answer: 'ne.' }, { event: 'message_end' }),
    '$.answer',
    'Fine.',
  ],
  [
    'chosen events',
    () => stream({ type: 'a', text: 'No' }, { type: 'b', text: 'Fine.' }, '[DONE]'),
    "$[?@.type=='b'].text",
    'Fine.',
  ],
  ['a stream of text', () => stream('It is', ' 1.10', '[DONE]'), '$', 'It is 1.10'],
])('reads the answer from %s', async (_, send, answer, expected) => {
  const { result } = await askOne(send, { agent: { reply: { answer } } });
  expect(result).toMatchObject({ status: 'passed', actual_output: expected });
});

test('lists where the text is without showing any, under hide_answers', async () => {
  const { result } = await askOne(() => ({ out: [{ text: 'Private.' }], 'a private key name': 'x' }), {
    hide_answers: true,
  });
  expect(result.reason).toContain('$.out[0].text');
  expect(result.reason).not.toMatch(/private/i);
});

const refund = [{ name: 'refund', args: { order: 1 } }];

test.each([
  ['a name', { calls: ['refund'] }, '$.calls', [{ name: 'refund', args: {}, args_hidden: true }]],
  ['args', { calls: refund }, '$.calls', refund],
  ['input', { calls: [{ name: 'refund', input: { order: 1 } }] }, '$.calls[*]', refund],
  ['OpenAI’s shape', { calls: [{ function: { name: 'refund', arguments: '{"order":1}' } }] }, '$.calls', refund],
  [
    'Mastra’s shape',
    { calls: [{ payload: { toolName: 'refund', args: { order: 1 } } }] },
    '$.calls[*].payload',
    refund,
  ],
  ['n8n’s shape', { calls: [{ action: { tool: 'refund', toolInput: { order: 1 } } }] }, '$.calls', refund],
  ['one call alone', { call: refund[0] }, '$.call', refund],
  ['lists in steps', { steps: [{ calls: [] }, { calls: refund }] }, '$.steps[*].calls', refund],
  ['an empty list', { calls: [] }, '$.calls', []],
  ['null', { calls: null }, '$.calls', []],
  ['a wildcard over an empty list', { calls: [] }, '$.calls[*].function', []],
  ['a filter that matches nothing', { steps: [{ type: 'text' }] }, "$.steps[?@.type=='a.b[0]'].call", []],
  ['a missing field', {}, '$.calls', null],
  ['a mistyped start', { calls: [] }, '$.cals[*].function', null],
  ['a mistyped end', { calls: [{ function: refund[0] }] }, '$.calls[*].functoin', null],
  ['a mistyped quoted name', { calls: [] }, "$['cals'][*]", null],
  ['a mistyped descendant', { calls: [] }, '$..cals[*]', null],
  ['a wildcard over text', { calls: 'refund' }, '$.calls[*]', null],
])('reads tool calls from %s', async (_, fields, tools, expected) => {
  const { result } = await askOne(() => ({ answer: 'Fine.', ...fields }), { agent: { reply: { tools } } });
  expect(result.tools_called).toEqual(expected);
});

test('a missing tools field is no calls under omits_empty_tools', async () => {
  const { result } = await askOne(fine, { agent: { reply: { tools: '$.calls' }, omits_empty_tools: true } });
  expect(result.tools_called).toEqual([]);
});

test.each([
  ['no answer field', {}, 'passed'],
  ['a null answer', { answer: null }, 'passed'],
  ['its text under another name', { text: 'Done.' }, 'error'],
])('a reply with tool calls and %s', async (_, fields, status) => {
  const { result } = await askOne(() => ({ calls: [{ name: 'refund', args: { message: 'Sorry' } }], ...fields }), {
    agent: { reply: { tools: '$.calls' } },
    testCase: { must_not_contain: undefined, expected_tools: ['refund'] },
  });
  expect(result.status).toBe(status);
});

test.each([
  ['texts', { reply: { retrieved: '$.sources[*].text' } }, { sources: [{ text: 'A.' }, { text: 'B.' }] }, ['A.', 'B.']],
  ['documents', { reply: { retrieved: '$.sources' } }, { sources: [{ page_content: 'A.', score: 1 }] }, ['A.']],
  ['an empty list', { reply: { retrieved: '$.sources[*].text' } }, { sources: [] }, []],
  ['a mistyped path', { reply: { retrieved: '$.sources[*].txet' } }, { sources: [{ text: 'A.' }] }, null],
  [
    'a tool’s result',
    { reply: { tools: '$.calls' }, retrieval_tools: ['search'] },
    { calls: [{ name: 'search', result: '{"results":["A."]}' }] },
    ['A.'],
  ],
  ['a tool that was not called', { reply: { tools: '$.calls' }, retrieval_tools: ['search'] }, { calls: [] }, []],
  [
    'a tool whose result is not shown',
    { reply: { tools: '$.calls' }, retrieval_tools: ['search'] },
    { calls: ['search'] },
    null,
  ],
])('reads chunks from %s', async (_, agent, fields, expected) => {
  const { result } = await askOne(() => ({ answer: 'Fine.', ...fields }), { agent });
  expect(result.retrieval_context).toEqual(expected);
});

const byTokens = {
  reply: { input_tokens: '$.in', output_tokens: '$.out' },
  price: { per_million_input: 1e6, per_million_output: 2e6 },
};
const gateway = { protocol: 'openai-chat', price: { per_million_input: 1, per_million_output: 1 } };

test.each([
  ['text', { reply: { cost: '$.price' } }, () => ({ answer: 'Fine.', price: '0.0012' }), 0.0012],
  ['steps', { reply: { cost: '$.steps[*]' } }, () => ({ answer: 'Fine.', steps: [0.25, 0.5] }), 0.75],
  ['a blank', { reply: { cost: '$.price' } }, () => ({ answer: 'Fine.', price: '' }), null],
  ['tokens', byTokens, () => ({ answer: 'Fine.', in: 1, out: '2' }), 5],
  ['half the tokens', byTokens, () => ({ answer: 'Fine.', in: 1 }), null],
  ['usage.cost', gateway, () => chatCompletion('Fine.', { usage: { cost: 0.5 } }), 0.5],
  [
    'LiteLLM’s header',
    gateway,
    () => reply(200, chatCompletion('Fine.'), { 'x-litellm-response-cost': '1.5e-05' }),
    0.000015,
  ],
])('reads the cost from %s', async (_, agent, send, cost) => {
  const { result } = await askOne(send, { agent, credits: { unit: 'usd' } });
  expect(result.cost).toBe(cost);
});

test.each([
  ['a number', '{"build":"a 2.50","version":1.10}', '$.version', '1.10'],
  ['plain text', '1.10\n', '$', '1.10'],
  ['a commit that looks like a number', '1234e56', '$', '1234e56'],
  ['a JSON string', '"v7"', '$', 'v7'],
])('reads the version from %s, with the agent’s key and past caches', async (_, text, path, version) => {
  const { url, requests } = await serve(({ method }) => (method === 'GET' ? reply(200, text) : fine()));
  const run = await createProject({
    settings: { agent: { url, api_key: 'a-test-key', version: { url: `${url}/version`, path } } },
    cases: [{ input: 'Hello?', must_contain: 'fine' }],
  }).run();
  expect(run.version).toBe(version);
  expect(requests[0].headers).toMatchObject({ authorization: 'Bearer a-test-key', 'cache-control': 'no-cache' });
});
