import { expect, test } from 'vitest';
import { createHostedProject } from '../rig/action.js';

const SETTINGS = { concurrency: 1, credits: { budget: 2 } };
const asRerun = (job) => ({ ...job, env: { ...job.env, GITHUB_RUN_ATTEMPT: '2' } });

test('a re-run of a job that ran out of credits pays only for the rest', async () => {
  const { deployment, run } = await createHostedProject({ settings: SETTINGS });
  const job = await deployment();
  expect((await run('deployment_status', job)).outputs).toMatchObject({ verdict: 'no_credits' });
  const again = await run('deployment_status', asRerun(job));
  expect(again).toMatchObject({ code: 0, outputs: { verdict: 'passed', version: 'v1', spent: '2' } });
  expect(again.summary).toContain('goes on from run 1');
  expect(job.live.requests).toHaveLength(4);
});

test('a re-run against another address starts over, and says so', async () => {
  const { step } = await createHostedProject({ settings: SETTINGS });
  const job = { env: { GITHUB_RUN_ID: '7' } };
  await step('push', job);
  const again = await step('push', asRerun(job));
  expect(again.outputs).toMatchObject({ verdict: 'no_credits', spent: '2' });
  expect(again.summary).toContain('does not go on from run 1');
});
