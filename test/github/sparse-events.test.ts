import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CASES } from '../rig/action.js';
import { scratchFolder } from '../rig/folder.js';
import { createRemote, gitEnv } from '../rig/git.js';
import { startStep } from '../rig/runner.js';
import { reply, serve, startAgent } from '../rig/servers.js';

// What a team's own quick stand-in for GitHub and the runner gives the Action: few routes, fields and variables.

const GOOD = 'Within 14 days, free, 9 to 5.';
const BAD = 'Within 14 days, 9 to 5.';

async function sparseGitHub({ pulls = [], open = [], user }) {
  const comments = [];
  const checks = [];
  const add = (list, item) => ({ id: list.push({ id: list.length + 1, ...item }) });
  const change = (list, id, item) => ({ id: Object.assign(list[id - 1], item).id });
  const routes = [
    [/^GET .*\/commits\/\w+\/pulls$/, () => pulls],
    [/^GET .*\/pulls$/, () => open],
    [/^GET .*\/issues\/7\/comments$/, () => comments],
    [/^POST .*\/issues\/7\/comments$/, (body) => add(comments, { ...body, user })],
    [/^PATCH .*\/comments\/\d+$/, (body, id) => change(comments, id, body)],
    [/^POST .*\/check-runs$/, (body) => add(checks, body)],
    [/^PATCH .*\/check-runs\/\d+$/, (body, id) => change(checks, id, body)],
  ];
  const { url } = await serve(({ method, path, body }) => {
    const [, handle] = routes.find(([route]) => route.test(`${method} ${path.split('?')[0]}`)) ?? [];
    return handle?.(body, path.split('/').at(-1)) ?? reply(404, { message: 'Not Found' });
  });
  return { url, comments, checks };
}

async function sparseProject(known = {}, agent = {}) {
  const settings = { agent: { url: '${DEPLOYMENT_URL}', ...agent }, gate: { fail_on: 'any' } };
  const remote = createRemote({ 'agent-gate.yml': settings, 'agent-tests/cases.yml': CASES });
  const github = await sparseGitHub(known);

  async function run(event, payloadFor, { answer = GOOD, sha = remote.commit(), env: extra, bundle } = {}) {
    const { url, requests: asked } = await startAgent(() => answer);
    const payload = JSON.stringify(payloadFor(sha, url));
    const temp = scratchFolder({ 'event.json': payload });
    const env = {
      ...gitEnv,
      TMPDIR: temp,
      'INPUT_GITHUB-TOKEN': 'test-token',
      ...(!payload.includes(url) && { INPUT_URL: url }),
      GITHUB_API_URL: github.url,
      GITHUB_REPOSITORY: 'acme/shop',
      GITHUB_EVENT_NAME: event,
      GITHUB_EVENT_PATH: join(temp, 'event.json'),
      GITHUB_REF: 'refs/heads/main',
      GITHUB_SHA: remote.git('rev-parse', 'main'),
      ...extra,
    };
    const GITHUB_WORKSPACE = remote.clone({ ref: sha, depth: 1 }).folder;
    const result = await startStep({ ...env, GITHUB_WORKSPACE }, { bundle }).finished;
    expect(readdirSync(temp).join()).not.toContain('agent-gate-history');
    return { ...result, asked };
  }
  return { remote, github, run };
}

const deployed = (environment) => (sha, environment_url) => ({
  deployment: { sha },
  deployment_status: { state: 'success', environment, environment_url },
});
const proposed = (sha) => ({ pull_request: { number: 7, head: { sha } } });
const finished = (pull_requests) => (head_sha) => ({ workflow_run: { head_sha, pull_requests } });
const listed = { pulls: [{ number: 7 }] };

