import { expect, test } from 'vitest';
import { renderHtml } from '../../src/report/html/page.js';
import { renderMarkdown, renderProblemsMarkdown } from '../../src/report/markdown/comment.js';
import { renderTerminal } from '../../src/report/terminal.js';
import { renderGfm } from './gfm.js';
import { REGRESSED, reportWith, resultWith } from './records.js';
import { ON_GITHUB } from './shop.js';

const COMMENT_BYTES = 65_535;

const suite = (count, fieldsAt) =>
  reportWith(Array.from({ length: count }, (_, index) => resultWith({ id: `case-${index}`, ...fieldsAt(index) })));

function expectWhole(markdown, maxBytes) {
  expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(maxBytes);
  expect(markdown.split('<details>').length).toBe(markdown.split('</details>').length);
  expect((markdown.match(/^```/gm) ?? []).length % 2).toBe(0);
  expect(markdown.isWellFormed()).toBe(true);
}

const arabic = 'يمكنك إرجاع الطلب 😀 '.repeat(20_000);
const huge = { ...REGRESSED, input: arabic, actual_output: arabic, reason: arabic, retrieval_context: [arabic] };

test.each([
  ['10,000 passing cases', 10_000, () => ({})],
  ['10,000 regressions', 10_000, () => REGRESSED],
  ['10,000 huge Arabic answers', 10_000, () => huge],
  ['a conversation of 5,000 turns', 1, () => ({ ...REGRESSED, turns: Array(5000).fill(resultWith({})) })],
])('%s fit in a comment, which says what it left out', (_, count, fieldsAt) => {
  const markdown = renderMarkdown(suite(count, fieldsAt), ON_GITHUB, COMMENT_BYTES);
  expectWhole(markdown, COMMENT_BYTES);
  expect(markdown).toContain('v2: 1/2');
  expect(markdown).toMatch(/left out/i);
  expect(markdown).toContain('<summary>Versions</summary>');
});

test('passing cases go first, and the count of what went is right', () => {
  const report = suite(10_000, (index) => (index >= 9970 ? REGRESSED : {}));
  const markdown = renderMarkdown(report, {}, COMMENT_BYTES);
  expect(markdown.match(/\| ❌\sregressed \|/g)).toHaveLength(30);
  expect(markdown.match(/^- Before /gm)).toHaveLength(30);
  const shown = markdown.match(/\| ✅\spassed \|/g).length;
  expect(markdown).toContain(` ${9970 - shown} cases.`);
});

test('no passing case is shown while a failing one is left out', () => {
  const report = suite(400, (index) => (index % 2 ? { ...REGRESSED, actual_output: 'long '.repeat(200) } : {}));
  expect(renderMarkdown(report, {}, COMMENT_BYTES)).not.toContain('✅');
});

test('every limit is kept without a cut inside markup, and an exact fit drops nothing', () => {
  const report = suite(6, (index) => (index % 2 ? { ...REGRESSED, actual_output: 'مرحبا' } : {}));
  const whole = renderMarkdown(report, ON_GITHUB);
  const size = Buffer.byteLength(whole);
  for (let limit = 0; limit < size; limit += 13) expectWhole(renderMarkdown(report, ON_GITHUB, limit), limit);
  expect(renderMarkdown(report, ON_GITHUB, size)).toBe(whole);
  expect(renderGfm(renderMarkdown(report, ON_GITHUB, 500))).toMatch(/<h3>.*Left out to fit/s);
});

test('problems fit too', () => {
  const problems = Array.from({ length: 5000 }, (_, line) => ({ file: 'cases.yml', line, message: 'Unknown key.' }));
  const markdown = renderProblemsMarkdown(problems, ON_GITHUB, COMMENT_BYTES);
  expectWhole(markdown, COMMENT_BYTES);
  expect(markdown).toContain(`Left out to fit: ${5000 - markdown.match(/Unknown key/g).length} problems.`);
});

test('the terminal counts the failures that it does not list', () => {
  const text = renderTerminal(
    suite(300, (index) => ({ ...REGRESSED, actual_output: `answer ${index}` })),
    {},
    { colour: false, everyCase: false },
  );
  expect(text).toContain('and 250 more cases');
});

test('the HTML report shows answers with nothing in common unmarked, and says where it cut them', () => {
  const words = (prefix) => Array.from({ length: 20_000 }, (_, index) => prefix + index).join(' ');
  const html = renderHtml(
    suite(1, () => ({ ...REGRESSED, previous_output: words('a'), actual_output: words('b') })),
    {},
  );
  expect(html).not.toContain('<ins>');
  expect(html).toMatch(/a0 a1 .*more characters in the JSON report.*b0 b1 /s);
});
