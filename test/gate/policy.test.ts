import { expect, test } from 'vitest';
import { casesNamed, scriptedProject } from '../rig/scripted.js';

const many = (count) => Array.from({ length: count }, (_, index) => `c${index}`);
const each = (ids, letters) => Object.fromEntries(ids.map((id) => [id, letters]));

async function afterReleases(scripts, { gate, settings, ...options } = {}) {
  const project = await scriptedProject({
    ...options,
    settings: { ...settings, gate: { confirm_new: true, ...gate } },
  });
  for (const script of scripts) expect((await project.deploy(script)).code).toBe(0);
  return project;
}

test('a release warms up the cases that pass, once, and the estimate says so', async () => {
  const { deploy, asked, json } = await afterReleases([], { cases: { e: { ask_once: true } } });
  expect((await json('estimate')).credits.estimate).toMatchObject({ expected: 21, warm_up: 16 });
  expect((await deploy({}, '--preview')).credits).toMatchObject({ estimate: { expected: 5 }, spent: 5 });
  await deploy({ a: 'f' });
  expect([...'abe'].map(asked)).toEqual([1, 5, 1]);
  expect((await deploy({ a: 'f' })).credits).toMatchObject({ estimate: { expected: 5 }, spent: 5 });
});

test('the warm-up uses only spare credits, and goes on in the next release', async () => {
  const { deploy } = await afterReleases([], { settings: { credits: { when_short: 'refuse' } } });
  expect(await deploy({}, '--budget', '7')).toMatchObject({ code: 0, complete: true, credits: { spent: 7 } });
  expect((await deploy()).credits.spent).toBe(18);
});

test('a lucky first pass does not block the next release', async () => {
  const { deploy } = await afterReleases([{ a: 'pf' }]);
  expect(await deploy({ a: 'f' })).toMatchObject({ code: 0, credits: { spent: 5 } });
});

test('a regression shows its evidence, each attempt in a new conversation', async () => {
  const { deploy, agent, cli } = await afterReleases([{}, {}]);
  const run = await deploy({ a: 'f' });
  const { attempts } = run.case('a');
  expect(run).toMatchObject({ code: 1, causes: ['regression'], score_line: 'v3: 4/5 · v2: 5/5 · v1: 5/5' });
  expect(new Set(agent.requests.map(({ body }) => body.conversation_id)).size).toBe(agent.requests.length);
  expect((await cli('show')).stdout).toContain(`passed 6 of 6 before, 0 of ${attempts} now`);
});

test('a stumble keeps the score, and shows in the rate of first attempts and in the history', async () => {
  const { deploy, cli, json } = await afterReleases([{}]);
  const run = await deploy({ a: 'fp' });
  expect(run).toMatchObject({ code: 0, score: { passed: 5 } });
  expect(run.case('a')).toMatchObject({ change: 'flaky', status: 'passed' });
  expect((await cli('show')).stdout).toContain('80% at first attempt');
  expect((await json('history')).flakiest).toMatchObject([{ id: 'a', failures: 1 }]);
});

test.each([
  ['with confirm_new off', { confirm_new: false }],
  ['at max_attempts 3', { max_attempts: 3 }],
  ['with hardly any false blocks allowed', { false_blocks: '0.01%', confirm_new: false }],
])('a case that never failed and now always does blocks, %s', async (_, gate) => {
  const { deploy } = await afterReleases([{}], { gate });
  expect(await deploy({ a: 'f' })).toMatchObject({ code: 1, regressions: 1 });
  expect(await deploy({ a: 'f' })).toMatchObject({ code: 1, regressions: 1 });
  expect(await deploy({ b: 'fp' })).toMatchObject({ code: 0 });
});

test.each([
  ['max_attempts: 1', { gate: { max_attempts: 1 } }],
  ['ask_once on the case', { cases: { a: { ask_once: true } } }],
  ['ask_once on the agent', { settings: { agent: { ask_once: true } } }],
  ['critical', { cases: { a: { critical: true } } }],
])('with %s, one failure blocks', async (_, options) => {
  const { deploy, asked } = await afterReleases([{}], options);
  expect(await deploy({ a: 'fp' })).toMatchObject({ code: 1, regressions: 1 });
  expect(asked('a')).toBe(1);
});

test('repeat asks at least so often, and with critical every attempt must pass', async () => {
  const { deploy, asked } = await afterReleases([{}], { cases: { a: { repeat: 4, critical: true } } });
  expect((await deploy({}, '--repeat', '2')).code).toBe(0);
  expect([asked('a'), asked('b')]).toEqual([4, 2]);
  expect((await deploy({ a: 'pppf' })).causes).toContain('critical');
});

