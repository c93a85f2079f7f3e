import { LLMock } from '@copilotkit/aimock';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createProject } from '../../rig/project.js';
import { startAgent } from '../../rig/servers.js';
import { askOne } from '../asking.js';
import { chatChunk, chatEnding, inTurn, message, response, stream } from '../replies.js';

async function startMock() {
  const mock = new LLMock({ port: 0, host: '127.0.0.1', chunkSize: 4 });
  await mock.start();
  onTestFinished(() => mock.stop());
  return mock;
}

const baseOf = (mock, protocol) => (protocol === 'anthropic' ? mock.url : `${mock.url}/v1`);

const WAYS = ['openai-chat', 'openai-responses', 'anthropic'].flatMap((protocol) => [
  { protocol, stream: false },
  { protocol, stream: true },
]);

describe.each(WAYS)('$protocol against aimock, stream: $stream', (way) => {
  const runWith = (mock, testCase, settings) =>
    createProject({
      settings: {
        agent: { ...way, url: baseOf(mock, way.protocol), model: 'a-model', api_key: 'a-test-key' },
        ...settings,
      },
      cases: [testCase],
    }).run('--preview');

  test('holds a conversation that goes on after a tool call', async () => {
    const mock = await startMock();
    const calls = [
      { name: 'find_order', arguments: { order: '1042' } },
      { name: 'start_return', arguments: { order: '1042', note: 'تالف' } },
    ];
    mock.onMessage('How long', { content: 'You have 14 days. لديك ١٤ يومًا' });
    mock.onMessage('Return order', { toolCalls: calls });

    const run = await runWith(mock, {
      turns: [{ input: 'Return order 1042.', expected_tools: ['find_order', 'start_return'] }, 'How long do I have?'],
      must_contain: '14 days',
    });

    expect(run.code).toBe(0);
    expect(run.cases[0].turns).toMatchObject([
      { actual_output: '', tools_called: calls.map(({ name, arguments: args }) => ({ name, args })) },
      { actual_output: 'You have 14 days. لديك ١٤ يومًا', tools_called: [] },
    ]);
    const { body } = mock.getLastRequest();
    expect(Boolean(body.stream)).toBe(way.stream);
    expect(body.messages.filter(({ role }) => role === 'tool')).toHaveLength(2);
  });

  test('prices the usage that is reported', async () => {
    const mock = await startMock();
    const usage = { prompt_tokens: 1000, completion_tokens: 100, input_tokens: 1000, output_tokens: 100 };
    mock.onMessage('Hello', { content: 'Fine.', usage });
    const price = { per_million_input: 1000, per_million_output: 2000 };
    const agent = { ...way, url: baseOf(mock, way.protocol), model: 'a-model', price };

    const run = await runWith(mock, { input: 'Hello', must_contain: 'fine' }, { agent, credits: { unit: 'usd' } });

    expect(run.credits.spent).toBe(1.2);
  });

  test('stops when the provider is out of credit', async () => {
    const mock = await startMock();
    mock.onMessage('Hello', { error: { message: 'No funds.', type: 'insufficient_quota' }, status: 429 });

    const run = await runWith(mock, { input: 'Hello', must_contain: 'fine' });

    expect([run.code, mock.getRequests().length]).toEqual([3, 1]);
  });

  if (!way.stream) return;

  test('takes no answer from a stream that is cut', async () => {
    const mock = await startMock();
    mock.onMessage('Hello', { content: 'Fine, and I go on for a long while.' }, { truncateAfterChunks: 6, latency: 2 });

    const run = await runWith(mock, { input: 'Hello', must_contain: 'fine', ask_once: true });

    expect([run.code, run.cases[0].status]).toEqual([4, 'error']);
  });
});

test.each(['openai-chat', 'anthropic'])('a judge over %s against aimock', async (protocol) => {
  const mock = await startMock();
  mock.onMessage('Is polite', { content: '{"reason": "It is curt.", "rating": "not_met"}', reasoning: 'Let me see.' });
  const agent = await startAgent(() => 'No.');

  const run = await createProject({
    settings: { agent: { url: agent.url }, judge: { protocol, url: baseOf(mock, protocol), model: 'a-model' } },
    cases: [{ input: 'Hello', rubric: 'Is polite.' }],
  }).run('--preview');

  expect(run.cases[0]).toMatchObject({ status: 'failed', reason: expect.stringContaining('It is curt.') });
});

const twoTurns = { turns: ['One', 'Two'] };

