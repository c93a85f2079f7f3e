import { expect, test } from 'vitest';
import { casesNamed, scriptedProject } from '../rig/scripted.js';
import { serve } from '../rig/servers.js';

test('a fix that was never confirmed does not have to last', async () => {
  const { deploy } = await scriptedProject();
  await deploy({ a: 'f' });
  expect((await deploy({}, '--budget', '3')).case('a')).toMatchObject({ change: 'fixed', unconfirmed: true });
  expect(await deploy({ a: 'f' })).toMatchObject({ code: 0, baseline: 'v1' });
});

test('a fix seen while the version changed does not have to last', async () => {
  const reported = ['v1', 'v1', 'v2', 'other', 'v3', 'v3'];
  const { url } = await serve(() => ({ version: reported.shift() }));
  const { deploy } = await scriptedProject({ settings: { agent: { version: { url } } } });
  await deploy({ a: 'f' });
  expect(await deploy()).toMatchObject({ causes: ['version_mismatch'], fixes: 1 });
  expect(await deploy({ a: 'f' })).toMatchObject({ code: 0, baseline: 'v1' });
});

test('at max_attempts, only passes make a fix', async () => {
  const { deploy } = await scriptedProject({ settings: { gate: { max_attempts: 3 } } });
  await deploy({ a: 'f', b: 'f' });
  const run = await deploy({ b: 'pff' });
  expect([run.case('a').change, run.case('b').change]).toEqual(['fixed', 'flaky']);
});

test('a critical case that fails while its fix is confirmed blocks', async () => {
  const { deploy } = await scriptedProject({ cases: { a: { critical: true } } });
  await deploy({ a: 'f' }, '--accept', 'Meant');
  const run = await deploy({ a: 'pfp' });
  expect(run).toMatchObject({ code: 1, causes: ['critical'] });
  expect(run.case('a')).toMatchObject({ status: 'failed', attempts: 2 });
});

test('editing a case starts a new record', async () => {
  const { deploy, writeCases } = await scriptedProject();
  await deploy();
  await deploy({ a: 'fp', b: 'fp' });
  writeCases(casesNamed([...'abc'], { a: { must_contain: 'righ' } }));
  const run = await deploy();
  expect([run.case('a').track, run.case('b').track]).toEqual(['ppppp', expect.stringMatching(/^p{5}fp+$/)]);
  expect(run.case('a').record).toEqual({ passes: 5, failures: 0 });
});

test('a confirmed fix starts a new record, so that it has to last', async () => {
  const { deploy } = await scriptedProject();
  for (const _ of Array(3)) await deploy({ a: 'f' });
  expect((await deploy()).case('a')).toMatchObject({ change: 'fixed', record: { failures: 0 } });
  expect(await deploy({ a: 'f' })).toMatchObject({ code: 1, regressions: 1 });
});

test("a copy of a case under a new id does not take the original's history", async () => {
  const { deploy, writeCases } = await scriptedProject({ ids: ['a'] });
  await deploy();
  writeCases(casesNamed(['a', 'copy'], { copy: { input: 'a' } }));
  const run = await deploy();
  expect([run.case('a').change, run.case('copy').change]).toEqual(['unchanged', 'new']);
});

test('a failing case that loses its checks leaves nothing unguarded', async () => {
  const { deploy, writeCases } = await scriptedProject({ ids: ['a', 'b'] });
  await deploy({ a: 'f' });
  writeCases(casesNamed(['a', 'b'], { a: { must_contain: undefined } }));
  expect((await deploy()).warnings.join()).not.toContain('can no longer be scored');
});

test('a run cancelled while it confirms a fix is not green', async () => {
  const answers = ['wrong', 'right'];
  const { url } = await serve(() => (answers.length > 0 ? { answer: answers.shift() } : project.cancel()));
  const project = await scriptedProject({ ids: ['a'], settings: { agent: { url } } });
  await project.run('--accept', 'Meant');
  expect(await project.run()).toMatchObject({ code: 4, causes: ['cancelled'], score: { passed: 1 } });
});
