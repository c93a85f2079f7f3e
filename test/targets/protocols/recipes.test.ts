import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createProject } from '../../rig/project.js';
import { reply, serve } from '../../rig/servers.js';
import { expectError, lenient } from './asking.js';
import { CARRIER, CRASH, ORDER, POLICY, playTurn, RETURNS } from './servers/shop.mjs';

const page = readFileSync(new URL('../../../docs/frameworks.md', import.meta.url), 'utf8');
const recipeOf = (name) => /```yaml\n(.*?)```/s.exec(page.split(`### ${name}\n`)[1])[1];
const callsIn = (steps) => steps.flatMap((step) => step.call ?? []);

/** Each product's route, by the shapes in its source. `sessions` is what it remembers between requests. */
const STAND_INS = {
  Dify({ path, headers, body }, sessions) {
    const refusal = (status, code, message) => reply(status, { code, message, status });
    if (path !== '/v1/chat-messages') return refusal(404, 'not_found', 'Not found');
    if (headers.authorization !== 'Bearer app-123456') return refusal(401, 'unauthorized', 'Access token is invalid');
    if (!body.user || !body.inputs || body.response_mode !== 'blocking')
      return refusal(400, 'invalid_param', 'Missing');
    if (body.conversation_id && !sessions.has(body.conversation_id))
      return refusal(404, 'not_found', 'No conversation');
    if (body.query === CRASH) return refusal(400, 'completion_request_error', 'The order database is gone');
    const conversation_id = body.conversation_id || crypto.randomUUID();
    const steps = playTurn(body.query, sessions.get(conversation_id) ?? []);
    sessions.set(conversation_id, steps);
    const retriever_resources = (body.query === RETURNS ? POLICY : []).map((content) => ({ score: 0.9, content }));
    const usage = { prompt_tokens: 100, completion_tokens: 10, total_price: '0.0012500', currency: 'USD' };
    return { event: 'message', conversation_id, answer: steps.at(-1).text, metadata: { retriever_resources, usage } };
  },

  n8n({ path, body }, sessions) {
    if (path !== '/webhook/WEBHOOK_ID/chat' || body.action !== 'sendMessage')
      return reply(404, { message: 'No webhook' });
    if (body.chatInput === CRASH) return reply(500, { message: 'Error in workflow' });
    const steps = playTurn(body.chatInput, sessions.get(body.sessionId) ?? []);
    sessions.set(body.sessionId, steps);
    const intermediateSteps = callsIn(steps).map(({ id, name, args, result }) => ({
      action: {
        tool: name,
        toolInput: args,
        log: `Calling ${name}`,
        messageLog: [],
        toolCallId: id,
        type: 'tool_call',
      },
      observation: JSON.stringify(result),
    }));
    return { output: steps.at(-1).text, intermediateSteps };
  },
};

async function askWithRecipe(name, testCase, moreSettings = '') {
  const sessions = new Map();
  const { url } = await serve((request) => STAND_INS[name](request, sessions));
  const env = { DEPLOYMENT_URL: url, DIFY_API_KEY: 'app-123456' };
  const run = await createProject({ settings: recipeOf(name) + moreSettings, cases: [testCase], env }).run();
  return { code: run.code, ...run.cases?.[0] };
}

describe.each(Object.keys(STAND_INS))('the recipe for %s', (name) => {
  test('holds a conversation', async () => {
    const result = await askWithRecipe(name, { turns: [ORDER, CARRIER], must_contain: 'Parcelline' });
    const tools = name === 'Dify' ? [null, null] : [[{ name: 'find_order', args: { order: '1042' } }], []];
    expect(result.code).toBe(0);
    expect(result.turns.map((turn) => turn.tools_called)).toMatchObject(tools);
  });

  test('reads the chunks', async () => {
    const result = await askWithRecipe(name, { input: RETURNS, context: POLICY[0] });
    expect(result).toMatchObject({ code: 0, retrieval_context: POLICY });
  });

  test('fails retrieval when nothing was fetched', async () => {
    const result = await askWithRecipe(name, { input: CARRIER, context: POLICY[0] });
    expect(result).toMatchObject({ code: 1, retrieval_context: [] });
  });

  test('reports a failure as an error', async () => {
    expectError(await askWithRecipe(name, lenient(CRASH)), /database is gone|Error in workflow/);
  });
});

test('the recipe for Dify gives the cost', async () => {
  const result = await askWithRecipe('Dify', lenient(ORDER), 'credits: { unit: usd }\n');
  expect(result.cost).toBeCloseTo(0.00125, 6);
});
