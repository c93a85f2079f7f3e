import { exec, execFileSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isDashboard, isNamedAsProduction, splitEnvironment } from '../../src/github/platforms.js';
import { BUNDLED_CLI, createHostedProject, REGRESSED } from '../rig/action.js';
import { clock } from '../rig/clock.js';
import { scratchFolder } from '../rig/folder.js';
import { gitEnv } from '../rig/git.js';
import { reply, serve } from '../rig/servers.js';

const RELEASE = 'agent-gate report (support, release)';
const KEY = 'key-0123456789';
const hosted = (agent = {}) => createHostedProject({ settings: { agent, gate: { confirm_new: false } } });
const namedOnly = { deployment: { production_environment: false } };

describe('the name of production', () => {
  test.each([
    ...['production', 'Production – shop-preview', 'prod', 'PROD-eu', 'shop-prd', 'live', 'shop (Production)'],
    ...['shop / production', 'test-shop / production', 'main - shop'],
  ])('%s is production', (name) => expect(isNamedAsProduction(name, 'main')).toBe(true));

  test.each([
    ...['Preview', 'Preview – prod-tools', 'pre-production', 'non-prod', 'products', 'live-chat', 'shop-api'],
    ...['prod-tools / staging', 'shop / shop-pr-12'],
    ...['main - shop-staging', 'feature - shop', 'prod-fix - shop PR #12'],
  ])('%s is not known to be', (name) => expect(isNamedAsProduction(name, 'main')).toBe(false));

  test('an unknown name is held to its own environment, and stays the baseline once it is named', async () => {
    const { deploy, remote } = await hosted();
    const heroku = (environment, answers, inputs) => deploy({ environment, answers, inputs, payload: namedOnly });
    expect((await heroku('shop-api')).log).toMatch(/::warning::No passing release is on record.*release-environments/);
    remote.commit({ prompt: 'worse' });
    expect(await heroku('shop-next', REGRESSED)).toMatchObject({ code: 0, record: { baseline: null } });
    expect(await heroku('shop-api', REGRESSED)).toMatchObject({ code: 1, record: { kind: 'preview' } });
    remote.commit({ prompt: 'no better' });
    expect(await heroku('shop-api', REGRESSED)).toMatchObject({ code: 1 });
    const named = await heroku('shop-api', REGRESSED, { 'release-environments': 'shop-api' });
    expect(named).toMatchObject({ code: 1, record: { kind: 'release' } });
    expect(named.log).not.toContain('No passing release is on record');
  });

  test('an unknown name is still asked about after a release by hand', async () => {
    const { deploy, step } = await hosted();
    await step('workflow_dispatch');
    expect((await deploy({ environment: 'shop-api' })).summary).toContain('name it in the input release-environments');
    expect((await deploy({ environment: 'shop-staging' })).summary).not.toContain('release-environments');
  });
});

test('a workflow on pull requests alone says that nothing was compared, and how to get a baseline', async () => {
  const { propose, review, github } = await hosted();
  const { number } = await propose('worse');
  expect(await review(number, { answers: REGRESSED })).toMatchObject({ code: 0 });
  const headline = 'nothing was compared: 2 of 3 cases passed. Gate a release with these cases to get a baseline';
  expect(github.checks()[0].output.title).toContain(headline);
  expect((await github.comments(number))[0].body).toContain(`### ⚠️ Passed, but ${headline}`);
});

test.each([
  [
    'a renamed agent',
    { 'agent-gate.yml': { agent: { name: 'helper', url: '${DEPLOYMENT_URL}' } } },
    '3 of 3 cases passed.',
  ],
  [
    'a suite with no case in common',
    { 'agent-tests/cases.yml': [{ input: 'hours?', must_contain: 'From' }] },
    '1 of 1 case passed, and none has a result on v1.',
  ],
])('%s says that nothing was compared', async (_, files, cause) => {
  const { deploy, propose, review, github } = await hosted();
  await deploy();
  await review((await propose('other', { files })).number);
  expect(github.checks()[1].output.title).toContain(`Passed, but nothing was compared: ${cause} Gate a release`);
});

test('the "To reproduce" line of a release or a pull request fails in a fresh clone, on the same cases', async () => {
  const { deploy, remote, propose } = await hosted();
  const answers = { 'shipping?': 'No idea.', 'hours?': 'No idea.' };
  async function expectToReproduce({ summary }, ref) {
    const command = /^agent-gate run .*$/m.exec(summary)[0].replace('agent-gate', `node "${BUNDLED_CLI}"`);
    const options = { cwd: remote.clone({ ref }).folder, env: gitEnv };
    const printed = await new Promise((resolve) => exec(`${command} --json`, options, (_, stdout) => resolve(stdout)));
    const cases = ['shipping', 'hours'].map((id) => ({ id, change: 'regressed', blocking: true }));
    expect(JSON.parse(printed)).toMatchObject({ exit_code: 1, baseline: 'v1', kind: 'preview', cases });
  }
  await deploy();
  const { sha } = await propose('worse');
  await expectToReproduce(await deploy({ sha, environment: 'Preview', answers }), sha);
  const merged = remote.merge('worse');
  await expectToReproduce(await deploy({ answers }), merged);
});

