import { strToU8, unzipSync, zipSync } from 'fflate';
import { writeXlsx } from 'hucre';
import { expect, test } from 'vitest';
import { readCases } from '../../../src/config/cases/read.js';
import { describeProblem } from '../../../src/core/errors.js';
import { scratchFolder } from '../../rig/folder.js';

const HEADER = ['Input', 'Must contain'];

async function read(workbook) {
  const bytes = Array.isArray(workbook) ? await writeXlsx({ sheets: workbook }) : workbook;
  const folder = scratchFolder({ 'a.xlsx': bytes });
  const { cases, problems, warnings = [] } = await readCases({ patterns: ['.'], folder, cwd: folder, maxCases: 100 });
  return { cases, problems: problems.map(describeProblem), warnings: warnings.map(describeProblem) };
}

test('a sheet is read like a table, with each case at its row', async () => {
  const rows = [['Support tests'], [], HEADER, ['Two\nlines, "quoted"', '- a\r\n- b'], [], ['q', '007']];
  expect(await read([{ name: 'Cases', rows }])).toMatchObject({
    cases: [
      { line: 4, turns: [{ input: 'Two\nlines, "quoted"' }], must_contain: ['a', 'b'] },
      { line: 6, must_contain: ['007'] },
    ],
    problems: [],
    warnings: [],
  });
});

test.each([
  [0.4, '0%', '40%'],
  [40, '"$"#,##0.00', '$40.00'],
  [19.9, '0.00\\ [$€-407]', '19.90 €'],
  [123456789012, 'General', '123456789012'],
  [new Date('2026-03-01'), 'yyyy-mm-dd', '2026-03-01'],
])('%j in the format %s is read as it is shown', async (value, numFmt, shown) => {
  const cells = new Map([['1,1', { value, style: { numFmt } }]]);
  const { cases } = await read([{ name: 'Cases', rows: [HEADER, ['q', value]], cells }]);
  expect(cases).toMatchObject([{ must_contain: [shown] }]);
});

test('a merged cell counts in each of its rows', async () => {
  const merges = [{ startRow: 1, endRow: 2, startCol: 1, endCol: 1 }];
  const { cases } = await read([{ name: 'Cases', rows: [HEADER, ['q', 'a'], ['r']], merges }]);
  expect(cases).toMatchObject([{ must_contain: ['a'] }, { must_contain: ['a'] }]);
});

test('every sheet of cases is read, a fault names its sheet, and the other sheets are named', async () => {
  const { cases, problems, warnings } = await read([
    { name: 'Read me', rows: [['Ask sales before editing']] },
    { name: 'Returns', rows: [HEADER, ['q', 'a']] },
    { name: 'Old', rows: [HEADER, ['q', 'b']], hidden: true },
    {
      name: 'Billing',
      rows: [
        [...HEADER, 'critical'],
        ['r', 'c', true],
        ['s', 'd', 'maybe'],
      ],
    },
    { name: 'Empty', rows: [] },
  ]);
  expect(cases).toMatchObject([{ must_contain: ['a'] }, { must_contain: ['c'], critical: true }]);
  expect(problems).toEqual([expect.stringMatching(/^a.xlsx:3: In the sheet "Billing": critical must be/)]);
  expect(warnings).toEqual([expect.stringContaining('"Read me" was not read'), expect.stringContaining('hidden')]);
});

test('a small file that unpacks past the size limit is refused', async () => {
  const parts = unzipSync(await writeXlsx({ sheets: [{ name: 'Cases', rows: [HEADER] }] }));
  const packed = zipSync({ ...parts, 'xl/sharedStrings.xml': new Uint8Array(21 * 2 ** 20) }, { level: 1 });
  expect((await read(packed)).problems).toEqual([expect.stringContaining('Once unpacked')]);
});

test.each([
  ['text', strToU8('input\nq')],
  ['another kind of archive', zipSync({ 'a.txt': strToU8('q') })],
])('%s under the name of a workbook is refused', async (_, bytes) => {
  expect((await read(bytes)).problems).toEqual([expect.stringMatching(/^a.xlsx: .*Save it again as .xlsx/)]);
});

test('a cell in the last row and column costs no more than another', async () => {
  const files = unzipSync(await writeXlsx({ sheets: [{ name: 'Cases', rows: [HEADER, ['q', 'a']] }] }));
  const far = '<row r="1048576"><c r="XFD1048576" t="inlineStr"><is><t>x</t></is></c></row></sheetData>';
  const sheet = 'xl/worksheets/sheet1.xml';
  files[sheet] = strToU8(Buffer.from(files[sheet]).toString().replace('</sheetData>', far));
  expect((await read(zipSync(files))).problems).toEqual([expect.stringContaining('a.xlsx')]);
});
