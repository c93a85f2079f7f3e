import { expect, test } from 'vitest';
import { parseCases } from '../../../src/config/cases/read.js';
import { createProject } from '../../rig/project.js';
import { caseMessages, casesOf } from '../reading.js';

test.each([
  ['commas', 'input,must_contain\n"Hi, there",a\n', 2],
  ['a byte-order mark, semicolons and CRLF', '\ufeffInput;Must contain\r\nHi, there;a\r\n', 2],
  ['old Mac line ends', 'input,mustContain\r"Hi, there",a\r', 2],
  ['tabs', 'input\tmust_contain\nHi, there\ta', 2],
  ["Excel's sep line", 'sep=;\ninput;must_contain\nHi, there;a', 3],
  ['a title and empty rows', '"Support tests,\nspring",\n,\n\ninput,must_contain\n,\n"Hi, there",a\n,\n', 7],
  ['empty columns at both ends', ',input,must_contain,,\n,"Hi, there",a,,', 2],
  ['a delimiter after every row', 'input,must_contain\n"Hi, there",a,', 2],
  ['padding', ' input , must_contain \n "Hi, there" , a ', 2],
  ['a repeated header', 'input,must_contain\ninput,must_contain\n"Hi, there",a', 3],
  ['row numbers, as pandas writes them', ',input,must_contain\n0,"Hi, there",a', 2],
  ['empty lines between the rows', '\ntitle\n\ninput,must_contain\n\n  \n,\n\n"Hi, there",a\n\n', 9],
  ['a code fence', '```csv\ninput,must_contain\n"Hi, there",a\n```', 3],
  ['a column of notes', 'input,must_contain,x-notes\n"Hi, there",a,ask sales', 2],
])('a table with %s', async (_, text, line) => {
  expect(await casesOf(text, 'a.csv')).toMatchObject([{ line, turns: [{ input: 'Hi, there' }], must_contain: ['a'] }]);
});

test.each([
  ['must_contain', '"a\r\n\r\nb"', { must_contain: ['a', 'b'] }],
  ['must_contain', '"[1.10, [""a"", ""b""]]"', { must_contain: ['1.10', ['a', 'b']] }],
  ['must_not_contain', '"- guarantee\n* promise\n•swear"', { must_not_contain: ['guarantee', 'promise', 'swear'] }],
  ['must_not_contain', '• guarantee • promise', { must_not_contain: ['guarantee', 'promise'] }],
  ['rubric', '"1. Greets\n2) Helps"', { rubric: ['Greets', 'Helps'] }],
  ['must_contain', '"-$40\n1. FC Köln\n**"', { must_contain: ['-$40', '1. FC Köln', '**'] }],
  ['must_contain', '[citation needed]', { must_contain: ['[citation needed]'] }],
  ['must_contain', '5" nail', { must_contain: ['5" nail'] }],
  ['expected_output', '"[1, 2]\nthree"', { expected_output: '[1, 2]\nthree' }],
  ['expected_tools', '[]', { expected_tools: [] }],
  ['tags', '"a, b"', { tags: ['a', 'b'] }],
  ['critical', 'TRUE', { critical: true }],
  ['Fields.Plan name', '007', { fields: { 'Plan name': '007' } }],
  ['fields', '"{""plan"": 1}"', { fields: { plan: '1' } }],
])('the column %s with the cell %j', async (header, cell, expected) => {
  expect(await casesOf(`input,${header}\nq,${cell}`, 'a.csv')).toMatchObject([expected]);
});

