import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { casesNamed } from '../rig/scripted.js';
import { startAgent } from '../rig/servers.js';

async function spend(getCost, count = 30) {
  const seen = { open: 0, mostOpen: 0 };
  const agent = await startAgent(async (id) => {
    seen.mostOpen = Math.max(seen.mostOpen, ++seen.open);
    await sleep(20);
    seen.open -= 1;
    return { answer: 'right', cost: getCost(Number(id)) };
  });
  const settings = { agent: { url: agent.url, reply: { cost: '$.cost' } }, credits: { unit: 'usd', budget: 1 } };
  const cases = casesNamed(Array.from({ length: count }, (_, index) => String(index)));
  return { ...(await createProject({ settings, cases }).run('--preview')), ...seen };
}

test('one cheap answer does not let a whole batch of dear ones start', async () => {
  const run = await spend((index) => (index === 0 ? 0.01 : 0.9));
  expect(run).toMatchObject({ code: 3, credits: { spent: 0.91 } });
});

test('prices that keep rising are followed one call at a time', async () => {
  const run = await spend((index) => 0.001 * 2 ** index);
  expect(run.mostOpen).toBe(1);
  expect(run.credits.spent).toBeLessThan(1.1);
});

test('steady prices reach the whole concurrency', async () => {
  expect(await spend(() => 0.001, 60)).toMatchObject({ code: 0, mostOpen: 8, warnings: [] });
});

test('an overrun is reported, also in a run that passes', async () => {
  const run = await spend((index) => (index === 1 ? 3 : 0.01), 2);
  expect(run).toMatchObject({ code: 0, credits: { spent: 3.01, overrun: 2.01 } });
  expect(run.warnings).toEqual([expect.stringContaining('Spent $2.01 more than the budget of $1.00')]);
});
