import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createHostedProject, manifest, REGRESSED } from '../rig/action.js';
import { TOKENS } from '../rig/github.js';
import { reply } from '../rig/servers.js';

async function withPull(options) {
  const project = await createHostedProject(options);
  const { number } = await project.propose('feature');
  return {
    ...project,
    number,
    gate: (job) => project.review(number, job),
    comment: async () => (await project.github.comments(number)).map(({ body }) => body).join(),
  };
}

test('every declared output is set, and the reports are under RUNNER_TEMP', async () => {
  const { outputs, temp } = await (await withPull()).gate();
  expect(Object.keys(outputs).sort()).toEqual(Object.keys(manifest.outputs).sort());
  for (const [name, start] of [
    ['json', '{'],
    ['html', '<!doctype html'],
    ['junit', '<?xml'],
  ]) {
    expect(outputs[`${name}-report`].startsWith(temp)).toBe(true);
    expect(readFileSync(outputs[`${name}-report`], 'utf8').slice(0, start.length).toLowerCase()).toBe(start);
  }
});

test('with no credits the agent is not asked, and the comment, the check run and the history say why', async () => {
  const { github, remote, number, deploy, comment } = await withPull({ settings: { credits: { balance: 0 } } });
  github.mergePull(number);
  const result = await deploy();
  expect(result).toMatchObject({ code: 3, outputs: { verdict: 'no_credits', spent: '0' }, asked: [] });
  const [check] = github.checks();
  expect(check.conclusion).toBe('failure');
  const history = remote.git('log', '--patch', 'refs/agent-gate/history');
  for (const text of [await comment(), check.output.summary, result.summary, history])
    expect(text).toMatch(/needs 3 credits.*balance is 0/);
});

test('a budget for two of three cases keeps two results', async () => {
  const { github, gate } = await withPull();
  const { code, outputs, asked } = await gate({ inputs: { budget: 2 } });
  expect({ code, asked: asked.length, ...outputs }).toMatchObject({ code: 3, asked: 2, passed: '2', spent: '2' });
  expect(github.checks()).toMatchObject([
    { conclusion: 'failure', output: { title: expect.stringContaining('2/3 (1 not run)') } },
  ]);
});

test('a login page is incomplete and red', async () => {
  const { github, gate } = await withPull();
  const result = await gate({ answers: () => reply(200, '<html>Log in</html>', { 'content-type': 'text/html' }) });
  expect(result).toMatchObject({ code: 4, outputs: { verdict: 'incomplete' } });
  expect(github.checks()).toMatchObject([{ conclusion: 'failure' }]);
});

test('under fail_on: never a blocked run is neutral and does not fail the job', async () => {
  const { github, deploy, gate } = await withPull({ settings: { gate: { fail_on: 'never' } } });
  await deploy();
  expect(await gate({ answers: REGRESSED })).toMatchObject({ code: 0, outputs: { verdict: 'blocked' } });
  expect(github.checks().at(-1).conclusion).toBe('neutral');
});

test('bad cases and bad inputs are published together, with annotations', async () => {
  const { github, gate, comment } = await withPull({ cases: '- input: returns?\n  must_contian: 14 days\n' });
  const result = await gate({ inputs: { budget: '1,000' } });
  expect(result).toMatchObject({ code: 2, outputs: { verdict: 'invalid' }, asked: [] });
  expect(github.checks()).toMatchObject([
    { conclusion: 'failure', annotations: [{ path: 'agent-tests/cases.yml', start_line: 2 }] },
  ]);
  for (const text of [await comment(), result.summary, result.log]) expect(text).toMatch(/budget[\s\S]*contian/);
});

test('an estimate asks nothing, makes no check run and does not replace a verdict', async () => {
  const { github, gate, comment } = await withPull();
  const inputs = { 'estimate-only': true };
  expect(await gate({ inputs })).toMatchObject({
    code: 0,
    outputs: { verdict: 'skipped', estimate: '3', spent: '0' },
    asked: [],
  });
  expect(github.checks()).toEqual([]);
  expect(await comment()).toContain('Estimate');
  await gate();
  await gate({ inputs });
  expect(await comment()).toContain('Passed');
});

