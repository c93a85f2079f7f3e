import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { startAgent, startJudge } from '../rig/servers.js';

const IDS = ['a', 'b', 'c'];

/** v1 is released under a lenient judge, and then the settings name a strict one, which fails what holds "curt". */
async function changeJudge({ settings = {}, next = 'strict', rateStrictly = (text) => !text.includes('curt') } = {}) {
  let answers = { a: 'right, curt and old' };
  const agent = await startAgent((id) => answers[id] ?? 'right');
  const judge = await startJudge((prompt, { body }) => {
    const passes = !prompt.includes('rude') && (body.model === 'lenient' || rateStrictly(prompt));
    return passes ? 'met' : 'not_met';
  });
  const settingsWith = (model) => ({
    agent: { url: agent.url },
    judge: { protocol: 'openai-chat', url: judge.url, model, price: 1 },
    gate: { max_attempts: 4 },
    ...settings,
  });
  const cases = IDS.map((id) => ({ id, input: id, must_contain: 'right', rubric: 'Is polite' }));
  const project = createProject({ settings: settingsWith('lenient'), cases });
  await project.run();
  project.write({ 'agent-gate.yml': settingsWith(next) });

  async function deploy(nextAnswers, ...flags) {
    answers = nextAnswers;
    agent.requests.length = judge.requests.length = 0;
    const run = await project.run(...flags);
    const ofStored = judge.requests.filter(({ body }) => JSON.stringify(body).includes('curt and old')).length;
    const calls = agent.requests.length + judge.requests.length;
    const warnings = run.warnings.filter((text) => text.includes('judge'));
    return {
      ...run,
      warnings,
      ofStored,
      calls,
      blocking: run.cases.filter(({ blocking }) => blocking).map(({ id }) => id),
    };
  }
  return { deploy };
}

test('a stricter judge is not a regression, is named, and is paid for within the estimate', async () => {
  const { deploy } = await changeJudge();
  const run = await deploy({ a: 'right, curt' });
  expect(run).toMatchObject({ code: 0, regressions: 0, score: { passed: 2 }, ofStored: 2 });
  expect(run.warnings).toEqual([
    expect.stringMatching(/judge has changed.* 1 case \(a\)\. They count as failing before/),
  ]);
  expect(run.credits.spent).toBe(run.calls);

  const next = await deploy({ a: 'right, curt' });
  expect(next).toMatchObject({ code: 0, ofStored: 0, warnings: [] });
});

test('a case whose stored answer the new judge passes has regressed', async () => {
  const { deploy } = await changeJudge();
  expect(await deploy({ a: 'right, curt', b: 'right, curt' }, '--preview')).toMatchObject({ code: 1, blocking: ['b'] });
});

test('a failure of a check that needs no judge is not excused', async () => {
  const { deploy } = await changeJudge();
  expect(await deploy({ a: 'wrong, curt' })).toMatchObject({ code: 1, blocking: ['a'] });
});

test('one stray rating of the stored answer excuses nothing', async () => {
  let ratings = 0;
  const { deploy } = await changeJudge({ rateStrictly: (text) => !text.includes('old') || ++ratings > 1 });
  expect(await deploy({ a: 'right, rude' })).toMatchObject({ code: 1, blocking: ['a'], ofStored: 4 });
});

test('with the same judge no stored answer is rated', async () => {
  const { deploy } = await changeJudge({ next: 'lenient' });
  expect(await deploy({ a: 'right, rude' })).toMatchObject({ code: 1, ofStored: 0, warnings: [] });
});

test('without stored answers it blocks, and says that the judge may be the cause', async () => {
  const { deploy } = await changeJudge({ settings: { hide_answers: true } });
  const warnings = [expect.stringMatching(/1 case \(a\) could not be checked again/)];
  expect(await deploy({ a: 'right, curt' })).toMatchObject({ code: 1, ofStored: 0, warnings });
});
