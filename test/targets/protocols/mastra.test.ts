import { expect, test } from 'vitest';
import { reply, serve } from '../../rig/servers.js';
import { ask, expectError, lenient } from './asking.js';
import { testShop } from './contract.js';
import { CARRIER, ORDER, playTurn, TOKENS } from './servers/shop.mjs';

function toMessages({ text, call }) {
  if (!call) return { role: 'assistant', content: [{ type: 'text', text }] };
  const named = { toolCallId: call.id, toolName: call.name };
  return [
    { role: 'assistant', content: [{ type: 'tool-call', ...named, input: call.args }] },
    { role: 'tool', content: [{ type: 'tool-result', ...named, output: { type: 'json', value: call.result } }] },
  ];
}

/** Mastra's route, with `edit(reply)` applied. `npm run test:frameworks` runs the real one. */
async function startMastra(edit = () => {}) {
  const server = await serve(({ path, body: { messages } }) => {
    if (path !== '/api/agents/shop/generate') return reply(404, { error: 'Not found' });
    try {
      const steps = playTurn(messages.at(-1).content, messages);
      const calls = steps.flatMap(({ call }) => call ?? []);
      const whole = {
        text: steps.map(({ text }) => text).join(''),
        steps: steps.map(({ text }) => ({ text })),
        toolCalls: calls.map(({ id, name, args }) => ({ payload: { toolCallId: id, toolName: name, args } })),
        response: { messages: steps.flatMap(toMessages) },
        totalUsage: { inputTokens: TOKENS.input * steps.length, outputTokens: TOKENS.output * steps.length },
      };
      edit(whole);
      return whole;
    } catch ({ message }) {
      return reply(500, { error: message });
    }
  });
  return { ...server, agent: { protocol: 'mastra', url: `${server.url}/api/agents/shop` } };
}

testShop(async () => (await startMastra()).agent);

test('an agent with a memory is sent only the new question', async () => {
  const { agent, requests } = await startMastra();
  const body = { memory: { thread: '{{conversation_id}}', resource: 'test' } };
  const result = await ask({ ...agent, body }, { turns: [ORDER, CARRIER], must_not_contain: 'zebra' });
  expect(result.turns[0].actual_output).toBe('Let me look.\n\nOrder 1042 has shipped.');
  expect(requests[1].body).toEqual({ memory: requests[0].body.memory, messages: [{ role: 'user', content: CARRIER }] });
});

test('a call that was left without a result gets one before the next turn', async () => {
  const { agent, requests } = await startMastra(({ response }) => response.messages.splice(1));
  const result = await ask(agent, { turns: [ORDER, CARRIER], must_not_contain: 'zebra' });
  expect(result.tools_called).toEqual([{ name: 'find_order', args: { order: '1042' } }]);
  expect(requests[1].body.messages[2].content[0].output.value).toBe('The tool was not run.');
});

test.each([
  ['reaches its token limit', { steps: [{ finishReason: 'length' }] }, /token limit/],
  ['trips a guardrail', { tripwire: { reason: 'Blocked' }, finishReason: 'other' }, /filter/],
  ['loses its model', { finishReason: 'unknown', usage: {}, totalUsage: {} }, /finish reason/],
])('a run that %s is an error', async (_, fields, cause) => {
  expectError(await ask((await startMastra((whole) => Object.assign(whole, fields))).agent, lenient()), cause);
});
