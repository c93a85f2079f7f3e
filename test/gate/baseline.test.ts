import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { casesNamed, scriptedProject } from '../rig/scripted.js';
import { startAgent } from '../rig/servers.js';

const IDS = [...'abcdefghijklmnopqrst'];
const failing = (ids) => Object.fromEntries([...ids].map((id) => [id, 'f']));
const listBlocking = ({ cases }) => cases.filter(({ blocking }) => blocking).map(({ id }) => id);

async function release(ids) {
  const project = await scriptedProject({ ids, settings: { gate: { confirm_new: true } } });
  await project.deploy();
  return project;
}

test('a case that a blocked release added is held to its pass there', async () => {
  const { deploy, writeCases } = await release([...'ab']);
  writeCases(casesNamed([...'abxyz']));
  expect((await deploy(failing('a'))).code).toBe(1);
  const run = await deploy(failing('xyz'));
  expect(listBlocking(run)).toEqual([...'xyz']);
  expect(run.reasons[0]).toBe('3 cases that passed on v2 now fail.');
});

test('a release in which every case failed excuses no break in a preview', async () => {
  const { deploy } = await release(IDS);
  expect((await deploy(failing(IDS))).code).toBe(1);
  const run = await deploy(failing(IDS.slice(5)), '--preview');
  expect(run).toMatchObject({ code: 1, regressions: 15 });
});

test('a preview that repeats all the failures of the live release inherits them, confirmed or not', async () => {
  const { deploy } = await release(IDS);
  const live = await deploy(failing('abcdef'));
  expect(live.cases.filter(({ unconfirmed }) => unconfirmed).length).toBeGreaterThan(0);
  expect((await deploy(failing('abcdef'), '--preview')).code).toBe(0);
  expect(listBlocking(await deploy(failing('abcdefg'), '--preview'))).toEqual(['g']);
});

test('a fix that is not merged yet turns no other pull request red, and one that is released ends the excuse', async () => {
  const { deploy } = await release([...'abc']);
  await deploy(failing('a'));
  expect((await deploy({}, '--preview')).code).toBe(0);
  expect(await deploy(failing('a'), '--preview')).toMatchObject({ code: 0, cases: [{ inherited_from: 'v2' }, {}, {}] });
  await deploy({});
  expect(listBlocking(await deploy(failing('a'), '--preview'))).toEqual(['a']);
});

test('a selection with no baseline exits 1 when a case fails', async () => {
  const { deploy } = await scriptedProject();
  expect((await deploy(failing('a'), '--preview', '--case', 'a', '--case', 'b')).code).toBe(1);
  expect((await deploy(failing('a'), '--preview', '--case', 'b')).code).toBe(0);
});

test('a check that applied in the baseline and no longer can is an error, until the settings switch it off', async () => {
  let chunks = ['Refunds take 5 days.'];
  const { url } = await startAgent(() => ({ answer: 'right', chunks }));
  const project = createProject({
    settings: { agent: { url, reply: { retrieved: '$.chunks' } } },
    cases: [{ id: 'a', input: 'a', must_contain: 'right', context: 'take 5 days' }],
  });
  expect((await project.run()).code).toBe(0);
  chunks = undefined;
  expect(await project.run()).toMatchObject({ code: 4, cases: [{ status: 'error' }] });
  project.write({ 'agent-gate.yml': { agent: { url } } });
  expect((await project.run()).code).toBe(0);
});
