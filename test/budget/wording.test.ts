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
  const { output } = await cli('run');
  expect(output).toContain('2 answers and 1 judge call (estimated 2 and 1)');
  expect(output + (await cli('history')).stdout).not.toContain('credit');
  expect((await cli('run', '--budget', '9')).stdout).toContain('2 answers and 1 judge call, counted as 4 credits');
});

test('the likely range starts at the warm-up, has room for one regression, and keeps within the budget', async () => {
  const settings = { agent: { price: 2 }, gate: { confirm_new: true, max_attempts: 10 } };
  const { cli, json, deploy } = await scriptedProject({ settings });
  expect((await cli('estimate')).stdout).toBe(
    'Estimate for 5 cases (25 answers): likely 50 credits. That includes 40 credits to warm up cases with a short record. With every retry, at most 100 credits.\n',
  );
  expect((await cli('estimate', '--preview')).stdout).toContain('(5 answers): likely 10 credits. With');
  expect((await deploy()).credits.spent).toBe(50);
  expect((await cli('estimate')).stdout).toContain('(5 to 14 answers): likely 10 to 28 credits.');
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
