import { type Answer, sumLatency } from '../../model/attempt.js';
import type { CaseResult, Run } from '../../model/run.js';
import { describeLatency } from '../case-facts.js';
import { type CaseLabel, labelCase, listCasesAtFault, sortByUrgency } from '../labels.js';
import { clip } from '../plain.js';
import type { RenderOptions, Report } from '../report.js';
import { caseDetail, mark, type Setting } from './case-detail.js';
import { createComparer } from './difference.js';
import { PAGE_SIZE } from './script.js';
import { type Content, type Html, html } from './tag.js';

const EARLIER_COLUMNS = 5;
const OPEN_AT_FIRST = 3;

const TONES: Partial<Record<CaseLabel, string>> = {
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

const toColumn = ({ version, cases }: Run): Column => ({
  version,
  results: new Map(cases.map((result) => [result.id, result])),
});

const badge = (words: string, tone = 'plain'): Html => html`<span class="badge ${tone}">${words}</span>`;

export const toAnchor = (id: string): string => `case-${Buffer.from(id).toString('base64url')}`;

function caseRow(result: CaseResult, before: Answer[] | undefined, isOpen: boolean, setting: Setting): Row {
  const label = labelCase(result);
  const isNew = result.change === 'new' && setting.run.baseline !== null;
  return {
    id: result.id,
    question: result.inputs[0],
    badges: [label !== 'passed' && badge(label, TONES[label]), isNew && badge('new'), result.edited && badge('edited')],
    latency: sumLatency(result.shown),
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

function listRows({ run, earlier }: Report, renderOptions: RenderOptions): Row[] {
  const setting = { run, renderOptions, compare: createComparer() };
  const record = earlier.find((each) => each.run === run.baseline_run);
  const baseline = record && toColumn(record).results;
  const opened = new Set(listCasesAtFault(run).slice(0, OPEN_AT_FIRST));
  const findAnswersBefore = ({ id, before, inputs }: CaseResult): Answer[] | undefined => {
    const then = run.answers_hidden ? undefined : baseline?.get(id);
    return before ?? (then?.inputs[0] === inputs[0] ? then?.shown.turns : undefined);
  };
  const rows = [
    ...sortByUrgency(run.cases).map((result) =>
      caseRow(result, findAnswersBefore(result), opened.has(result), setting),
    ),
    ...run.removed.map((id) => removedRow(id, baseline?.get(id)?.inputs[0])),
  ];
  const isNotable = (row: Row): number => Number(row.isFailing || row.isChanged);
  return rows.sort((one, other) => isNotable(other) - isNotable(one));
}

function written(row: Row, index: number, columns: Column[]): Html {
  const cells = columns.map(({ version, results }) => mark(results.get(row.id)?.status ?? 'absent', version));
  const flags = [row.isChanged && ' data-changed', row.isFailing && ' data-failing', row.isOpen && ' open'];
  return html`<details id="${toAnchor(row.id)}"${flags}${index >= PAGE_SIZE && ' hidden'}><summary>
<span class="name"><span><bdi>${row.id}</bdi>${row.badges}</span><small dir="auto">${clip(row.question ?? '', 160)}</small></span>
<span class="latency">${typeof row.latency === 'number' && describeLatency(row.latency)}</span><span class="cells">${cells}</span>
</summary>${row.detail}</details>\n`;
}

function filter(value: string, label: string, count: number): Html {
  return html`<label><input type="radio" name="show" value="${value}"${value === 'all' && ' checked'}>${label} <small>${count}</small></label>`;
}

/** Cases by versions. Each row opens on all that was said and done. */
export function grid(report: Report, renderOptions: RenderOptions): Html {
  const { run, earlier } = report;
  const others = earlier.filter((each) => each.run !== run.run).slice(0, EARLIER_COLUMNS);
  const columns = [...others.reverse(), run].map(toColumn);
  const rows = listRows(report, renderOptions);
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
