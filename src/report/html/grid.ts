import { sumLatency } from '../../core/attempt.js';
import type { CaseResult, Run } from '../../core/run.js';
import { counted } from '../../text/words.js';
import { describeCallAndResult, describeLatency, nameCase } from '../case-facts.js';
import { type CaseLabel, labelCase, listCasesAtFault, measureFlakiness, sortByUrgency } from '../labels.js';
import { clip, printable } from '../plain.js';
import type { RenderOptions, Report } from '../report.js';
import { renderDetail, renderMark } from './case-detail.js';
import { listVersionColumns, type VersionColumn } from './columns.js';
import { createComparer } from './difference.js';
import { markDirection } from './direction.js';
import { Pack } from './pack.js';
import { renderPassRate } from './pass-rate.js';
import { createPictures } from './pictures.js';
import { type Content, type Html, html } from './tag.js';
import type { RowData } from './viewer/search.js';

/** Rows beyond these start hidden, so that a browser lays out a page of them however large the suite is. */
export const PAGE_SIZE = 200;
const OPEN_AT_FIRST = 3;
const LONGEST_TEXT = 20_000;
const LONGEST_TEXT_WHEN_FULL = 150;

const TONES: Partial<Record<CaseLabel, string>> = {
  regressed: 'bad',
  failed: 'bad',
  error: 'warn',
  flaky: 'warn',
  inherited: 'warn',
  'still failing': 'warn',
  fixed: 'good',
};

interface Row {
  id: string;
  /** Absent for a case that is no longer in the suite. */
  result?: CaseResult;
  badges: Content;
  isChanged: boolean;
  isFailing: boolean;
}

const badge = (words: string, tone = 'plain'): Html => html`<span class="badge ${tone}">${words}</span>`;

function toRow(result: CaseResult, run: Run): Row {
  const label = labelCase(result);
  const isNew = result.change === 'new' && run.baseline !== null;
  return {
    id: result.id,
    result,
    badges: [
      label !== 'passed' && badge(label, TONES[label]),
      label !== 'flaky' && measureFlakiness(result) > 0 && badge('flaky before', 'warn'),
      result.doubt && badge('less reliable', 'warn'),
      isNew && badge('new'),
      result.edited && badge('edited'),
    ],
    isChanged: isNew || result.edited || result.doubt !== undefined || !['unchanged', 'new'].includes(result.change),
    isFailing: result.status === 'failed' || result.status === 'error',
  };
}

function listRows(run: Run): Row[] {
  const rows: Row[] = [
    ...sortByUrgency(run.cases).map((result) => toRow(result, run)),
    ...run.removed.map((id) => ({ id, badges: badge('removed', 'warn'), isChanged: true, isFailing: false })),
  ];
  const isNotable = (row: Row): number => Number(row.isFailing || row.isChanged);
  return rows.sort((one, other) => isNotable(other) - isNotable(one));
}

function renderSummary({ id, result, badges }: Row, columns: VersionColumn[]): Html {
  const question = (result ?? columns.map(({ results }) => results.get(id)).findLast(Boolean))?.inputs[0] ?? '';
  const name = nameCase({ id, inputs: [question] });
  const latency = result ? sumLatency(result.shown) : null;
  const cells = columns.map(({ heading, results }) => renderMark(results.get(id)?.status ?? 'absent', heading));
  return html`<summary><span class="name"><span><bdi>${markDirection(name)}</bdi>${badges}</span><small dir="auto">${name === id ? markDirection(clip(question, 160)) : id}</small></span>
<span class="rate">${result && renderPassRate(result)}</span><span class="latency">${latency !== null && describeLatency(latency)}</span><span class="cells">${cells}</span></summary>`;
}

