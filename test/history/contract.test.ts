import { describe, expect, test } from 'vitest';
import { InvalidInput } from '../../src/core/errors.js';
import { summarizeRun } from '../../src/core/run.js';
import { encodeRun } from '../../src/history/record.js';
import { open, PLACES } from './places.js';
import { recordNext, sampleRun } from './records.js';

const INDEX = 'agents/support/index.json';
const AUDIT = 'agents/support/audit.json';
const RUN = 'agents/support/runs/2.json';
const added = (id) => ({ action: 'added', id, author: 'author', commit: 'a'.repeat(40) });

async function withRuns(place, count) {
  const history = await open(place.options);
  for (let run = 1; run <= count; run++) await recordNext(history, {}, [added(`case-${run}`)]);
  return place;
}

describe.each(PLACES)('the %s store', (_, createPlace) => {
  test('reading an empty history creates nothing', async () => {
    const place = createPlace();
    const history = await open(place.options);
    expect([await history.runs(), await history.audit(), await history.load([])]).toEqual([[], [], []]);
    expect(place.isUntouched()).toBe(true);
  });

  test('gives back what was stored, at once and after reopening', async () => {
    const place = createPlace();
    const history = await open(place.options);
    await history.checkWritable();
    const stored = [];
    for (let run = 1; run <= 8; run++) stored.push(await recordNext(history, { added_later: run }));
    expect(stored[1]).toEqual({ ...sampleRun({ version: 'v2', added_later: 2 }), run: 2, files: { states: [] } });
    for (const reader of [history, await open(place.options)]) {
      expect(await reader.runs()).toEqual(stored.map(summarizeRun));
      expect(await reader.load([8, 1])).toEqual([stored[7], stored[0]]);
    }
  });

  test('checking that it can write adds no run', async () => {
    const place = createPlace();
    await (await open(place.options)).checkWritable();
    expect(await (await open(place.options)).runs()).toEqual([]);
    expect(place.files()).toEqual({});
  });

  test('the audit log says who did what, and quotes no case', async () => {
    const place = createPlace();
    const changes = [added('__proto__'), { action: 'removed', id: 'old', author: 'unknown', commit: null }];
    const { finished_at, commit } = await recordNext(await open(place.options), { accepted: 'New policy' }, changes);
    const shared = { time: finished_at, version: 'v1', run: 1 };
    expect(await (await open(place.options)).audit()).toEqual([
      { ...shared, action: 'added', actor: 'author', commit: 'a'.repeat(40), case: '__proto__' },
      { ...shared, action: 'removed', actor: 'unknown', commit, case: 'old' },
      { ...shared, action: 'ran', actor: 'releaser', commit, verdict: 'passed' },
      { ...shared, action: 'accepted', actor: 'releaser', commit, reason: 'New policy' },
    ]);
    expect(place.files()[AUDIT]).not.toMatch(/How long|14 days/);
  });

  test('a run that was overtaken sees the newer runs and takes the next number', async () => {
    const place = await withRuns(createPlace(), 1);
    const slow = await open(place.options);
    await slow.runs();
    await recordNext(await open(place.options));
    await slow.checkWritable();
    expect(await recordNext(slow)).toMatchObject({ run: 3, version: 'v3' });
    expect(JSON.parse(place.files()[INDEX]).runs.map(({ version }) => version)).toEqual(['v1', 'v2', 'v3']);
  });

  test('racers with the very same record each keep theirs', async () => {
    const place = createPlace();
    const racers = await Promise.all([1, 2, 3].map(() => open(place.options)));
    await Promise.all(racers.map((history) => history.runs()));
    const stored = await Promise.all(racers.map((history) => history.append(() => ({ record: sampleRun() }))));
    expect(stored.map(({ run }) => run).sort()).toEqual([1, 2, 3]);
  });

  test('awkward agent names get folders that are safe and distinct on any file system', async () => {
    const place = createPlace();
    const names = ['support', 'Support', 'a/b', 'a-b', '..', '../up', '.git', 'con', 'دعم', '支援', 'x'.repeat(300)];
    for (const agent of names) await recordNext(await open({ ...place.options, agent }), { agent });
    const records = Object.entries(place.files()).filter(([name]) => name.endsWith('/runs/1.json'));
    expect(records.map(([, text]) => JSON.parse(text).agent).sort()).toEqual(names.sort());
    for (const [name] of records) expect(name).toMatch(/^agents\/(?!con\/)[a-z0-9_-]{1,64}\/runs\/1\.json$/);
  });

  test('keeps a run of 10,000 cases', async () => {
    const place = createPlace();
    const stored = await recordNext(await open(place.options), { cases: 10_000 });
    const [loaded] = await (await open(place.options)).load([1]);
    expect(loaded.cases).toHaveLength(10_000);
    expect(JSON.stringify(encodeRun(loaded).cases)).toBe(JSON.stringify(encodeRun(stored).cases));
  });

  const cutShort = (text) => text.slice(0, 40);
  const newer = (text) => text.replace('"format":2', '"format":3');
  test.each([
    ['a newer index', INDEX, newer, /format 3.*Upgrade agent-gate/],
    ['a lost run', RUN, () => null, /is missing.*delete its file under runs\/, and index\.json/],
    ['a run that lost a case', RUN, (text) => text.replace(/\n.*"case-0".*/, ''), /holds 1 of its 2 cases/],
    ['a cut run', RUN, cutShort, /not valid JSON/],
    ['a newer run', RUN, newer, /Upgrade agent-gate/],
    ['a run under the wrong name', RUN, (text) => text.replace('"run":2', '"run":1'), /holds run 1/],
    ['a case with no status', RUN, (text) => text.replace('"status":"passed",', ''), /cases\[0\]\.status/],
  ])('%s is an error that names the file and the fix', async (_, file, damage, message) => {
    const place = await withRuns(createPlace(), 2);
    place.edit(file, damage(place.files()[file]));
    const history = await open(place.options);
    const error = await history.load([2]).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InvalidInput);
    expect(error.problems).toEqual([{ file: expect.stringContaining(file), message: expect.stringMatching(message) }]);
  });

  test.each([
    ['a cut index', INDEX, cutShort],
    ['an empty index', INDEX, () => ''],
    ['a lost index', INDEX, () => null],
    ['an index that is a list', INDEX, () => '[]'],
    ['a wrong verdict', INDEX, (text) => text.replace('"passed",', '"fine",')],
    ['a number used twice', INDEX, (text) => text.replace('"run":2', '"run":1')],
    ['a cut audit log', AUDIT, cutShort],
    ['a lost audit log', AUDIT, () => null],
  ])('%s is rebuilt from the run files', async (_, file, damage) => {
    const place = await withRuns(createPlace(), 2);
    place.edit(file, damage(place.files()[file]));
    await recordNext(await open(place.options), {}, [added('case-3')]);
    const sortKeys = (files) => Object.entries(files).map(([name, text]) => [name, text.split(/[,{}]/).sort()]);
    expect(sortKeys(place.files())).toEqual(sortKeys((await withRuns(createPlace(), 3)).files()));
  });

  test('an audit log whose runs are gone is no empty history, and nothing is written over it', async () => {
    const place = await withRuns(createPlace(), 1);
    for (const file of [INDEX, 'agents/support/runs/1.json']) place.edit(file, null);
    const before = place.files();
    const history = await open(place.options);
    await expect(history.checkWritable()).rejects.toThrow('their files are gone');
    await expect(recordNext(history)).rejects.toThrow('their files are gone');
    expect(place.files()).toEqual(before);
  });

  test('states and a suite come back, and a file of them that lost a row is refused', async () => {
    const place = createPlace();
    const states = JSON.parse('{"a":{"version":"v1"},"__proto__":{"version":"v2"}}');
    const suite = { key: 'abc', listCases: () => [{ id: 'a' }] };
    const history = await open(place.options);
    for (const _ of [1, 2]) await history.append(() => ({ record: sampleRun(), states, suite }));
    const [first, second] = await (await open(place.options)).runs();
    expect(Object.entries(await history.loadStates(second))).toEqual(Object.entries(states));
    expect(await history.loadSuite(second)).toEqual([{ id: 'a' }]);
    expect(second.files.suite).toEqual(first.files.suite);
    const file = `agents/support/${second.files.states[0]}`;
    place.edit(file, place.files()[file].replace(/\n.*"id":"a".*/, ''));
    await expect((await open(place.options)).loadStates(second)).rejects.toThrow('holds 1 of its 2 rows');
  });

  test('the number of a run that was given up is not used again', async () => {
    const place = await withRuns(createPlace(), 2);
    place.edit(RUN, null);
    place.edit(INDEX, null);
    expect((await recordNext(await open(place.options))).run).toBe(3);
  });
});

