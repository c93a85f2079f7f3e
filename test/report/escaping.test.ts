import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { renderHtml } from '../../src/report/html/page.js';
import { renderJunit } from '../../src/report/junit.js';
import { renderMarkdown, renderNoticeMarkdown, renderProblemsMarkdown } from '../../src/report/markdown/comment.js';
import { prose } from '../../src/report/markdown/escape.js';
import { plainText, renderTable } from '../../src/report/plain.js';
import { renderProblems, renderTerminal } from '../../src/report/terminal.js';
import { renderGfm } from './gfm.js';
import { AWKWARD, reportFullOf } from './records.js';
import { ON_GITHUB } from './shop.js';
import { parseXml } from './xml.js';

const venueFullOf = (text) => ({ ...ON_GITHUB, config: text, url: text });
const problemsFullOf = (text) => [{ file: text, line: 1, message: text }, { message: text }];
const tagsOf = (html) => html.match(/<\/?[a-z!?][\w-]*/gi);

const markdownFullOf = (text) =>
  [
    renderMarkdown(reportFullOf(text), venueFullOf(text)),
    renderProblemsMarkdown(problemsFullOf(text), venueFullOf(text)),
    renderNoticeMarkdown(text, text),
  ].join('\n');

const terminalFullOf = (text) =>
  [
    renderTerminal(reportFullOf(text), venueFullOf(text), { colour: false, everyCase: false }),
    renderTerminal(reportFullOf(text), venueFullOf(text), { colour: false, everyCase: true }),
    renderProblems(problemsFullOf(text)),
    renderTable([[text, text]]),
  ].join('\n');

const htmlFullOf = (text) => renderHtml(reportFullOf(text), venueFullOf(text));

const WORKFLOW_COMMAND = /^[\s\u200b]*::|##\[/m;
const STEERING = /(?![\n\t])[\p{Cc}\p{Cs}\u2028\u202a-\u202e]/u;
const PLAIN_TAGS = tagsOf(renderGfm(markdownFullOf('plain')));

describe.each(AWKWARD)('%j in every field', (text) => {
  test('gives Markdown the same tags as plain text, and nothing that GitHub finds after rendering', () => {
    const html = renderGfm(markdownFullOf(text));
    expect(tagsOf(html)).toEqual(PLAIN_TAGS);
    const outsideCode = html.replace(/<code.*?<\/code>/gs, '').replace(/<[^>]*>/g, '\n');
    expect(outsideCode).not.toMatch(/@\w|#\d|GH-\d|:[\w+]+:|:\/\/|www\.|(^|\s)\$.*\$(?!\d)/m);
  });

  test('leaves no workflow command, escape or open direction in any report', () => {
    const junit = renderJunit(reportFullOf(text).run);
    for (const written of [terminalFullOf(text), markdownFullOf(text), htmlFullOf(text), junit]) {
      expect(written).not.toMatch(WORKFLOW_COMMAND);
      expect(written).not.toMatch(STEERING);
      expect(written.replace(/\u2068[^\u2066-\u2069\n]*\u2069/g, '')).not.toMatch(/[\u2066-\u2069]/);
    }
  });

  test('gives HTML and JUnit the same elements as plain text', () => {
    const elements = (html) => tagsOf(html).filter((tag) => !tag.endsWith('bdi'));
    expect(elements(htmlFullOf(text))).toEqual(elements(htmlFullOf('plain')));
    const shape = (each) => parseXml(renderJunit(reportFullOf(each).run)).map(({ name }) => name);
    expect(shape(text)).toEqual(shape('plain'));
  });
});

test('any mix of syntax reads in a list and in a table cell as it was written', () => {
  const pieces = [...'\\`*_[]()<>|~&#!+-=.:@$;/ 1aé', 'www.', 'http://', 'amp', 'b.co'];
  const texts = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 12 }).map((parts) => parts.join(''));
  const readsAsWritten = (text) => {
    fc.pre(text.trim() !== '');
    const html = renderGfm(`- ${prose(text)}\n\n| ${prose(text)} |\n| - |`).replaceAll('\u2060', '');
    const expected = plainText(text).trim().replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
    expect(html).toContain(`<li>${expected}</li>`);
    expect(html).toContain(`<th>${expected}</th>`);
  };
  fc.assert(fc.property(texts, readsAsWritten), { seed: 1, numRuns: 600 });
});

test.each([
  'v1.2.3-rc.1: 5/5 · v2: 4/5 (1 not run)',
  'must_contain: missing "14 days"; the answer says "…within 30 days…"',
  'needs $0.05, and the budget is $0.01',
  'agent-tests/q&a.yml:12',
  'set ${AGENT_KEY}',
])('%s stays as it is in the source', (text) => {
  expect(prose(text)).toBe(text);
});

test('only a web address becomes a link', () => {
  const venue = { linkTo: () => 'javascript:alert(1)' };
  expect(renderMarkdown(reportFullOf('plain'), venue) + renderHtml(reportFullOf('plain'), venue)).not.toContain(
    'javascript:',
  );
});
