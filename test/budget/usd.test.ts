import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { casesNamed } from '../rig/scripted.js';
import { chatCompletion, serve } from '../rig/servers.js';

const usage = { prompt_tokens: 1000, completion_tokens: 100 };
const chat = (more = {}) => ({ protocol: 'openai-chat', model: 'in-house', ...more });
const tokenPrices = { per_million_input: 10, per_million_output: 20 };

async function inDollars(agent, body, credits = {}, ids = ['a', 'b']) {
  const server = await serve(() => body);
  const settings = { agent: { url: server.url, ...agent }, credits: { unit: 'usd', ...credits } };
  return { ...createProject({ settings, cases: casesNamed(ids) }), requests: server.requests };
}

test.each([
  ['a mapped cost', { reply: { cost: '$.cost' }, price: { per_call: 9 } }, { answer: 'right', cost: '0.25' }, 0.5],
  ['a price a call', { price: { per_call: 0.02 } }, { answer: 'right' }, 0.04],
  ['token prices', chat({ price: tokenPrices }), chatCompletion('right', { usage }), 0.024],
  [
    'usage.cost, ahead of prices',
    chat({ price: tokenPrices }),
    chatCompletion('right', { usage: { ...usage, cost: 0.5 } }),
    1,
  ],
  // $2.50 and $10 for a million tokens.
  ['the price table', chat({ model: 'gpt-4o' }), chatCompletion('right', { usage }), 0.007],
  ['a model that nothing prices', chat(), chatCompletion('right', { usage }), null],
  ['token prices without usage', chat({ price: tokenPrices }), chatCompletion('right'), null],
  ['nothing', {}, { answer: 'right' }, null],
])('the cost comes from %s', async (_, agent, body, spent) => {
  const { run, cli } = await inDollars(agent, body);
  expect(await run('--preview')).toMatchObject({
    code: 0,
    credits: { unit: 'usd', spent },
    cases: [{ cost: spent && spent / 2 }, {}],
  });
  expect(/unknown/.test((await cli('show')).stdout)).toBe(spent === null);
});

test('in credits, a reported cost in dollars is not what an answer costs', async () => {
  const { run } = await inDollars(chat(), chatCompletion('right', { usage: { ...usage, cost: 0.5 } }), {
    unit: 'credits',
  });
  expect((await run('--preview')).credits.spent).toBe(2);
});

test('the estimate learns from the last run', async () => {
  const { run, json } = await inDollars(chat({ price: tokenPrices }), chatCompletion('right', { usage }));
  expect((await json('estimate', '--preview')).credits.estimate.expected).toBe(0.056);
  await run();
  expect((await json('estimate')).credits.estimate.expected).toBe(0.024);
});

test.each([
  ['an agent that reports nothing', {}],
  ['a model that nothing prices', chat()],
  ['token prices on an agent that reports no tokens', { price: tokenPrices }],
])('a budget on %s is a settings error', async (_, agent) => {
  const { run, requests } = await inDollars(agent, {}, { budget: 1 });
  expect(await run()).toMatchObject({
    code: 2,
    reasons: [expect.stringMatching(/agent-gate.yml:\d+: The budget cannot be enforced/)],
  });
  expect(requests).toEqual([]);
});

test('with no estimate, one case finds the price and the budget holds', async () => {
  const { run, requests } = await inDollars(
    { reply: { cost: '$.cost' } },
    { answer: 'right', cost: 0.3 },
    { budget: 1 },
    [...'abcdefgh'],
  );
  expect(await run()).toMatchObject({
    code: 3,
    credits: { estimate: { expected: null }, spent: 0.9 },
    score: { passed: 3 },
  });
  expect(requests).toHaveLength(3);
});

test('a budget stops the run when the costs that it relies on do not come', async () => {
  const { run, requests } = await inDollars(chat({ price: tokenPrices }), chatCompletion('right'), { budget: 1 });
  expect(await run()).toMatchObject({
    code: 4,
    reasons: [expect.stringContaining('cannot be enforced')],
    credits: { spent: null },
  });
  expect(requests).toHaveLength(1);
});

test('a balance of nothing stops a run whose cost is unknown', async () => {
  const { run, requests } = await inDollars({}, { answer: 'right' }, { balance: 0 });
  expect((await run()).code).toBe(3);
  expect(requests).toEqual([]);
});

test('a price that a reported cost can overrule is not trusted with the whole budget at once', async () => {
  const body = chatCompletion('right', { usage: { ...usage, cost: 0.3 } });
  const { run } = await inDollars(chat({ price: { per_call: 0.01 } }), body, { budget: 1 }, [...'abcdefgh']);
  expect(await run('--preview')).toMatchObject({ code: 3, credits: { estimate: { expected: 0.08 }, spent: 0.9 } });
});
