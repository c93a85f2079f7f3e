import { expect, test } from 'vitest';
import { renderHtml } from '../../src/report/html/page.js';
import { renderMarkdown } from '../../src/report/markdown/comment.js';
import { fenced } from '../../src/report/markdown/escape.js';
import { plainText } from '../../src/report/plain.js';
import { renderGfm } from './gfm.js';
import { reportFullOf } from './records.js';

test('an address that only holds a web address is no link', () => {
  const venue = { linkTo: () => 'data:text/plain,https://example.com' };
  expect(renderMarkdown(reportFullOf('plain'), venue)).not.toContain('data:text');
  expect(renderHtml(reportFullOf('plain'), venue)).not.toContain('data:text');
});

test('a line of backticks does not close a fence', () => {
  expect(renderGfm(fenced('', ['```', '````', '# after']))).toBe('<pre><code>```\n````\n# after\n</code></pre>');
});

test.each([
  [':\u200b:error::x', ':\u200b :error::x'],
  ['#\u200b#\u200b[error]x', '#\u200b#\u200b [error]x'],
])('a workflow command with invisible characters inside is broken too: %j', (text, written) => {
  expect(plainText(text)).toBe(written);
});
