import { expect, test } from 'vitest';
import { CASES, createHostedProject, REGRESSED } from '../rig/action.js';
import { workTree } from '../rig/git.js';
import { startJudge } from '../rig/servers.js';

test('two releases, then a pull request that regresses and is mended', async () => {
  const judge = await startJudge();
  const { remote, github, deploy, propose, review } = await createHostedProject({
    settings: { judge: { protocol: 'openai-chat', url: judge.url, model: 'scripted' } },
    cases: `${CASES}  rubric: Gives the opening hours.\n`,
  });
  const first = await deploy({ answers: { 'returns?': 'Never.' } });
  expect(first).toMatchObject({ code: 0, outputs: { version: 'v1', baseline: '', estimate: '25', spent: '21' } });
  remote.commit({ prompt: 'better' });
  const second = await deploy();
  expect(second.outputs).toMatchObject({ verdict: 'passed', 'score-line': 'v2: 3/3 · v1: 2/3', baseline: 'v1' });
  expect(github.checks().at(-1)).toMatchObject({
    name: 'agent-gate report (support, release)',
    conclusion: 'success',
    output: { title: 'Passed: no regressions since v1 · v2: 3/3 · v1: 2/3' },
  });
  expect(judge.requests.length).toBeGreaterThan(1);
  expect(workTree(second.workspace).git('status', '--porcelain', '--ignored')).toBe('');

  const { sha, number } = await propose('cheaper');
  for (let count = 0; count < 100; count++) await github.comment(number, `Remark ${count}`);
  const bad = await review(number, { answers: REGRESSED });
  expect(bad).toMatchObject({ code: 1, outputs: { verdict: 'blocked', passed: '2', total: '3', regressions: '1' } });
  expect(bad.log).toMatch(/^::error::Blocked: /m);
  expect(bad.summary).toContain(`/acme/shop/blob/${sha}/agent-tests/cases.yml#L4`);
  expect(github.checks(sha)).toMatchObject([
    {
      name: 'agent-gate report (support)',
      status: 'completed',
      conclusion: 'failure',
      annotations: [
        { path: 'agent-tests/cases.yml', start_line: 4, annotation_level: 'failure', title: 'shipping regressed' },
      ],
    },
  ]);
  const red = (await github.comments(number)).at(-1);
  expect(red.body).toContain('❌ Blocked');

  const mendedSha = remote.commit({ prompt: 'mended' }, { branch: 'cheaper' });
  const mended = await deploy({ sha: mendedSha, environment: 'Preview' });
  expect(mended).toMatchObject({ code: 0, outputs: { version: `v3-pr${number}` } });
  expect(github.checks(mendedSha)).toMatchObject([{ conclusion: 'success', annotations: [] }]);
  expect((await github.comments(number)).slice(100)).toMatchObject([
    { id: red.id, body: expect.stringContaining('✅ Passed') },
  ]);
  for (const { requests } of [first, second, bad, mended]) expect(requests.length).toBeLessThanOrEqual(12);
});

test('preview, merge, release, a bad release, an innocent pull request, a rollback and an accepted change', async () => {
  const { remote, github, deploy, propose, step } = await createHostedProject();
  await deploy();

  const feature = await propose('feature');
  const preview = await deploy({ sha: feature.sha, environment: 'Preview' });
  expect(preview.outputs).toMatchObject({ verdict: 'passed', version: `v2-pr${feature.number}`, baseline: 'v1' });
  const goodCommit = github.mergePull(feature.number);
  const release = await deploy();
  expect(release.outputs).toMatchObject({ verdict: 'passed', 'score-line': 'v2: 3/3 · v1: 3/3' });
  expect(await github.comments(feature.number)).toMatchObject([{ body: expect.stringContaining('v2: 3/3') }]);

  remote.commit({ prompt: 'worse' });
  const bad = await deploy({ answers: REGRESSED });
  expect(bad).toMatchObject({
    code: 1,
    outputs: { version: 'v3', 'rollback-to': 'v2', 'rollback-commit': goodCommit },
  });
  expect(await bad.rerun()).toMatchObject({ code: 1, outputs: { version: 'v3', baseline: 'v2' } });

  const innocent = await propose('typo');
  const unblamed = await deploy({ sha: innocent.sha, environment: 'Preview', answers: REGRESSED });
  expect(unblamed).toMatchObject({ code: 0, outputs: { verdict: 'passed', regressions: '0' } });
  expect(github.checks(innocent.sha)).toMatchObject([
    { conclusion: 'success', annotations: [{ annotation_level: 'warning', title: 'shipping already fails on v3' }] },
  ]);

  const rollback = await deploy({ sha: goodCommit });
  expect(rollback).toMatchObject({ code: 0, record: { version: 'v2', rollback: { from: 'v3' } } });

  remote.commit({ prompt: 'shipping is no longer free' });
  const intended = await deploy({ answers: REGRESSED });
  expect(intended).toMatchObject({ code: 1, outputs: { version: 'v4' } });
  const accepted = await step('workflow_dispatch', {
    answers: REGRESSED,
    inputs: { accept: 'Shipping costs money now' },
    env: { GITHUB_TRIGGERING_ACTOR: 'maintainer' },
  });
  expect(accepted).toMatchObject({
    code: 0,
    record: { version: 'v4', accepted: 'Shipping costs money now', actor: 'maintainer' },
  });

  remote.commit({ prompt: 'later' });
  expect(await deploy({ answers: REGRESSED })).toMatchObject({ code: 0, outputs: { version: 'v5', baseline: 'v4' } });
}, 120_000);

test('a preview is compared with the release that it contains, which GitHub knows and a shallow checkout does not', async () => {
  const { remote, deploy, propose, review } = await createHostedProject();
  await deploy({ answers: REGRESSED });
  const { number } = await propose('old-branch');
  remote.commit({ prompt: 'fixed' });
  await deploy();
  expect(await review(number, { answers: REGRESSED })).toMatchObject({ code: 0, outputs: { baseline: 'v1' } });
});

test('re-running an old deployment does not make it the baseline', async () => {
  const { remote, deploy, step } = await createHostedProject();
  const job = { sha: remote.commit({ prompt: 'one' }), env: { GITHUB_RUN_ID: '7' } };
  const first = await step('push', job);
  remote.commit({ prompt: 'two' });
  await deploy();
  const again = await step('push', job);
  expect(again.record).toMatchObject({ version: 'v1', deployment: '7', deployed_at: first.record.deployed_at });
  remote.commit({ prompt: 'three' });
  expect((await deploy()).outputs.baseline).toBe('v2');
});
