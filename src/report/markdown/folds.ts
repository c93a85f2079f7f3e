import { sumLatency } from '../../core/attempt.js';
import { describeAmount } from '../../core/credits.js';
import { type CaseResult, type Run, type RunSummary, sumCost } from '../../core/run.js';
import { describeScore } from '../../core/score.js';
import {
  buildTranscript,
  describeLatency,
  listRemarks,
  measureCase,
  nameCheck,
  type TranscriptEntry,
} from '../case-facts.js';
import { VERDICT_NAMES } from '../headline.js';
import { type CaseLabel, labelCase, listCasesAtFault, sortByUrgency } from '../labels.js';
import { clip, describeTime } from '../plain.js';
import type { RenderOptions, Report } from '../report.js';
import { countsCalls } from '../spend.js';
import { fenced, link, prose, tableHead, tableRow, wrapped } from './escape.js';
import { folded, type Rank, type Row, type Section } from './fit.js';
import { below, LONGEST_NAME, renderCaseLink } from './summary.js';

const LONGEST_ENTRY = 1500;
const LONGEST_EVIDENCE = 300;
const LINES_OF_TRANSCRIPT = 80;
const CHECKS_SHOWN = 10;
const VERSIONS_SHOWN = 10;

const ICONS: Record<CaseLabel, string> = {
  regressed: '❌',
  error: '⚠️',
  failed: '❌',
  accepted: '➖',
  inherited: '❌',
  'still failing': '❌',
  'known failure': '➖',
  flaky: '🎲',
  fixed: '✅',
  unscored: '➖',
  'not run': '➖',
  passed: '✅',
};

const unbroken = (words: string): string => words.replaceAll(' ', '\u00a0');
const isQuiet = (result: CaseResult): boolean => ['passed', 'unscored', 'not run'].includes(labelCase(result));

function renderEntryLines({ label, text, side }: TranscriptEntry): string[] {
  const sign = side ? { before: '-', after: '+' }[side] : ' ';
  const lines = wrapped(clip(text, label === 'Chunk' || label.startsWith('Tool') ? LONGEST_EVIDENCE : LONGEST_ENTRY));
  return lines.map((line, index) => `${sign} ${(index === 0 ? label : '').padEnd(9)}│ ${line}`.trimEnd());
}

/** A long transcript loses its middle, since the question is at its start and the answer at its end. */
function renderTranscript(result: CaseResult, run: Run): string {
  const lines = buildTranscript(result, run).flatMap(renderEntryLines);
  const extra = lines.length - LINES_OF_TRANSCRIPT;
  if (extra > 1) lines.splice(LINES_OF_TRANSCRIPT / 2, extra, `  … ${extra} lines left out`);
  return fenced('diff', lines);
}

function renderAnswerBlock(result: CaseResult, run: Run, renderOptions: RenderOptions): string {
  const label = labelCase(result);
  const facts = [label, ...measureCase(result, run)].join(' · ');
  const checks = result.shown.checks
    .filter(({ status }) => status !== 'passed')
    .slice(0, CHECKS_SHOWN)
    .map((check) => `- **${prose(nameCheck(check), LONGEST_NAME)}:** ${prose(check.reason)}`);
  return [
    `${ICONS[label]} **${renderCaseLink(result, renderOptions)}** · ${facts}`,
    renderTranscript(result, run),
    ...checks,
  ].join('\n');
}

function renderAnswers(
  title: string,
  cases: CaseResult[],
  rank: Rank,
  run: Run,
  renderOptions: RenderOptions,
): Section {
  const rows = cases.map((result) => ({ rank, write: () => renderAnswerBlock(result, run, renderOptions) }));
  return folded(title, { rows, gap: '\n\n', noun: 'answer' });
}

function renderCaseRow(result: CaseResult, run: Run, renderOptions: RenderOptions): string {
  const label = labelCase(result);
  const { change, reason = '' } = result;
  const [latency, cost] = [sumLatency(result.shown), sumCost(result)];
  const remarks = [...(change === 'new' && run.baseline !== null ? ['new'] : []), ...listRemarks(result)].join(' · ');
  return tableRow([
    unbroken(`${ICONS[label]} `) + label,
    renderCaseLink(result, renderOptions),
    reason ? prose(reason, 200) + below(remarks) : prose(remarks),
    latency === null ? '' : unbroken(describeLatency(latency)),
    ...(countsCalls(run.credits)
      ? []
      : [latency === null && !cost ? '' : unbroken(describeAmount(cost, run.credits.unit))]),
  ]);
}