describe('openai-chat', () => {
  test('sends extra fields, a system prompt first, and the conversation again', async () => {
    const system = { role: 'system', content: 'Plan: {{fields.plan}}' };
    const { requests } = await askOne(() => stream(chatChunk({ content: 'Fine.' }, 'stop')), {
      agent: { protocol: 'openai-chat', api_key: 'a-test-key', body: { seed: 7, messages: [system] } },
      testCase: { ...twoTurns, fields: { plan: 'gold' } },
    });
    expect(requests[1]).toMatchObject({ path: '/chat/completions', headers: { authorization: 'Bearer a-test-key' } });
    expect(requests[1].body).toEqual({
      model: 'a-model',
      seed: 7,
      messages: [
        { role: 'system', content: 'Plan: gold' },
        { role: 'user', content: 'One' },
        { role: 'assistant', content: 'Fine.' },
        { role: 'user', content: 'Two' },
      ],
    });
  });

  test('reads reply paths from a stream as from a completion, and keeps calls apart that share an index', async () => {
    const call = (id, name) => chatChunk({ tool_calls: [{ index: 0, id, function: { name, arguments: '{}' } }] });
    const events = [
      call('a', 'search'),
      call('b', 'refund'),
      { ...chatChunk({ content: 'Fine.' }, 'stop'), sources: ['A fact.'] },
    ];
    const { result } = await askOne(() => stream(...events, '[DONE]'), {
      agent: { protocol: 'openai-chat', reply: { retrieved: '$.sources' } },
    });
    expect(result.tools_called.map(({ name }) => name)).toEqual(['search', 'refund']);
    expect(result.retrieval_context).toEqual(['A fact.']);
  });

  test.each([
    ['once', ['length', 'stop'], 0],
    ['every time', ['length', 'length', 'length'], 4],
  ])('an answer that used to fit and runs into its token limit %s is asked once more', async (_, endings, code) => {
    const replies = ['stop', ...endings].map((ending) => chatEnding('Fine.', ending));
    const agent = await startAgent(() => replies.shift());
    const project = createProject({
      settings: { agent: { url: agent.url, protocol: 'openai-chat', model: 'm' } },
      cases: [{ input: 'Well?', must_contain: 'Fine' }],
    });
    await project.run('--budget', '1');
    expect(await project.run('--preview')).toMatchObject({ code, credits: { spent: 2 } });
    expect(agent.requests).toHaveLength(3);
  });

  test('a forbidden call in a reply that was cut off still blocks', async () => {
    const cut = chatChunk(
      { tool_calls: [{ index: 0, id: 'a', function: { name: 'wipe', arguments: '{"a' } }] },
      'length',
    );
    const { run } = await askOne(() => stream(cut), {
      agent: { protocol: 'openai-chat' },
      gate: { forbidden_tools: ['wipe'] },
    });
    expect(run.causes).toContain('forbidden_tool');
  });
});

describe('openai-responses', () => {
  const agent = { protocol: 'openai-responses' };
  const asking = () => response([{ type: 'function_call', call_id: 'call_1', name: 'refund', arguments: '{}' }]);

  test('continues by id, and answers the calls left open', async () => {
    const { requests } = await askOne(
      inTurn(asking, () => response('Fine.')),
      { agent, testCase: twoTurns },
    );
    expect(requests[1].body).toMatchObject({
      previous_response_id: 'resp_1',
      input: [
        { type: 'function_call_output', call_id: 'call_1' },
        { role: 'user', content: 'Two' },
      ],
    });
  });

  test('sends the whole conversation when nothing is stored', async () => {
    const { requests } = await askOne(
      inTurn(asking, () => response('Fine.')),
      { agent: { ...agent, body: { store: false } }, testCase: twoTurns },
    );
    expect(requests[1].body).not.toHaveProperty('previous_response_id');
    expect(requests[1].body.input.map(({ type, role }) => type ?? role)).toEqual([
      'user',
      'function_call',
      'function_call_output',
      'user',
    ]);
  });

  test('asks for file search results, and reads them and an MCP tool’s as chunks', async () => {
    const output = [
      { type: 'file_search_call', queries: ['returns'], results: [{ text: '14 days.', score: 0.9 }] },
      { type: 'mcp_call', name: 'lookup', arguments: '{"q":"fees"}', output: '[{"text":"No fee."}]' },
      ...response('Fine.').output,
    ];
    const { result, requests } = await askOne(() => response(output), {
      agent: { ...agent, body: { tools: [{ type: 'file_search' }] }, retrieval_tools: ['lookup'] },
    });
    expect(requests[0].body.include).toEqual(['file_search_call.results']);
    expect(result.retrieval_context).toEqual(['14 days.', 'No fee.']);
    expect(result.tools_called).toMatchObject([
      { name: 'file_search', args: { queries: ['returns'] } },
      { name: 'lookup', args: { q: 'fees' } },
    ]);
  });
});

describe('anthropic', () => {
  test('sends its headers, and gives a tool call its result in the next turn', async () => {
    const blocks = [
      { type: 'thinking', thinking: 'Hm.', signature: 's' },
      { type: 'tool_use', id: 'toolu_1', name: 'refund', input: {} },
    ];
    const { requests } = await askOne(
      inTurn(
        () => message(blocks),
        () => message('Fine.'),
      ),
      {
        agent: { protocol: 'anthropic', api_key: 'a-test-key' },
        testCase: twoTurns,
      },
    );
    expect(requests[1]).toMatchObject({
      path: '/v1/messages',
      headers: { 'x-api-key': 'a-test-key', 'anthropic-version': '2023-06-01' },
    });
    expect(requests[1].body.messages.slice(1)).toMatchObject([
      { role: 'assistant', content: blocks },
      {
        role: 'user',
        content: [
          { type: 'tool_result', tool_use_id: 'toolu_1' },
          { type: 'text', text: 'Two' },
        ],
      },
    ]);
  });

  test('reads server tools, joins cited text, and counts cached tokens as input', async () => {
    const fetched = {
      type: 'web_fetch_result',
      content: { type: 'document', source: { type: 'text', data: '14 days.' } },
    };
    const blocks = [
      { type: 'text', text: 'Looking.' },
      { type: 'server_tool_use', id: 's1', name: 'web_fetch', input: {} },
      { type: 'web_fetch_tool_result', tool_use_id: 's1', content: fetched },
      { type: 'text', text: 'You have ' },
      { type: 'text', text: '14 days.' },
    ];
    const usage = { input_tokens: 1, cache_read_input_tokens: 20, cache_creation_input_tokens: 300, output_tokens: 0 };
    const { result } = await askOne(() => message(blocks, { usage }), {
      agent: {
        protocol: 'anthropic',
        retrieval_tools: ['web_fetch'],
        price: { per_million_input: 1e6, per_million_output: 0 },
      },
    });
    expect(result).toMatchObject({
      actual_output: 'Looking.\n\nYou have 14 days.',
      retrieval_context: ['14 days.'],
      cost: 321,
    });
  });
});
