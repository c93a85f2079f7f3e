import { describe, expect, test } from 'vitest';
import { createRemote, workTree } from '../rig/git.js';
import { createProject } from '../rig/project.js';
import { startAgent } from '../rig/servers.js';
import { open, PLACES, REF } from './places.js';
import { recordNext } from './records.js';

const BLOCKED = { verdict: 'blocked', exit_code: 1 };
const listWhole = (files) =>
  Object.keys(files)
    .filter((name) => files[name].includes('You have 14 days'))
    .sort();

describe.each(PLACES)('pruning the %s store', (_, createPlace) => {
  test('keeps the latest runs and the baseline whole, and of the others all but their transcripts', async () => {
    const place = createPlace();
    const history = await open(place.options);
    for (const changed of [{}, {}, {}, BLOCKED, BLOCKED]) await recordNext(history, changed);
    await recordNext(await open({ ...place.options, agent: 'other' }));
    const [before, [first]] = [place.files(), await history.load([1])];

    expect(await history.prune({ keep: 1 })).toEqual([1, 2, 4]);
    const after = place.files();
    expect(listWhole(after)).toEqual(
      ['other/runs/1', 'support/runs/3', 'support/runs/5'].map((name) => `agents/${name}.json`),
    );
    for (const name of ['agents/support/index.json', 'agents/support/audit.json'])
      expect(after[name]).toBe(before[name]);
    const facts = ({ score, cases }) => [
      score,
      cases.map(({ id, status, track, fingerprint }) => [id, status, track, fingerprint]),
    ];
    expect(facts((await history.load([1]))[0])).toEqual(facts(first));
    expect(await history.prune({ keep: 1 })).toEqual([]);
    expect((await recordNext(history)).run).toBe(6);
  });

  test('loses no run that is recorded during it, or that began before it', async () => {
    const place = createPlace();
    const [pruner, during, before] = await Promise.all([1, 2, 3].map(() => open(place.options)));
    for (let run = 1; run <= 4; run++) await recordNext(pruner);
    await before.runs();
    await Promise.all([pruner.prune({ keep: 1 }), recordNext(during)]);
    await recordNext(before);
    expect(listWhole(place.files())).toEqual(
      expect.arrayContaining([4, 5, 6].map((run) => `agents/support/runs/${run}.json`)),
    );
    expect((await (await open(place.options)).load([1, 5, 6])).map(({ pruned }) => pruned)).toEqual([
      true,
      undefined,
      undefined,
    ]);
  });

  test('an empty history stays untouched', async () => {
    const place = createPlace();
    expect(await (await open(place.options)).prune({ keep: 1 })).toEqual([]);
    expect(place.isUntouched()).toBe(true);
  });
});

test('in git no commit keeps a dropped transcript, and a run that lands just before the push stays', async () => {
  const remote = createRemote({ 'README.md': 'Code' });
  const direct = await open({ cwd: remote.clone().folder, location: 'git' });
  for (let run = 1; run <= 3; run++) await recordNext(direct);
  let racer = null;
  const origin = await remote.serve({
    token: 'a-token',
    async intercept(request) {
      if (request.url.endsWith('/git-receive-pack')) racer ??= recordNext(direct);
      await racer;
    },
  });
  const pruner = await open({ cwd: remote.clone({ url: origin.url }).folder, location: 'git', token: 'a-token' });
  expect(await pruner.prune({ keep: 1 })).toEqual([1]);
  expect((await racer).run).toBe(4);
  expect(remote.git('rev-list', '--count', REF)).toBe('1');
  expect(remote.git('grep', '-l', 'You have 14 days', REF).match(/\d\.json/g)).toEqual(['2.json', '3.json', '4.json']);
});

test('a pruned run still shows, and still is the baseline of a rollback', async () => {
  let answer = 'Within 14 days.';
  const agent = await startAgent(() => answer);
  const project = createProject({
    settings: { agent: { url: agent.url } },
    cases: [{ input: 'Returns?', must_contain: '14 days' }],
  });
  for (let run = 1; run <= 4; run++) await project.run();
  expect((await project.cli('history', 'prune')).code).toBe(2);
  expect((await project.cli('history', 'prune', '--keep', '1')).stdout).toContain('transcripts of 2 runs');
  const { stdout } = await project.cli('show', 'v1');
  expect(stdout).toContain('(pruned)');
  expect(stdout).toContain('✓ must_contain\n');
  answer = 'Never.';
  const rollback = await project.run('--agent-version', 'v1');
  expect(rollback).toMatchObject({ verdict: 'blocked', baseline: 'v1', cases: [{ change: 'regressed' }] });
  expect(rollback.cases[0].previous_output).toBeUndefined();
});

test('--case takes the text of a case out of every commit, and the case is still guarded', async () => {
  const live = { answer: 'Maria Lopez is right' };
  const agent = await startAgent((input) => (input === 'Hi' ? 'right' : live.answer));
  const remote = createRemote();
  const cases = [
    { id: 'personal', input: 'Where does Maria Lopez live?', must_contain: 'right' },
    { id: 'other', input: 'Hi', must_contain: 'right' },
  ];
  const project = createProject({ settings: { agent: { url: agent.url } }, cases });
  const { git } = workTree(project.folder);
  git('init', '--quiet');
  git('remote', 'add', 'origin', remote.path);
  const release = () => project.run('--history', 'git', '--release');
  await release();
  await release();
  const readAll = () => remote.git('log', '--patch', REF);
  expect(readAll()).toContain('Maria');
  expect((await project.cli('history', 'prune', '--case', 'personal', '--history', 'git')).code).toBe(0);
  expect(readAll()).not.toContain('Maria');
  live.answer = 'wrong';
  expect((await release()).verdict).toBe('blocked');
});
