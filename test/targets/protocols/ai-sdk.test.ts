import { createUIMessageStream, createUIMessageStreamResponse } from 'ai';
import { expect, test } from 'vitest';
import { serve } from '../../rig/servers.js';
import { stream } from '../replies.js';
import { ask, eventStream, expectError, lenient } from './asking.js';
import { testShop } from './contract.js';
import { modelCall, modelFinish, modelText, startAiSdk } from './servers/ai-sdk.js';
import { BROKE, CARRIER, ORDER } from './servers/shop.mjs';

const agentAt = ({ url }, more = {}) => ({ protocol: 'ai-sdk', url, ...more });

testShop(async () => agentAt(await startAiSdk()));

test('sends the key, extra fields and one chat id, and reads every text part', async () => {
  const server = await startAiSdk({ generateMessageId: () => 'from-server' });
  const agent = agentAt(server, { api_key: 'key-123456', body: { plan: '{{fields.plan}}' } });
  const result = await ask(agent, { turns: [ORDER, CARRIER], must_contain: 'has it', fields: { plan: 'gold' } });
  const [first, second] = server.requests;
  expect(result.turns[0].actual_output).toBe('Let me look.\n\nOrder 1042 has shipped.');
  expect(second.headers.authorization).toBe('Bearer key-123456');
  expect(second.body).toMatchObject({ id: first.body.id, trigger: 'submit-message', plan: 'gold' });
  expect(second.body.messages[1]).toMatchObject({ id: 'from-server', role: 'assistant' });
});

test('keeps reasoning out of the answer, and gives it back to the model with its signature', async () => {
  const providerMetadata = { anthropic: { signature: 'signed' } };
  const prompts = [];
  const model = (prompt) => {
    prompts.push(prompt);
    return [
      { type: 'reasoning-start', id: 'text' },
      { type: 'reasoning-delta', id: 'text', delta: 'A zebra?', providerMetadata },
      { type: 'reasoning-end', id: 'text' },
      ...modelText('A horse.'),
      modelFinish('stop'),
    ];
  };
  const result = await ask(agentAt(await startAiSdk({ model })), { turns: ['One', 'Two'], must_not_contain: 'zebra' });
  expect(result).toMatchObject({ code: 0, actual_output: 'A horse.' });
  expect(prompts[1][1].content[0]).toEqual({ type: 'reasoning', text: 'A zebra?', providerOptions: providerMetadata });
});

test.each([
  ['that the browser runs', 'ask_location', {}],
  ['that waits for approval', 'delete_account', {}],
  ['with arguments that the tool refuses', 'find_order', { order: 7 }],
  ['of a tool that does not exist', 'launch', {}],
])('sees a call %s, and can go on to the next turn', async (_, name, args) => {
  const model = (prompt) =>
    prompt.length === 1
      ? [modelCall(name, args), modelFinish('tool-calls')]
      : [...modelText('Done.'), modelFinish('stop')];
  const turns = [{ input: 'One', expected_tools: [name] }, 'Two'];
  const result = await ask(agentAt(await startAiSdk({ model })), { turns, must_contain: 'Done' });
  expect(result).toMatchObject({ code: 0, tools_called: [{ name, args }] });
});

test('counts each call when the provider reuses its id', async () => {
  const model = (prompt) =>
    prompt.length < 5
      ? [modelCall('find_order', { order: `${prompt.length}` }), modelFinish('tool-calls')]
      : [...modelText('Done.'), modelFinish('stop')];
  const result = await ask(agentAt(await startAiSdk({ model })), lenient());
  expect(result.tools_called.map((call) => call.args.order)).toEqual(['1', '3']);
});

const HALF = modelText('You have').slice(0, -1);

test.each([
  ['breaks off', () => HALF, /finish/],
  ['sends an error part-way', () => [...HALF, { type: 'error', error: new Error('Lost the model') }], /Lost the model/],
  ['ends in error', () => [...HALF, modelFinish('error')], /failed/],
  ['reaches its token limit', () => [...HALF, modelFinish('length')], /limit/],
  ['is filtered', () => [...HALF, modelFinish('content-filter')], /filter/],
  ['says nothing', () => [modelFinish('stop')], /answer/],
])('a model that %s gives an error', async (_, model, cause) => {
  expectError(await ask(agentAt(await startAiSdk({ model })), lenient()), cause);
});

test.each([
  ['has no finish', HALF],
  ['is aborted', [...HALF, { type: 'abort' }, { type: 'finish' }]],
  ['starts a step after its finish', [{ type: 'finish' }, { type: 'start-step' }, ...HALF]],
])('a stream that %s gives an error', async (_, events) => {
  expectError(await ask(agentAt(await serve(() => eventStream(events))), lenient()), /without a finish event/);
});

test('an error that the route hides is still no answer', async () => {
  const server = await startAiSdk({ onError: () => 'An error occurred.' });
  expectError(await ask(agentAt(server), lenient(BROKE)), /An error occurred/);
});

test('a route that sends no usage has an unknown cost', async () => {
  const agent = agentAt(await startAiSdk({ messageMetadata: undefined }), {
    price: { per_million_input: 1, per_million_output: 1 },
  });
  expect(await ask(agent, lenient(), { credits: { unit: 'usd' } })).toMatchObject({ code: 0, cost: null });
});

test('reads chunks out of a data part with reply.retrieved', async () => {
  const events = [
    { type: 'data-sources', data: [{ text: '14 days' }] },
    ...modelText('Two weeks.'),
    { type: 'finish' },
  ];
  const reply = { retrieved: "$[?@.type=='data-sources'].data[*].text" };
  const result = await ask(agentAt(await serve(() => eventStream(events)), { reply }), {
    input: 'Q',
    context: '14 days',
  });
  expect(result).toMatchObject({ code: 0, retrieval_context: ['14 days'] });
});

const askStream = async (events, testCase = lenient()) => ask(agentAt(await serve(() => stream(...events))), testCase);

test('reset-step discards the step so far, but for a call that has run', async () => {
  const call = (toolName) => ({ type: 'tool-input-available', toolCallId: toolName, toolName, input: {} });
  const result = await askStream([
    ...[{ type: 'start-step' }, ...modelText('First.'), { type: 'finish-step' }, { type: 'start-step' }],
    ...[call('ran'), { type: 'tool-output-available', toolCallId: 'ran', output: 1 }, call('dropped')],
    ...[...modelText('A zebra').slice(0, -1), { type: 'reset-step' }, ...modelText('A horse.')],
    ...[{ type: 'finish-step' }, '[DONE]'],
  ]);
  expect(result).toMatchObject({ code: 0, actual_output: 'First.\n\nA horse.', tools_called: [{ name: 'ran' }] });
});

test('a route that writes its own stream needs no finish', async () => {
  const execute = ({ writer }) => {
    for (const chunk of modelText('Hello.')) writer.write(chunk);
  };
  const server = await serve(() => createUIMessageStreamResponse({ stream: createUIMessageStream({ execute }) }));
  const result = await ask(agentAt(server), { input: 'Hi', must_contain: 'Hello' });
  expect([result.code, server.requests.length]).toEqual([0, 1]);
});

test.each([
  ['an open text', [...HALF, '[DONE]']],
  ['an open step', [{ type: 'start-step' }, ...modelText('Let me look.'), '[DONE]']],
  ['an open call', [...modelText('Let me look.'), { type: 'tool-input-start', toolName: 'look' }, '[DONE]']],
  ['no [DONE]', modelText('Let me look.')],
])('without a finish, a stream with %s was cut', async (_, events) => {
  expectError(await askStream(events), /without a finish event/);
});
