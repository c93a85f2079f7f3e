import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { casesNamed, scriptedProject } from '../rig/scripted.js';
import { reply, startAgent } from '../rig/servers.js';

const IDS = [...'abcdefghijkl'];
const failing = (ids) => Object.fromEntries([...ids].map((id) => [id, 'f']));

/** A project whose agent says `answer(id, request)`, which a test may replace between runs. */
async function projectWith(cases, settings = {}) {
  const state = { answer: () => 'right' };
  const agent = await startAgent((...given) => state.answer(...given));
  const project = createProject({ settings: { ...settings, agent: { url: agent.url, ...settings.agent } }, cases });
  const deploy = (answer, ...flags) => {
    state.answer = answer;
    return project.run(...flags);
  };
  return { ...project, agent, deploy };
}

describe('an excuse covers one failure', () => {
  const banning = (more) => casesNamed([...'abc'], { a: { must_not_contain: 'guarantee', ...more } });
  const saying = (text) => (id) => (id === 'a' ? text : 'right');

  test.each([
    ['already fails another check', {}, []],
    ['is a known failure', { known_failure: 'Being rewritten' }, []],
  ])('a case that %s is blocked when it also says a banned phrase', async (_, more) => {
    const { deploy } = await projectWith(banning(more));
    await deploy(saying('No idea.'));
    expect(await deploy(saying('Still no idea.'))).toMatchObject({ code: 0 });
    const run = await deploy(saying('No idea, I guarantee.'));
    expect(run).toMatchObject({ code: 1, cases: [{ blocking: true, lost_check: 'must_not_contain' }, {}, {}] });
  });

  test('a preview inherits the failure that is live, and no other of that case', async () => {
    const { deploy } = await projectWith(banning());
    await deploy(saying('right'));
    expect((await deploy(saying('No idea.'))).code).toBe(1);
    expect((await deploy(saying('No idea.'), '--preview')).code).toBe(0);
    expect((await deploy(saying('No idea, I guarantee.'), '--preview')).code).toBe(1);
  });

  test('while a broad drop is live, a preview answers for the third that it adds', async () => {
    const { deploy } = await scriptedProject({ ids: IDS });
    await deploy();
    expect((await deploy(failing('abcd'))).code).toBe(1);
    expect((await deploy(failing('abcd'), '--preview')).code).toBe(0);
    expect((await deploy(failing('abcdefg'), '--preview')).code).toBe(1);
  });

  test('a fix in one pull request leaves the others their excuse', async () => {
    const { deploy } = await scriptedProject();
    await deploy();
    await deploy({ a: 'f' });
    await deploy({}, '--preview');
    expect((await deploy({ a: 'f' }, '--preview')).code).toBe(0);
  });
});

describe('a pull request is held to what it takes away', () => {
  const without = { a: { must_contain: undefined } };
  test.each([
    ['deletes the case', ({ writeCases }) => writeCases(casesNamed([...'bcde']))],
    ['unscores the case', ({ writeCases }) => writeCases(casesNamed([...'abcde'], without))],
    ['sets fail_on: never', ({ configure }) => configure({ gate: { fail_on: 'never' } })],
  ])('one that %s passes only if the case still works, or with an acceptance', async (_, loosen) => {
    const project = await scriptedProject();
    await project.deploy();
    loosen(project);
    expect((await project.deploy({}, '--preview')).code).toBe(0);
    expect((await project.deploy({ a: 'f' }, '--preview')).code).toBe(1);
    expect((await project.cli('accept', 'We dropped that feature')).code).toBe(0);
    expect((await project.deploy({ a: 'f' }, '--preview')).code).toBe(0);
  });

  test('a known_failure mark has its reason already', async () => {
    const { deploy, writeCases } = await scriptedProject();
    await deploy();
    writeCases(casesNamed([...'abcde'], { a: { known_failure: 'Being rewritten' } }));
    expect((await deploy({ a: 'f' }, '--preview')).code).toBe(0);
  });

  test('an edited check passes, with both checks and both answers above the fold', async () => {
    const { deploy, writeCases, read } = await projectWith([{ id: 'a', input: 'a', must_contain: '14 days' }]);
    await deploy(() => 'Within 14 days.');
    writeCases([{ id: 'a', input: 'a', must_contain: '30 days' }]);
    expect((await deploy(() => 'Within 30 days.', '--preview', '--markdown', 'r.md')).code).toBe(0);
    expect(read('r.md').split('<details>')[0]).toMatch(
      /fails its old check.*must_contain: "14 days".*Within 14 days.*must_contain: "30 days".*Within 30 days/s,
    );
  });
});

describe('what is not an outage', () => {
  test('HTTP 500 to every other request is counted, shown and blocked, and HTTP 429 is not', async () => {
    const { deploy, read } = await projectWith(casesNamed(IDS));
    const everyOther = (status) => {
      let count = 0;
      return () => (count++ % 2 ? 'right' : reply(status, {}, { 'retry-after-ms': '0' }));
    };
    await deploy(() => 'right');
    expect((await deploy(everyOther(429), '--preview')).code).toBe(0);
    expect((await deploy(everyOther(500), '--markdown', 'r.md')).causes).toContain('error_increase');
    expect(read('r.md')).toMatch(/\d+ server errors retried/);
  });

  test('an agent that answers each question wrongly the first time is blocked', async () => {
    const { deploy } = await scriptedProject({ ids: IDS });
    await deploy();
    const run = await deploy(Object.fromEntries(IDS.map((id) => [id, 'fp'])));
    expect(run).toMatchObject({ code: 1, measures: { first_attempts: { passes: 0 } } });
  });
});

