import { expect, test } from 'vitest';
import { casesNamed, scriptedProject } from '../rig/scripted.js';

const ids = (count, from = 0) => Array.from({ length: count }, (_, index) => `c${from + index}`);
const each = (some, value) => Object.fromEntries(some.map((id) => [id, value]));

async function released(count, scripts = [{}]) {
  const project = await scriptedProject({ ids: ids(count) });
  for (const script of scripts) await project.deploy(script);
  return project;
}

// Three stumbles have a chance of 2.2% and four of 0.7%.
test.each([
  [3, []],
  [4, ['broad_drop']],
])('after one clean release, %i stumbles in 20 give %j', async (stumbles, causes) => {
  const { deploy } = await released(20);
  expect((await deploy(each(ids(stumbles), 'fp'))).causes).toEqual(causes);
});

test('two stumbles are never broad, even in a suite of two', async () => {
  const { deploy } = await released(2);
  expect((await deploy(each(ids(2), 'fp'))).code).toBe(0);
});

test('errors are no part of a drop', async () => {
  const { deploy } = await released(20);
  expect(await deploy(each(ids(7), 'e'))).toMatchObject({ code: 4, causes: ['errors'] });
});

test.each([
  ['new cases', ids(28), {}, ids(8, 20)],
  ['cases just marked known_failure', ids(20), each(ids(8), { known_failure: 'Ticket 7' }), ids(8)],
])('failures of %s are no part of a drop', async (_, suite, extra, failing) => {
  const { deploy, writeCases } = await released(20);
  writeCases(casesNamed(suite, extra));
  expect(await deploy(each(failing, 'f'))).toMatchObject({ code: 0, causes: [] });
});

test.each([
  [2, 'noise, which makes a drop plausible', []],
  [3, 'broken, which excuses no drop', ['broad_drop']],
])('cases that only ever failed, %i times, are taken as %s', async (releases, _, causes) => {
  const failing = each(ids(10, 20), 'f');
  const { deploy } = await released(30, Array(releases).fill(failing));
  expect((await deploy({ ...failing, ...each(ids(6), 'fp') })).causes).toEqual(causes);
});

test.each([
  ['was blocked for something else', { c19: 'f' }, []],
  ['had its own drop accepted', each(ids(6), 'fp'), ['--accept', 'Meant']],
])('a preview answers for its drop when the live release %s', async (_, script, flags) => {
  const { deploy } = await released(20);
  await deploy(script, ...flags);
  expect(await deploy(each(ids(15), 'fp'), '--preview')).toMatchObject({ code: 1, causes: ['broad_drop'] });
});