test.each([
  ['input,must_contian\nq,a\nr,b', /^1: Unknown key "must_contian"/],
  ['imput,rubric\nq,a\nr,b', /^1: Unknown key "imput"/],
  ['input,Answer\nq,a', /^1: "Answer" is not a key. Use expected_output/],
  ['input,Notes\nq,a', /^1: "Notes" is not a key. .*x-notes/],
  [',input\n14 days,q', /^2: This row has a cell with no header/],
  ['\ninput,rubric\n\n"q\n\nq",a\n\n"r,b\n\ns,c', /^8: The quotes in this row do not pair up/],
  ['input,rubric\n\n\n"q,a\nr,"b"\ns,c', /^4: The quotes in this row do not pair up/],
  ['input,critical\n"q\nq",no\nr,maybe', /^4: critical must be true or false/],
  ['input,rubric,rubric\nq,a,b', /^1: Two columns are named "rubric"/],
  ['input,rubric,Rubric\nq,a,b', /^1: rubric is set twice/],
  ['input,rubric\nq,a\nHi, there,a', /^3: This row has a cell with no header/],
  ['input,rubric,tags\nq,a,\nHi, there,a,', /^3: This row has a cell with no header/],
  ['input\nHi, there', /^2: This row has a cell with no header/],
  ['input,rubric\nq,a\n"r,b\ns,c', /^3: The quotes in this row do not pair up/],
  ['input,rubric\n"q,a\nr,"b"\ns,c', /^2: The quotes in this row do not pair up/],
  ['input,must_not_contain\nq,"[a, b]"', /^2: "must_not_contain" is not valid JSON/],
  ['input,must_not_contain\nq,[“a”]', /^2: "must_not_contain" is not valid JSON/],
  ['input,must_not_contain\nq,#NAME?', /^2: .*spreadsheet error/],
  [`${'\n'.repeat(50)}input\nq`, /^1: Put the header within the first 50 lines/],
  ['input,fields,fields.a\nq,{},1', /^1: fields is set twice/],
])('%j is refused', async (text, message) => {
  expect(await caseMessages(text, 'a.csv')).toEqual([expect.stringMatching(message)]);
});

test('a table has a limit of columns', async () => {
  const header = Array.from({ length: 1001 }, (_, column) => `fields.${column}`);
  expect(await caseMessages(`input,${header}\nq`, 'a.csv')).toEqual([expect.stringContaining('1,000 columns')]);
});

const rows = (count) => Array.from({ length: count }, (_, row) => `Question ${row},a\n`).join('');

test.each([
  ['one more column', 30, 'input,must_contain,tags\nq,a,b'],
  ['one more column, far down', 80, 'input,must_contain,tags\nq,a,b'],
  ['the columns swapped', 30, 'must_contain,input\na,q'],
  ['another check', 1, 'input,must_not_contain\nq,a'],
])('a second header with %s is refused', async (_, count, second) => {
  expect(await caseMessages(`input,must_contain\n${rows(count)}${second}`, 'a.csv')).toEqual([
    expect.stringMatching(`^${count + 2}: This row is a second header`),
  ]);
});

test('rows above the only header are named in a warning', async () => {
  const { cases, warnings } = await parseCases(`${rows(30)}input,must_contain\nq,a`, 'a.csv');
  expect(cases).toHaveLength(1);
  expect(warnings).toMatchObject([{ line: 1, message: expect.stringContaining('(30 rows) was taken for a title') }]);
});

test.each(['\n', ',,\r\n', '"","",""\n'])('a million rows of %j are read past', async (blank) => {
  const cases = await casesOf(`input,rubric,tags\nq,a,\n${blank.repeat(1_000_000)}r,b,`, 'a.csv');
  expect(cases.map(({ line }) => line)).toEqual([2, 1_000_003]);
});

test.each([
  [
    'a.csv',
    'input,must_not_contain\nq,"guarantee, promise"\nr,a;b',
    /^t\/a.csv:2: .*"guarantee, promise".*1 more case/,
  ],
  ['a.yml', 'input: q\nmust_not_contain: guarantee, promise', /^t\/a.yml:2: .* as one phrase/],
  ['a.csv', 'input,must_not_contain\nq,"[""sorry, no""]"\nr,"$1,000"', /^$/],
])('commas in must_not_contain: %s with %j', async (name, text, warning) => {
  const settings = { cases: 't', agent: { url: 'http://127.0.0.1:1' } };
  const { warnings } = await createProject({ settings, files: { [`t/${name}`]: text } }).json('validate');
  expect(warnings.join()).toMatch(warning);
});