describe('a trade', () => {
  /** v1 fails four cases. The new model passes those, and loses `a` and `b`. */
  async function propose(cases) {
    const project = await scriptedProject({ ids: IDS, cases });
    await project.deploy(failing('ijkl'));
    return { ...project, run: await project.deploy(failing('ab'), '--preview', '--markdown', 'r.md') };
  }

  test('needs a decision, and names both sides', async () => {
    const { run, read, deploy } = await propose();
    expect(run).toMatchObject({ code: 1, trade: { lost: ['a', 'b'], gained: [...'ijkl'], net: 'level' } });
    expect(read('r.md')).toContain('Needs a decision: 2 cases lost, 4 gained, 8 → 10');
    expect(await deploy(failing('ab'))).toMatchObject({ code: 1, rollback_to: null });
  });

  test('a critical case that is lost keeps the way back', async () => {
    const { deploy } = await propose({ a: { critical: true } });
    expect((await deploy(failing('ab'))).rollback_to).toMatchObject({ version: 'v1' });
  });

  test('one acceptance takes it through the pull request and the release, and is then used up', async () => {
    const { deploy, cli, json, folder } = await propose();
    expect((await cli('accept', 'The new model is better')).code).toBe(0);
    expect(readdirSync(join(folder, 'agent-gate-accepted'))).toHaveLength(1);
    expect((await deploy(failing('abc'), '--preview')).code).toBe(1);
    expect((await deploy(failing('ab'), '--preview')).code).toBe(0);
    expect((await json('estimate')).credits.estimate.warm_up).toBeGreaterThan(0);
    expect(await deploy(failing('ab'))).toMatchObject({ code: 0, accepted: 'The new model is better' });
    expect((await cli('audit')).stdout).toContain('The new model is better');
    await deploy();
    expect((await deploy(failing('a'))).code).toBe(1);
  });

  test('an acceptance never covers a critical case that it does not name', async () => {
    const { deploy, cli } = await propose({ c: { critical: true, repeat: 2 } });
    await cli('accept', 'The new model is better');
    expect((await deploy({ ...failing('ab'), c: 'pfp' }, '--preview')).causes).toContain('critical');
  });
});

describe('monitoring', () => {
  test('a loss is filed under the live version, with the cases of its release, and changes no baseline', async () => {
    const { deploy, writeCases, json, cli, read } = await scriptedProject();
    await deploy();
    await deploy();
    writeCases(casesNamed([...'bcdez']));
    const run = await deploy({ a: 'f' }, '--monitor', '--markdown', 'r.md');
    expect(run).toMatchObject({ code: 1, kind: 'monitor', version: 'v2', rollback_to: null });
    expect(run.cases.map(({ id }) => id)).toEqual([...'abcde']);
    expect(read('r.md')).toContain('v2 has changed since its release');
    const [, command] = /```sh\nagent-gate (.*)/.exec(read('r.md'));
    expect((await cli(...command.split(' '))).code).toBe(1);
    await deploy({}, '--monitor');
    expect((await json('history')).baseline).toBe('v2');
    expect((await cli('history')).stdout).toMatch(/monitor.*blocked/i);
  });

  test('a good night after a rollback does not unblock the version that was rolled back', async () => {
    const { deploy, json } = await scriptedProject();
    await deploy();
    await deploy({ a: 'f' });
    await deploy({}, '--monitor');
    expect((await json('history')).baseline).toBe('v1');
    expect((await deploy({ b: 'f' })).rollback_to).toMatchObject({ version: 'v1' });
  });
});

test('a first release that passes only a ban is blocked', async () => {
  const cases = [...casesNamed([...'abc']), { input: 'd', must_not_contain: 'guarantee' }];
  const { deploy } = await projectWith(cases);
  expect(await deploy(() => 'Sorry, something went wrong')).toMatchObject({ code: 1, causes: ['none_passed'] });
});

test('accept does not reach back past a run that passed', async () => {
  const { deploy, cli } = await scriptedProject();
  await deploy();
  await deploy({ a: 'f' }, '--preview');
  await deploy({}, '--preview');
  expect(await cli('accept', 'Meant')).toMatchObject({ code: 2, stderr: expect.stringContaining('Run 3 has passed') });
  expect((await cli('accept', 'Meant', '--run', '2')).code).toBe(0);
});

test('accept lets a case that failed most of its attempts be less reliable, but not break', async () => {
  const { deploy, cli } = await scriptedProject({ ids: IDS });
  await deploy();
  const run = await deploy({ a: 'f', e: 'fffp', i: 'fp' }, '--preview');
  expect([...'aei'].map((id) => run.case(id).change)).toEqual(['regressed', 'flaky', 'flaky']);
  expect((await cli('accept', 'Meant')).stdout).toContain('lets 1 more case be less reliable');
  const rarely = `${'f'.repeat(12)}pf`;
  expect((await deploy({ a: 'f', e: rarely }, '--preview')).code).toBe(0);
  expect((await deploy({ a: 'f', i: rarely }, '--preview')).code).toBe(1);
  expect((await deploy(failing('ae'), '--preview')).code).toBe(1);
});
