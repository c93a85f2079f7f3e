import { expect, test } from 'vitest';
import { scriptedProject } from '../rig/scripted.js';

const many = (count) => Array.from({ length: count }, (_, index) => `c${index}`);
const each = (ids, letters) => Object.fromEntries(ids.map((id) => [id, letters]));

async function afterReleases(scripts, options) {
  const project = await scriptedProject(options);
  for (const script of scripts) expect((await project.deploy(script)).code).toBe(0);
  return project;
}

const PASTS = { short: [{}], steady: Array(8).fill({}), wobbly: [{}, { a: 'fp' }], failing: [{ a: 'f' }] };

test.each([
  ['short', 'f', 'regressed', 6],
  ['short', 'fp', 'flaky', 3],
  ['short', 'fffp', 'flaky', 7],
  ['short', 'fpf', 'regressed', 8],
  ['short', 'ffpfpfpfp', 'flaky', 9],
  ['short', 'fef', 'regressed', 7],
  ['steady', 'f', 'regressed', 6],
  ['steady', 'fp', 'flaky', 5],
  ['steady', 'fppfpfpfpfpf', 'regressed', 12],
  ['wobbly', 'f', 'regressed', 9],
  ['wobbly', 'fp', 'flaky', 2],
  ['wobbly', 'fffffffp', 'flaky', 11],
  ['wobbly', 'ffpfpfpf', 'regressed', 14],
  ['failing', 'p', 'fixed', 3],
  ['failing', 'pf', 'flaky', 3],
  ['failing', 'f', 'unchanged', 1],
])('after a %s track, attempts %s are %s after %i', async (past, letters, change, attempts) => {
  const { deploy, agent } = await afterReleases(PASTS[past], { ids: ['a', 'b'] });
  const run = await deploy({ a: letters });
  const failed = change === 'regressed' || (past === 'failing' && change !== 'fixed');
  expect(run.case('a')).toMatchObject({
    change,
    attempts,
    status: failed ? 'failed' : 'passed',
    actual_output: failed ? 'wrong' : 'right',
  });
  expect(run.code).toBe(change === 'regressed' ? 1 : 0);
  expect(run.credits.spent).toBe(attempts + 1);
  expect(new Set(agent.requests.map(({ body }) => body.conversation_id)).size).toBe(attempts + 1);
});

test.each([
  ['max_attempts: 1', { settings: { gate: { max_attempts: 1 } } }],
  ['ask_once on the case', { cases: { a: { ask_once: true } } }],
  ['ask_once on the agent', { settings: { agent: { ask_once: true } } }],
  ['critical', { cases: { a: { critical: true } } }],
])('with %s, one failure blocks', async (_, options) => {
  const { deploy, asked } = await afterReleases([{}], options);
  expect(await deploy({ a: 'fp' })).toMatchObject({ code: 1, regressions: 1 });
  expect(asked('a')).toBe(1);
});

test.each([
  [3, 'fpf', 'regressed'],
  [3, 'fp', 'flaky'],
  [2, 'fp', 'flaky'],
])('at max_attempts %i the majority decides: %s is %s', async (max_attempts, letters, change) => {
  const { deploy } = await afterReleases([{}], { settings: { gate: { max_attempts } } });
  expect((await deploy({ a: letters })).case('a')).toMatchObject({ change, attempts: max_attempts });
});

test('confirm_new keeps a lucky first pass out of the baseline', async () => {
  const { deploy } = await scriptedProject({ ids: ['lucky', 'sound'], settings: { gate: { confirm_new: true } } });
  const first = await deploy({ lucky: 'pf' });
  expect(first).toMatchObject({ code: 0, credits: { estimate: { expected: 2 }, spent: 6 } });
  expect(first.case('lucky')).toMatchObject({
    status: 'failed',
    change: 'new',
    outcomes: ['passed', 'failed', 'failed'],
  });
  expect(await deploy({ lucky: 'f' })).toMatchObject({ code: 0, credits: { spent: 2 } });
});

test('first attempts come first, then regressions, then fixes', async () => {
  const { deploy, agent } = await afterReleases([{ a: 'f' }], { ids: ['a', 'b', 'c'], settings: { concurrency: 1 } });
  await deploy({ b: 'fp' });
  expect(agent.requests.map(({ body }) => body.input).join('')).toBe('abcbbaa');
});

