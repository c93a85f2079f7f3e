import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, truncateSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { casesNamed } from '../rig/scripted.js';
import { reply, startAgent, startJudge } from '../rig/servers.js';

const LOGS = '.agent-gate/agents/agent/logs';
const listLogs = ({ folder }) => (existsSync(join(folder, LOGS)) ? readdirSync(join(folder, LOGS)) : []);

/** Four cases with two judged criteria each. `onCall` sees each paid call before it is answered. */
async function setUp(more = {}) {
  const shop = { calls: [], onCall: () => undefined, answer: (id) => `right ${id}` };
  const pay = (what) => (shop.calls.push(what) && shop.onCall(what)) || undefined;
  const agent = await startAgent(async (id) => (await pay('answer')) ?? shop.answer(id));
  const judge = await startJudge(async () => (await pay('rating')) ?? 'met');
  const cases = casesNamed([...'abcd']).map((one) => ({ ...one, rubric: ['Is polite.', 'Is short.'] }));
  const create = (settings = more) =>
    createProject({
      settings: { agent: { url: agent.url }, judge: { url: judge.url, model: 'm' }, ...settings },
      ...{ cases, env: { SHOP_TOKEN: 'hunter2-hunter2' } },
    });
  const count = (what) => shop.calls.filter((call) => call === what).length;
  return Object.assign(shop, { create, count });
}

/** What a kill leaves is the disk as it is at that moment, with a log whose process is gone. */
function copyDisk(from, to) {
  cpSync(join(from.folder, '.agent-gate'), join(to.folder, '.agent-gate'), { recursive: true });
  for (const name of listLogs(to))
    renameSync(join(to.folder, LOGS, name), join(to.folder, LOGS, name.replace(/^\d+/, '4999999')));
}

/** Runs until the call with this number is under way. Returns the project as that leaves it. */
async function killAt(shop, project, call, settings, ...flags) {
  const left = shop.create(settings);
  shop.onCall = () => {
    if (shop.calls.length !== call) return;
    copyDisk(project, left);
    project.cancel();
  };
  await project.run(...flags);
  shop.calls.length = Math.min(call, shop.calls.length);
  shop.onCall = () => undefined;
  return left;
}

test('however often a run is killed, resuming it buys nothing twice but what was in flight', async () => {
  const shop = await setUp();
  const whole = await shop.create().run();
  const calls = shop.calls.length;
  expect([whole.code, calls]).toEqual([0, 60]);
  const kills = fc.uniqueArray(fc.integer({ min: 12, max: calls - 1 }), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(kills, fc.constantFrom(1, 3), async (points, concurrency) => {
    shop.calls.length = 0;
    let project = shop.create({ concurrency });
    for (const [index, point] of points.sort((a, b) => a - b).entries()) {
      project = await killAt(shop, project, point, { concurrency }, ...(index > 0 ? ['--resume'] : []));
    }
    const run = await project.run('--resume');
    expect(run).toMatchObject({ code: 0, version: 'v1', score: whole.score });
    expect(run.cases.map(({ attempts }) => attempts)).toEqual([5, 5, 5, 5]);
    expect(shop.calls.length).toBeLessThanOrEqual(calls + points.length * concurrency);
    expect(listLogs(project)).toEqual([]);
  });
  await fc.assert(property, { seed: 7, numRuns: 12 });
});

test('after a real SIGKILL the log is masked, and the resumed run has what both spent', async () => {
  const shop = await setUp({ concurrency: 1 });
  const project = shop.create();
  project.write({
    'agent-gate.yml': project.read('agent-gate.yml').replace('agent:', 'agent:\n  api_key: ${SHOP_TOKEN}'),
  });
  shop.answer = () => 'right hunter2-hunter2';
  const start = ['--import', createRequire(import.meta.url).resolve('tsx'), resolve('src/cli/index.ts')];
  const env = { PATH: process.env.PATH, SHOP_TOKEN: 'hunter2-hunter2' };
  const child = spawn(process.execPath, [...start, 'run', '--preview'], { cwd: project.folder, env });
  shop.onCall = async () => void (shop.calls.length === 6 && child.kill('SIGKILL') && (await once(child, 'close')));
  await once(child, 'close');
  const log = readFileSync(join(project.folder, LOGS, listLogs(project)[0]), 'utf8');
  expect([log.includes('right'), log.includes('hunter2')]).toEqual([true, false]);

  const run = await project.run('--resume');
  expect(run).toMatchObject({ code: 0, kind: 'preview', credits: { spent: 4 + 8 * 2 } });
  expect((await project.cli('show', '--run', '1')).stdout).toContain('20 credits');
  expect([shop.count('answer'), shop.count('rating')]).toEqual([4, 9]);
});

test('a line that a full disk cut short costs only itself', async () => {
  const shop = await setUp({ concurrency: 1 });
  const left = await killAt(shop, shop.create(), 7, undefined, '--preview');
  const file = join(left.folder, LOGS, listLogs(left)[0]);
  truncateSync(file, readFileSync(file).length - 20);
  expect(await left.run('--resume')).toMatchObject({ code: 0 });
  expect([shop.count('answer'), shop.count('rating')]).toEqual([5, 9]);
});

test('when the judge runs out of credit, the answers and ratings so far are not bought again', async () => {
  const shop = await setUp({ concurrency: 1 });
  const project = shop.create();
  shop.onCall = (what) =>
    what === 'rating' && shop.count('rating') === 4 && reply(402, { error: 'Insufficient credits' });
  expect(await project.run('--preview')).toMatchObject({ code: 3, score: { passed: 1 } });
  expect(await project.run('--resume')).toMatchObject({
    code: 0,
    score: { passed: 4 },
    credits: { calls: { answers: 2, ratings: 5 } },
  });
});

test('two resumes at once do not both pay', async () => {
  const shop = await setUp({ concurrency: 1 });
  const project = shop.create();
  expect(await project.run('--preview', '--budget', '5')).toMatchObject({ code: 3 });
  const runs = await Promise.all([project.run('--resume'), project.run('--resume')]);
  expect(runs.map(({ code }) => code).sort()).toEqual([0, 2]);
  expect(shop.count('answer')).toBe(4);
});

test('the log of a run that is still going is not resumed', async () => {
  const shop = await setUp({ concurrency: 1 });
  const project = shop.create();
  let second = null;
  shop.onCall = async () => {
    if (shop.calls.length === 7) second = await project.run('--resume');
  };
  expect(await project.run('--preview')).toMatchObject({ code: 0 });
  expect(second).toMatchObject({ code: 2, reasons: [expect.stringContaining('no stopped run')] });
});

test('under hide_answers the log holds no answer', async () => {
  const shop = await setUp({ concurrency: 1, hide_answers: true });
  shop.answer = () => 'right and private';
  const left = await killAt(shop, shop.create(), 6, undefined, '--preview');
  expect(readFileSync(join(left.folder, LOGS, listLogs(left)[0]), 'utf8')).not.toContain('private');
  expect(await left.run('--resume')).toMatchObject({ code: 0, score: { passed: 4 } });
});

test('a whole run takes the place of a killed one', async () => {
  const shop = await setUp({ concurrency: 1 });
  const left = await killAt(shop, shop.create(), 6, undefined, '--preview');
  await left.run('--preview');
  expect(listLogs(left)).toEqual([]);
  expect(await left.run('--resume')).toMatchObject({ code: 2 });
});
