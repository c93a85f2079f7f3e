import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { createProject } from '../../rig/project.js';
import { caseMessages, casesOf } from '../reading.js';

const fixtureCases = async (name) =>
  (await casesOf(readFileSync(`fixtures/input/${name}`, 'utf8'), name)).map(({ file, ...rest }) => rest);

test.each([
  ['cases.json', [2, 9, 16]],
  ['cases.jsonl', [1, 2, 3]],
  ['cases.csv', [2, 4, 5]],
  ['cases.tsv', [2, 3, 4]],
])('%s gives the same cases as YAML, at its own lines', async (name, lines) => {
  const fromYaml = await fixtureCases('cases.yml');
  expect(fromYaml.map(({ line }) => line)).toEqual([1, 7, 13]);
  expect(fromYaml[1]).toMatchObject({ must_contain: ['1.10'], fields: { plan: '007' }, max_cost: 0.05 });
  expect(await fixtureCases(name)).toEqual(fromYaml.map((one, index) => ({ ...one, line: lines[index] })));
});

describe('what an author may write', () => {
  test.each([
    ['must_contain: [1.10, 007, no, 0, null, 1e3]', { must_contain: ['1.10', '007', 'no', '0', 'null', '1e3'] }],
    ['Must contain: [[a, b], c]', { must_contain: [['a', 'b'], 'c'] }],
    ['mustNotContain: a, b', { must_not_contain: ['a, b'] }],
    ['forbidden_tools: a, b', { forbidden_tools: ['a', 'b'] }],
    ['forbidden_tools: "{get,put}_*"', { forbidden_tools: ['{get,put}_*'] }],
    ['expected_tools: []', { expected_tools: [] }],
    [
      'expected_tools: [a, { Name: b, args: { orderId: 1 } }]',
      { expected_tools: [{ name: 'a' }, { name: 'b', args: { orderId: '1' } }] },
    ],
    ['fields: { Must Contain: 1, constructor: x }', { fields: { 'Must Contain': '1', constructor: 'x' } }],
    ['critical: Yes\nask_once: 0', { critical: true, ask_once: false }],
    ['max_latency: 2.5s', { max_latency: 2500 }],
    ['max_latency: 800', { max_latency: 800 }],
    ['max_cost: 0,05', { max_cost: 0.05 }],
    ['tool_match: Ordered', { tool_match: 'ordered' }],
    ['known_failure: being rewritten', { known_failure: 'being rewritten' }],
    ['rubric: ${HOME} # a comment\nx-note: anything', { rubric: ['${HOME}'] }],
  ])('%j', async (keys, expected) => {
    expect(await casesOf(`input: q\n${keys}`)).toMatchObject([expected]);
  });

  test.each(['false', 'no', 'null'])('known_failure: %s excuses nothing', async (value) => {
    expect((await casesOf(`input: q\nknown_failure: ${value}`))[0]).not.toHaveProperty('known_failure');
  });

  test('__proto__ is a field like any other', async () => {
    const [{ fields }] = await casesOf('input: q\nfields: { __proto__: { a: 1 } }');
    expect(Object.entries(fields)).toEqual([['__proto__', { a: '1' }]]);
  });

  test('anchors, merge keys and several documents', async () => {
    const text =
      'x-polite: &polite\n  rubric: Kind\n  tags: a\ncases:\n  - <<: *polite\n    input: q\n    tags: b\n---\ninput: r\n---\n';
    expect(await casesOf(text)).toMatchObject([{ line: 5, rubric: ['Kind'], tags: ['b'] }, { line: 9 }]);
  });

  test("JSON's null is a key that was not supplied", async () => {
    const [read] = await casesOf('{"input": "q", "turns": null, "expected_tools": null}', 'a.json');
    expect(read).not.toHaveProperty('expected_tools');
  });

  test('any text survives YAML, JSON and JSON Lines', async () => {
    const unit = fc.oneof(
      fc.string({ unit: 'binary', maxLength: 1 }),
      fc.constantFrom(...' \t\n"\'\\:#-{}[],\u0085\u2028\u007f'),
    );
    await fc.assert(
      fc.asyncProperty(fc.string({ unit }), async (text) => {
        const written = { input: `q${text}` };
        const files = { 'a.json': JSON.stringify([written], null, '\t'), 'a.jsonl': JSON.stringify(written) };
        if (!/[\u007f-\u009f\ufffe\uffff]/.test(text)) files['a.yml'] = stringify(written);
        for (const [file, content] of Object.entries(files))
          expect((await casesOf(content, file))[0].turns).toEqual([written]);
      }),
      { seed: 1, numRuns: 100 },
    );
  });
});