test('confirming stops once three regressions hold', async () => {
  const ids = many(10);
  const { deploy, agent } = await afterReleases([{}], { ids, settings: { concurrency: 1 } });
  const run = await deploy(each(ids.slice(1), 'f'));
  expect(run).toMatchObject({ code: 1, regressions: 9, complete: true });
  expect(run.cases.filter(({ unconfirmed }) => unconfirmed)).toHaveLength(6);
  expect(agent.requests).toHaveLength(10 + 3 * 5);
});

test('a regression that credits or errors leave in doubt neither blocks nor passes', async () => {
  const { deploy } = await afterReleases([{}], { settings: { gate: { fail_on: 'any', min_score: '100%' } } });
  const short = await deploy({ a: 'f' }, '--budget', '7');
  expect(short).toMatchObject({ code: 3, verdict: 'no_credits', credits: { spent: 7 } });
  expect(short.reasons[0]).toContain('1 suspected regression could not be confirmed');
  const broken = await deploy({ a: 'fe' });
  expect(broken).toMatchObject({ code: 4, verdict: 'incomplete' });
  expect(broken.case('a')).toMatchObject({ outcomes: ['failed', 'error', 'error'], unconfirmed: true });
});

test('a confirmed regression outranks running out', async () => {
  const { deploy } = await afterReleases([{}], { settings: { concurrency: 1 } });
  expect(await deploy({ a: 'f', b: 'f' }, '--budget', '11')).toMatchObject({
    code: 1,
    causes: ['regression', 'no_credits'],
  });
});

test('an unconfirmed fix never changes the verdict', async () => {
  const { deploy } = await afterReleases([{ a: 'f' }]);
  const run = await deploy({}, '--budget', '5');
  expect(run).toMatchObject({ code: 0, reasons: [] });
  expect(run.case('a')).toMatchObject({ change: 'fixed', unconfirmed: true });
});

test('a broad drop blocks although every case recovers; a few stumbles do not', async () => {
  const ids = many(20);
  const { deploy } = await afterReleases([{}], { ids });
  expect((await deploy(each(ids.slice(0, 3), 'fp'), '--preview')).code).toBe(0);
  const run = await deploy(each(ids.slice(0, 8), 'fp'));
  expect(run).toMatchObject({ code: 1, causes: ['broad_drop'], score: { passed: 20 } });
  expect(run.reasons[0]).toContain('8 of the 20 cases');

  const innocent = await deploy(each(ids.slice(8, 16), 'fp'), '--preview');
  expect(innocent).toMatchObject({ code: 0, warnings: [expect.stringContaining('inherited from v2')] });
});

test('what is plausible depends on the history', async () => {
  const ids = many(20);
  const stumbling = (from) => each(ids.slice(from, from + 3), 'fp');
  const steady = await afterReleases(Array(8).fill({}), { ids });
  expect((await steady.deploy(stumbling(0))).causes).toEqual(['broad_drop']);
  const noisy = await afterReleases([{}, ...[0, 3, 6, 9, 12, 15, 0].map(stumbling)], { ids });
  expect((await noisy.deploy(stumbling(3))).code).toBe(0);
});

test.each([
  [3, 'fef', 1],
  [3, 'fpe', 4],
  [4, 'fefp', 4],
  [2, 'fe', 4],
])(
  'at max_attempts %i, a majority stands only if no error could overturn it: %s exits %i',
  async (max_attempts, a, code) => {
    const { deploy } = await afterReleases([{}], { settings: { gate: { max_attempts } } });
    expect(await deploy({ a })).toMatchObject({ code, credits: { spent: 4 + max_attempts } });
  },
);

test('min_score says when it has left cases out, or given them the benefit of the doubt', async () => {
  const ids = many(6);
  const settings = { concurrency: 1, gate: { min_score: '90%' } };
  const { deploy } = await afterReleases([{}], { ids, cases: { c0: { known_failure: 'Ticket 7' } }, settings });
  expect((await deploy(each(ids.slice(1, 5), 'f'))).reasons.at(-1)).toBe(
    'The score is at best 3/6, under the min_score of 90%.',
  );
  expect((await deploy({ c0: 'f', c1: 'f' })).reasons.at(-1)).toBe(
    'Without the excused cases, the score is 4/5, under the min_score of 90%.',
  );
});
