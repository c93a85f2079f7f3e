import { expect, test } from 'vitest';
import { clip, plainText, renderTable } from '../../src/report/plain.js';

test.each([
  ['one\r\ntwo\tthree', 'one two three'],
  ['\u001b[31mred', '␛[31mred'],
  ['  ::error::x', '  : :error::x'],
  [':::x', ': ::x'],
  ['a ##[error]x', 'a ## [error]x'],
  ['\u202egnp.exe', 'gnp.exe'],
  ['std::vector, 👩‍💻 and می‌خواهم', 'std::vector, 👩‍💻 and می‌خواهم'],
])('%j is written as %j', (text, written) => {
  expect(plainText(text)).toBe(written);
});

test('a table lines up wide and combining characters', () => {
  const rows = [
    ['返品', 'a'],
    ['cafe\u0301', 'b'],
    ['longer', 'c'],
  ];
  expect(renderTable(rows)).toBe('返品    a\ncafe\u0301    b\nlonger  c');
});

test('clipping never splits a character', () => {
  expect(clip('ab😀cd', 4)).toBe('ab…');
});
