import type { Tone } from './headline.js';
import { writeShell } from './html/shell.js';
import { html } from './html/tag.js';
import { prose, tableHead, tableRow } from './markdown/escape.js';
import { plainText, renderTable } from './plain.js';
import { createPaint } from './terminal.js';

/** A short report of plain texts, which each medium escapes in its own way. */
export interface Document {
  title: string;
  tone: Tone;
  sections: Section[];
}

/** One without lines, items or rows is left out. */
export interface Section {
  heading?: string;
  lines?: string[];
  items?: string[];
  /** The first row holds the titles. */
  table?: string[][];
}

/** JSON has the rest. */
const MOST_ROWS = 200;
const ICONS: Record<Tone, string> = { good: '✅', bad: '❌', warn: '⚠️' };

function listSections({ sections }: Document): Required<Section>[] {
  return sections.flatMap(({ heading = '', lines = [], items = [], table = [] }) => {
    const more = Math.max(items.length, table.length - 1) - MOST_ROWS;
    const kept = {
      heading,
      lines: more > 0 ? [...lines, `The first ${MOST_ROWS} are shown. --json has the other ${more}.`] : lines,
      items: items.slice(0, MOST_ROWS),
      table: table.length > 1 ? table.slice(0, MOST_ROWS + 1) : [],
    };
    return lines.length + items.length + kept.table.length > 0 ? kept : [];
  });
}

const joinParts = (parts: string[]): string => `${parts.filter(Boolean).join('\n\n')}\n`;

export function renderDocumentText(document: Document, { colour }: { colour: boolean }): string {
  const paint = createPaint(colour);
  const sections = listSections(document).map(({ heading, lines, items, table }) =>
    [
      heading && paint('bold', plainText(heading)),
      ...lines.map(plainText),
      ...items.map((item) => `• ${plainText(item)}`),
      renderTable(table),
    ]
      .filter(Boolean)
      .join('\n'),
  );
  return joinParts([paint(document.tone, plainText(document.title)), ...sections]);
}

export function renderDocumentMarkdown(document: Document): string {
  const sections = listSections(document).flatMap(({ heading, lines, items, table }) => {
    const [titles, ...rows] = table.map((row) => row.map((cell) => prose(cell)));
    return [
      heading && `#### ${prose(heading)}`,
      ...lines.map((line) => prose(line)),
      items.map((item) => `- ${prose(item)}`).join('\n'),
      titles ? [tableHead(titles), ...rows.map(tableRow)].join('\n') : '',
    ];
  });
  return joinParts([`### ${ICONS[document.tone]} ${prose(document.title)}`, ...sections]);
}

export function renderDocumentHtml(document: Document): string {
  const sections = listSections(document).map(
    ({ heading, lines, items, table: [titles, ...rows] }) =>
      html`<section class="card document">${heading && html`<h2>${heading}</h2>`}${lines.map((line) => html`<p>${line}</p>`)}
${items.length > 0 && html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`}
${
  titles &&
  html`<table><thead><tr>${titles.map((title) => html`<th scope="col">${title}</th>`)}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${row.map((cell) => html`<td dir="auto">${cell}</td>`)}</tr>\n`)}</tbody></table>`
}</section>`,
  );
  const header = html`<header class="card ${document.tone}"><h1>${document.title}</h1></header>`;
  return writeShell(document.title, [header, sections]).join('');
}
