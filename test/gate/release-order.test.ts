import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { casesNamed, scriptedProject } from '../rig/scripted.js';
import { serve } from '../rig/servers.js';

const [A, B, C] = ['a', 'b', 'c'].map((letter) => letter.repeat(40));
const onDay = (day) => ['--deployed-at', `2020-01-0${day}T00:00:00Z`];

test('releases deployed in the same instant keep the order of their runs', async () => {
  const { deploy } = await scriptedProject();
  await deploy({ a: 'f' }, ...onDay(1));
  await deploy({}, ...onDay(1));
  expect(await deploy({ a: 'f' }, ...onDay(1))).toMatchObject({ code: 1, baseline: 'v2' });
});

test('a release with nothing but errors uses up no number', async () => {
  const { deploy } = await scriptedProject({ ids: ['a'] });
  await deploy();
  await deploy({ a: 'e' });
  expect((await deploy()).score_line).toBe('v2: 1/1 · v1: 1/1');
});

test('a version that only starts like vN uses up no number', async () => {
  const { deploy } = await scriptedProject({ ids: ['a'] });
  await deploy();
  await deploy({}, '--agent-version', 'v2020.01.05');
  expect((await deploy()).version).toBe('v2');
});

test('a previewed commit keeps its label after a release', async () => {
  const { deploy } = await scriptedProject({ ids: ['a'] });
  await deploy({}, '--preview', '--commit', A);
  await deploy({}, '--commit', B);
  expect((await deploy({}, '--preview', '--commit', A)).version).toBe('v1-preview');
});

test.each([
  ['2.1', '2.10'],
  ['2.10', '2.1'],
])('version %s is not version %s', async (version, expected) => {
  const { url } = await serve(() => ({ version }));
  const { deploy } = await scriptedProject({ settings: { agent: { version: { url, wait: '1ms' } } } });
  expect(await deploy({}, '--agent-version', expected)).toMatchObject({ code: 4, causes: ['version_mismatch'] });
});

test.each([
  ['a mended preview is not told', ['--preview'], []],
  ['a release under the same version is told', ['--agent-version', 'v2'], ['An earlier run of v2 was blocked.']],
])('%s of the block on an earlier commit', async (_, flags, warnings) => {
  const { deploy } = await scriptedProject();
  await deploy({}, '--commit', A);
  await deploy({ a: 'f' }, '--commit', B, ...flags);
  expect((await deploy({}, '--commit', C, ...flags)).warnings).toEqual(warnings);
});

test.each([
  ['a preview', ['--preview']],
  ['a late run', onDay(1)],
])('the cases of %s are no edits for the audit log', async (_, flags) => {
  const { deploy, writeCases, json, configure, agent } = await scriptedProject({ ids: ['a', 'b'] });
  await deploy({}, ...onDay(2));
  writeCases(casesNamed(['a', 'other']));
  configure({ agent: { url: `${agent.url}/earlier` } });
  await deploy({}, ...flags);
  const { entries } = await json('audit');
  expect(entries.filter(({ run }) => run === 2).map(({ action }) => action)).toEqual(['ran']);
});

test('a preview that cannot be recorded keeps its verdict, with a warning', async () => {
  const { url } = await serve(() => {
    rmSync(join(project.folder, 'store'), { recursive: true });
    project.write({ store: 'A file where the folder would be.' });
    return { answer: 'right' };
  });
  const project = await scriptedProject({ ids: ['a'], settings: { agent: { url } } });
  expect(await project.run('--preview', '--history', 'store')).toMatchObject({
    code: 0,
    run: 0,
    warnings: [expect.stringContaining('could not be recorded')],
  });
});
