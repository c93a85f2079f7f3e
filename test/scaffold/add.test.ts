import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { parseCases } from '../../src/config/cases/read.js';
import { createProject } from '../rig/project.js';
import { startAgent } from '../rig/servers.js';

const settings = { agent: { url: 'http://127.0.0.1:1' } };
const CASES = 'agent-tests/cases.yml';
const NEW = '{"input":"New"}';

test.each([
  ['an empty file', 'a.yml', '', '- input: New\n'],
  ['only comments', 'a.yml', '# soon', '# soon\n- input: New\n'],
  ['only a document mark', 'a.yml', '---\n', '---\n- input: New\n'],
  ['a list', 'a.yml', '# top\n-   input:   Old # why\n# end\n', '# top\n-   input:   Old # why\n# end\n- input: New\n'],
  ['a spaced list', 'a.yml', '- input: A\n\n- input: B\n', '- input: A\n\n- input: B\n\n- input: New\n'],
  ['an indented list', 'a.yml', '   - input: Old', '   - input: Old\n   - input: New\n'],
  ['CRLF and a BOM', 'a.yml', '\uFEFF- input: Old\r\n', '\uFEFF- input: Old\r\n- input: New\r\n'],
  [
    'kept line breaks',
    'a.yml',
    '- input: A\n\n- input: |+\n    B\n',
    '- input: A\n\n- input: |+\n    B\n- input: New\n',
  ],
  ['a closed document', 'a.yml', '- input: Old\n...\n', '- input: Old\n- input: New\n...\n'],
  ['cases:', 'a.yml', 'cases:\n    - input: Old\n', 'cases:\n    - input: Old\n    - input: New\n'],
  ['cases: and a key', 'a.yml', 'cases:\n- input: Old\nx-by: me\n', 'cases:\n- input: Old\n- input: New\nx-by: me\n'],
  ['a bare cases:', 'a.yml', 'cases: # soon\n', 'cases: # soon\n  - input: New\n'],
  ['cases: []', 'a.yml', 'cases: [] # soon\n', 'cases: # soon\n  - input: New\n'],
  [
    'a single case',
    'a.yml',
    '# top\ninput: |\n  Old\nid: x # why\n',
    '# top\n- input: |\n    Old\n  id: x # why\n- input: New\n',
  ],
  ['a case a document', 'a.yml', 'input: A\n---\ninput: B\n', 'input: A\n---\n- input: B\n- input: New\n'],
  ['flow style', 'a.yml', '[{input: Old}] # why\n', `[{input: Old}, ${NEW}] # why\n`],
  ['flow lines', 'a.yml', '[\n  {input: Old} # why\n]\n', `[\n  {input: Old}, # why\n  ${NEW}\n]\n`],
  ['a trailing comma', 'a.yml', '[\n  {input: Old}, # why\n]\n', `[\n  {input: Old}, # why\n  ${NEW}\n]\n`],
  ['empty JSON', 'a.json', '[]', '[\n  {\n    "input": "New"\n  }\n]'],
  [
    'JSON',
    'a.json',
    '[\n\t{\n\t\t"input": 1.10\n\t}\n]',
    '[\n\t{\n\t\t"input": 1.10\n\t},\n\t{\n\t\t"input": "New"\n\t}\n]',
  ],
  ['JSON cases', 'a.json', '{"cases": [{"input": "Old"}]}', `{"cases": [{"input": "Old"}, ${NEW}]}`],
  ['a single JSON case', 'a.json', '{"input": "Old"}\n', `[{"input": "Old"}, ${NEW}]\n`],
  ['JSON Lines', 'a.jsonl', '{"input": "Old"}', `{"input": "Old"}\n${NEW}\n`],
  ['CSV', 'a.csv', 'Suite\r\nId;Input\r\nx;Old', 'Suite\r\nId;Input\r\nx;Old\r\n;New\r\n'],
  ['TSV', 'a.tsv', 'input\ttags\nOld\tx\n', 'input\ttags\nOld\tx\nNew\t\n'],
])('the layout of %s is kept', async (_, name, before, after) => {
  const file = `agent-tests/${name}`;
  const project = createProject({ settings, files: { [file]: before } });
  expect(await project.json('add', '--input', 'New', '--file', file)).toMatchObject({ code: 0, file });
  expect(project.read(file)).toBe(after);
});

test('every flag reaches the case, as typed', async () => {
  const project = createProject({ settings });
  const flags = {
    id: ['007'],
    input: ['no', 'مرحبا\nسطر ثان'],
    'must-contain': ['1.10', 'a, b'],
    'must-not-contain': ['null'],
    rubric: ['Says: "yes" # really'],
    'expected-output': ['~'],
    context: ['- a fact'],
    'expected-tool': ['look_up'],
    'forbidden-tool': ['delete_*'],
    tag: ['on'],
    field: ['plan=a=b', '__proto__=1'],
  };
  const args = Object.entries(flags).flatMap(([flag, values]) => values.map((value) => `--${flag}=${value}`));
  const added = await project.json('add', ...args, '--critical');

  expect(added).toMatchObject({ id: '007', file: CASES, line: 1 });
  expect(added.notes.join()).toMatch(/needs a judge.*agent\.reply\.tools/);
  expect(parse(project.read(CASES), { version: '1.1' })).toEqual([
    {
      id: '007',
      turns: flags.input,
      must_contain: flags['must-contain'],
      must_not_contain: ['null'],
      rubric: flags.rubric,
      expected_output: '~',
      context: ['- a fact'],
      expected_tools: ['look_up'],
      forbidden_tools: ['delete_*'],
      tags: ['on'],
      fields: JSON.parse('{"plan": "a=b", "__proto__": "1"}'),
      critical: true,
    },
  ]);
});

