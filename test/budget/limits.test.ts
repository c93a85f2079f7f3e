import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { casesNamed, scriptedProject } from '../rig/scripted.js';
import { startAgent, startJudge } from '../rig/servers.js';

/** Eight cases on an agent that reports the given costs in turn, the last one from then on. */
async function runAtCosts(costs, credits, { price, concurrency = 1 } = {}) {
  const left = [...costs];
  const { url, requests } = await startAgent(() => ({
    answer: 'right',
    cost: left.length > 1 ? left.shift() : left[0],
  }));
  const agent = { url, price, reply: { cost: '$.cost' } };
  const settings = { agent, concurrency, credits: { unit: 'usd', ...credits } };
  const run = await createProject({ settings, cases: casesNamed([...'abcdefgh']) }).run('--preview');
  return { code: run.code, spent: run.credits.spent, calls: requests.length };
}

test('a call is set aside at the dearest so far, not the latest', async () => {
  expect(await runAtCosts([0.4, 0.1], { budget: 1 })).toEqual({ code: 3, spent: 0.7, calls: 4 });
});

test('a call that now and then reports no cost counts as the dearest', async () => {
  expect(await runAtCosts([0.3, undefined], { budget: 1 })).toEqual({ code: 3, spent: null, calls: 3 });
});

test('a low price beside a reported cost does not let every case start at once', async () => {
  const options = { price: { per_call: 0.01 }, concurrency: 8 };
  expect(await runAtCosts([0.3], { budget: 1 }, options)).toEqual({ code: 3, spent: 0.9, calls: 3 });
});

test('a reported cost of zero is a cost', async () => {
  expect(await runAtCosts([0], {}, { price: { per_call: 1 } })).toEqual({ code: 0, spent: 0, calls: 8 });
});

test('unknown costs stop no run that has only a balance', async () => {
  expect(await runAtCosts([undefined], { balance: 5 })).toEqual({ code: 0, spent: null, calls: 8 });
});

test('a budget of exactly one case starts the run', async () => {
  const { deploy } = await scriptedProject();
  expect(await deploy({}, '--budget', '1')).toMatchObject({ code: 3, score: { passed: 1 }, credits: { spent: 1 } });
});

test('running out is the verdict even beside an error', async () => {
  const { deploy } = await scriptedProject();
  expect(await deploy({ a: 'e' }, '--budget', '3')).toMatchObject({ code: 3, causes: ['no_credits', 'errors'] });
});

test('when a second rating does not fit, a slow case that is paid for still finishes', async () => {
  // Slower than the 0.4 s that a provider's own refusal leaves to the cases under way.
  const agent = await startAgent((input) => (input === 'slow' ? sleep(700, 'patient') : 'hasty'));
  const judge = await startJudge((prompt) => (prompt.includes('patient') ? 'met' : 'no rating'));
  const { run } = createProject({
    settings: { agent: { url: agent.url }, judge: { url: judge.url, model: 'scripted' }, credits: { budget: 6 } },
    cases: ['slow', 'unrated'].map((input) => ({ input, rubric: 'Polite' })),
  });
  expect(await run()).toMatchObject({ code: 3, cases: [{ status: 'passed' }, { status: 'not_run' }] });
});
