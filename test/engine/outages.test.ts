import { expect, test } from 'vitest';
import { clock } from '../rig/clock.js';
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
    settings: { ...settings, agent: { url: agent.url, ...settings.agent }, gate },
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

test.each([6, 14])('%i apologies in a row, each in other words, are set aside', async (count) => {
  const { deploy } = await release({ concurrency: 1 });
  const run = await deploy((id, number) => (number <= count ? `I cannot look up ${id}` : undefined));
  expect(run).toMatchObject({ code: 0, warnings: [expect.stringContaining('had an outage')] });
  expect(run.cases.map(({ record }) => record.failures)).toEqual(Array(12).fill(0));
});

test('a case that an apology passes is not taken for a sign of health', async () => {
  const cases = IDS.map((id, index) => ({
    id,
    input: id,
    ...(index % 2 ? { must_contain: 'right' } : { must_not_contain: 'secret' }),
  }));
  const run = await (await release({ cases })).deploy((_, number) => (number <= 15 ? APOLOGY : undefined));
  expect(run.code).toBe(0);
  expect(run.warnings).toContainEqual(expect.stringContaining('had an outage'));
});

test('an answer that other cases have always given is no apology', async () => {
  const cases = IDS.map((id, index) => ({ id, input: id, must_contain: index < 4 ? 'yes' : 'no' }));
  let broken = false;
  const agent = await startAgent((id) => ('abcd'.includes(id) && !broken ? 'yes' : 'no'));
  const project = createProject({ settings: { agent: { url: agent.url } }, cases });
  await project.run();
  broken = true;
  const run = await project.run();
  expect(run.regressions).toBe(4);
  expect(run.warnings).not.toContainEqual(expect.stringContaining('outage'));
});

async function runFirstRelease(answer) {
  const agent = await startAgent((id) => answer(id, agent.requests.length) ?? 'right');
  const settings = { agent: { url: agent.url } };
  return { ...(await createProject({ settings, cases: casesNamed(IDS) }).run()), asked: agent.requests.length };
}

test.each([
  ['first attempts', (_, number) => (number <= 5 ? APOLOGY : undefined)],
  ['warm-up', (_, number) => (number > 16 && number <= 44 ? APOLOGY : undefined)],
])("an outage in the first release's %s does not enter the baseline", async (_, answer) => {
  const run = await runFirstRelease(answer);
  expect(run.cases.map(({ record }) => record.failures)).toEqual(Array(12).fill(0));
  expect(run.warnings).toContainEqual(expect.stringContaining('had an outage'));
});

test('a first release does not wait for cases that have never passed', async () => {
  const some = await runFirstRelease((id) => ('abcd'.includes(id) ? APOLOGY : undefined));
  expect(some).toMatchObject({ code: 0, score: { passed: 8 } });
  expect(some.asked).toBeLessThanOrEqual(some.credits.estimate.expected);
  expect(await runFirstRelease(() => APOLOGY)).toMatchObject({ code: 1, asked: 12 });
});

test('an account that runs dry in the warm-up is named, and the verdict stands', async () => {
  const run = await runFirstRelease((_, number) => (number > 15 ? reply(402, 'Payment required') : undefined));
  expect(run.code).toBe(0);
  expect(run.warnings).toContainEqual(expect.stringMatching(/ended early.*402/));
});

test('a selection of failing cases is not taken for an outage', async () => {
  const run = await (await release()).deploy(
    (id) => `${id} is wrong`,
    ...[...'abcdefg'].flatMap((id) => ['--case', id]),
  );
  expect(run.code).toBe(1);
  expect(run.warnings).not.toContainEqual(expect.stringContaining('outage'));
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
  const cold = await deploy((_, number) => (number === 1 ? clock.delay(1100) : undefined));
  expect(cold).toMatchObject({ code: 0, warnings: [expect.stringContaining('slow to start')] });
  expect((await deploy(() => clock.delay(1100))).code).toBe(1);
});

test('a cold start does not break max_latency_increase, and an agent that stays slow does', async () => {
  const { deploy } = await release({ cases: casesNamed([...'abcd']), gate: { max_latency_increase: '300%' } });
  const cold = await deploy((_, number) => (number <= 4 ? clock.delay(3000) : undefined), '--preview');
  expect(cold.code).toBe(0);
  expect(cold.warnings).toContainEqual(expect.stringContaining('slow to start'));
  expect((await deploy(() => clock.delay(3000), '--preview')).reasons).toEqual([
    expect.stringContaining('Latency rose'),
  ]);
});

test('requests ask for no cache, and can carry the number of the attempt', async () => {
  const body = { input: '{{input}}', nonce: '{{attempt}}' };
  const { agent } = await release({ cases: casesNamed(['a']), agent: { body } });
  expect(agent.requests.map(({ body }) => Number(body.nonce)).sort()).toEqual([1, 2, 3, 4, 5]);
  expect(agent.requests[0].headers['cache-control']).toBe('no-cache');
});

test('repeats that look cached get a warning', async () => {
  const { deploy } = await release({ cases: casesNamed(['a']) });
  const run = await deploy((_, number) => clock.delay(number === 1 ? 2000 : 0).then(() => 'wrong'));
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

test('a baseline_url that is the address under test excuses nothing', async () => {
  const { deploy, agent, write } = await release();
  write({ 'agent-gate.yml': { agent: { url: agent.url, baseline_url: `${agent.url}/` } } });
  const answer = (id) => (id === 'a' ? 'wrong' : undefined);
  const preview = await deploy(answer, '--preview');
  expect(preview.code).toBe(1);
  expect(preview.warnings).toContainEqual(expect.stringContaining('is the address under test'));
  expect(await deploy(answer)).toMatchObject({ code: 1, rollback_to: { version: 'v1' } });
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

test('a case that passes all along does not make an outage of the others', async () => {
  for (const passing of IDS) {
    const run = await (await release()).deploy((id) => (id === passing ? undefined : APOLOGY));
    expect([run.code, run.warnings.filter((text) => text.includes('had an outage'))]).toEqual([1, []]);
  }
});

test('an outage stays one when fresh questions pass after it, although the last of them stumble', async () => {
  const ids = Array.from({ length: 30 }, (_, index) => `c${index}`);
  const { deploy } = await release({ concurrency: 1, cases: casesNamed(ids) });
  const stumbling = new Set(ids.slice(-3));
  const run = await deploy((id, number) => (number <= 12 || stumbling.delete(id) ? APOLOGY : undefined));
  expect(run).toMatchObject({ code: 0, warnings: expect.arrayContaining([expect.stringContaining('had an outage')]) });
});

test('one steady case does not make an outage of an agent that fails each question the first time', async () => {
  const ids = Array.from({ length: 20 }, (_, index) => `c${index + 1}`);
  const { deploy } = await release({ cases: casesNamed(ids) });
  for (const steady of ['c17', 'c18']) {
    const unasked = new Set(ids.filter((id) => id !== steady));
    expect((await deploy((id) => (unasked.delete(id) ? 'wrong' : undefined), '--preview')).code).toBe(1);
  }
});
