import { expect, test } from 'vitest';
import { casesNamed, scriptedProject } from '../rig/scripted.js';

const ids = (count, from = 0) => Array.from({ length: count }, (_, index) => `c${from + index}`);
/** Every other case, since wrong answers in a row look like an outage. */
const spread = (count, from = 0) => ids(2 * count, from).filter((_, index) => index % 2 === 0);
const each = (some, value) => Object.fromEntries(some.map((id) => [id, value]));
const SHAKY = 'fp'.repeat(10);

async function released(count, scripts = [{}]) {
  const project = await scriptedProject({ ids: ids(count), settings: { concurrency: 1, gate: { confirm_new: true } } });
  for (const script of scripts) await project.deploy(script);
  return project;
}

test('a broad drop blocks although no one case is proved, and the score and the answers show it', async () => {
  const { deploy } = await released(20);
  expect((await deploy(each(spread(3), 'fp'), '--preview')).code).toBe(0);
  const run = await deploy(each(spread(8), SHAKY));
  expect(run).toMatchObject({ code: 1, causes: ['broad_drop'], score_line: 'v2: 12/20 · v1: 20/20' });
  expect(run.reasons[0]).toContain('8 of the 20 cases');
  expect(run.case('c0')).toMatchObject({ blocking: true, actual_output: 'wrong' });

  const innocent = await deploy(each(spread(8, 1), SHAKY), '--preview');
  expect(innocent).toMatchObject({ code: 0, warnings: [expect.stringContaining('inherited from v2')] });
});

test('what is plausible depends on the history', async () => {
  const { deploy } = await released(20, [each(ids(20), 'ppfpf')]);
  expect((await deploy(each(spread(8), SHAKY))).code).toBe(0);
});

test('one stumble in each of two cases is no broad drop', async () => {
  const { deploy } = await released(2);
  expect((await deploy(each(ids(2), 'fp'))).code).toBe(0);
});

test('errors are no part of a drop', async () => {
  const { deploy } = await released(20);
  expect(await deploy(each(spread(7), 'e'))).toMatchObject({ code: 4, causes: ['errors'] });
});

test.each([
  ['new cases', ids(28), {}, ids(8, 20)],
  ['cases just marked known_failure', ids(20), each(ids(8), { known_failure: 'Ticket 7' }), ids(8)],
])('failures of %s are no part of a drop', async (_, suite, extra, failing) => {
  const { deploy, writeCases } = await released(20);
  writeCases(casesNamed(suite, extra));
  expect(await deploy(each(failing, 'f'))).toMatchObject({ code: 0, causes: [] });
});

test('cases that always fail excuse no drop in the others', async () => {
  const failing = each(ids(10, 20), 'f');
  const { deploy } = await released(30, [failing, failing]);
  expect((await deploy({ ...failing, ...each(spread(8), SHAKY) })).causes).toEqual(['broad_drop']);
});

test.each([
  ['was blocked for something else', { c39: 'f' }, []],
  ['had its own drop accepted', each(spread(8, 1), SHAKY), ['--accept', 'Meant']],
])('a preview answers for its drop when the live release %s', async (_, script, flags) => {
  const { deploy } = await released(40);
  await deploy(script, ...flags);
  expect(await deploy(each(spread(19), SHAKY), '--preview')).toMatchObject({ code: 1, causes: ['broad_drop'] });
});

test('where only two cases pass, a lasting drop in both is broad', async () => {
  const failing = each(ids(3, 2), 'f');
  const { deploy } = await released(5, Array(8).fill(failing));
  expect(await deploy({ ...failing, ...each(ids(2), 'fpp'.repeat(7)) })).toMatchObject({
    code: 1,
    causes: ['broad_drop'],
  });
});
