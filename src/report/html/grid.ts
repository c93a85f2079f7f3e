import type { CaseResult, RunRecord } from '../../gate/record.js';
import { describeLatency } from '../case-facts.js';
import { clip } from '../plain.js';
import type { Report, Venue } from '../report.js';
import { byStanding, culpritsOf, type Standing, standingOf } from '../standing.js';
import { caseDetail, mark, type Setting } from './case-detail.js';
import { createComparer } from './difference.js';
import { PAGE_SIZE } from './script.js';
import { type Content, type Html, html } from './tag.js';

const EARLIER_COLUMNS = 5;
const OPEN_AT_FIRST = 3;

const TONES: Partial<Record<Standing, string>> = {
  regressed: 'bad',
  failed: 'bad',
  error: 'warn',
  flaky: 'warn',
  inherited: 'warn',
  'still failing': 'warn',
  fixed: 'good',
};

interface Column {
  version: string;
  results: Map<string, CaseResult>;
}

interface Row {
  id: string;
  question?: string;
  badges: Content;
  latency?: number | null;
  isChanged: boolean;
  isFailing: boolean;
  isOpen: boolean;
  detail: Html;
}

const columnOf = ({ version, cases }: RunRecord): Column => ({
  version,
  results: new Map(cases.map((result) => [result.id, result])),
});

const badge = (words: string, tone = 'plain'): Html => html`<span class="badge ${tone}">${words}</span>`;

export const anchorOf = (id: string): string => `case-${Buffer.from(id).toString('base64url')}`;

function caseRow(result: CaseResult, before: string | undefined, isOpen: boolean, setting: Setting): Row {
  const standing = standingOf(result);
  const isNew = result.change === 'new' && setting.run.baseline !== null;
  return {
    id: result.id,
    question: result.input,
    badges: [
      standing !== 'passed' && badge(standing, TONES[standing]),
      isNew && badge('new'),
      result.edited && badge('edited'),
    ],
    latency: result.latency_ms,
    isChanged: isNew || result.edited || !['unchanged', 'new'].includes(result.change),
    isFailing: result.status === 'failed' || result.status === 'error',
    isOpen,
    detail: caseDetail(result, before, setting),
  };
}

function removedRow(id: string, question: string | undefined): Row {
  const detail = html`<div class="detail"><p class="muted">This case is no longer in the suite.</p></div>`;
  return { id, question, badges: badge('removed', 'warn'), isChanged: true, isFailing: false, isOpen: false, detail };
}

function rowsOf({ run, earlier }: Report, venue: Venue): Row[] {
  const setting = { run, venue, compare: createComparer() };
  const record = earlier.find((each) => each.run === run.baseline_run);
  const baseline = record && columnOf(record).results;
  const opened = new Set(culpritsOf(run).slice(0, OPEN_AT_FIRST));
  const answerBefore = ({ id, previous_output, input }: CaseResult): string | undefined => {
    const then = run.answers_hidden ? undefined : baseline?.get(id);
    return previous_output ?? (then?.input === input ? (then.actual_output ?? undefined) : undefined);
  };
  const rows = [
    ...byStanding(run.cases).map((result) => caseRow(result, answerBefore(result), opened.has(result), setting)),
    ...run.removed.map((id) => removedRow(id, baseline?.get(id)?.input)),
  ];
  const isNotable = (row: Row): number => Number(row.isFailing || row.isChanged);
  return rows.sort((one, other) => isNotable(other) - isNotable(one));
}

function written(row: Row, index: number, columns: Column[]): Html {
  const cells = columns.map(({ version, results }) => mark(results.get(row.id)?.status ?? 'absent', version));
  const flags = [row.isChanged && ' data-changed', row.isFailing && ' data-failing', row.isOpen && ' open'];
  return html`<details id="${anchorOf(row.id)}"${flags}${index >= PAGE_SIZE && ' hidden'}><summary>
<span class="name"><span><bdi>${row.id}</bdi>${row.badges}</span><small dir="auto">${clip(row.question ?? '', 160)}</small></span>
<span class="latency">${typeof row.latency === 'number' && describeLatency(row.latency)}</span><span class="cells">${cells}</span>
</summary>${row.detail}</details>\n`;
}

function filter(value: string, label: string, count: number): Html {
  return html`<label><input type="radio" name="show" value="${value}"${value === 'all' && ' checked'}>${label} <small>${count}</small></label>`;
}

/** Cases by versions. Each row opens on all that was said and done. */
export function grid(report: Report, venue: Venue): Html {
  const { run, earlier } = report;
  const others = earlier.filter((each) => each.run !== run.run).slice(0, EARLIER_COLUMNS);
  const columns = [...others.reverse(), run].map(columnOf);
  const rows = rowsOf(report, venue);
  return html`<section class="card cases"><form id="filters"><h2>Cases</h2><fieldset aria-label="Show">
${filter('all', 'All', rows.length)}
${filter('changed', 'Changed', rows.filter((row) => row.isChanged).length)}
${filter('failing', 'Failing', rows.filter((row) => row.isFailing).length)}
</fieldset><input type="search" name="words" dir="auto" placeholder="Search" aria-label="Search the cases"></form>
<div class="columns" aria-hidden="true"><span class="name">Case</span><span class="latency">Latency</span>
<span class="cells">${columns.map(({ version }) => html`<bdi title="${version}">${version}</bdi>`)}</span></div>
<div id="rows">${rows.map((row, index) => written(row, index, columns))}</div>
<p class="paging"><span id="count" role="status"></span><button id="more" type="button" hidden>Show more</button></p></section>`;
}
