import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { serve } from '../rig/servers.js';
import { manyCases } from '../targets/asking.js';

async function runWith(provider, body, { unit = 'usd', base = '' } = {}) {
  const { url, requests } = await serve(({ method }) => (method === 'GET' ? body : { answer: 'Fine.' }));
  const run = await createProject({
    settings: {
      agent: { url, price: { per_call: 0.01 } },
      credits: { unit, balance: { provider, api_key: 'a-test-key', url: url + base } },
    },
    cases: manyCases(1),
  }).run();
  return { run, asked: requests.filter(({ method }) => method === 'GET') };
}

const deepseek = (...accounts) => ({
  balance_infos: accounts.map(([currency, total_balance]) => ({ currency, total_balance })),
});

test.each([
  ['openrouter', '', '/api/v1/key', { data: { limit_remaining: 7.5 } }, 7.5],
  ['openrouter', '/api/v1', '/api/v1/key', { data: { limit_remaining: 0 } }, 0],
  ['deepseek', '/v1', '/user/balance', deepseek(['CNY', '80.00'], ['USD', '3.20']), 3.2],
  ['deepseek', '', '/user/balance', deepseek(['USD', '0.00']), 0],
  ['vercel', '/v1/', '/v1/credits', { balance: '95.50', total_used: '4.50' }, 95.5],
  ['litellm', '', '/key/info', { info: { max_budget: 0.3, spend: 0.1 } }, 0.2],
])('%s at "%s" is asked at %s', async (provider, base, path, body, balance) => {
  const { run, asked } = await runWith(provider, body, { base });
  expect(asked).toMatchObject([{ path, headers: { authorization: 'Bearer a-test-key' } }]);
  expect([run.credits.balance, run.code]).toEqual([balance, balance === 0 ? 3 : 0]);
});

test.each([
  ['openrouter', /no spending cap/, { data: { limit_remaining: null } }],
  ['litellm', /no spending cap/, { info: { max_budget: null, spend: 4 } }],
  ['deepseek', /CNY/, deepseek(['CNY', '80.00'])],
  ['deepseek', /CNY/, deepseek(['USD', '0.00'], ['CNY', '80.00'])],
  ['vercel', /holds no balance/, {}],
  ['vercel', /Set credits\.unit to usd/, { balance: '0' }, { unit: 'credits' }],
])('%s is unknown with a warning that matches %s', async (provider, warning, body, options) => {
  const { run } = await runWith(provider, body, options);
  expect([run.credits.balance, run.code]).toEqual([null, 0]);
  expect(run.warnings.join()).toMatch(warning);
});
