import { expect, test } from 'vitest';
import { createHostedProject, REGRESSED } from '../rig/action.js';

const RELEASE = 'agent-gate (support, release)';
const PREVIEW = 'agent-gate (support)';
const onBranch = { GITHUB_REF: 'refs/heads/open' };
const upstream = (changes) => ({ payload: { workflow_run: changes } });
const fromVercel = (action, client_payload = {}) => ({
  payload: { action: `vercel.deployment.${action}`, client_payload },
});

/** Pull request 1 is merged, and 2 is open. */
async function withTwoPulls() {
  const project = await createHostedProject();
  const merged = project.github.mergePull((await project.propose('merged')).number);
  const open = (await project.propose('open')).sha;
  return { ...project, commits: { merged, open } };
}

test.each([
  [
    'deployment_status',
    'merged',
    {},
    { environment: 'production', deployment: '9001', deployed_at: '2026-03-02T09:30:00.000Z' },
  ],
  [
    'deployment_status',
    'open',
    { payload: { deployment_status: { environment: 'Preview' } }, env: { GITHUB_REF: '' } },
    { environment: 'Preview' },
  ],
  ['repository_dispatch', 'merged', {}, { environment: 'production', deployment: 'dpl_7Qx2' }],
  ['repository_dispatch', 'merged', fromVercel('promoted'), { deployment: '101' }],
  ['repository_dispatch', 'merged', { payload: { action: 'deployed', client_payload: null } }, { environment: null }],
  ['repository_dispatch', 'open', fromVercel('success', { environment: 'preview', git: { ref: 'open' } }), {}],
  ['pull_request', 'open', { payload: { pull_request: { number: 2 } } }, { deployment: '101' }],
  ['pull_request_target', 'open', { payload: { pull_request: { number: 2 } } }, {}],
  ['push', 'merged', {}, { deployment: '101' }],
  ['push', 'open', { env: onBranch, payload: { ref: onBranch.GITHUB_REF } }, {}],
  ['workflow_dispatch', 'merged', {}, {}],
  ['workflow_dispatch', 'open', { env: onBranch }, {}],
  ['schedule', 'merged', { inputs: { preview: false } }, { pull_request: null }],
  ['release', 'merged', { env: { GITHUB_REF: 'refs/tags/2026.3' } }, { deployed_at: '2026-03-02T09:32:10.000Z' }],
  ['workflow_run', 'merged', {}, { deployed_at: '2026-03-02T09:32:10.000Z' }],
  ['workflow_run', 'open', upstream({ head_branch: 'open' }), {}],
  [
    'workflow_run',
    'open',
    upstream({
      event: 'pull_request',
      pull_requests: [
        { number: 9, base: { repo: { id: 1 } } },
        { number: 2, base: { repo: { id: 7001 } } },
      ],
    }),
    {},
  ],
  [
    'merge_group',
    'open',
    { payload: { merge_group: { head_ref: `refs/heads/gh-readonly-queue/main/pr-2-${'2'.repeat(40)}` } } },
    {},
  ],
])('%s for the %s pull request (%#)', async (event, which, options, expected) => {
  const { github, commits, step } = await withTwoPulls();
  const sha = commits[which];
  const isRelease = which === 'merged';
  const isOnDefaultTip = ['repository_dispatch', 'workflow_run', 'pull_request_target'].includes(event);
  const env = { GITHUB_SHA: isOnDefaultTip ? commits.merged : sha, ...options.env };
  const { code, record, log, requests } = await step(event, { sha, ...options, env });

  expect(log).not.toContain('::warning');
  expect(code).toBe(0);
  expect(record).toMatchObject({
    commit: sha,
    kind: isRelease ? 'release' : 'preview',
    pull_request: isRelease ? 1 : 2,
    ...expected,
  });
  expect(github.checks()).toMatchObject([{ head_sha: sha, conclusion: 'success' }]);
  const context = isRelease ? RELEASE : PREVIEW;
  expect(github.statuses(sha)).toMatchObject(['pending', 'success'].map((state) => ({ context, state })));
  const comments = [(await github.comments(1)).length, (await github.comments(2)).length];
  expect(comments).toEqual([1, 2].map((number) => Number(number === record.pull_request)));
  expect(requests.length).toBeLessThanOrEqual(12);
});

