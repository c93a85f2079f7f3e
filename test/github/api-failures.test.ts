import { expect, test, vi } from 'vitest';
import { createHostedProject, REGRESSED } from '../rig/action.js';
import { reply } from '../rig/servers.js';

const strict = { settings: { gate: { fail_on: 'any' } } };
const inSeconds = (seconds) => `${Math.floor(Date.now() / 1000) + seconds}`;
const primaryLimit = (reset) =>
  reply(403, { message: 'API rate limit exceeded' }, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset });
const secondaryLimit = (seconds) =>
  reply(429, { message: 'You have exceeded a secondary rate limit' }, { 'retry-after': `${seconds}` });

/** Applies `trouble` to the first request of each kind that writes. */
function onFirstWrites(trouble) {
  const seen = new Set();
  return ({ method, path }, proceed) => {
    if (method === 'GET' || seen.has(method + path)) return undefined;
    seen.add(method + path);
    return trouble(proceed, method);
  };
}

test.each([
  ['a rate limit', (_proceed, method) => (method === 'PATCH' ? secondaryLimit(1) : primaryLimit(inSeconds(-1)))],
  ['an error after GitHub has acted', async (proceed) => (await proceed()) && reply(502, { message: 'Bad Gateway' })],
])('after %s, everything is published once', async (_name, trouble) => {
  const { github, propose, review } = await createHostedProject(strict);
  const { number } = await propose('feature');
  github.intercept = onFirstWrites(trouble);
  const { code, log } = await review(number, { answers: REGRESSED });
  expect(code).toBe(1);
  expect(log).not.toContain('::warning');
  expect(github.checks()).toMatchObject([
    { status: 'completed', conclusion: 'failure', annotations: [{ start_line: 4 }] },
  ]);
  expect(await github.comments(number)).toHaveLength(1);
});

test('a check run that could not be opened is still published at the end', async () => {
  const { github, deploy } = await createHostedProject();
  github.intercept = onFirstWrites((proceed, method) => (method === 'POST' ? secondaryLimit(600) : proceed()));
  await deploy();
  expect(github.checks()).toMatchObject([{ status: 'completed', conclusion: 'success' }]);
});

test('a check run is closed even when its annotations are refused', async () => {
  const { github, deploy } = await createHostedProject(strict);
  github.intercept = ({ body }) =>
    body.output?.annotations ? reply(422, { message: 'Validation Failed' }) : undefined;
  await deploy({ answers: REGRESSED });
  expect(github.checks()).toMatchObject([{ status: 'completed', conclusion: 'failure' }]);
});

test.each([
  ['a primary', () => primaryLimit(inSeconds(3000))],
  ['a secondary', () => secondaryLimit(600)],
])('%s rate limit that lasts long is not waited for, and the verdict stands', async (_name, limit) => {
  const { github, propose, review } = await createHostedProject();
  const { number } = await propose('feature');
  github.intercept = limit;
  const { code, log, summary, requests } = await review(number);
  expect(code).toBe(0);
  expect(summary).toContain('Passed');
  expect(log).toMatch(/^::warning::Could not comment.*rate limit/m);
  expect(requests.length).toBeLessThanOrEqual(6);
});

test('cancelling records the finished cases and closes the check run', async () => {
  const { remote, github, deployment, start } = await createHostedProject({ settings: { concurrency: 1 } });
  const job = await deployment({ answers: { 'hours?': undefined } });
  const { cancel, finished } = start('deployment_status', job);
  await vi.waitFor(
    () => expect([job.live.requests.length, github.checks()[0]?.status]).toEqual([3, 'in_progress']),
    30_000,
  );
  cancel();
  expect(await finished).toMatchObject({
    code: 4,
    outputs: { verdict: 'incomplete', passed: '2' },
    record: { run: 1 },
  });
  expect(github.checks()).toMatchObject([{ status: 'completed', conclusion: 'cancelled' }]);
  expect(remote.git('log', '--patch', 'refs/agent-gate/history')).toContain('Within 14 days.');
});

test('a cancelled job closes its check run even when the git remote hangs', async () => {
  const { github, origin, deployment, start } = await createHostedProject();
  origin.intercept = () => true;
  const { cancel, finished } = start('deployment_status', await deployment());
  await vi.waitFor(() => expect(origin.requests).not.toEqual([]), 30_000);
  cancel();
  expect(await finished).toMatchObject({ code: 4, outputs: { verdict: 'incomplete' } });
  expect(github.checks()).toMatchObject([{ status: 'completed', conclusion: 'cancelled' }]);
});
