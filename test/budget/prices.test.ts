import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { casesNamed, scriptedProject } from '../rig/scripted.js';
import { chatCompletion, serve, startJudge } from '../rig/servers.js';

const usage = { prompt_tokens: 1000, completion_tokens: 100 };

test.each([
  ['adds per_call to token prices', { price: { per_call: 1, per_million_input: 10, per_million_output: 20 } }, 1.012],
  // $2.50 and $10 for a million tokens.
  ['is that of the model that answered, not the one asked for', { model: 'gpt-4o-mini' }, 0.0035],
])('the cost of a call %s', async (_, more, spent) => {
  const { url } = await serve(() => chatCompletion('right', { usage, model: 'gpt-4o' }));
  const settings = { agent: { url, protocol: 'openai-chat', model: 'in-house', ...more }, credits: { unit: 'usd' } };
  expect((await createProject({ settings, cases: casesNamed(['a']) }).run('--preview')).credits.spent).toBe(spent);
});

test.each([
  ['a price that has changed since', { agent: { price: { per_call: 3 } } }, 15],
  ['another unit', { credits: { unit: 'usd' } }, null],
])('the estimate learns nothing from a run at %s', async (_, settings, expected) => {
  const { deploy, configure, json } = await scriptedProject();
  await deploy();
  configure(settings);
  expect((await json('estimate')).credits.estimate.expected).toBe(expected);
});

test('a judge that nothing prices makes the total unknown, and a budget an error', async () => {
  const judge = await startJudge();
  const { deploy, agent } = await scriptedProject({
    cases: { a: { rubric: 'Polite' } },
    settings: {
      agent: { price: { per_call: 0.01 } },
      judge: { url: judge.url, model: 'in-house' },
      credits: { unit: 'usd' },
    },
  });
  expect(await deploy()).toMatchObject({ code: 0, credits: { spent: null } });
  expect(await deploy({}, '--budget', '1')).toMatchObject({
    code: 2,
    reasons: [expect.stringContaining('set judge.price')],
  });
  expect(agent.requests).toEqual([]);
});
