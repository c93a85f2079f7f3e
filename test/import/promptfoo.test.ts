import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { imported } from './importing.js';

const importTests = (config, { files = {}, flags = [] } = {}) =>
  imported('p.yaml', { files: { 'p.yaml': config, ...files }, flags });

/** The second test keeps the suite scorable when nothing of the first carries over. */
async function importAssertions(assert, options = {}) {
  const other = { vars: { q: 'R' }, assert: [{ type: 'icontains', value: 'r' }] };
  const { cases, notes } = await importTests([{ vars: { q: 'Q' }, assert, options }, other]);
  const { id: _id, input: _input, ...checks } = cases[0];
  return { checks, notes };
}

test('a whole config: defaults, $ref, files, list variables and scenarios', async () => {
  const { cases, notes } = await imported(resolve('fixtures/import/promptfoo/promptfooconfig.yaml'));
  expect(cases).toMatchObject([
    { id: 'opening-hours', must_match: ['09:00'], rubric: ['Is friendly'], fields: { hour: '09', tone: 'friendly' } },
    { input: 'Do you sell tyres?', must_contain: [['yes', 'we do']], max_latency: '1500ms' },
    { input: 'Do you sell bells?', must_not_contain: ['as an AI'] },
    {
      id: 'chain-price',
      must_match: ['19\\.90'],
      must_contain: ['euro'],
      rubric: ['Gives one price'],
      tags: ['repairs', 'prices'],
    },
    { expected_output: 'Note: closed', match: 'exact', must_not_contain: ['as an AI', 'maybe'] },
    { id: 'Delivery', input: 'Do you deliver to Porto?', must_contain: ['Porto'] },
    { id: 'Delivery-2', input: 'Do you deliver to Ghent?', must_contain: ['Ghent'] },
  ]);
  expect(notes).toContain('Left out file://generate.py:tests');
  expect(notes).toContain('opening-hours: dropped javascript');
});

const is = (type, value, more = {}) => ({ type, value, ...more });
const USED = 'trajectory:tool-used';
const SEQUENCE = 'trajectory:tool-sequence';
const withArgs = (n) => is('trajectory:tool-args-match', { name: 'a', args: { n } });
const callOf = (n) => ({ name: 'a', args: { n } });

test.each([
  [[is('icontains', "{{ 'x' }} {% raw %}y{% endraw %} {{ q }}")], { must_contain: ['x y Q'] }],
  [[is('icontains', 'a, b')], { must_contain: ['a, b'] }],
  [
    [is('not-icontains-any', '"sorry, no","say ""no""" , \\o/')],
    { must_not_contain: ['sorry, no', 'say "no"'], must_not_match: ['/\\\\o\\//i'] },
  ],
  [[is('contains', 'Dag'), is('not-contains', 'DAG')], { must_match: ['Dag'], must_not_match: ['DAG'] }],
  [
    [{ type: 'assert-set', threshold: 0.5, assert: [is('icontains', 'a'), is('icontains', 'b')] }],
    { must_contain: [['a', 'b']] },
  ],
  [
    [{ type: 'assert-set', threshold: 0.5, assert: [is('llm-rubric', 'Declines'), is('icontains', 'b')] }],
    { rubric: [expect.stringMatching(/^At least 1 .*\n- Declines\n- The answer contains "b".$/)] },
  ],
  [[is('not-llm-rubric', 'Gives advice')], { rubric: ['The following is NOT true of the answer: Gives advice'] }],
  [
    [is('similar', 'A'), is('factuality', 'B')],
    { expected_output: 'A', rubric: [expect.stringMatching(/same as .*: B$/)] },
  ],
  [
    [is('context-recall', 'A'), is('context-relevance'), is('context-faithfulness')],
    { retrieval_rubric: [/hold this.*: A$/, /relevant/, /support/].map((words) => expect.stringMatching(words)) },
  ],
  [[is('factuality', 'A')], { expected_output: 'A' }],
  [[is('g-eval', ['a', 'b'])], { rubric: ['a', 'b'] }],
  [
    [
      { type: 'cost', threshold: 0.002 },
      { type: 'cost', threshold: 1 },
    ],
    { max_cost: '0.002' },
  ],
  [
    [is(USED, ['a', 'b']), withArgs('1'), withArgs('2')],
    { expected_tools: [callOf('1'), 'b', callOf('2')], tool_match: 'includes' },
  ],
  [
    [withArgs('1'), is(SEQUENCE, { mode: 'exact', steps: ['b', 'a'] })],
    { expected_tools: ['b', callOf('1')], tool_match: 'ordered' },
  ],
  [
    [is(`not-${USED}`, { pattern: 'delete_*' }), is(USED, { name: 'a', min: 0, max: 0 })],
    { forbidden_tools: ['delete_*', 'a'] },
  ],
])('%j carries over', async (assert, expected) => {
  expect((await importAssertions(assert)).checks).toEqual(expected);
});

