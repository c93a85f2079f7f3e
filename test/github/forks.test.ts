import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createHostedProject } from '../rig/action.js';
import { TOKENS } from '../rig/github.js';
import { reply } from '../rig/servers.js';

const settings = { agent: { headers: { authorization: 'Bearer ${AGENT_KEY}' } } };
const env = { AGENT_KEY: 'key-0123456789' };
const preview = { deployment_status: { environment: 'Preview' } };
const fork = { full_name: 'visitor/shop' };

test.each([
  ['deployment_status', preview],
  ['deployment_status', {}],
  ['repository_dispatch', { client_payload: { environment: 'preview', git: { ref: 'main' } } }],
  ['pull_request_target', { pull_request: { head: { repo: fork } } }],
  ['pull_request_target', { pull_request: { head: { repo: null } } }],
  ['workflow_run', { workflow_run: { event: 'pull_request', head_branch: 'main', head_repository: fork } }],
])("a fork's commit is not run on %s (%#)", async (event, payload) => {
  const { github, origin, tip, propose, step } = await createHostedProject({ settings });
  const { sha, number } = await propose('fork-change');
  const result = await step(event, { sha, payload, env: { ...env, GITHUB_SHA: tip() } });
  expect(result).toMatchObject({ code: 0, outputs: { verdict: 'skipped' }, asked: [] });
  expect(github.checks(sha)).toMatchObject([
    { name: expect.stringContaining('(support'), conclusion: 'action_required' },
  ]);
  expect(await github.comments(number)).toMatchObject([{ body: expect.stringContaining('A maintainer can') }]);
  expect(origin.requests).toEqual([]);
});

test("a fork's older commit, which no pull request shows, is not run either", async () => {
  const { remote, github, propose, deploy } = await createHostedProject({ settings });
  const { sha } = await propose('fork-change');
  remote.commit({ more: 'later' }, { branch: 'fork-change' });
  expect(await deploy({ sha, environment: 'Preview', env })).toMatchObject({
    outputs: { verdict: 'skipped' },
    asked: [],
  });
  expect(github.checks(sha)).toMatchObject([{ conclusion: 'action_required' }]);
});

test('a pull request that was merged inside the fork is no proof', async () => {
  const { github, propose, deploy } = await createHostedProject({ settings });
  const { sha, number } = await propose('fork-change');
  const elsewhere = { ...github.pull(number), merged_at: '2026-03-02T09:00:00Z', base: { repo: fork } };
  github.intercept = ({ path }) => (path.includes(`${sha}/pulls`) ? [elsewhere] : undefined);
  expect(await deploy({ sha, env })).toMatchObject({ outputs: { verdict: 'skipped' }, asked: [] });
});

test("no variable is read for a fork's settings", async () => {
  const { propose, deploy } = await createHostedProject();
  const files = { 'agent-gate.yml': { agent: { name: '${AGENT_KEY}', url: '${DEPLOYMENT_URL}' } } };
  const { sha } = await propose('fork-change', { files });
  const { requests, log, summary, outputs } = await deploy({ sha, environment: 'Preview', env });
  expect(outputs.verdict).toBe('skipped');
  expect(JSON.stringify([requests, log, summary])).not.toContain(env.AGENT_KEY);
});

test.each([false, true])("a fork's own code runs only with allow-forks (%s)", async (allowed) => {
  const { tip, propose, run } = await createHostedProject();
  const files = {
    'agent-gate.yml': { agent: { run: 'touch agent-ran; echo Hello' }, setup: 'hooks.mjs:setup' },
    'hooks.mjs': "import fs from 'node:fs'; fs.writeFileSync('hook-ran', ''); export const setup = () => {};",
  };
  const { sha } = await propose('fork-change', { files });
  const payload = { pull_request: { head: { repo: fork } } };
  const inputs = { 'allow-forks': allowed };
  const { workspace } = await run('pull_request_target', { sha, payload, inputs, env: { GITHUB_SHA: tip() } });
  expect(readdirSync(workspace).filter((name) => name.endsWith('-ran'))).toHaveLength(allowed ? 2 : 0);
});

test('allow-forks runs it as a preview, even from a branch named main', async () => {
  const { propose, step } = await createHostedProject({ settings });
  const { sha, number } = await propose('fork-change');
  const payload = { workflow_run: { head_branch: 'main', head_repository: fork } };
  const { record } = await step('workflow_run', { sha, payload, env, inputs: { 'allow-forks': true } });
  expect(record).toMatchObject({ verdict: 'passed', kind: 'preview', pull_request: number });
});

test("merged work from a fork, an old commit and a branch with no pull request are the repository's own", async () => {
  const { remote, github, tip, propose, deploy } = await createHostedProject();
  const old = tip();
  const merged = github.mergePull((await propose('fork-change')).number);
  const earlier = remote.commit({ idea: 'one' }, { branch: 'idea' });
  const latest = remote.commit({ idea: 'two' }, { branch: 'idea' });
  for (const job of [
    { sha: merged },
    { sha: old },
    { sha: latest },
    { sha: earlier, env: { GITHUB_REF: 'refs/heads/idea' } },
  ]) {
    expect((await deploy({ environment: 'Preview', ...job })).outputs.verdict).toBe('passed');
  }
});