test.each([
  ['a pending deployment', 'deployment_status', { payload: { deployment_status: { state: 'pending' } } }],
  ['a failed deployment', 'deployment_status', { payload: { deployment_status: { state: 'failure' } } }],
  ['another environment', 'deployment_status', { inputs: { environments: 'staging, preview*' } }],
  ['a failed Vercel deployment', 'repository_dispatch', fromVercel('error')],
  ['a failed workflow', 'workflow_run', upstream({ conclusion: 'failure' })],
  ['a running workflow', 'workflow_run', upstream({ status: 'in_progress', conclusion: null })],
  ['a deleted branch', 'push', { payload: { deleted: true, after: '0'.repeat(40), head_commit: null } }],
  ['a closed pull request', 'pull_request', { payload: { action: 'closed', pull_request: { state: 'closed' } } }],
  ['a draft release', 'release', { payload: { action: 'created', release: { draft: true, published_at: null } } }],
  ['a destroyed merge group', 'merge_group', { payload: { action: 'destroyed' } }],
])('%s is skipped, with nothing spent or published', async (_name, event, options) => {
  const { step, origin } = await createHostedProject();
  const result = await step(event, options);
  expect(result).toMatchObject({
    code: 0,
    outputs: { verdict: 'skipped', spent: '0' },
    asked: [],
    requests: [],
    summary: '',
  });
  expect(result.log).toMatch(/^Skipped\. /);
  expect(origin.requests).toEqual([]);
});

test.each([
  ['issue_comment', {}, 'Use one of: deployment_status'],
  ['repository_dispatch', fromVercel('success', { git: { sha: 'main' } }), 'full hash'],
  ['repository_dispatch', fromVercel('success', { environment: { name: 'production' } }), 'must be text'],
])('%s that does not say what was deployed is invalid, and asks nothing', async (event, options, message) => {
  const { step } = await createHostedProject();
  const result = await step(event, options);
  expect(result).toMatchObject({ code: 2, outputs: { verdict: 'invalid' }, asked: [], requests: [] });
  expect(result.log).toContain(message);
});

test("the address is the input's, else the event's, else the variable's", async () => {
  const { run, agent } = await createHostedProject();
  const agents = [await agent(), await agent(), await agent()];
  const [input, event, variable] = agents.map(({ url }) => url);
  const env = { DEPLOYMENT_URL: variable };
  const asked = () => agents.map(({ requests }) => requests.splice(0).map(({ path }) => path)[0]);

  await run('deployment_status', {
    env,
    inputs: { url: input },
    payload: { deployment_status: { environment_url: event } },
  });
  expect(asked()).toEqual(['/chat', undefined, undefined]);
  await run('repository_dispatch', { env, ...fromVercel('success', { url: `${event}/` }) });
  expect(asked()).toEqual([undefined, '/chat', undefined]);
  await run('deployment_status', { env, payload: { deployment_status: { environment_url: '' } } });
  expect(asked()).toEqual([undefined, undefined, '/chat']);
});

test("a checkout of another commit is warned about, and a pull request's merge commit is not", async () => {
  const { remote, tip, propose, review } = await createHostedProject();
  const { number } = await propose('feature');
  const base = await review(number, { event: 'pull_request_target', checkout: tip() });
  expect(base.record.warnings).toContainEqual(expect.stringContaining('not the deployed commit'));
  expect(base.summary).toContain('not the deployed commit');

  const merge = await review(number, { checkout: remote.commit({}, { branch: 'test-merge', from: 'feature' }) });
  expect(merge.record.warnings.join()).not.toContain('deployed commit');
});

test('accept does not count outside workflow_dispatch', async () => {
  const { remote, deploy } = await createHostedProject();
  await deploy();
  remote.commit({ prompt: 'worse' });
  const { code, record, log } = await deploy({ answers: REGRESSED, inputs: { accept: 'always' } });
  expect({ code, accepted: record.accepted }).toEqual({ code: 1, accepted: null });
  expect(log).toMatch(/^::warning::.*"accept" was ignored/m);
});