test.each([
  is('regex', 'a('),
  is('javascript', 'true'),
  is('rouge-n', 'a'),
  is('contains-any', '"a, b'),
  is('constructor', 'a'),
  is('contains', ''),
  is('contains', '{{missing}}'),
  is('contains', '{{ q | upper }}'),
  is('contains', 'file://value.js'),
  is('contains', 'a', { weight: 0 }),
  is('contains', 'a', { transform: 'output.slice(5)' }),
  is(USED, { name: 'a', min: 2 }),
  is(USED, { pattern: 'a*' }),
  { type: 'assert-set', threshold: 0.5, assert: [is('contains', 'a'), is('rouge-n', 'b')] },
  { $ref: '#/nowhere' },
])('%j becomes no check, and is listed', async (assertion) => {
  const { checks, notes } = await importAssertions([assertion]);
  expect(checks).toEqual({});
  expect(notes).toMatch(/p-1: dropped .*\np-1: it has no check/);
});

test('a fixed context is what the answer must be faithful to, and not what the agent must fetch', async () => {
  const { cases } = await importTests([{ vars: { query: 'Q', context: 'C' }, assert: [is('context-faithfulness')] }]);
  expect(cases).toMatchObject([{ input: 'Q', context: ['C'], skip: ['retrieval'] }]);
});

test('a case that loses every check of its answer does not pass on speed', async () => {
  const { checks, notes } = await importAssertions([is('rouge-n', 'a'), { type: 'latency', threshold: 9 }]);
  expect(checks).toEqual({});
  expect(notes).toMatch(/p-1: nothing checks the answer.*not scored/);
});

test('quotes and brackets may continue at the indentation of their key', async () => {
  const text =
    '- vars:\n    q: "Where is\n    my order?"\n  assert:\n  - type: icontains-any\n    value: [\n    a,\n    b\n    ]\n';
  expect((await importTests(text)).cases).toEqual([
    { id: 'p-1', input: 'Where is my order?', must_contain: [['a', 'b']] },
  ]);
});

test('a variable of messages becomes the question and prior_messages, and --map makes a check of another', async () => {
  const before = [
    { role: 'user', content: 'Hi' },
    { role: 'assistant', content: 'Hello' },
  ];
  const tests = [{ vars: { messages: [...before, { role: 'user', content: 'Q' }], gold: 'A' } }];
  const { cases } = await importTests(tests, { flags: ['--map', 'messages=input', '--map', 'gold=expected_output'] });
  expect(cases).toMatchObject([{ prior_messages: before, input: 'Q', expected_output: 'A' }]);
});

test.each([
  ['output.answer', { must_match: ['a'], max_latency: '9ms' }],
  ['output.split(" ")[0]', {}],
])('checks under the transform %s', async (transform, expected) => {
  const { checks, notes } = await importAssertions([is('contains', 'a'), { type: 'latency', threshold: 9 }], {
    transform,
  });
  expect(checks).toEqual(expected);
  expect(notes).toContain('transform');
});

const assert = [is('icontains', '{{b}}')];

