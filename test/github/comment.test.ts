import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import { expect, test } from 'vitest';
import { createHostedProject, REGRESSED } from '../rig/action.js';
import { TOKENS } from '../rig/github.js';

const strict = { gate: { fail_on: 'any' } };
const rendered = (markdown) =>
  micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });

test('each agent has its own comment, check run, history and files', async () => {
  const name = 'sales EU-2.0';
  const files = { 'sales.yml': { agent: { name, url: '${DEPLOYMENT_URL}' }, ...strict } };
  const { github, propose, review } = await createHostedProject({ files });
  const { number } = await propose('feature');
  const sales = { inputs: { config: 'sales.yml' } };
  const support = await review(number);
  const [ours] = await github.comments(number);
  const quoting = await review(number, { ...sales, answers: { 'hours?': ours.body.split('\n')[0] } });
  await review(number);
  expect(await github.comments(number)).toMatchObject([
    { id: ours.id, body: expect.stringContaining('Passed') },
    { body: expect.stringContaining('Blocked') },
  ]);
  expect(github.checks().map((check) => check.name)).toEqual([
    'agent-gate report (support)',
    `agent-gate report (${name})`,
    'agent-gate report (support)',
  ]);
  expect([support.record.run, quoting.record.run]).toEqual([1, 1]);
  expect(quoting.outputs['json-report']).toMatch(/agent-gate-sales[\w-]+\.json$/);
});

test.each(['workflow', 'personal'])('with a %s token, a pasted or quoted marker is no match', async (kind) => {
  const { github, propose, review } = await createHostedProject({ settings: strict });
  const options = { token: TOKENS[kind], inputs: { history: 'history' } };
  const elsewhere = await propose('other');
  await review(elsewhere.number, options);
  const [{ body }] = await github.comments(elsewhere.number);

  const { number } = await propose('feature');
  await github.comment(number, body);
  await github.comment(number, `Another tool says:\n${body}`, TOKENS[kind]);
  await review(number, options);
  await review(number, { ...options, answers: REGRESSED });
  expect((await github.comments(number)).map((comment) => comment.body)).toEqual([
    body,
    `Another tool says:\n${body}`,
    expect.stringContaining('Blocked'),
  ]);
});

test("a late run for an older commit leaves the newer head's comment, and a late preview the release's", async () => {
  const { remote, github, propose, deploy } = await createHostedProject({ settings: strict });
  const { sha: older, number } = await propose('feature');
  const newer = remote.commit({ prompt: 'mended' }, { branch: 'feature' });
  await deploy({ sha: newer, environment: 'Preview' });
  const late = await deploy({ sha: older, environment: 'Preview', answers: REGRESSED });
  expect(late.code).toBe(1);
  expect(github.checks(older)).toMatchObject([{ conclusion: 'failure' }]);
  expect(await github.comments(number)).toMatchObject([{ body: expect.stringContaining('Passed') }]);

  let releasing = null;
  const answers = async () => {
    releasing ??= deploy({ sha: github.mergePull(number) });
    await releasing;
    return 'No idea.';
  };
  expect(await deploy({ sha: newer, environment: 'Preview', answers })).toMatchObject({
    code: 1,
    record: { pull_request: number },
  });
  expect(await github.comments(number)).toMatchObject([{ body: expect.stringContaining('v1: 3/3') }]);
});

test('a comment about unreadable settings, and a double left by a race, do not outlive the next run', async () => {
  const { remote, github, propose, review } = await createHostedProject({ settings: strict });
  const { number } = await propose('feature');
  const settings = remote.git('show', 'main:agent-gate.yml');
  await review(number);
  const [first] = await github.comments(number);
  await github.comment(number, first.body, TOKENS.workflow);

  remote.commit({ 'agent-gate.yml': null }, { branch: 'feature' });
  await review(number);
  expect((await github.comments(number)).at(-1).body).toContain('Invalid');
  remote.commit({ 'agent-gate.yml': settings }, { branch: 'feature' });
  await review(number, { answers: REGRESSED });
  expect(await github.comments(number)).toMatchObject([{ id: first.id, body: expect.stringContaining('Blocked') }]);
});

test('an answer full of markup, mentions and workflow commands stays text', async () => {
  const { github, propose, review } = await createHostedProject({ settings: strict });
  const { number } = await propose('feature');
  const answer =
    '@everyone <img src=x> [link](https://example.com) | ``` </details>\n::error::mine\n ::stop-commands::x\n##[error]old\n# Title';
  for (const inputs of [{}, { check: false }]) {
    const { log, summary } = await review(number, { answers: { 'hours?': answer }, inputs });
    const [comment] = await github.comments(number);
    for (const markdown of [summary, comment.body, github.checks()[0].output.summary]) {
      const html = rendered(markdown);
      expect(html).toContain('@everyone');
      expect(html.replace(/<code[\s\S]*?<\/code>/g, '')).not.toMatch(/@everyone|<img|href="https:\/\/example|<h1/);
    }
    expect(log).toContain('@everyone');
    expect(log).not.toMatch(/^\s*::(error::mine|stop-commands)|##\[/m);
  }
});
