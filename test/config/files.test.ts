import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readCases } from '../../src/config/cases/read.js';
import { describeProblem } from '../../src/core/errors.js';
import { scratchFolder } from '../rig/folder.js';

const one = 'input: q';

async function read(folder, patterns = ['t'], maxCases = 100) {
  const { cases, problems } = await readCases({ patterns, folder, cwd: folder, maxCases });
  return { files: cases.map(({ file }) => file), messages: problems.map(describeProblem) };
}

test('a folder is read whole and in order, past the files that hold no cases', async () => {
  const folder = scratchFolder({
    't/b.YAML': one,
    't/a/z.yml': one,
    't/[c].csv': 'input\nq',
    't/[c].xlsx': '',
    't/later.yml': '# none yet',
    ...Object.fromEntries(
      ['README.md', '.DS_Store', '~$c.xlsx', 'b.yml~', 'agent-gate.yml'].map((name) => [`t/${name}`, 'x']),
    ),
  });
  symlinkSync(join(folder, 't'), join(folder, 't/loop'));
  expect(await read(folder)).toEqual({ files: ['t/[c].csv', 't/a/z.yml', 't/b.YAML'], messages: [] });
});

test('patterns keep their order, and a file matched twice is read once', async () => {
  const folder = scratchFolder({ 't/a.yml': one, 't/b.yml': one, 't/c/d.yml': one });
  const { files } = await read(folder, ['./t/b.yml', 't/**/*.yml', 't/']);
  expect(files).toEqual(['t/b.yml', 't/a.yml', 't/c/d.yml']);
});

test.each([
  ['a missing folder', {}, ['t'], /No cases: "t" matches no case file/],
  ['one pattern of two that matches nothing', { 't/a.yml': one }, ['t', 'u/*.yml'], /"u\/\*.yml" matches no/],
  ['only empty files', { 't/a.yml': '', 't/b.json': '[]', 't/c.csv': 'input' }, ['t'], /No cases were found/],
  ['an old workbook', { 't/a.yml': one, 't/b.xls': '' }, ['t'], /^t\/b.xls: .*as .xlsx/],
  ['a hidden extension', { 't/a.yml': one, 't/b.yml.txt': one }, ['t'], /^t\/b.yml.txt: .*Rename it/],
  ['Windows-1252', { 't/a.csv': Buffer.from('input\ncafé', 'latin1') }, ['t'], /^t\/a.csv: This file is not UTF-8/],
  ['UTF-16', { 't/a.yml': Buffer.from(`\ufeff${one}`, 'utf16le') }, ['t'], /not UTF-8/],
  ['UTF-16 without a mark', { 't/a.yml': Buffer.from(one, 'utf16le') }, ['t'], /not UTF-8/],
])('%s is a problem', async (_, files, patterns, message) => {
  expect((await read(scratchFolder(files), patterns)).messages).toEqual([expect.stringMatching(message)]);
});

describe('limits', () => {
  const chain = (count, link) =>
    ['x-0: &a0 a', ...Array.from({ length: count }, (_, n) => `x-${n + 1}: &a${n + 1} ${link(`*a${n}`)}`)].join('\n');

  test.each([
    ['size', () => `input: ${'a'.repeat(21 * 2 ** 20)}`, /limit of 20 MB/],
    ['values', () => `[${'a,'.repeat(500_001)}]`, /lines and separators/],
    ['pairs', () => 'a: b\n'.repeat(250_001), /lines and separators/],
    ['items', () => `input: q\nrubric: [${'a,'.repeat(10_001)}]`, /:2: rubric .*10,000 items/],
    ['nesting', () => `input: q\nfields: { a: ${'['.repeat(60)}${']'.repeat(60)} }`, /:2: .*limit of 50 levels/],
    ['nesting past the stack', () => '['.repeat(100_000), /limit of 50 levels/],
    ['nesting by aliases', () => chain(60, (alias) => `[${alias}]`), /limit of 50 levels/],
    ['an alias bomb', () => chain(12, (alias) => `[${Array(9).fill(alias)}]`), /aliases in this file expand/],
  ])('%s', async (_, text, message) => {
    expect((await read(scratchFolder({ 't/a.yml': text() }))).messages).toEqual([expect.stringMatching(message)]);
  });

  test.each([
    ['a.csv', `input\n${'q\ninput\n'.repeat(6000)}`],
    ['a.jsonl', '{"input": "q"}\n\n'.repeat(6000)],
  ])('reading %s stops early only far past max_cases', async (name, text) => {
    const folder = scratchFolder({ [`t/${name}`]: text });
    expect((await read(folder, ['t'], 3)).messages).toEqual([expect.stringContaining('at least 5003 cases')]);
    expect((await read(folder, ['t'], 5999)).messages).toEqual([expect.stringContaining('has 6000 cases')]);
  });

  test('max_cases counts across files, and points at the first case too many', async () => {
    const folder = scratchFolder({ 't/a.yml': '- input: a\n- input: b', 't/b.yml': '- input: c\n- input: d' });
    expect((await read(folder, ['t'], 4)).messages).toEqual([]);
    expect((await read(folder, ['t'], 3)).messages).toEqual([
      expect.stringMatching(/^t\/b.yml:2: .*4 cases, and max_cases is 3/),
    ]);
  });
});