test('any question comes back the same', async () => {
  const unit = fc.constantFrom(...'a1 \n\r\t:#-"\'\\|>&*!{[%@`\u001b\u007f\u0085\u00a0\u2028\uFEFFع😀', '---', ' #1');
  const inputs = fc.sample(fc.string({ unit, maxLength: 8 }), { seed: 1, numRuns: 60 }).filter((text) => text.trim());
  const project = createProject({ settings });
  for (const input of inputs) {
    project.writeCases('cases:\r\n    - input: Old\r\n');
    expect([input, (await project.cli('add', `--input=${input}`)).stderr]).toEqual([input, '']);
    expect((await parseCases(project.read(CASES), CASES)).cases[1].turns[0].input).toBe(input);
  }
});

test('a row takes lists, quotes and fields', async () => {
  const file = 'agent-tests/a.csv';
  const project = createProject({ settings, files: { [file]: 'input,Must contain,fields.plan\nOld,x,\n' } });
  await project.cli(
    'add',
    '--file',
    file,
    '--input',
    'A "b", c',
    '--must-contain',
    'x',
    '--must-contain',
    'y',
    '--field',
    'plan=pro',
  );
  expect(project.read(file)).toBe('input,Must contain,fields.plan\nOld,x,\n"A ""b"", c","x\ny",pro\n');
});

test('asking the same question again leaves the first case its id', async () => {
  const project = createProject({ settings });
  const first = await project.json('add', '--input', 'Hi', '--must-contain', 'a');
  const second = await project.json('add', '--input', 'Hi', '--must-contain', 'b');
  const { cases } = await parseCases(project.read(CASES), CASES);
  expect(cases.map(({ id }) => id)).toEqual([first.id, second.id]);
  expect(second.id).toBe(`${first.id}-2`);
});

test('a case outside the suite, or without a check, is flagged', async () => {
  const project = createProject({ settings });
  const { stdout } = await project.cli('add', '--input', 'Hi', '--file', 'elsewhere.yml');
  expect(stdout).toMatch(/will not run yet.*\n.*not scored/);
});

test.each([
  ['a taken id', ['--input', 'Hi', '--id', 'other'], 'other.csv:2'],
  ['no question', ['--must-contain', 'x'], 'either --input'],
  ['a blank flag', ['--input', 'Hi', '--expected-output', ''], '--expected-output is blank'],
  ['a phrase that matches everything', ['--input', 'Hi', '--must-contain', '\u200b'], 'every answer'],
  ['a field without a value', ['--input', 'Hi', '--field', 'plan'], 'NAME=VALUE'],
  ['a log flag without a log', ['--input', 'Hi', '--exchange', '1'], 'go with --from'],
  ['a missing column', ['--input', 'Hi', '--tag', 'x', '--file', 'agent-tests/other.csv'], 'no column for tags'],
  ['a broken file', ['--input', 'Hi', '--file', 'broken.yml'], 'broken.yml:1'],
  ['another kind of file', ['--input', 'Hi', '--file', 'notes.txt'], 'ends in one of'],
  ['a full suite', ['--input', 'Hi', '--config', 'full.yml'], 'max_cases: 2'],
])('%s is refused with nothing changed', async (_, flags, message) => {
  const files = {
    [CASES]: '- input: Old\n',
    'agent-tests/other.csv': 'id,input\nother,Old too\n',
    'broken.yml': '- inptu: Old\n',
    'notes.txt': 'Mine\n',
  };
  const project = createProject({ settings, files: { ...files, 'full.yml': { ...settings, max_cases: 2 } } });
  expect(await project.cli('add', ...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  for (const [name, text] of Object.entries(files)) expect(project.read(name)).toBe(text);
});

test.each([
  ['only a header', 'Input;Must contain\n', 'q;a\n'],
  ['row numbers', ',input,must_contain\n0,p,b\n', ',q,a\n'],
  ['vertical bars', 'input|must_contain\np|b\n', 'q|a\n'],
])('a table with %s gets a row in its own shape', async (_, text, row) => {
  const { cli, read } = createProject({ files: { 't.csv': text } });
  await cli('add', '--file', 't.csv', '--input', 'q', '--must-contain', 'a');
  expect(read('t.csv')).toBe(text + row);
});

test('ten commands at once keep ten cases', async () => {
  const project = createProject({
    settings: { agent: { url: 'http://127.0.0.1:1' } },
    cases: [{ input: 'Hi', must_contain: 'a' }],
  });
  const adding = Array.from({ length: 10 }, (_, index) =>
    project.cli('add', '--input', `Question ${index}`, '--must-contain', 'a'),
  );
  expect((await Promise.all(adding)).map(({ code }) => code)).toEqual(Array(10).fill(0));
  expect(project.read('agent-tests/cases.yml').match(/Question/g)).toHaveLength(10);
});

test('a sheet headed Question takes a case that looks like a formula as text', async () => {
  const agent = await startAgent(() => 'a');
  const files = {
    'agent-tests/cases.csv': 'Question,must_contain\nHi,a\n',
    'agent-tests/recording.json': '{"events": []}',
  };
  const project = createProject({ settings: { agent: { url: agent.url } }, files });
  expect(
    (await project.cli('add', '--input', '=1+1', '--must-contain', 'a', '--file', 'agent-tests/cases.csv')).code,
  ).toBe(0);
  expect(project.read('agent-tests/cases.csv')).toContain("'=1+1");
  expect((await project.run()).cases.map(({ input }) => input)).toEqual(['Hi', '=1+1']);
});
