import { expect, test } from 'vitest';
import { casesNamed, scriptedProject } from '../rig/scripted.js';

const known = { known_failure: 'Ticket 7' };
const each = (ids, value) => Object.fromEntries([...ids].map((id) => [id, value]));
const FOUR_IN_FIVE = { gate: { min_score: '80%' } };

test.each([
  ['a known failure that fails does not lift the score', { a: known }, { a: 'f', b: 'f' }, ['min_score']],
  ['an unscored case does not lift the score', { a: { must_contain: undefined } }, { b: 'f' }, ['min_score']],
  ['a known failure that passes counts', { a: known }, { b: 'f' }, []],
])('for min_score, %s', async (_, cases, script, causes) => {
  const { deploy } = await scriptedProject({ cases, settings: FOUR_IN_FIVE });
  expect((await deploy(script)).causes).toEqual(causes);
});

test('for min_score, an inherited failure does not lift the score', async () => {
  const { deploy, writeCases } = await scriptedProject({ ids: [...'abcd'], settings: FOUR_IN_FIVE });
  await deploy();
  await deploy({ a: 'f' });
  writeCases(casesNamed([...'abcde']));
  expect((await deploy({ a: 'f', e: 'f' }, '--preview')).causes).toEqual(['min_score']);
});

test('a score of exactly min_score passes, although 0.28 * 25 is a hair over 7', async () => {
  const ids = [...'abcdefghijklmopqrstuvwxzA'];
  const { deploy } = await scriptedProject({ ids, settings: { gate: { min_score: '28%' } } });
  expect(await deploy(each(ids.slice(7), 'f'))).toMatchObject({ code: 0, score: { passed: 7, total: 25 } });
});

test('an inherited failure of a critical case still blocks a preview', async () => {
  const { deploy } = await scriptedProject({ cases: { a: { critical: true } } });
  await deploy();
  await deploy({ a: 'f' });
  expect(await deploy({ a: 'f' }, '--preview')).toMatchObject({ code: 1, causes: ['regression', 'critical'] });
});

test('a release that never started does not end what previews inherit', async () => {
  const { deploy } = await scriptedProject();
  await deploy();
  await deploy({ a: 'f' });
  await deploy({}, '--budget', '0');
  expect((await deploy({ a: 'f' }, '--preview')).code).toBe(0);
});

test('--accept on a run that passes anyway accepts nothing', async () => {
  const { deploy } = await scriptedProject();
  expect(await deploy({}, '--accept', 'Meant')).toMatchObject({ code: 0, accepted: null });
});

test('a selection is not blocked for having no pass, and removes no case', async () => {
  const { deploy } = await scriptedProject();
  await deploy({ a: 'f' });
  expect(await deploy({ a: 'f' }, '--case', 'a')).toMatchObject({ code: 0, removed: [], removed_passing: [] });
});

test('errors in known failures do not stop the run', async () => {
  const options = { ids: [...'abcdefg'], cases: each('abcdef', known), settings: { concurrency: 1 } };
  const { deploy } = await scriptedProject(options);
  expect(await deploy(each('abcdef', 'e'))).toMatchObject({ code: 0, score: { passed: 1, errors: 6, not_run: 0 } });
});

test('fewer errors than there are cases under way do not stop the run', async () => {
  const { deploy } = await scriptedProject({ ids: [...'abcdef'], settings: { concurrency: 8 } });
  expect((await deploy(each('abcdef', 'e'))).causes).toEqual(['errors']);
});

test('a known failure that is edited is known to fail its new checks', async () => {
  const { deploy, writeCases } = await scriptedProject({ cases: { a: { ...known, must_not_contain: 'never' } } });
  await deploy({ a: 'f' });
  writeCases(casesNamed([...'abcde'], { a: { ...known, must_not_contain: 'wrong', critical: true } }));
  expect((await deploy({ a: 'f' })).code).toBe(0);
});
