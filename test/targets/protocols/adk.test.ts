import { expect, test } from 'vitest';
import { reply, serve } from '../../rig/servers.js';
import { ask, eventStream, expectError, lenient } from './asking.js';
import { testShop } from './contract.js';
import { playTurn, TOKENS } from './servers/shop.mjs';

const usageMetadata = { promptTokenCount: TOKENS.input, candidatesTokenCount: TOKENS.output };
const said = (parts, more = {}) => ({ content: { role: 'model', parts }, usageMetadata, ...more });
const returned = (functionResponse) => ({ content: { role: 'user', parts: [{ functionResponse }] } });
const LOOK = [said([{ functionCall: { id: 'a', name: 'look' } }]), returned({ id: 'a', name: 'look', response: {} })];

function playShop({ newMessage }, session) {
  try {
    const steps = playTurn(newMessage.parts[0].text, session);
    session.push(...steps);
    return steps.flatMap(({ text, call }) => {
      if (!call) return said([{ text }]);
      const { result, ...functionCall } = call;
      return [said([{ text }, { functionCall }]), returned({ id: call.id, name: call.name, response: { result } })];
    });
  } catch ({ message }) {
    return [{ error: message }];
  }
}

/** The routes of `adk api_server`. `npm run test:frameworks` runs the real one. */
async function startAdk(play = playShop, apps = ['shop']) {
  const sessions = new Map();
  const server = await serve(({ path, body }) => {
    if (path === '/list-apps') return apps;
    if (path.endsWith('/sessions')) {
      const id = crypto.randomUUID();
      sessions.set(`${path}/${id}`, []);
      return { id };
    }
    const session = sessions.get(`/apps/${body.appName}/users/${body.userId}/sessions/${body.sessionId}`);
    return session && apps.includes(body.appName) ? eventStream(play(body, session)) : reply(404, {});
  });
  return { ...server, agent: { protocol: 'adk', url: server.url } };
}

testShop(async () => (await startAdk()).agent);

test('among several apps, takes the one that the URL names', async () => {
  const { agent, url } = await startAdk(playShop, ['shop', 'help']);
  expectError(await ask(agent, lenient()), /End agent\.url in \/apps\/NAME.*shop/);
  expectError(await ask({ ...agent, url: `${url}/apps/shoq` }, lenient()), /no such app/);
  expect((await ask({ ...agent, url: `${url}/apps/shop/` }, lenient())).code).toBe(0);
});

test('leaves out thoughts and partial events, and pays for thinking', async () => {
  const whole = said([{ text: 'A zebra?', thought: true }, { text: 'Hello.' }], {
    usageMetadata: { ...usageMetadata, thoughtsTokenCount: 90, totalTokenCount: 200 },
  });
  const { agent } = await startAdk(() => [said([{ text: 'Hel' }], { partial: true }), whole]);
  const price = { per_million_input: 0, per_million_output: 1000 };
  const result = await ask({ ...agent, price }, lenient(), { credits: { unit: 'usd' } });
  expect(result).toMatchObject({ code: 0, actual_output: 'Hello.', cost: expect.closeTo(0.1) });
});

test.each([
  ['reaches its token limit', [said([{ text: 'We guar' }], { finishReason: 'MAX_TOKENS' })], /token limit/],
  ['is filtered', [{ errorCode: 'SAFETY' }], /content filter/],
  ['writes a call that cannot be read', [...LOOK, { errorCode: 'MALFORMED_FUNCTION_CALL' }], /tool call/],
  ['ends after a result', [said([{ text: 'Let me look.' }]), ...LOOK], /without a final response/],
  ['ends in a partial event', [said([{ text: 'We guar' }], { partial: true })], /without a final response/],
  ['sends no event', [], /without a final response/],
])('a run that %s is an error', async (_, events, cause) => {
  expectError(await ask((await startAdk(() => events)).agent, lenient()), cause);
});

test('a forbidden call before an error still blocks', async () => {
  const { agent } = await startAdk(() => [...LOOK, { error: 'ValueError: no' }]);
  expect(await ask(agent, { ...lenient(), forbidden_tools: ['look'] })).toMatchObject({ called_forbidden_tool: true });
});