test('a slow decline is named, is not absorbed, and blocks in the end', async () => {
  const { deploy, cli } = await afterReleases(Array(10).fill({}), { ids: [...'abcdefgh'] });
  const shaky = { a: 'fpfppfppfp'.repeat(2) };
  expect((await deploy(shaky)).code).toBe(0);
  expect((await cli('show')).stdout).toMatch(/1 case is less reliable since v11.*passed 14 of 14 before/);
  expect((await deploy(shaky)).case('a')).toMatchObject({
    record: { passes: 14, failures: 0 },
    doubt: { since: 'v11' },
  });
  expect((await deploy({ a: 'fpffp'.repeat(4) })).verdict).toBe('blocked');
});

test.each([
  ['the same deployment', ['--agent-version', 'shaky']],
  ['a new one', []],
])('one lucky pass on %s clears no block, and a recovery does', async (_, flags) => {
  const { deploy } = await afterReleases([{}]);
  const again = (script) => deploy(script, ...flags);
  expect((await again({ a: 'f' })).code).toBe(1);
  expect((await again({ a: 'pffff'.repeat(4) })).code).toBe(1);
  const recovered = await again({});
  expect(recovered.code).toBe(0);
  expect(recovered.case('a').attempts).toBeGreaterThan(1);
});

test('asking stops once the worst cases are named', async () => {
  const ids = many(40);
  const { deploy } = await afterReleases([{}], { ids });
  const run = await deploy(each(ids.slice(10), 'f'));
  expect(run).toMatchObject({ code: 1, regressions: 30, complete: true });
  expect(run.credits.spent).toBeLessThan(40 + 3 * 20);
});

test('a regression that credits or errors leave in doubt neither blocks nor passes', async () => {
  const { deploy } = await afterReleases([{}], { gate: { fail_on: 'any', min_score: '100%' } });
  const short = await deploy({ a: 'f' }, '--budget', '7');
  expect(short).toMatchObject({ code: 3, verdict: 'no_credits', credits: { spent: 7 } });
  expect(short.reasons[0]).toContain('1 suspected regression could not be confirmed');
  const broken = await deploy({ a: 'fe' });
  expect(broken).toMatchObject({ code: 4, verdict: 'incomplete' });
  expect(broken.case('a')).toMatchObject({ outcomes: ['failed', 'error', 'error'], unconfirmed: true });
});

test('a confirmed regression outranks running out', async () => {
  const { deploy } = await afterReleases([{}], { settings: { concurrency: 1 } });
  expect(await deploy({ a: 'f' }, '--budget', '11')).toMatchObject({ code: 1, causes: ['regression'] });
});

test('an unconfirmed fix never changes the verdict', async () => {
  const { deploy } = await afterReleases([{ a: 'f' }]);
  const run = await deploy({}, '--budget', '5');
  expect(run).toMatchObject({ code: 0, reasons: [] });
  expect(run.case('a')).toMatchObject({ change: 'fixed', unconfirmed: true });
});

test('min_score says when it has left cases out, or given them the benefit of the doubt', async () => {
  const ids = many(6);
  const options = { ids, cases: { c0: { known_failure: 'Ticket 7' } }, gate: { min_score: '90%' } };
  const { deploy } = await afterReleases([{}], options);
  expect((await deploy({ c0: 'f', c1: 'f' })).reasons.at(-1)).toBe(
    'Without the excused cases, the score is 4/5, under the min_score of 90%.',
  );
  expect((await deploy(each(ids.slice(1, 5), 'f'))).reasons.at(-1)).toMatch(/^The score is at best [23]\/6, under/);
});

test('a new case that fails blocks only under fail_on: new, and then not for one stumble', async () => {
  const { deploy, writeCases, configure } = await afterReleases([{ a: 'f' }]);
  writeCases(casesNamed([...'abcdef']));
  expect((await deploy({ a: 'f', f: 'f' }, '--preview')).code).toBe(0);
  configure({ gate: { fail_on: 'new' } });
  expect(await deploy({ a: 'f', f: 'f' }, '--preview')).toMatchObject({ code: 1, causes: ['new_failure'] });
  expect((await deploy({ a: 'f', f: 'fp' }, '--preview')).code).toBe(0);
  expect((await deploy({ a: 'f', b: 'f' }, '--preview')).causes).toEqual(['regression']);
});