test.each([
  [
    'the one that the prompt uses',
    { prompts: ['Say {{ c }}'], tests: [{ vars: { question: 'x', b: 'y', c: 'Q' }, assert }] },
    [],
  ],
  ['the one with a usual name', [{ vars: { userQuery: 'Q', b: 'y', c: 'z' }, assert }], []],
  ['the one that no assertion uses', [{ vars: { a: 'Q', b: 'y' }, assert }], []],
  ['the one that is named', [{ vars: { question: 'x', b: 'Q' }, assert }], ['--input-var', 'b']],
  ['read from a file', [{ vars: { a: 'file://q.txt', b: 'y' }, assert }], []],
  ['in a file of variables', [{ vars: 'vars.yaml', assert }], []],
  ['a column of a table', { defaultTest: { assert }, tests: 'file://rows.csv' }, []],
  ['the only prompt', { prompts: ['Q'], tests: [{ assert: [is('icontains', 'a')] }] }, []],
])('the question is %s', async (_, config, flags) => {
  const files = { 'q.txt': 'Q\n', 'vars.yaml': { a: 'Q', b: 'y' }, 'rows.csv': 'a,b\nQ,y\n' };
  expect((await importTests(config, { files, flags })).cases).toMatchObject([{ input: 'Q' }]);
});

test('a test without the named variable asks its own, and is left out only when that is unclear', async () => {
  const tests = [{ a: 'P', c: 'x' }, { d: 'Q' }, { e: 'R', f: 'S' }].map((vars) => ({
    vars,
    assert: [is('icontains', 'a')],
  }));
  const { cases, notes } = await importTests(tests, { flags: ['--input-var', 'a'] });
  expect(cases.map(({ input }) => input)).toEqual(['P', 'Q']);
  expect(notes).toContain('it has no a, so it asks d');
  expect(notes).toContain('left out: its variable a holds no text to ask');
  expect(notes).toContain('keeps c under fields, sent only if agent.body uses them');
});

test.each([
  ['javascript', "output[0].function.name === 'find'", true],
  ['python', "output[0]['function']['name'] == 'find'", true],
  ['javascript', "JSON.parse(output).function.name === 'find'", false],
  ['javascript', "context.metadata.calls[0].function.name === 'find'", false],
  ['javascript', "output.includes('function name')", false],
])('%s that reads %s is left out: %s', async (type, code, isLeftOut) => {
  const tests = [{ vars: { q: 'Q' }, assert: [is(type, code), is('icontains', 'a')] }];
  const { cases, notes } = await importTests(tests, { flags: ['--code', 'checks.mjs'] });
  expect('passes_if' in cases[0]).toBe(!isLeftOut);
  expect(notes.includes('it uses tool calls as its output')).toBe(isLeftOut);
});

const lists = Object.fromEntries([...'abcdef'].map((name) => [name, [...'0123456789']]));

test.each([
  ['equal variables', [{ vars: { a: 'x', b: 'y' } }], [], 'a, b. Pick one with --input-var'],
  ['an unknown variable', [{ vars: { a: 'x' } }], ['--input-var', 'c'], 'one of: a'],
  ['a missing file', { tests: 'file://gone.csv' }, [], 'file://gone.csv: there is no such file'],
  ['a loop of $ref', { tests: [{ $ref: '#/tests' }] }, [], 'circle'],
  ['a file that includes itself', [{ vars: { a: 'x' } }, 'file://p.yaml'], [], 'circle'],
  ['a million combinations', [{ vars: lists }], [], 'over 100000 tests'],
])('%s: refused', async (_, config, flags, message) => {
  const result = await createProject({ files: { 'p.yaml': config } }).cli('import', 'p.yaml', ...flags);
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('a schema that cannot be used is dropped, and the other checks stay', async () => {
  const { checks, notes } = await importAssertions([is('contains-json', { type: 'text' }), is('icontains', 'a')]);
  expect(checks).toEqual({ must_contain: ['a'], json_schema: { type: expect.arrayContaining(['object']) } });
  expect(notes).toContain('dropped its schema, so any JSON passes: it is not a JSON Schema');
});