test('both stores keep the same files', async () => {
  const [folder, git] = await Promise.all(PLACES.map(([, createPlace]) => withRuns(createPlace(), 2)));
  expect(Object.keys(folder.files()).sort()).toEqual([AUDIT, INDEX, 'agents/support/runs/1.json', RUN]);
  expect(git.files()).toEqual(folder.files());
});

test('a large run is split into files that GitHub takes, and comes back whole after pruning too', async () => {
  const place = PLACES[0][1]();
  const record = sampleRun({ cases: 9 });
  for (const { shown } of record.cases) shown.turns[0].actual_output = 'x'.repeat(6 * 2 ** 20);
  const history = await open(place.options);
  await history.append(() => ({ record: { ...record, kind: 'preview' } }));
  const sizes = Object.values(place.files()).map(({ length }) => length / 2 ** 20);
  expect(
    sizes
      .filter((size) => size > 1)
      .map(Math.round)
      .sort(),
  ).toEqual([18, 36]);
  expect((await history.load([1]))[0].cases).toEqual(record.cases);
  await recordNext(history);
  await history.prune({ keep: 1 });
  expect((await history.load([1]))[0].cases).toHaveLength(9);
  expect(Object.values(place.files()).join().length).toBeLessThan(2 ** 20);
});

test('a file in the place of the folder is an error', async () => {
  const place = PLACES[0][1]();
  place.edit('agents', 'text');
  await expect((await open(place.options)).runs()).rejects.toThrow(/\.agent-gate.*cannot be read.*--history/);
});