function renderFilters(rows: Row[], tags: Map<string, number>): Html {
  const choice = (value: string, label: string, count: number): Html =>
    html`<label><input type="radio" name="show" value="${value}"${value === 'all' && ' checked'}>${label} <small>${count}</small></label>`;
  const options = [...tags].map(([tag, count]) => html`<option value="${tag}">${tag} (${count})</option>`);
  return html`<form autocomplete="off"><h2>Cases</h2><fieldset aria-label="Show">
${choice('all', 'All', rows.length)}
${choice('changed', 'Changed', rows.filter((row) => row.isChanged).length)}
${choice('failing', 'Failing', rows.filter((row) => row.isFailing).length)}
${choice('flaky', 'Flaky', rows.filter(({ result }) => result && measureFlakiness(result) > 0).length)}
</fieldset><select name="tag" aria-label="Tag"${tags.size === 0 && ' hidden'}><option value="">Any tag</option>${options}</select>
<select name="sort" aria-label="Order"><option value="">Most pressing</option><option value="flakiness">Flakiest</option><option value="latency">Slowest</option></select>
<input type="search" name="search" dir="auto" placeholder="Search" aria-label="Search the questions, answers and ids"></form>`;
}

function countTags({ cases }: Run): Map<string, number> {
  const counts = new Map<string, number>();
  for (const tag of cases.flatMap(({ tags = [] }) => tags).sort()) counts.set(tag, (counts.get(tag) ?? 0) + 1);
  return counts;
}

function renderHeadings(columns: VersionColumn[]): Html {
  const headings = columns.map(
    ({ run, heading, role }) =>
      html`<span title="${run.version}"${role === 'this run' && ' data-now'}><bdi>${heading}</bdi><small>${role}</small></span>`,
  );
  return html`<div class="columns"><span class="name">Case</span><span class="rate">Pass rate</span><span class="latency">Latency</span>
<span class="cells">${headings}</span></div>`;
}

function toData({ id, result, isChanged, isFailing }: Row, longestText: number): RowData {
  const turns = result ? [result.shown, ...result.attempts].flatMap((attempt) => attempt.turns) : [];
  const said = turns.flatMap(({ actual_output, tools_called }) => [
    actual_output,
    ...(tools_called ?? []).map((call) => describeCallAndResult({ ...call, result: undefined })),
  ]);
  return {
    id: printable(id),
    isChanged,
    isFailing,
    tags: result?.tags?.map(printable) ?? [],
    flakiness: result ? measureFlakiness(result) : 0,
    latency: (result && sumLatency(result.shown)) ?? 0,
    questions: result?.inputs.join('\n').slice(0, longestText) ?? '',
    answers: [...new Set(said)].join('\n').slice(0, longestText),
  };
}

/** Cases by versions. Each row opens on all that was said and done. */
export function renderGrid(report: Report, renderOptions: RenderOptions): { grid: Html; data: Html[] } {
  const { run } = report;
  const [columns, rows, tags] = [listVersionColumns(report), listRows(run), countTags(run)];
  const opened = new Set(listCasesAtFault(run).slice(0, OPEN_AT_FIRST));
  const [pack, compare, renderFile] = [new Pack(), createComparer(), createPictures(report.folder)];
  let shortened = 0;

  const written = rows.map((row, index) => {
    const { id, result } = row;
    shortened += Number(pack.isFull);
    const longestText = pack.isFull ? LONGEST_TEXT_WHEN_FULL : LONGEST_TEXT;
    const detail = pack.add(
      toData(row, longestText),
      renderDetail(id, { run, columns, renderOptions, compare, renderFile, longestText }),
    );
    const flags = [result && opened.has(result) && ' open', index >= PAGE_SIZE && ' hidden'];
    return html`<details data-id="${id}"${flags}>${renderSummary(row, columns)}${detail}</details>\n`;
  });

  const notices = [
    shortened > 0 &&
      html`<p>To keep this page small, long texts are cut short in the last ${counted(shortened, 'case')}. The JSON report has them whole.</p>`,
    pack.hasPackedDetails &&
      html`<noscript><p>In a report of this size, only the first cases open without scripts.</p></noscript>`,
  ];
  const grid = html`<section class="card cases">${renderFilters(rows, tags)}<p id="notice" class="warn" role="alert" hidden></p>${renderHeadings(columns)}
<div id="rows">${written}</div>
<p class="paging"><span id="count" role="status"></span><button id="unfilter" type="button" hidden>Search all cases</button>
<button id="more" type="button" hidden>Show more</button></p><div class="notices">${notices}</div></section>`;
  return { grid, data: pack.render() };
}
