import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { createHostedProject, REGRESSED } from '../rig/action.js';
import { reply, serve } from '../rig/servers.js';

const listStates = (github, sha) => github.statuses(sha).map(({ state }) => state);

test('a commit status is pending and then the result, under another name than the check run', async () => {
  const { deploy, propose, review, github, tip } = await createHostedProject();
  await deploy();
  const { number, sha } = await propose('change');
  await review(number, { answers: REGRESSED });
  expect([listStates(github, tip()), listStates(github, sha)]).toEqual([
    ['pending', 'success'],
    ['pending', 'failure'],
  ]);
  expect(github.checks(sha)[0].name).not.toBe(github.statuses(sha)[0].context);
  expect((await github.comments(number))[0].body).toMatch(/\/new\/change\?filename=[^)]*agent-gate-accepted/);
});

test('under fail_on: never a block is a status that passes', async () => {
  const { deploy, github } = await createHostedProject({ settings: { gate: { fail_on: 'never' } } });
  await deploy();
  await deploy({ answers: REGRESSED });
  expect(github.statuses().at(-1)).toMatchObject({ state: 'success', description: expect.stringContaining('2/3') });
});

test('a workflow without statuses: write keeps working', async () => {
  const { deploy, github } = await createHostedProject();
  github.intercept = ({ path }) =>
    path.includes('/statuses') ? reply(403, { message: 'Resource not accessible by integration' }) : undefined;
  expect(await deploy()).toMatchObject({ code: 0, log: expect.stringContaining('statuses: write') });
  expect(github.checks()).toMatchObject([{ conclusion: 'success' }]);
});

test('after a kill the post step closes the check and the status, and saves what was paid for', async () => {
  const { deployment, start, run, github } = await createHostedProject({ settings: { concurrency: 1 } });
  let isHanging = true;
  const answers = (input) => (input === 'hours?' && isHanging ? undefined : '14 days, free, 9 to 5');
  const job = { ...(await deployment({ answers })), env: { GITHUB_REF: '', GITHUB_RUN_ID: '7' } };
  const main = start('deployment_status', { ...job, bundle: true });
  await vi.waitFor(() => expect(job.live.requests.at(-1).body.input).toBe('hours?'), { timeout: 20_000 });
  main.cancel('SIGKILL');
  const { state, workspace, temp } = await main.finished;
  const saved = Object.fromEntries(Object.entries(state).map(([name, value]) => [`STATE_${name}`, value]));
  const env = { ...job.env, ...saved, GITHUB_WORKSPACE: workspace, RUNNER_TEMP: temp };
  expect((await run('deployment_status', { ...job, env, isPost: true })).code).toBe(0);
  expect(github.checks()).toMatchObject([{ status: 'completed' }]);
  expect(listStates(github).at(-1)).toBe('error');

  isHanging = false;
  const again = await run('deployment_status', { ...job, env: { ...job.env, GITHUB_RUN_ATTEMPT: '2' } });
  expect(again.outputs.verdict).toBe('passed');
  expect(again.summary).toContain('goes on from run 1');
});

test.each([
  [{}, false],
  [{ hide_answers: false }, true],
])('a public repository with %j stores answers: %s', async (settings, isStored) => {
  const { deploy, remote } = await createHostedProject({ settings });
  const { summary } = await deploy({ payload: { repository: { private: false, visibility: 'public' } } });
  expect(remote.git('log', '--patch', 'refs/agent-gate/history').includes('Within 14 days')).toBe(isStored);
  expect(summary.includes('public')).toBe(!isStored);
});

test.each([
  ['an answer', 'Within 14 days'],
  ['a question', 'returns?'],
])('a history that push protection refuses for %s is stored without its texts', async (_, refused) => {
  const { deploy, remote } = await createHostedProject();
  const hook = `#!/bin/sh
read old new ref
git grep -qF '${refused}' "$new" || exit 0
echo 'error: GH013: Repository rule violations found. Push cannot contain secrets' >&2
exit 1`;
  writeFileSync(join(remote.path, 'hooks/pre-receive'), hook, { mode: 0o755 });
  expect(await deploy()).toMatchObject({ code: 0, summary: expect.stringContaining('GH013') });
  expect((await deploy({ answers: REGRESSED })).record).toMatchObject({ verdict: 'blocked', baseline: 'v1' });
});

test('a schedule asks what is live, and a loss fails the job and changes no release', async () => {
  const { deploy, step, github } = await createHostedProject();
  await deploy();
  const night = await step('schedule', { answers: REGRESSED });
  expect(night).toMatchObject({ code: 1, outputs: { version: 'v1', 'rollback-to': '' } });
  expect(night.summary).toContain('v1 has changed since its release');
  expect(listStates(github)).toEqual(['pending', 'success']);
});

async function startArtifactService(status = 200) {
  const service = await serve(({ path }) => {
    if (path.startsWith('/blob')) return new Response('', { status: 201 });
    const created = { ok: true, signed_upload_url: `${service.url}/blob/container/report?sig=x` };
    return reply(status, path.endsWith('CreateArtifact') ? created : { ok: true, artifact_id: '77' });
  });
  const token = `e30.${Buffer.from(JSON.stringify({ scp: 'Actions.Results:run:job' })).toString('base64url')}.x`;
  return { ...service, env: { ACTIONS_RESULTS_URL: service.url, ACTIONS_RUNTIME_TOKEN: token } };
}

// The client library reads the process's own environment, so these run the bundle.
test.each([
  ['is uploaded unzipped, and the comment links to it', 200, {}, true],
  ['that cannot be uploaded leaves the verdict', 403, {}, false],
  ['is not uploaded under upload: false', 200, { upload: false }, false],
])('the HTML report %s', async (_, status, inputs, isLinked) => {
  const [{ propose, review, github }, service] = await Promise.all([
    createHostedProject(),
    startArtifactService(status),
  ]);
  const { number } = await propose('change');
  const env = { ...service.env, GITHUB_SERVER_URL: 'https://github.com' };
  const { code, outputs } = await review(number, { bundle: true, env, inputs: { ...inputs, history: 'history' } });
  const [{ body }] = await github.comments(number);
  expect([code, body.includes('/artifacts/77'), outputs['report-url'].endsWith('/artifacts/77')]).toEqual([
    0,
    isLinked,
    isLinked,
  ]);
  expect(body).toContain('/actions/runs/');
  expect(service.requests.some((request) => `${request.body}`.startsWith('<!doctype html>'))).toBe(isLinked);
});