describe('a slip gets one message, with its line and its fix', () => {
  test.each([
    ['input: q\nmust_contian: a', /^2: Unknown key "must_contian". Did you mean must_contain\?/],
    ['input: q\nconstructor: a', /^2: Unknown key "constructor"/],
    ['input: q\n__proto__: a', /^2: Unknown key "__proto__"/],
    ['input: q\nrubric: a\nrubric: b', /^3: "rubric" is already set on line 2/],
    ['input: q\nMust contain: a\nmust_contain: b', /^3: must_contain is set twice/],
    ['- input: q\n  turns: [a]', /^1: .*both input and turns/],
    ['- input: q\n- rubric: a', /^2: This case asks nothing/],
    ['input: q\nretrievalContext: a', /^2: .*context is the answer key.*what the agent fetched/],
    ...['actual_output', 'tools_called', 'latency_ms', 'cost'].map((key) => [
      `input: q\n${key}: 1`,
      /^2: .*filled in by the run/,
    ]),
    ['input: q\nmust_contain:\n  - a\n  - "\u0640\u200b"', /^4: must_contain\[1\] .*would match every answer/],
    ['input: q\nmust_contain: []', /^2: must_contain is an empty list/],
    ['input: q\nmust_contain: [[]]', /^2: must_contain\[0\] is an empty list/],
    ['input: q\nmust_not_contain:\ntags: a', /^2: must_not_contain is blank/],
    ['input: q\nexpected_tools:', /^2: expected_tools.* is blank/],
    ['input: q\nmust_not_contain: [[a, b]]', /^2: must_not_contain\[0\] must be text, not a list/],
    ['input: q\nknown_failure: true', /^2: known_failure needs a reason/],
    ['input: q\ncritical: maybe', /^2: critical must be true or false; found "maybe"/],
    ['input: q\nmax_cost: 1,500', /^2: max_cost must be a plain number/],
    ['input: q\nmax_latency: 2.5', /^2: max_latency must be a duration/],
    ['input: q\nmust_contain: {{fields.x}}', /^2: Put a value that starts with {{ in quotes/],
    ['input: q\nmust_contain: {{fields.x}} days', /^2: .*starts with {{ in quotes/],
    ['id: a\ninput: Question: with a colon', /^2: .*holds a colon in quotes/],
    ['turns:\n  - hi\n  - Note: with a colon', /^3: .*holds a colon, put it in quotes/],
    ['input: q\nrubric:\n  - Says: hello', /^3: rubric\[0\] must be text.*colon/],
    ['input: Where is order #1042?', /^1: YAML reads # as the start of a comment/],
    ['input: !urgent help', /^1: .*starts with !/],
    ['input: *bold*', /^1: .*starts with \* in quotes/],
    ['input: q\nfields: &a { b: *a }', /^2: This alias has no finished anchor/],
    ['- input: q\n\trubric: a', /^2: .*not tabs/],
    ['```yaml\ninput: q\n```', /Remove the ``` lines/],
    ['- id: a\n  input:\u00a0q\n  rubric: r', /non-breaking spaces/],
    ['- Just a question', /^1: A case must be a set of keys/],
    ['cases: [{ input: q }]\nrubric: a', /^2: Unknown key "rubric"/],
  ])('%j', async (text, message) => {
    expect(await caseMessages(text)).toEqual([expect.stringMatching(message)]);
  });

  test.each([
    ['a.json', '{\n"input": "a",\n"input": "b"}', /^3: "input" is already set on line 2/],
    ['a.json', '{\n"input": "a"\n"rubric": "b"}', /^3: This is not valid JSON/],
    ['a.json', '{"input": "a", "max_cost": NaN}', /^1: This is not valid JSON. It has no NaN/],
    ['a.json', '{\n"input": a}', /^2: This is not valid JSON/],
    ['a.json', '// cases\n[\n  {\n    "input": "a"\n  }\n]', /comments/],
    ['a.jsonl', '{"input": "a"}\n\n{"input": "b"', /^3: This is not valid JSON/],
    ['a.jsonl', '{\n  "input": "a"\n}', /one whole case on each line/],
  ])('%s: %j', async (file, text, message) => {
    expect(await caseMessages(text, file)).toEqual([expect.stringMatching(message)]);
  });
});

test('validate lists the faults of the settings and of every case file at once', async () => {
  const { cli } = createProject({
    settings: 'agent:\n  url: ftp://a\n  timout: 1s\n',
    cases: '- id: a\n  input: q\n  rubrik: r\n  critical: maybe\n',
    files: { 'agent-tests/more.jsonl': '{"input": "r"}\n{"id": "a", "input": "s"}' },
  });
  const { code, output } = await cli('validate');
  expect(code).toBe(2);
  for (const place of ['agent-gate.yml:2', 'agent-gate.yml:3', 'cases.yml:3', 'cases.yml:4', 'more.jsonl:2']) {
    expect(output).toContain(place);
  }
  expect(output).toContain('already used at agent-tests/cases.yml:1');
});

describe('ids and fingerprints', () => {
  const read = (...cases) => casesOf(stringify(cases, { aliasDuplicateObjects: false }));
  const ids = async (...cases) => (await read(...cases)).map(({ id }) => id);
  const [a, b, c] = ['a', 'b', 'c'].map((phrase) => ({ input: 'q', must_contain: phrase }));

  test('a default id depends on the question alone, and never changes, since history is keyed by it', async () => {
    expect(await ids(a)).toEqual(['ecdcb213']);
    expect(await ids({ turns: ['q\n'], rubric: 'r' })).toEqual(await ids(a));
    expect(await ids({ input: 'caf\u00e9 au\u00a0lait' })).toEqual(await ids({ input: 'cafe\u0301 au lait' }));
  });

  test('twins keep their ids when they are reordered or joined by another', async () => {
    const [first, second] = await ids(a, b);
    expect(first).not.toBe(second);
    expect((await ids(c, b, a)).slice(1)).toEqual([second, first]);
  });

  test('twins with their own fields keep their ids when their checks are edited', async () => {
    const [free, pro] = ['free', 'pro'].map((plan) => ({ fields: { plan } }));
    expect(await ids({ ...a, ...free }, { ...a, ...pro })).toEqual(await ids({ ...b, ...free }, { ...c, ...pro }));
  });

  test('exact copies, and a written id that looks like a default one, stay distinct', async () => {
    expect(new Set(await ids(a, a, a)).size).toBe(3);
    const [taken] = await ids(a);
    expect(await ids(a, { id: taken, input: 'r' })).toEqual([`${taken}-2`, taken]);
  });

  test('a fingerprint follows what is asked and expected, and nothing else', async () => {
    const base = { ...a, fields: { x: '1', y: '2' } };
    const [plain, ...others] = await read(
      base,
      { ...base, fields: { y: '2', x: '1' }, id: 'named', tags: 't', known_failure: 'why' },
      { ...base, must_contain: 'b' },
      { ...base, skip: 'must_contain' },
      { ...base, fields: { x: '1', y: '3' } },
    );
    expect(others.map(({ fingerprint }) => fingerprint === plain.fingerprint)).toEqual([true, false, false, false]);
  });
});

test('the known keys are listed once, however many are unknown', async () => {
  const messages = await caseMessages('input: q\nowner: a\nsprint: b');
  expect(messages.map((message) => message.includes('The keys here are'))).toEqual([true, false]);
});

test.each([
  ['repeated keys', () => 'a: b'],
  ['unknown keys', (n) => `a${n}: b`],
  ['faulty cases', () => '- rubric: b'],
])('a flood of %s is cut off after 1,000 problems', async (_, line) => {
  const messages = await caseMessages(Array.from({ length: 3000 }, (_, n) => line(n)).join('\n'));
  expect(messages).toHaveLength(1001);
  expect(messages.filter((message) => message.includes('more than 1,000 problems'))).toEqual([messages.at(-1)]);
});

test('a file that a case attaches is no case file, and one with misspelt keys is', async () => {
  const files = { 'agent-tests/a.txt': 'Terms', 'agent-tests/b.csv': 'question\nWhy?', 'agent-tests/c.json': '[1]' };
  const cases = [{ input: 'Read these', attachments: ['a.txt', 'b.csv', 'c.json'], must_contain: 'a' }];
  const project = createProject({ settings: { agent: { url: 'http://127.0.0.1:1' } }, cases, files });
  expect(await project.cli('validate')).toMatchObject({
    code: 0,
    stderr: '',
    stdout: expect.stringContaining('1 case'),
  });
  project.write({ 'agent-tests/more.yml': [{ inpt: 'Hi' }] });
  expect(await project.cli('validate')).toMatchObject({ code: 2, stderr: expect.stringContaining('more.yml:1') });
});