/** Cases that were not run all have one reason, which is above the fold; a few are named, and many are counted. */
function renderAllCases(sorted: CaseResult[], run: Run, renderOptions: RenderOptions): Section {
  const notRun = run.score.not_run;
  const isCounted = notRun > 10 || notRun === sorted.length;
  const listed = isCounted ? sorted.filter(({ status }) => status !== 'not_run') : sorted;
  const rows = listed.map(
    (result): Row => ({
      rank: isQuiet(result) ? 'passing' : 'detail',
      write: () => renderCaseRow(result, run, renderOptions),
    }),
  );
  const cost = countsCalls(run.credits) ? [] : ['Cost'];
  const head = `${tableHead(['Result', 'Case', 'Notes', 'Latency', ...cost], cost.length + 1)}\n`;
  const title = `All cases (${sorted.length}${isCounted ? `, of which ${notRun} not run` : ''})`;
  return folded(title, { head, rows, noun: 'case' });
}

function renderSuiteChanges({ cases, removed, removed_passing }: Run, renderOptions: RenderOptions): Section {
  const passing = new Set(removed_passing);
  const row = (cells: () => string[]): Row => ({ rank: 'detail', write: () => tableRow(cells()) });
  const rows = [
    ...removed.map((id) =>
      row(() => [prose(id, LONGEST_NAME), 'removed', passing.has(id) ? 'passed' : 'did not pass']),
    ),
    ...cases
      .filter(({ edited }) => edited)
      .map((result) => row(() => [renderCaseLink(result, renderOptions), 'edited', result.was ?? ''])),
  ];
  const head = `${tableHead(['Case', 'Change', 'Before'])}\n`;
  return folded(`Removed and edited cases (${rows.length})`, { head, rows, noun: 'removed or edited case' });
}

function renderVersionTable({ run, versions }: Report): Section {
  const others = versions.filter(({ version }) => version !== run.version);
  const describeRole = (summary: RunSummary): string =>
    summary === run ? ` (${link('this run', run.run_url)})` : summary.version === run.baseline ? ' (baseline)' : '';
  const versionRow = (summary: RunSummary): string =>
    tableRow([
      prose(summary.version, LONGEST_NAME) + describeRole(summary),
      describeScore(summary.score),
      summary.accepted === null ? VERDICT_NAMES[summary.verdict] : 'Accepted',
      prose(summary.commit?.slice(0, 7) ?? ''),
      `${describeTime(summary.deployed_at)} UTC`,
    ]);
  const shown = others.length === 0 ? [] : [run, ...others].slice(0, VERSIONS_SHOWN);
  const rows = shown.map((summary): Row => ({ rank: 'detail', write: () => versionRow(summary) }));
  const head = `${tableHead(['Version', 'Score', 'Verdict', 'Commit', 'Deployed'])}\n`;
  return folded('Versions', { head, rows, noun: 'version' });
}

export function renderFoldedSections(report: Report, renderOptions: RenderOptions): Section[] {
  const { run } = report;
  const sorted = sortByUrgency(run.cases);
  const inTableOrder = [...new Set([...listCasesAtFault(run), ...sorted])];
  const asked = inTableOrder.filter(({ shown }) => shown.turns.length > 0);
  const notable = asked.filter((result) => !isQuiet(result));
  const isCompared = notable.some(({ before }) => before !== undefined);
  const changed = asked.filter((result) => isQuiet(result) && result.answer_changed);
  const quiet = run.answers_hidden ? [] : asked.filter((result) => isQuiet(result) && !result.answer_changed);
  return [
    renderAnswers(
      isCompared ? 'Answers before and after' : 'Answers to look at',
      notable,
      'detail',
      run,
      renderOptions,
    ),
    renderAnswers(`Answers that changed and still pass (${changed.length})`, changed, 'passing', run, renderOptions),
    renderAnswers(
      notable.length + changed.length > 0 ? 'Other answers' : 'Answers',
      quiet,
      'passing detail',
      run,
      renderOptions,
    ),
    renderAllCases(sorted, run, renderOptions),
    renderSuiteChanges(run, renderOptions),
    renderVersionTable(report),
  ];
}
