import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { DEFAULT_GATE } from '../rig/folder.js';
import { createProject } from '../rig/project.js';
import { casesNamed } from '../rig/scripted.js';
import { reply, startAgent, startJudge } from '../rig/servers.js';

// Noise that is not independent. Outages last a number of requests, so that no test depends on the clock.

const IDS = [...'abcdefghijkl'];
const APOLOGY = 'Sorry, I am having trouble.';

/** A project with one good release. `deploy(answer)` gates an agent that answers `answer(id, requestNumber, request)`, or rightly. */
async function release({ gate, cases = casesNamed(IDS), env, ...settings } = {}) {
  let answer = () => {};
  const agent = await startAgent(async (id, request) => (await answer(id, agent.requests.length, request)) ?? 'right');
  const project = createProject({
    settings: { ...settings, agent: { url: agent.url, ...settings.agent }, gate: { ...DEFAULT_GATE, ...gate } },
    cases,
    env,
  });
  expect((await project.run()).code).toBe(0);
  function deploy(next, ...flags) {
    answer = next;
    agent.requests.length = 0;
    return project.run(...flags);
  }
  return { ...project, agent, deploy };
}

test.each([
  ['the first few questions', (_, number) => (number <= 4 ? APOLOGY : undefined)],
  ['every first attempt and some probes', (_, number) => (number <= 14 ? APOLOGY : undefined)],
  [
    'questions in the middle, each with its own request id',
    (_, number) => (number > 3 && number < 10 ? `${APOLOGY} (req_${number}f)` : undefined),
  ],
])('an apology to %s is waited out and set aside', async (_, answer) => {
  const run = await (await release()).deploy(answer);
  expect(run).toMatchObject({ code: 0, score: { passed: 12 }, rollback_to: null });
  expect(run.warnings).toContainEqual(expect.stringMatching(/had an outage.*set aside/));
  expect(run.cases.map(({ record }) => record.failures)).toEqual(Array(12).fill(0));
});

test('an outage that begins while a stumble is looked into shows in cases that had passed', async () => {
  const { deploy } = await release({ concurrency: 1 });
  const run = await deploy((id, number) => (number >= 12 && number <= 24 ? `No idea about ${id}` : undefined));
  expect(run).toMatchObject({ code: 0, warnings: [expect.stringContaining('had an outage')] });
});

test('a wholly broken agent is blocked once patience runs out, for a few more calls', async () => {
  const { deploy, agent } = await release({ gate: { patience: '300ms' } });
  const run = await deploy(() => APOLOGY);
  expect(run).toMatchObject({ code: 1, score: { passed: 0 }, rollback_to: { version: 'v1' } });
  expect(run.warnings).toEqual([expect.stringContaining('still did after a wait')]);
  expect(agent.requests.length).toBeLessThan(12 + 3 * 20);
});

test('one refusal to several questions, beside cases that pass, is a regression and is not waited for', async () => {
  const run = await (await release()).deploy((id) => ('abcd'.includes(id) ? APOLOGY : undefined));
  expect(run).toMatchObject({ code: 1, regressions: 4, warnings: [] });
});

test.each([502, 503])('HTTP %i from the agent is waited out, past the usual retries', async (status) => {
  const { deploy } = await release({ cases: casesNamed(['a']) });
  expect((await deploy((_, number) => (number <= 4 ? reply(status, 'starting') : undefined))).code).toBe(0);
});

test('HTTP 503 from the judge is waited out, and no answer is bought twice', async () => {
  let down = 0;
  const judge = await startJudge(() => (down-- > 0 ? reply(503, 'starting') : 'met'));
  const { deploy, agent } = await release({
    judge: { url: judge.url, model: 'm' },
    cases: [{ id: 'a', input: 'a', rubric: 'Is polite.' }],
  });
  down = 4;
  expect((await deploy(() => {})).code).toBe(0);
  expect(agent.requests).toHaveLength(1);
});

test('HTTP 503 that outlasts patience leaves the run incomplete', async () => {
  const { deploy } = await release({ cases: casesNamed(['a']), gate: { patience: '100ms' } });
  expect((await deploy(() => reply(503, 'down'))).code).toBe(4);
});

test('a cold start passes with a note, and an agent that stays slow is blocked', async () => {
  const { deploy } = await release({ cases: casesNamed(['a'], { a: { max_latency: '1s', critical: true } }) });
  const cold = await deploy((_, number) => (number === 1 ? sleep(1100) : undefined));
  expect(cold).toMatchObject({ code: 0, warnings: [expect.stringContaining('slow to start')] });
  expect((await deploy(() => sleep(1100))).code).toBe(1);
});

test('requests ask for no cache, and can carry the number of the attempt', async () => {
  const body = { input: '{{input}}', nonce: '{{attempt}}' };
  const { agent } = await release({ cases: casesNamed(['a']), agent: { body } });
  expect(agent.requests.map(({ body }) => Number(body.nonce)).sort()).toEqual([1, 2, 3, 4, 5]);
  expect(agent.requests[0].headers['cache-control']).toBe('no-cache');
});

test('repeats that look cached get a warning', async () => {
  const { deploy } = await release({ cases: casesNamed(['a']) });
  const run = await deploy((_, number) => sleep(number === 1 ? 2000 : 0, 'wrong'));
  expect(run.warnings).toContainEqual(expect.stringMatching(/look cached.*\{\{attempt\}\}/));
});

async function releaseWithOldVersion() {
  const broken = new Set();
  const old = await startAgent((id) => (broken.has(id) ? `The data on ${id} changed` : 'right'));
  return { ...(await release({ agent: { baseline_url: old.url } })), old, broken };
}

test('what fails on the old version too blocks no preview, and names no rollback', async () => {
  const { deploy, old, broken, cli } = await releaseWithOldVersion();
  broken.add('a');
  const answer = (id) => (id === 'a' ? 'wrong' : undefined);
  expect(await deploy(answer, '--preview')).toMatchObject({ code: 0, regressions: 0 });
  expect((await cli('show', '--run', '2')).stdout).toContain('1 case fails on the old version too');
  expect(await deploy(answer)).toMatchObject({ code: 1, rollback_to: null });
  expect(new Set(old.requests.map(({ body }) => body.input))).toEqual(new Set(['a']));
});

test('what passes on the old version is laid at the door of the change', async () => {
  const { deploy } = await releaseWithOldVersion();
  const run = await deploy((id) => (id === 'a' ? 'wrong' : undefined), '--preview');
  expect(run.code).toBe(1);
  expect(run.cases[0].old_version).toMatchObject({ passes: 5, failures: 0, fails_too: false });
});

test('an answer that the judge fails is rated again before a new one is bought', async () => {
  const ratings = [];
  const judge = await startJudge(() => ratings.shift() ?? 'met');
  const { deploy, agent, cli } = await release({
    judge: { url: judge.url, model: 'm' },
    cases: [{ id: 'a', input: 'a', rubric: 'Is polite.' }],
  });
  ratings.push('not_met');
  expect((await deploy(() => {})).code).toBe(0);
  expect(agent.requests).toHaveLength(1);
  expect((await cli('show')).stdout).toContain('the judge is flaky');

  ratings.push('not_met', 'not_met');
  expect((await deploy(() => {})).code).toBe(0);
  expect((await cli('show')).stdout).toContain('the agent is flaky');
});
