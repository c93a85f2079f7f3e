import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { scriptedProject } from '../rig/scripted.js';
import { startAgent, startJudge } from '../rig/servers.js';

test('with no price set, a run says what it counted', async () => {
  const [agent, judge] = [await startAgent(() => 'right'), await startJudge()];
  const { cli } = createProject({
    settings: { agent: { url: agent.url }, judge: { url: judge.url, model: 'judge' } },
    cases: [
      { input: 'a', rubric: 'Polite' },
      { input: 'b', must_contain: 'right' },
    ],
  });
  const { output } = await cli('run', '--preview');
  expect(output).toContain('2 answers and 1 judge call (estimated 2 and 1)');
  expect(output + (await cli('history')).stdout).not.toContain('credit');
  expect((await cli('run', '--preview', '--budget', '9')).stdout).toContain(
    '2 answers and 1 judge call, counted as 4 credits',
  );
  expect((await cli('estimate', '--preview', '--budget', '9')).stdout).toMatch(
    /^Estimate for 2 cases: 2 answers and 1 judge call\. .*Budget: 9 credits, at 1 an answer and 2 for any other call\.\n$/,
  );
});

test('with no price set, the estimate counts answers, and only a limit is in credits', async () => {
  const { cli, deploy } = await scriptedProject({ settings: { gate: { confirm_new: true, max_attempts: 10 } } });
  const line =
    'Estimate for 5 cases: 25 answers, with 20 answers to warm up. 95% of unchanged runs stay within 30 answers.';
  expect((await cli('estimate')).stdout).toBe(`${line}\n`);
  expect((await cli('estimate', '--budget', '99')).stdout).toBe(`${line} Budget: 99 credits, at 1 an answer.\n`);
  await deploy();
  expect((await cli('estimate', '--case', 'a')).stdout).toBe(
    'Estimate for 1 case: 1 answer. 95% of unchanged runs stay within 10 answers.\n',
  );
});

test('the estimate includes the warm-up, and its upper figure has room for one doubt and keeps within the budget', async () => {
  const settings = { agent: { price: 2 }, gate: { confirm_new: true, max_attempts: 10 } };
  const { cli, json, deploy } = await scriptedProject({ settings });
  expect((await cli('estimate')).stdout).toBe(
    'Estimate for 5 cases (25 answers): 50 credits, with 40 credits to warm up. 95% of unchanged runs stay within 60 credits.\n',
  );
  expect((await cli('estimate', '--preview')).stdout).toContain('(5 answers): 10 credits.');
  expect((await deploy()).credits.spent).toBe(50);
  expect((await cli('estimate')).stdout).toContain(
    '(5 answers): 10 credits. 95% of unchanged runs stay within 28 credits.',
  );
  expect((await json('estimate', '--budget', '15')).credits.estimate).toMatchObject({ expected: 10, likely: 14 });
});

test('a run that never started shows no score of 0', async () => {
  const { cli, read } = await scriptedProject();
  const { stdout } = await cli('run', '--budget', '0', '--markdown', 'r.md');
  for (const text of [stdout, read('r.md'), (await cli('history')).stdout]) {
    expect(text).toContain('not run');
    expect(text).not.toMatch(/\b0\/5|\b0%/);
  }
});

test('a run that --budget stopped names that flag among the ways to go on', async () => {
  const { code, stdout } = await (await scriptedProject()).cli('run', '--budget', '2');
  expect(code).toBe(3);
  expect(stdout).toContain(`raise the budget ("credits.budget", "--budget" or the Action's "budget" input)`);
});