test.each([
  ['deployment_status', deployed('production'), {}, 'release', 0],
  ['deployment_status', deployed('production'), listed, 'release', 1],
  ['deployment_status', deployed('Preview'), listed, 'preview', 1],
  ['deployment_status', deployed(undefined), {}, 'release', 0],
  ['pull_request', proposed, {}, 'preview', 1],
  ['pull_request_target', proposed, {}, 'preview', 1],
  ['push', (after) => ({ after }), { pulls: [{ number: 7, state: 'closed' }] }, 'release', 1],
  ['workflow_dispatch', () => ({}), {}, 'release', 0],
  ['release', () => ({}), {}, 'release', 0],
  ['workflow_run', finished([]), {}, 'release', 0],
  ['workflow_run', finished([{ number: 7 }]), {}, 'preview', 1],
  ['merge_group', (head_sha) => ({ merge_group: { head_sha, head_ref: 'queue/main/pr-7-abc' } }), {}, 'preview', 1],
  ['repository_dispatch', (sha, url) => ({ client_payload: { url, git: { sha } } }), {}, 'release', 0],
])('%s passes, then blocks, with no optional field (%#)', async (event, payload, known, kind, comments) => {
  const { github, run } = await sparseProject(known);
  const [good, bad] = [await run(event, payload), await run(event, payload, { answer: BAD })];
  expect(good).toMatchObject({ code: 0, outputs: { verdict: 'passed' } });
  expect(bad).toMatchObject({ code: 1, outputs: { verdict: 'blocked', baseline: kind === 'release' ? 'v1' : '' } });
  const name = kind === 'release' ? 'agent-gate (agent, release)' : 'agent-gate (agent)';
  expect(github.checks).toMatchObject(['success', 'failure'].map((conclusion) => ({ name, conclusion })));
  expect(github.comments).toMatchObject(Array(comments).fill({ body: expect.stringContaining('Blocked') }));
  expect(JSON.stringify([github.checks, github.comments, good.log, bad.log])).not.toMatch(
    /undefined|::warning::Could not (?!write the job|set the commit status)/,
  );
});

test.each([
  [{ login: 'github-actions[bot]' }, 1],
  [{ type: 'Bot' }, 1],
  [{ login: 'visitor' }, 2],
  [null, 2],
])('after a comment by %j there are %i', async (user, comments) => {
  const { github, run } = await sparseProject({ user });
  await run('pull_request', proposed);
  await run('pull_request', proposed);
  expect(github.comments).toHaveLength(comments);
});

test.each([[{ full_name: 'visitor/shop' }], [{ fork: true }], [null]])('a head in %j is a fork’s', async (repo) => {
  const open = [];
  const { remote, github, run } = await sparseProject({ open });
  const sha = remote.commit();
  open.push({ number: 7, head: { sha, repo } });
  expect(await run('deployment_status', deployed('Preview'), { sha })).toMatchObject({ code: 0, asked: [] });
  expect(github.checks).toMatchObject([{ conclusion: 'action_required' }]);
});

test('a missing secret is not excused because the event leaves out whose commit it is', async () => {
  const { run } = await sparseProject({}, { headers: { authorization: '${AGENT_KEY}' } });
  expect(await run('pull_request', proposed)).toMatchObject({ code: 2, outputs: { verdict: 'invalid' } });
});

test('outputs that cannot be written cost neither the verdict nor the comment', async () => {
  const { github, run } = await sparseProject();
  const env = { GITHUB_OUTPUT: join(scratchFolder(), 'missing') };
  expect((await run('pull_request', proposed, { env, bundle: true })).code).toBe(0);
  expect([github.checks[0].conclusion, github.comments.length]).toEqual(['success', 1]);
});

test('a merge commit on master is a release', async () => {
  const { remote, run } = await sparseProject();
  remote.commit({ idea: 'one' }, { branch: 'idea' });
  const job = { sha: remote.merge('idea'), env: { GITHUB_REF: 'refs/heads/master' } };
  expect(remote.git('rev-list', '--merges', 'main')).toBe(job.sha);
  expect((await run('push', (after) => ({ after }), job)).outputs.version).toBe('v1');
});

test('an address that the settings do not use is warned about', async () => {
  const { url } = await startAgent(() => GOOD);
  const { github, run } = await sparseProject(listed, { url });
  expect((await run('pull_request', proposed)).log).toMatch(/^::warning::The input "url" changes nothing/m);
  expect(github.comments[0].body).toContain('changes nothing');
  expect((await run('deployment_status', deployed('Preview'))).log).toMatch(/^::warning::.*address changes nothing/m);
  expect((await run('deployment_status', deployed('production'))).log).not.toContain('changes nothing');
});
