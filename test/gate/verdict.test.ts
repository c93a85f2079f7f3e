import { expect, test } from 'vitest';
import { casesNamed, scriptedProject } from '../rig/scripted.js';

const known = { known_failure: 'Ticket 7' };
const all = (letters) => Object.fromEntries([...'abcde'].map((id) => [id, letters]));

test.each([
  ['a failure', { a: 'f' }, {}, {}, 0, []],
  ['a critical failure', { a: 'f' }, { a: { critical: true } }, {}, 1, ['critical']],
  ['no pass at all', all('f'), {}, {}, 1, ['none_passed']],
  ['nothing but errors', all('e'), {}, { min_score: '80%' }, 4, ['errors']],
  ['an error', { a: 'e' }, {}, {}, 4, ['errors']],
  ['a critical error', { a: 'e' }, { a: { critical: true } }, {}, 4, ['errors']],
  ['a score at min_score', { a: 'f' }, {}, { min_score: '80%' }, 0, []],
  ['a score under min_score', { a: 'f' }, {}, { min_score: '81%' }, 1, ['min_score']],
  ['a score that only an error keeps under min_score', { a: 'f', b: 'e' }, {}, { min_score: '80%' }, 4, ['errors']],
  [
    'a score under min_score whatever the error hides',
    { a: 'f', b: 'f', c: 'e' },
    {},
    { min_score: '80%' },
    1,
    ['min_score', 'errors'],
  ],
  ['a failure under fail_on: any', { a: 'f' }, {}, { fail_on: 'any' }, 1, ['any_failure']],
  ['a known failure', { a: 'f' }, { a: { ...known, critical: true } }, { fail_on: 'any', min_score: '100%' }, 0, []],
  ['a known failure in error', { a: 'e' }, { a: known }, {}, 0, []],
  ['a block under fail_on: never', all('f'), {}, { fail_on: 'never' }, 0, ['none_passed']],
  [
    'a block and an error under fail_on: never',
    { a: 'f', b: 'e' },
    { a: { critical: true } },
    { fail_on: 'never' },
    4,
    ['critical', 'errors'],
  ],
])('with no baseline, %s', async (_, script, cases, gate, code, causes) => {
  const { deploy } = await scriptedProject({ cases, settings: { gate } });
  const run = await deploy(script);
  expect({ code: run.code, causes: run.causes.filter((cause) => cause !== 'stopped') }).toEqual({ code, causes });
});

test('a blocked run under fail_on: never keeps its verdict and is no baseline', async () => {
  const { deploy } = await scriptedProject({ settings: { gate: { fail_on: 'never' } } });
  await deploy();
  expect(await deploy({ a: 'f' })).toMatchObject({ code: 0, verdict: 'blocked' });
  expect((await deploy()).baseline).toBe('v1');
});

test('errors alone are never green, even in known failures', async () => {
  const { deploy } = await scriptedProject({ ids: ['a'], cases: { a: known } });
  expect(await deploy({ a: 'e' })).toMatchObject({ code: 4, reasons: ['No answer was checked.'] });
});

test('a case marked known_failure stops blocking, stays in the score, and is seen to pass again', async () => {
  const { deploy, writeCases, asked } = await scriptedProject({ ids: ['a', 'b'] });
  await deploy();
  writeCases(casesNamed(['a', 'b'], { a: known }));
  expect(await deploy({ a: 'f' })).toMatchObject({ code: 0, score: { passed: 1, total: 2 }, regressions: 0 });
  expect(asked('a')).toBe(1);
  expect((await deploy()).case('a')).toMatchObject({ change: 'fixed', ...known });
});

test('a case with only an input is asked and left out of the score; a suite of them is an error', async () => {
  const { deploy, writeCases, agent } = await scriptedProject();
  writeCases([...casesNamed(['a']), { id: 'bare', input: 'bare' }]);
  const run = await deploy();
  expect(run).toMatchObject({ code: 0, score: { passed: 1, total: 1, unscored: 1 } });
  expect(run.case('bare')).toMatchObject({ status: 'unscored', actual_output: 'right' });

  expect((await deploy({}, '--case', 'bare')).reasons[0]).toContain('No case can be scored');
  expect(agent.requests).toEqual([]);
});

test('errors in a row stop the run', async () => {
  const ids = Array.from({ length: 30 }, (_, index) => `c${index}`);
  const { deploy, agent } = await scriptedProject({ ids, settings: { concurrency: 1 } });
  const run = await deploy(Object.fromEntries(ids.slice(2).map((id) => [id, 'e'])));
  expect(run).toMatchObject({ code: 4, score: { passed: 2, errors: 5, not_run: 23 } });
  expect(run.reasons[0]).toContain('Stopped after 5 errors in a row');
  expect(agent.requests).toHaveLength(7);

  const scattered = await deploy(Object.fromEntries(ids.map((id, index) => [id, index % 5 ? 'e' : 'p'])));
  expect(scattered.score).toMatchObject({ passed: 6, errors: 24, not_run: 0 });
});

test('--case and --tag select, and a name that matches nothing is an error', async () => {
  const { deploy } = await scriptedProject({ cases: { b: { tags: ['refunds'] } } });
  expect((await deploy({}, '--case', 'a', '--tag', 'refunds')).cases.map(({ id }) => id)).toEqual(['a', 'b']);
  expect(await deploy({}, '--case', 'a', '--tag', 'refund')).toMatchObject({
    code: 2,
    reasons: ['No case has the tag "refund". The nearest is "refunds".'],
  });
});
