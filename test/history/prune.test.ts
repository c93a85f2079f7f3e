import { describe, expect, test } from 'vitest';
import { createRemote, workTree } from '../rig/git.js';
import { createProject } from '../rig/project.js';
import { startAgent } from '../rig/servers.js';
import { open, PLACES, REF } from './places.js';
import { recordNext, sampleRun } from './records.js';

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

describe.each(PLACES)('a large run in the %s store', (_, createPlace) => {
  /** Three runs of three cases, of which the first failed and the second was fixed. */
  async function storeLargeRuns() {
    const place = createPlace();
    const history = await open(place.options);
    const record = sampleRun({ cases: 3 });
    for (const { shown } of record.cases) shown.turns[0].retrieval_context = ['A chunk. '.repeat(20_000)];
    record.cases[0].status = record.cases[0].shown.status = 'failed';
    record.cases[1].was = 'failed';
    for (const version of ['v1', 'v2', 'v3']) await history.append(() => ({ record: { ...record, version } }));
    const load = async (...args) => (await open(place.options)).load(...args);
    return { place, history: await open(place.options), record, load };
  }
  const listAnswered = ({ cases }) => cases.map(({ shown }) => Boolean(shown.turns[0]?.actual_output));

  test('comes back whole, or without the cases that passed as before', async () => {
    const { place, record, load } = await storeLargeRuns();
    expect((await load([1]))[0].cases).toMatchObject(
      record.cases.map(({ id, shown }) => ({ id, shown: { turns: shown.turns } })),
    );
    expect(place.files()['agents/support/runs/1.json']).not.toMatch(/A chunk|You have/);
    expect(listAnswered((await load([1], { skipsSteady: true }))[0])).toEqual([true, true, false]);
  });

  test('is pruned by deleting its transcripts', async () => {
    const { place, history, load } = await storeLargeRuns();
    const before = place.files();
    expect(await history.prune({ keep: 2 })).toEqual([1]);
    expect(listWhole(place.files()).join()).not.toContain('data/1-');
    expect(before).toMatchObject(place.files());
    const [pruned, kept] = await load([1, 2]);
    expect(pruned).toMatchObject({ pruned: true, cases: [{ status: 'failed' }, { was: 'failed' }, { id: 'case-2' }] });
    expect(listAnswered(kept)).toEqual([true, true, true]);
    expect(await history.prune({ keep: 2 })).toEqual([]);
  });

  test('that lacks one of its transcripts is refused by name, and pruning leaves the others', async () => {
    const { place, load } = await storeLargeRuns();
    const file = Object.keys(place.files()).find((name) => /data\/3-.*notable/.test(name));
    place.edit(file, null);
    await expect(load([3])).rejects.toMatchObject({ problems: [{ file: expect.stringContaining(file) }] });
    await (await open(place.options)).prune({ keep: 2 });
    expect(listWhole(place.files()).join()).toContain('data/3-');
  });

  test('that was given up leaves no text after the next pruning', async () => {
    const { place } = await storeLargeRuns();
    for (const file of ['runs/3.json', 'index.json']) place.edit(`agents/support/${file}`, null);
    await (await open(place.options)).prune({ erases: (id) => id === 'case-2' });
    expect(Object.values(place.files()).join()).not.toContain('keep order 2');
  });

  test.each([undefined, 2])('loses one case’s text in every file, with keep: %s', async (keep) => {
    const { place, history, load } = await storeLargeRuns();
    expect(await history.prune({ keep, erases: (id) => id === 'case-2' })).toEqual([1, 2, 3]);
    expect(Object.values(place.files()).join()).not.toContain('keep order 2');
    expect((await load([1, 3])).map(listAnswered)).toEqual([
      [!keep, !keep, false],
      [true, true, false],
    ]);
  });
});
