import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { matchesName } from '../../src/github/deployment.js';
import { readInputs } from '../../src/github/inputs.js';
import { createHostedProject, inProject, manifest } from '../rig/action.js';

const read = (inputs) =>
  readInputs(Object.fromEntries(Object.entries(inputs).map(([name, value]) => [`INPUT_${name.toUpperCase()}`, value])));

test('action.yml, the code and the manual agree on inputs, defaults and outputs', () => {
  const declared = Object.fromEntries(Object.entries(manifest.inputs).map(([name, input]) => [name, input.default]));
  expect(Object.keys(read({}).inputs)).toEqual(Object.keys(declared));
  expect(read({ ...declared, 'github-token': '' })).toEqual(read({}));

  const manual = readFileSync(inProject('docs/action.md'), 'utf8');
  const rows = (title) => [
    ...manual
      .split(`## ${title}\n`)[1]
      .split('\n## ')[0]
      .matchAll(/^\| `(.+?)` \| (?:`(.+?)` )?/gm),
  ];
  expect(Object.fromEntries(rows('Inputs').map(([, name, value]) => [name, value]))).toEqual(declared);
  expect(rows('Outputs').map(([, name]) => name)).toEqual(Object.keys(manifest.outputs));
});

test.each([
  ['preview', 'yes'],
  ['comment', 'off'],
  ['allow-forks', '1'],
  ['budget', '-5'],
  ['budget', '1,000'],
  ['budget', '0x10'],
  ['url', 'shop.example.com'],
  ['environments', ' , '],
])('%s: %s is a problem, and takes the default', (name, value) => {
  expect(read({ [name]: value })).toEqual({
    inputs: read({}).inputs,
    problems: [{ message: expect.stringContaining(`"${name}" must be`) }],
  });
});

test('inputs are read as people type them', () => {
  const typed = {
    preview: 'True',
    check: 'FALSE',
    budget: ' 0 ',
    url: 'http://localhost:3000',
    environments: 'a,\n b c\n',
  };
  expect(read(typed)).toMatchObject({
    inputs: { preview: true, check: false, budget: 0, url: typed.url, environments: ['a', 'b c'] },
    problems: [],
  });
});

test.each([
  ['Production – shop', ['production*'], true],
  ['production/eu', ['production*'], true],
  ['review/.hidden/x', ['*'], true],
  ['Preview (web)', ['preview (*)'], true],
  ['Preview web', ['preview (*)'], false],
  ['[eu] prod', ['[EU] prod'], true],
  ['pre-production', ['production*'], false],
  ['staging', ['*', '!staging'], false],
  ['preview', ['!staging'], true],
])('the environment %s against %j is %s', (name, globs, expected) => {
  expect(matchesName(name, globs)).toBe(expected);
});

test.each([
  [{ defaults: false }, 'release'],
  [{ inputs: { preview: true } }, 'preview'],
  [{ environment: 'staging' }, 'preview'],
  [{ environment: 'staging', inputs: { preview: false } }, 'release'],
  [{ environment: 'LIVE-eu', inputs: { 'release-environments': 'live-*' } }, 'release'],
])('a deployment with %j is a %s', async (options, kind) => {
  const { github, deploy } = await createHostedProject();
  expect((await deploy(options)).record).toMatchObject({ kind, run: 1, verdict: 'passed' });
  expect(github.checks()).toHaveLength(1);
});

test('agent-version names the version, and history names the ref', async () => {
  const { remote, deploy } = await createHostedProject();
  const { outputs } = await deploy({ inputs: { 'agent-version': '1.10', history: 'git:refs/gate/other' } });
  expect(outputs['score-line']).toBe('1.10: 3/3');
  expect(remote.git('for-each-ref', '--format=%(refname)')).toBe('refs/gate/other\nrefs/heads/main');
});
