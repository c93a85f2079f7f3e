import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseCases, readCases } from '../../src/config/cases/read.js';
import { findCaseChanges } from '../../src/history/case-changes.js';
import { scratchFolder } from '../rig/folder.js';
import { createRemote, createRepository, gitEnv } from '../rig/git.js';

const ONE = 'agent-tests/one.yml';
const TWO = 'agent-tests/two.yml';
const ask = (id, must_contain = 'yes', more = {}) => ({ id, input: `About ${id}?`, must_contain, ...more });
const [a, b, c] = ['a', 'b', 'c'].map((id) => ask(id));

async function suiteIn(cwd) {
  return (await readCases({ patterns: ['agent-tests'], folder: cwd, cwd, maxCases: 10_000 })).cases;
}

async function changesIn(cwd, before, env = gitEnv) {
  const changes = await findCaseChanges({ before, now: await suiteIn(cwd), parseCases, cwd, env });
  return changes.map(({ action, id, author }) => `${author} ${action} ${id}`).sort();
}

/** A repository whose first commit, by `founder`, was released. */
async function released(files = { [ONE]: [a, b] }) {
  const repository = createRepository();
  repository.commit(files, { author: 'founder' });
  const before = await suiteIn(repository.folder);
  const by = (author, changed) => repository.commit(changed, { author });
  return { ...repository, before, by, changes: (env) => changesIn(repository.folder, before, env) };
}

test.each([
  [
    'each case has its own author',
    { adder: { [ONE]: [a, b, c] }, editor: { [ONE]: [ask('a', 'no'), b, c] }, remover: { [ONE]: [ask('a', 'no'), c] } },
    ['adder added c', 'editor changed a', 'remover removed b'],
  ],
  [
    'marking a known failure is a change',
    { marker: { [ONE]: [a, { ...b, known_failure: 'Later' }] } },
    ['marker changed b'],
  ],
  ['moving, tagging and reformatting are no change', { mover: { [ONE]: [{ ...b, tags: 'x' }], [TWO]: a } }, []],
  [
    'an edit outlasts a move to another file and format',
    {
      editor: { [ONE]: [ask('a', 'no'), b] },
      mover: { [ONE]: [b], 'agent-tests/a.json': JSON.stringify(ask('a', 'no')) },
    },
    ['editor changed a'],
  ],
  [
    'a removal from a file that the case had moved to',
    { mover: { [ONE]: [a], [TWO]: [b] }, remover: { [TWO]: null }, other: { [ONE]: { cases: [a] } } },
    ['remover removed b'],
  ],
  [
    'the last of several edits counts',
    { first: { [ONE]: [ask('a', 'no'), b] }, undoer: { [ONE]: [a, b] }, last: { [ONE]: [ask('a', 'no'), b] } },
    ['last changed a'],
  ],
  [
    'mending a broken file is not writing its cases',
    { adder: { [ONE]: [a, b, c] }, breaker: { [ONE]: '- [' }, mender: { [ONE]: [a, b, c] } },
    ['adder added c'],
  ],
  [
    'what happened while a file was broken is unknown',
    { breaker: { [ONE]: '- [' }, mender: { [ONE]: [a, c] } },
    ['unknown added c', 'unknown removed b'],
  ],
  [
    'other files in the commit do not matter',
    { remover: { [ONE]: [a], 'package.json': '{"name":"x"}', 'a b/ü.yml': '[' } },
    ['remover removed b'],
  ],
])('%s', async (_, commits, expected) => {
  const repository = await released();
  for (const [author, files] of Object.entries(commits)) repository.by(author, files);
  expect(await repository.changes()).toEqual(expected);
});

test('a first release names the commit of each case, through a renamed folder and from a subfolder', async () => {
  const repository = createRepository();
  const first = repository.commit({ 'old/حالات.yml': [a] }, { author: 'مؤلف' });
  const second = repository.commit({ 'old/حالات.yml': [a, b] }, { author: 'adder' });
  repository.commit({ 'old/حالات.yml': null, [`app/${ONE}`]: [a, b] }, { author: 'mover' });
  const cwd = join(repository.folder, 'app');
  expect(await findCaseChanges({ before: [], now: await suiteIn(cwd), parseCases, cwd, env: gitEnv })).toEqual([
    { action: 'added', id: 'a', author: 'مؤلف', commit: first },
    { action: 'added', id: 'b', author: 'adder', commit: second },
  ]);
});

