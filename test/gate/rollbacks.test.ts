import { expect, test } from 'vitest';
import { casesNamed, scriptedProject } from '../rig/scripted.js';

const [A, B] = ['a', 'b'].map((letter) => letter.repeat(40));
const V1 = ['--agent-version', 'v1'];

test.each([
  ['no commit', []],
  ['a short hash', ['--commit', A.slice(0, 7)]],
  ['its hash in capitals', ['--commit', A.toUpperCase()]],
])('an earlier version with %s is a rollback', async (_, flags) => {
  const { deploy } = await scriptedProject();
  await deploy({ a: 'f' }, '--commit', A);
  await deploy({}, '--commit', B);
  expect(await deploy({ a: 'f' }, ...V1, ...flags)).toMatchObject({ code: 0, rollback: { from: 'v2', loses: ['a'] } });
});

test('running the live version again is no rollback', async () => {
  const { deploy } = await scriptedProject();
  await deploy();
  await deploy({ a: 'f' }, ...V1);
  expect(await deploy({}, ...V1)).toMatchObject({ code: 0, rollback: null });
});

test('going back to a version that never passed does not turn it green', async () => {
  const { deploy } = await scriptedProject();
  await deploy();
  await deploy({ a: 'f' });
  await deploy();
  const again = ['--agent-version', 'v2', '--deployed-at', '2100-01-01T00:00:00Z'];
  expect(await deploy({ a: 'f' }, ...again)).toMatchObject({ code: 1, baseline: 'v3', rollback: null });
});

test('a rollback loses the passing cases that it drops, against the last release with results', async () => {
  const { deploy, writeCases } = await scriptedProject({ ids: ['a', 'failing'] });
  await deploy({ failing: 'f' });
  writeCases(casesNamed(['a', 'failing', 'later']));
  await deploy({ failing: 'f' });
  await deploy({}, '--budget', '0');
  expect((await deploy({}, ...V1, '--case', 'a')).rollback).toEqual({ from: 'v2', loses: [] });
  writeCases(casesNamed(['a', 'failing']));
  expect((await deploy({ failing: 'f' }, ...V1)).rollback).toEqual({ from: 'v2', loses: ['later'] });
});

test('a rollback pays to confirm no case that a later release edited, and answers for its own edits', async () => {
  const { deploy, writeCases, asked } = await scriptedProject();
  const edit = { must_contain: 'righ' };
  await deploy();
  writeCases(casesNamed([...'abc'], { a: edit }));
  await deploy();
  writeCases(casesNamed([...'abc'], { a: edit, b: edit }));
  expect(await deploy({ a: 'f', b: 'f' }, ...V1)).toMatchObject({ code: 1, regressions: 1 });
  expect([asked('a'), asked('b')]).toEqual([1, 20]);
});

test('the version to go back to is never the live one or a blocked one, and an incomplete run names none', async () => {
  const { deploy, json } = await scriptedProject();
  await deploy();
  await deploy();
  expect((await json('history')).rollback_to).toMatchObject({ version: 'v1' });
  await deploy({ a: 'f' });
  expect((await deploy({ a: 'f' })).rollback_to).toMatchObject({ version: 'v2' });
  expect(await deploy({ a: 'e' })).toMatchObject({ code: 4, rollback_to: null });
});

test('a newer case that passed in one rollback has to pass in the next', async () => {
  const { deploy, writeCases } = await scriptedProject({ ids: ['a'] });
  await deploy();
  writeCases(casesNamed(['a', 'later']));
  await deploy();
  expect((await deploy({}, ...V1)).case('later')).toMatchObject({ status: 'passed', newer: true });
  await deploy();
  expect(await deploy({ later: 'f' }, ...V1)).toMatchObject({ code: 1, rollback: { from: 'v3' }, regressions: 1 });
});