test('comment and check can be turned off', async () => {
  const { gate } = await withPull();
  const result = await gate({ inputs: { comment: false, check: false } });
  expect(result).toMatchObject({ code: 0, requests: [], summary: expect.stringContaining('Passed') });
});

test('with a read-only token the verdict stands, and warnings name the permissions', async () => {
  const { deploy, gate } = await withPull();
  await deploy();
  const { code, log, summary } = await gate({ token: TOKENS.readOnly, answers: REGRESSED });
  expect(code).toBe(1);
  expect(summary).toContain('Blocked');
  expect(log).toMatch(/^::warning::.*checks: write/m);
  expect(log).toMatch(/^::warning::.*pull-requests: write/m);
  expect(log).toMatch(/^::error title=shipping regressed,file=agent-tests\/cases.yml,line=4::/m);

  const release = await deploy({ token: TOKENS.readOnly });
  expect(release).toMatchObject({ code: 2, asked: [], log: expect.stringContaining('contents: write') });
});

test('secrets and the token are registered, and appear nowhere when the agent echoes them', async () => {
  const key = 'key-0123456789';
  const { remote, gate } = await withPull({
    settings: { agent: { headers: { authorization: 'Bearer ${AGENT_KEY}' } } },
  });
  const result = await gate({ env: { AGENT_KEY: key }, answers: () => `I know ${key} and ${TOKENS.workflow}` });
  expect(result.masked).toEqual(expect.arrayContaining([key, TOKENS.workflow]));
  const files = ['json', 'html', 'junit'].map((name) => readFileSync(result.outputs[`${name}-report`], 'utf8'));
  const history = remote.git('log', '--patch', 'refs/agent-gate/history');
  const sent = JSON.stringify(result.requests.map(({ body }) => body));
  for (const text of [result.log, result.summary, sent, history, ...files]) {
    expect(text).toContain('I know');
    expect(text).not.toMatch(new RegExp(`${key}|${TOKENS.workflow}`));
  }
});

test('an address from the url input, which may be a secret, is not published', async () => {
  const { deploy, gate, agent } = await withPull({ settings: { gate: { fail_on: 'any' } } });
  const { url } = await agent(REGRESSED);
  const given = await gate({ inputs: { url } });
  expect(given.code).toBe(1);
  expect(given.summary).not.toContain(url);
  expect((await deploy({ answers: REGRESSED })).summary).toContain('--url');
});

test('a checkout in a subfolder of the workspace still has its lines annotated', async () => {
  const { remote, origin, github, gate, number } = await withPull({ settings: { gate: { fail_on: 'any' } } });
  const { folder } = remote.clone({ ref: github.pull(number).head.sha, depth: 1, url: origin.url });
  const cut = folder.lastIndexOf('/');
  const inputs = { config: `${folder.slice(cut + 1)}/agent-gate.yml` };
  const { record } = await gate({ answers: REGRESSED, inputs, env: { GITHUB_WORKSPACE: folder.slice(0, cut) } });
  expect(record.run).toBe(1);
  expect(github.checks()[0].annotations).toMatchObject([{ path: 'agent-tests/cases.yml' }]);
});

test('10,000 failing cases fit in the comment, the check run and the summary', async () => {
  const lines = Array.from({ length: 10_000 }, (_, index) =>
    JSON.stringify({ input: `سؤال ${index}`, must_contain: 'نعم' }),
  );
  const { github, gate, comment } = await withPull({
    settings: { cases: 'many.jsonl', concurrency: 32 },
    files: { 'many.jsonl': lines.join('\n') },
  });
  const { code, log, summary, requests } = await gate({ answers: () => 'لا أعرف الجواب. '.repeat(5) });
  expect(code).toBe(1);
  expect(log).not.toContain('::warning::Could not');
  expect(await comment()).toContain('0/10000');
  expect(Buffer.byteLength(summary)).toBeLessThanOrEqual(1024 * 1024);
  expect(github.checks()[0].annotations.map(({ start_line }) => start_line)).toEqual(
    lines.slice(0, 200).map((_, index) => index + 1),
  );
  expect(requests.length).toBeLessThanOrEqual(10);
}, 180_000);
