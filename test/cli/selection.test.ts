import { expect, test } from 'vitest';
import { matchIds } from '../../src/engine/selection.js';
import { casesNamed, scriptedProject } from '../rig/scripted.js';

const listIds = ({ cases }) => cases.map(({ id }) => id);

test.each([
  ['refund-*', ['refund-1', 'refund-2', 'Refund-eu/late']],
  ['refund-?', ['refund-1', 'refund-2']],
  ['{hello,refund-2}', ['refund-2', 'hello']],
  ['*late', ['Refund-eu/late']],
  ['refund-[2]', ['refund-2']],
  ['size[s]', ['size[s]']],
  ['refund', []],
  ['HELLO', []],
  ['[', []],
  ['cafe\u0301', ['café']],
])('--case %s', (name, matches) => {
  const ids = ['refund-1', 'refund-2', 'Refund-eu/late', 'hello', 'size[s]', 'sizes', 'café'];
  expect(matchIds([name], ids)).toEqual(matches);
});

test('a glob selects cases, and one that matches nothing is refused', async () => {
  const { deploy, cli, agent } = await scriptedProject({ ids: ['refund-1', 'hello', 'refund-2'] });
  const refused = await cli('run', '--case', 'refund-*', '--case', 'billing-*');
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('an id that matches "billing-*"') });
  expect(agent.requests).toEqual([]);
  const run = await deploy({}, '--case', 'refund-*');
  expect([listIds(run), run.whole_suite]).toEqual([['refund-1', 'refund-2'], false]);
});

test('--failed shrinks as cases are fixed, and outlasts a run of another case', async () => {
  const { deploy, cli, json, asked, agent } = await scriptedProject();
  expect((await cli('run', '--failed')).stderr).toContain('No run is recorded');
  await deploy();
  await deploy({ a: 'f', b: 'f', c: 'e' }, '--preview');
  await deploy({}, '--preview', '--case', 'e');
  expect((await json('estimate', '--failed')).cases).toBe(3);
  expect((await json('estimate', '--failed', '--case', '{a,e}')).cases).toBe(1);

  const first = await deploy({ b: 'f' }, '--failed');
  expect([listIds(first), first.whole_suite, asked('d')]).toEqual([['a', 'b', 'c'], false, 0]);
  expect(listIds(await deploy({}, '--failed'))).toEqual(['b']);
  expect(await deploy({}, '--failed')).toMatchObject({ code: 2, reasons: [expect.stringContaining('nothing to ask')] });
  expect(agent.requests).toEqual([]);
  expect((await json('history')).baseline).toBe('v1');
});

test('--failed takes cases that were not run and renamed ones, and no new ones', async () => {
  const { deploy, writeCases } = await scriptedProject({ ids: ['a', 'b', 'c'] });
  await deploy({ a: 'f' }, '--preview', '--budget', '2');
  writeCases(casesNamed(['a', 'b', 'c', 'new'], { a: { id: 'renamed' } }));
  expect(listIds(await deploy({}, '--preview', '--failed'))).toEqual(['renamed', 'c']);
});

test('--verbose, and a run of one case, print the transcript', async () => {
  const { cli } = await scriptedProject({ ids: ['a', 'b'] });
  const countAnswers = async (...flags) => (await cli('run', ...flags)).stdout.match(/Answer +│ right/g)?.length;
  expect([await countAnswers(), await countAnswers('--verbose'), await countAnswers('--case', 'b')]).toEqual([
    undefined,
    2,
    1,
  ]);
});

test('a run that never started has no score, here or in the history', async () => {
  const { cli, deploy } = await scriptedProject();
  await deploy();
  const { code, stdout } = await cli('run', '--budget', '0');
  expect([code, stdout]).toEqual([3, expect.stringContaining('v2: not run · v1: 5/5')]);
  expect(stdout + (await cli('history')).stdout).not.toContain('0/5');
});
