import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createRemote, gitEnv } from '../rig/git.js';
import { createProject } from '../rig/project.js';
import { casesNamed, scriptedProject } from '../rig/scripted.js';
import { serve, startAgent } from '../rig/servers.js';

const [A, B, C] = ['a', 'b', 'c'].map((letter) => letter.repeat(40));
const onDay = (day) => ['--deployed-at', `2020-01-0${day}T00:00:00Z`];
const replaced = { code: 2, reasons: [expect.stringContaining('v3 was deployed to the same address after v2')] };

/** v1 passed, v2 was blocked, and v3 is live. */
async function afterThreeReleases(settings) {
  const project = await scriptedProject({ settings });
  const live = { commit: A };
  const release = (commit, script, day) => {
    live.commit = commit;
    return project.deploy(script, '--commit', commit, ...onDay(day));
  };
  if (settings?.agent) {
    const { url } = await serve(() => ({ version: live.commit }));
    project.configure({ agent: { version: { url } } });
  }
  await release(A, {}, 1);
  expect(await release(B, { a: 'f' }, 2)).toMatchObject({ code: 1 });
  await release(C, {}, 3);
  return { ...project, live };
}

test.each([
  ['with the time of its deployment', onDay(2)],
  ['with nothing but its commit', []],
  ['to accept it', ['--accept', 'It was noise']],
])('a blocked release that is run again %s, after another is live, asks and changes nothing', async (_, flags) => {
  const { deploy, agent, json } = await afterThreeReleases();
  const before = await json('history');
  expect(await deploy({}, '--commit', B, ...flags)).toMatchObject(replaced);
  expect([agent.requests, await json('history')]).toEqual([[], before]);
});

test('it is asked where it has an address of its own, or is deployed anew', async () => {
  const { deploy, agent, configure } = await afterThreeReleases();
  configure({ agent: { url: `${agent.url}/v2` } });
  expect(await deploy({ a: 'f' }, '--commit', B, ...onDay(2))).toMatchObject({ code: 1, version: 'v2' });
  configure({});
  expect(await deploy({ a: 'f' }, '--commit', B, ...onDay(4))).toMatchObject({
    code: 1,
    version: 'v2',
    baseline: 'v3',
  });
});

test('an agent that reports its version decides, and is not waited for', async () => {
  const { deploy, agent, live } = await afterThreeReleases({ agent: {} });
  expect(await deploy({}, '--commit', B, ...onDay(2))).toMatchObject({ code: 2 });
  expect(agent.requests).toEqual([]);
  live.commit = B;
  expect(await deploy({ a: 'f' }, '--commit', B, ...onDay(2))).toMatchObject({ code: 1, version: B });
});

test('a release that is replaced while it is asked gets no score', async () => {
  let overtake = null;
  const agent = await startAgent(async () => {
    const now = overtake;
    overtake = null;
    await now?.();
    return 'right';
  });
  const { run, json } = createProject({
    settings: { agent: { url: agent.url }, concurrency: 1 },
    cases: casesNamed(['a', 'b']),
  });
  await run('--commit', A);
  overtake = () => run('--commit', C);
  expect(await run('--commit', B)).toMatchObject({ code: 4, causes: ['version_mismatch'] });
  expect((await json('history')).baseline).toBe('v2');
});

test('a release that finishes late is numbered between its neighbours', async () => {
  const { deploy, agent, configure } = await scriptedProject();
  await deploy({}, '--commit', A, ...onDay(1));
  await deploy({}, '--commit', C, ...onDay(3));
  configure({ agent: { url: `${agent.url}/late` } });
  expect(await deploy({}, '--commit', B, ...onDay(2))).toMatchObject({ code: 0, version: 'v1.1' });
  configure({});
  expect((await deploy({}, ...onDay(4))).score_line).toBe('v3: 5/5 · v2: 5/5 · v1.1: 5/5 · v1: 5/5');
});

test.each([
  ['on a laptop', {}, [], 'preview'],
  ['on a laptop with --release', {}, ['--release'], 'release'],
  ['in CI', { CI: 'true' }, [], 'release'],
])('a run against the shared history %s', async (_, env, flags, kind) => {
  const agent = await startAgent(() => 'right');
  const project = createProject({
    settings: { agent: { url: agent.url } },
    cases: casesNamed(['a']),
    env: { ...gitEnv, ...env },
  });
  const clone = createRemote({ 'agent-gate.yml': { agent: { url: agent.url } } }).clone();
  cpSync(`${clone.folder}/.git`, `${project.folder}/.git`, { recursive: true });
  const run = await project.run('--history', 'git', ...flags);
  expect(run).toMatchObject({ code: 0, kind, run: 1 });
  expect(run.warnings.join().includes('Add --release')).toBe(kind === 'preview');
});