test('twins in two files each have their author', async () => {
  const repository = await released({ [ONE]: { input: 'Same?', must_contain: 'one' } });
  repository.by('adder', { [TWO]: { input: 'Same?', must_contain: 'two' } });
  const changes = await changesIn(repository.folder, []);
  expect(changes.map((change) => change.split(' ')[0])).toEqual(['adder', 'founder']);
});

test('a merge passes on the authors of both sides, and answers for what it did itself', async () => {
  const [d, e, f] = ['d', 'e', 'f'].map((id) => ask(id));
  const { git, by, changes } = await released({ [ONE]: [a, b, c, d] });
  git('switch', '--quiet', '--create', 'side');
  by('side', { [ONE]: [ask('a', 'side'), c, d, e] });
  git('switch', '--quiet', 'main');
  by('main', { [ONE]: [a, b, ask('c', 'main'), d] });
  git('merge', '--quiet', '--no-commit', '--strategy=ours', 'side');
  by('merger', { [ONE]: [ask('a', 'side'), ask('c', 'main'), e, f] });
  expect(await changes()).toEqual([
    'main changed c',
    'merger added f',
    'merger removed d',
    'side added e',
    'side changed a',
    'side removed b',
  ]);
});

test('a merge that drops a case which the other side never had is its remover', async () => {
  const { git, by, folder } = await released();
  git('branch', 'side');
  by('adder', { [ONE]: [a, b, c] });
  const before = await suiteIn(folder);
  git('switch', '--quiet', 'side');
  by('side', { [TWO]: ask('d') });
  git('merge', '--quiet', '--no-commit', '--strategy=ours', 'main');
  by('merger', {});
  expect(await changesIn(folder, before)).toEqual(['merger removed c', 'side added d']);
});

test('uncommitted edits are unknown', async () => {
  const { by, write, changes } = await released();
  by('adder', { [ONE]: [ask('a', 'committed'), b, c] });
  write({ [ONE]: [ask('a', 'no'), c], [TWO]: ask('d') });
  expect(await changes()).toEqual(['adder added c', 'unknown added d', 'unknown changed a', 'unknown removed b']);
});

test('outside git every author is unknown', async () => {
  expect(await changesIn(scratchFolder({ [ONE]: [a] }), [])).toEqual(['unknown added a']);
});

test.each([
  [1, ['unknown added c', 'unknown changed a', 'unknown removed b']],
  [3, ['editor changed a', 'unknown added c', 'unknown removed b']],
  [4, ['adder added c', 'adder removed b', 'editor changed a']],
])('a checkout of depth %i names only what it proves', async (depth, expected) => {
  const remote = createRemote({ [ONE]: [a, b] });
  const before = await suiteIn(remote.clone().folder);
  remote.commit({ [ONE]: [a, c] }, { author: 'adder' });
  remote.commit({ [ONE]: [ask('a', 'no'), c] }, { author: 'editor' });
  remote.commit({ 'README.md': 'Words' }, { author: 'writer' });
  expect(await changesIn(remote.clone({ depth }).folder, before)).toEqual(expected);
});

test('git does not run when nothing changed, and runs four times however many commits there are', async () => {
  const { by, changes } = await released();
  const folder = scratchFolder({ git: `#!/bin/sh\necho "$1" >> "$CALLS"\nPATH='${gitEnv.PATH}' exec git "$@"\n` });
  chmodSync(join(folder, 'git'), 0o755);
  const env = { ...gitEnv, PATH: folder, CALLS: join(folder, 'calls') };
  expect(await changes(env)).toEqual([]);
  expect(existsSync(env.CALLS)).toBe(false);
  const ids = ['c', 'd', 'e', 'f', 'g'];
  for (const id of ids) by(`author-${id}`, { [`agent-tests/${id}.yml`]: ask(id) });
  expect(await changes(env)).toEqual(ids.map((id) => `author-${id} added ${id}`));
  expect(readFileSync(env.CALLS, 'utf8').trim().split('\n')).toHaveLength(4);
});

test('a cancelled job still names authors, but does not parse large files to find them', async () => {
  const { by, folder: cwd, before } = await released();
  const authors = async () => {
    const suites = { before, now: await suiteIn(cwd), parseCases, cwd, env: gitEnv, signal: AbortSignal.abort() };
    return (await findCaseChanges({ ...suites, parseCases })).map(({ author }) => author);
  };
  by('adder', { [ONE]: [a, b, c] });
  expect(await authors()).toEqual(['adder']);
  by('adder', { [ONE]: [a, b, ask('c', 'x'.repeat(300_000))] });
  expect(await authors()).toEqual(['unknown']);
});