describe('Vercel', () => {
  const ready = (more) => ({
    action: 'vercel.deployment.ready',
    client_payload: { state: { type: 'ready' }, ...more },
  });

  test('a deployment is gated before its promotion, and only for the named project', async () => {
    const { run, agent, remote, github } = await hosted();
    const send = async (id, name, answers) => {
      const { url, requests } = await agent(answers);
      const payload = ready({ id, url, project: { name } });
      return { ...(await run('repository_dispatch', { payload, inputs: { projects: 'shop' } })), asked: requests };
    };
    expect(await send('dpl_1', 'shop')).toMatchObject({ outputs: { verdict: 'passed' } });
    remote.commit({ prompt: 'worse' });
    expect(await send('dpl_2', 'docs', REGRESSED)).toMatchObject({ outputs: { verdict: 'skipped' }, asked: [] });
    expect(await send('dpl_3', 'shop', REGRESSED)).toMatchObject({ code: 1 });
    expect(github.checks().map(({ name, conclusion }) => [name, conclusion])).toEqual([
      [RELEASE, 'success'],
      [RELEASE, 'failure'],
    ]);
  });

  test.each([
    ['Production – shop', 'shop'],
    ['shop / production', 'shop'],
    ['feature - shop PR #12', 'shop'],
    ['shop-api', undefined],
  ])('the project in %s is %s', (name, project) => expect(splitEnvironment(name).project).toBe(project));

  test('a protected deployment names the bypass header', async () => {
    const { deploy } = await hosted();
    const protection = { vercel_auth_enabled: true, password_enabled: false };
    const answers = () => reply(401, { error: { code: '401', message: 'Protected deployment' }, protection });
    const { code, summary } = await deploy({ environment: 'Production', answers });
    expect(code).toBe(4);
    expect(summary).toMatch(/Deployment Protection.*x-vercel-protection-bypass in agent\.headers/);
  });
});

describe('Railway', () => {
  test.each([
    ['https://railway.com/project/7f3a?environmentId=9c1d', true],
    ['https://railway.app/project/7f3a', true],
    ['https://app.netlify.com/projects/shop/deploys/65a1', true],
    ['https://shop-production.up.railway.app', false],
    ['https://shop.example.com/project/7', false],
  ])('whether %s is a dashboard', (address, expected) => expect(isDashboard(address)).toBe(expected));

  test('the dashboard gets nothing: the agent is asked at DEPLOYMENT_URL, or the run says what to set', async () => {
    const { deploy, agent, remote } = await hosted({ headers: { authorization: 'Bearer ${AGENT_KEY}' } });
    const dashboard = await serve(() => ({}));
    const environment_url = `${dashboard.url}/project/7f3a?environmentId=9c1d`;
    const payload = { ...namedOnly, deployment_status: { environment_url, creator: { login: 'railway-app[bot]' } } };
    const railway = (env) => deploy({ environment: 'shop / production', payload, env: { AGENT_KEY: KEY, ...env } });

    const refused = await railway();
    expect(refused).toMatchObject({ code: 2, summary: expect.stringMatching(/dashboard.*Set DEPLOYMENT_URL/) });
    expect(readFileSync(refused.outputs['junit-report'], 'utf8')).toMatch(/<error message=".*dashboard/);
    expect(await railway({ DEPLOYMENT_URL: (await agent()).url })).toMatchObject({ code: 0 });
    remote.commit({ prompt: 'worse' });
    expect(await railway({ DEPLOYMENT_URL: (await agent(REGRESSED)).url })).toMatchObject({ code: 1 });
    expect(dashboard.requests).toEqual([]);
  });
});

describe('Netlify', () => {
  test.each([
    [{ state: 'pending' }, {}],
    [{ context: 'ci/circleci: test' }, {}],
    [{ description: 'Deploy Preview canceled.' }, {}],
    [{}, { projects: 'docs' }],
  ])('the status %j is skipped under %j', async (changes, inputs) => {
    const { run, agent } = await hosted();
    const { url, requests } = await agent();
    const result = await run('status', { payload: { target_url: url, ...changes }, inputs });
    expect(result).toMatchObject({ code: 0, outputs: { verdict: 'skipped' }, requests: [] });
    expect(requests).toEqual([]);
  });
});

test("in a container, where the checkout is another user's, a release is recorded", async () => {
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  // Git's own switch for this, since only root can give a folder away.
  const bin = scratchFolder({ git: `#!/bin/sh\nGIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec '${git}' "$@"\n` });
  chmodSync(join(bin, 'git'), 0o755);
  const env = { PATH: `${bin}:${process.env.PATH}` };
  const { code, record, workspace } = await (await hosted()).deploy({ env });
  expect({ code, run: record.run }).toEqual({ code: 0, run: 1 });
  expect(() => execFileSync('git', ['status'], { cwd: workspace, env, stdio: 'pipe' })).toThrow(/dubious ownership/);
});

test('a remote that is down for some seconds after the cases were asked still gets the release', async () => {
  const { deploy, origin } = await hosted();
  let downUntil = 0;
  origin.intercept = (response) => clock.now() < downUntil && response.writeHead(503).end();
  const answers = () => {
    downUntil ||= clock.now() + 5000;
    return '14 days, free, 9 to 5';
  };
  expect(await deploy({ answers })).toMatchObject({ code: 0, record: { run: 1 } });
});

test("a webhook's secret path reaches neither the comment nor the history", async () => {
  const id = '5f1c9a7e-3b2d-4c8a-9e6f-0a1b2c3d4e5f';
  const { propose, review, github, remote } = await hosted({ url: '${N8N_WEBHOOK_URL}' });
  const n8n = await serve(() =>
    reply(500, { message: `The workflow of "POST ${id}" failed.` }, { 'x-should-retry': 'false' }),
  );
  const { number } = await propose('change');
  const { log } = await review(number, { inputs: { url: '' }, env: { N8N_WEBHOOK_URL: `${n8n.url}/webhook/${id}` } });
  const published = [log, (await github.comments(number))[0].body, remote.git('log', '-p', 'refs/agent-gate/history')];
  for (const text of published) expect(text).toContain('HTTP 500');
  expect(published.join()).not.toContain(id.slice(0, 8));
});