const PROOFS = /\/compare\/|branches-where-head/;
const EVERY_READ = /./;
const refusing = (paths, status) => (request) =>
  request.method === 'GET' && paths.test(request.path) ? reply(status, { message: 'Refused' }) : undefined;

test.each([
  ['the proofs are missing', PROOFS, 404],
  ['the proofs are refused', PROOFS, 403],
  ['one proof fails', /branches-where-head/, 422],
  ['only git answers', EVERY_READ, 403],
])('when %s, a commit of our own is run', async (_name, paths, status) => {
  const { remote, github, deploy } = await createHostedProject({ settings });
  const sha = remote.commit({ idea: 'one' }, { branch: 'idea' });
  github.intercept = refusing(paths, status);
  expect(await deploy({ sha, env })).toMatchObject({ code: 0, outputs: { verdict: 'passed' } });
});

test("without the proofs, the head of a fork's open pull request is still not run", async () => {
  const { github, propose, deploy } = await createHostedProject({ settings });
  const { sha } = await propose('fork-change');
  github.intercept = refusing(PROOFS, 404);
  expect(await deploy({ sha, env })).toMatchObject({ outputs: { verdict: 'skipped' }, asked: [] });
});

test("a fork's earlier commit is not run just because comparing it fails", async () => {
  const { remote, github, propose, deploy } = await createHostedProject({ settings });
  const earlier = remote.commit({ idea: 'one' }, { branch: 'fork-change' });
  await propose('fork-change');
  github.intercept = refusing(/\/compare\//, 422);
  expect(await deploy({ sha: earlier, env })).toMatchObject({ code: 4, outputs: { verdict: 'incomplete' }, asked: [] });
});

test("a commit with a past of its own is a fork's, although comparing it is a 404", async () => {
  const { remote, github, deploy } = await createHostedProject({ settings });
  const sha = remote.commit({}, { branch: 'fork-orphan' });
  const unrelated = () => reply(404, { message: `No common ancestor between ${sha} and main.` });
  github.intercept = ({ path }) => (path.includes('/compare/') ? unrelated() : undefined);
  expect(await deploy({ sha, env })).toMatchObject({ outputs: { verdict: 'skipped' }, asked: [] });
});

test("when only git answers, a pull request's head is run only if it is also a branch or a tag", async () => {
  const { remote, github, deploy } = await createHostedProject({ settings });
  const sha = remote.commit({}, { branch: 'gone' });
  remote.git('update-ref', 'refs/pull/1/head', sha);
  remote.git('update-ref', '-d', 'refs/heads/gone');
  github.intercept = refusing(EVERY_READ, 403);
  expect(await deploy({ sha, env })).toMatchObject({ code: 4, asked: [] });
  remote.git('tag', '--message=Annotated', 'v1', sha);
  expect(await deploy({ sha, env })).toMatchObject({ code: 0, outputs: { verdict: 'passed' } });
});

test('when neither GitHub nor git will say whose commit it is, nothing is asked and nothing is green', async () => {
  const { github, deploy } = await createHostedProject({ settings });
  const result = await deploy({ env, token: 'ghs_expired0123456789' });
  expect(result).toMatchObject({ code: 4, outputs: { verdict: 'incomplete' }, asked: [] });
  expect(result.log).toMatch(/branches of origin[\s\S]*pull-requests: read/);
  expect(result.log).not.toContain('ghs_expired');
  expect(github.checks()).toEqual([]);
});

test("a fork's pull request runs when it needs no secret", async () => {
  const { propose, review } = await createHostedProject();
  const { number } = await propose('fork-change');
  const result = await review(number, { token: TOKENS.readOnly });
  expect(result).toMatchObject({ code: 0, outputs: { verdict: 'passed' }, summary: expect.stringContaining('3/3') });
});

test.each([
  ['a fork', 'fork-change', 'visitor', { token: TOKENS.readOnly }, 'skipped', []],
  [
    'Dependabot',
    'bump',
    'dependabot[bot]',
    { env: { GITHUB_ACTOR: 'dependabot[bot]' } },
    'skipped',
    ['action_required'],
  ],
  ['a colleague', 'feature', 'developer', {}, 'invalid', ['failure']],
])('a pull request of %s that lacks a secret', async (_who, branch, author, options, verdict, conclusions) => {
  const { github, propose, review } = await createHostedProject({ settings });
  const { number } = await propose(branch, { author });
  const result = await review(number, options);
  expect(result).toMatchObject({ code: verdict === 'invalid' ? 2 : 0, outputs: { verdict }, asked: [] });
  expect(result.log).toContain('AGENT_KEY');
  expect(github.checks().map(({ conclusion }) => conclusion)).toEqual(conclusions);
});
