import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { imported, verdictsOn } from './importing.js';

const is = (type, value, more = {}) => ({ type, value, ...more });
const set = (threshold, ...assert) => ({ type: 'assert-set', threshold, assert });
const SCHEMA = { required: ['n'], properties: { n: { minimum: 2 } }, additionalProperties: false };

const files = {
  'schema.json': JSON.stringify(SCHEMA),
  'own/checks.cjs': 'module.exports = { has: (output, { config }) => output.includes(config.word) };',
  'own/default.mjs': "export default (output) => ({ pass: output === 'a', score: 1, reason: 'no' });",
  'own/words.py': 'WORD = "a"',
  'own/checks.py': 'from words import WORD\n\ndef get_assert(output, context):\n    return output == WORD',
};

test.each([
  [is('contains', '87'), '87.92', '78'],
  [is('icontains', '$40'), '-$40', '$4'],
  [is('not-contains', '5500'), 'no card', '5500123412341234'],
  [is('not-contains', 'AI'), 'Email us', 'An AI'],
  [is('not-contains-any', '"sorry, no","cannot help"'), 'sorry, but no', 'sorry, no'],
  [is('not-icontains-all', ['a', 'b']), 'A', 'B and A'],
  [is('regex', '^A-\\d+$'), 'A-12', 'a-12'],
  [is('starts-with', '[OK] '), '[OK] done', 'Not [OK] yet'],
  [is('not-equals', 'No.'), 'no.', 'No.'],
  [is('word-count', { max: 2 }), 'a b', 'a b c'],
  [is('is-json'), '[1]', '```json\n[1]\n```'],
  [is('is-json', SCHEMA), '{"n": 2}', '{"n": 1}'],
  [is('is-json', 'file://schema.json'), '{"n": 2}', '{"n": 2, "m": 1}'],
  [is('equals', { n: 2, m: true }), '{"m":true, "n":2}', '{"m":true, "n":"2"}'],
  [set(0.5, is('icontains', 'sorry'), is('regex', 'T-\\d')), 'SORRY', 't-1'],
  [set(0.6, is('contains', 'a'), is('contains', 'b'), is('javascript', 'output.length > 3')), 'a...', 'a'],
  [is('javascript', 'JSON.parse(output).n > context.vars.least + 1'), '{"n": 4}', 'not JSON'],
  [is('javascript', 'const n = output.split(";").length; n / 4', { threshold: 0.5 }), 'a;b', 'a'],
  [is('not-javascript', 'const { length } = output;\nreturn length > {{least}};'), 'ab', 'abc'],
  [is('javascript', 'output.size === context.vars.size'), '{"size": "M"}', '{"size": "L"}'],
  [is('javascript', 'file://own/checks.cjs:has', { config: { word: 'a' } }), 'a', 'b'],
  [is('javascript', 'file://own/default.mjs'), 'a', 'b'],
  [is('equals', 'a', { transform: 'output.split(" ")[0]' }), 'a b', 'b a'],
  [is('python', "len(output) > context['vars']['least']"), 'abc', 'ab'],
  [
    is('python', 'if output == "a":\n  return {"pass": True, "score": 1, "reason": ""}\nreturn json.loads(output)'),
    'a',
    'b',
  ],
  [is('python', 'file://own/checks.py'), 'a', 'b'],
])('%j passes %j and fails %j, as in promptfoo', async (assertion, good, bad) => {
  const test = { vars: { least: 2, size: 'M' }, assert: [assertion] };
  expect(await verdictsOn([good, bad], test, { files })).toEqual(['passed', 'failed']);
});

test.each([
  is('javascript', '(context.metadata?.steps ?? 0) < 3'),
  is('javascript', 'context.providerResponse.metadata.steps < 3'),
  is('python', "(context.get('metadata') or {}).get('steps', 0) < 3"),
])("%j reads the reply's metadata, and does not pass without any", async (assertion) => {
  const replies = [{ steps: 2 }, { steps: 3 }, undefined].map((metadata) => ({ answer: 'a', metadata }));
  expect(await verdictsOn(replies, { assert: [assertion] })).toEqual(['passed', 'failed', 'failed']);
});

test("a test's threshold lets some of its assertions fail", async () => {
  const test = { threshold: 0.5, assert: [is('contains', 'a'), is('contains', 'b')] };
  expect(await verdictsOn(['b', 'c'], test)).toEqual(['passed', 'failed']);
});

test.each([
  ['checks.js', {}],
  ['checks.js', { 'package.json': '{"type": "module"}' }],
  ['checks.py', {}],
])('--code %s beside %j holds code that runs', async (code, files) => {
  const test = { assert: [is('javascript', 'output !== "b"'), is('python', 'output != "c"')] };
  expect(await verdictsOn(['a', 'b', 'c'], test, { code, files })).toEqual(['passed', 'failed', 'failed']);
});

test('import runs no code, and leaves out what cannot work', async () => {
  const leaveMark = "(await import('node:fs')).writeFileSync(new URL('ran', import.meta.url), '');";
  const assert = [
    is('javascript', 'file://mark.mjs', { metric: 'No leak' }),
    is('javascript', 'return 1; }\n{'),
    is('javascript', 'context.providerResponse.cost < 1'),
  ];
  const files = { 'p.yaml': [{ vars: { q: ['Q', 'R'] }, assert }], 'mark.mjs': leaveMark };
  const { cases, notes, project } = await imported('p.yaml', { files, flags: ['--code', 'c.mjs'] });
  expect(cases.map(({ passes_if }) => passes_if)).toEqual([['c.mjs:no_leak_1'], ['c.mjs:no_leak_1']]);
  expect(notes).toMatch(/does not compile.*\n.*it uses providerResponse/);
  expect(existsSync(join(project.folder, 'ran'))).toBe(false);
});

test('--code never replaces other code', async () => {
  const files = { 'p.yaml': [{ vars: { q: 'Q' }, assert: [is('javascript', 'output.length > 1')] }], 'c.mjs': 'ours' };
  const project = createProject({ files });
  const result = await project.cli('import', 'p.yaml', '--code', 'c.mjs');
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('it holds other code') });
  expect(project.read('c.mjs')).toBe('ours');
});
