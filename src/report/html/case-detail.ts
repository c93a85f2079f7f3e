import type { Attempt, CaseStatus, CheckStatus } from '../../core/attempt.js';
import { type CaseResult, lacksAnswers, type Run } from '../../core/run.js';
import { describePlace, listRemarks, measureCase, nameCheck } from '../case-facts.js';
import { type RenderOptions, SMALL_SUITE } from '../report.js';
import type { VersionColumn } from './columns.js';
import type { Compare } from './difference.js';
import { sentence } from './direction.js';
import { renderRecord } from './pass-rate.js';
import type { RenderFile } from './pictures.js';
import { anchor, type Content, entry, type Html, html, joined, muted } from './tag.js';
import { type OtherAnswers, renderTurns } from './transcript.js';

interface DetailOptions {
  run: Run;
  columns: VersionColumn[];
  renderOptions: RenderOptions;
  compare: Compare;
  renderFile: RenderFile;
  longestText: number;
}

type Status = CaseStatus | CheckStatus | 'absent';

const SIGNS: Partial<Record<Status, string>> = { passed: '✓', failed: '✗', error: '!', absent: '' };

const nameStatus = (status: Status): string => status.replace('_', ' ');

/** A result as a sign as well as a colour. */
export function renderMark(status: Status, subject?: string): Html {
  const label = `${subject === undefined ? '' : `${subject}: `}${nameStatus(status)}`;
  return html`<i class="${status}" role="img" aria-label="${label}">${SIGNS[status] ?? '–'}</i>`;
}

function renderChecks({ status, checks, reason }: Attempt): Content {
  const isExplained = checks.some((check) => check.status === status);
  const checkLines = checks.map(
    (check) =>
      html`<p class="check">${renderMark(check.status)}<span><b>${nameCheck(check)}</b> ${sentence(check.reason)}</span></p>`,
  );
  return [
    checks.length > 0 && entry('Checks', checkLines),
    reason && !isExplained && entry('Reason', sentence(reason)),
  ];
}

function renderResults(result: CaseResult, run: Run): Html {
  const { status, shown, fixed_in } = result;
  const reason = shown.reason ?? (status === 'not_run' ? run.reasons[0]?.text : undefined);
  const remarks = [...listRemarks(result), ...(fixed_in ? [`Fixed in ${fixed_in}`] : [])];
  const tags = result.tags?.map((tag) => html`<bdi>${tag}</bdi>`);
  return html`<dl>${[
    renderChecks({ ...shown, reason }),
    remarks.length > 0 && entry('Notes', joined(remarks.map(sentence), ' · ')),
    renderRecord(result),
    tags && entry('Tags', joined(tags, ', ')),
  ]}</dl>`;
}

/** What the gate compared the case with: the baseline's answers, or those of a later release that fixed the case. */
function findAnswersBefore(result: CaseResult, { run, columns }: DetailOptions): OtherAnswers | undefined {
  const baseline = columns.find(({ role }) => role === 'baseline');
  const then = baseline?.results.get(result.id);
  if (!result.before) {
    const isComparable = baseline && ![run, baseline.run].some(lacksAnswers) && then?.inputs[0] === result.inputs[0];
    return isComparable && then ? { version: baseline.run.version, answers: then.shown.turns } : undefined;
  }
  return { version: result.was_on ?? run.baseline ?? 'an earlier version', answers: result.before };
}

function nameAttempt({ attempts }: CaseResult, attempt: Attempt): string {
  if (attempts.includes(attempt)) return `Attempt ${attempts.indexOf(attempt) + 1} of ${attempts.length}`;
  return attempt.asked?.target ? 'On the old version' : 'Set aside';
}

/** Every attempt but the one in view. In a large suite, those of a case that always passed are left to the JSON report. */
function renderOtherAttempts(result: CaseResult, options: DetailOptions): Content {
  const others = [...result.attempts, ...(result.other_attempts ?? [])].filter(
    (one) => one !== result.shown && one.asked?.target !== 'stored',
  );
  const alwaysPassed = [result, ...others].every(({ status }) => status === 'passed');
  if (alwaysPassed && options.run.cases.length > SMALL_SUITE) return false;
  return others.map((attempt) => {
    const inputs = [...attempt.turns.map(({ input }) => input), ...result.inputs.slice(attempt.turns.length)];
    const turns = renderTurns({ ...result, inputs, shown: attempt }, { ...options, renderFile: undefined });
    return html`<details class="attempt"><summary>${renderMark(attempt.status)}${nameAttempt(result, attempt)}: ${nameStatus(attempt.status)}</summary>
${turns}<dl>${renderChecks(attempt)}</dl></details>`;
  });
}

function renderCurrent(result: CaseResult, options: DetailOptions): Content {
  const { run, renderOptions } = options;
  const place = anchor(describePlace(result), renderOptions.linkTo?.(result.file, result.line));
  const { attempts, shown } = result;
  return [
    attempts.length > 1 &&
      attempts.includes(shown) &&
      html`<h3>${nameAttempt(result, shown)}: ${nameStatus(shown.status)}</h3>`,
    renderTurns(result, { ...options, before: findAnswersBefore(result, options) }),
    renderResults(result, run),
    renderOtherAttempts(result, options),
    html`<p class="muted">${joined([place, ...measureCase(result, run)], ' · ')}</p>`,
  ];
}

function renderEarlier(result: CaseResult, run: Run, options: DetailOptions): Content {
  const isLeftOut = result.shown.turns.length === 0 && result.status !== 'error' && result.status !== 'not_run';
  const heading = html`<h3>On <bdi>${run.version}</bdi>: ${nameStatus(result.status)}</h3>`;
  if (isLeftOut && lacksAnswers(run))
    return html`${heading}<p>${muted(`Its answer is ${run.answers_hidden ? 'hidden' : 'pruned'}.`)}</p>`;
  if (isLeftOut) {
    return html`${heading}<p>${muted('For its answer, run')} <code>agent-gate show --run ${run.run}</code></p>`;
  }
  return [heading, renderTurns(result, { ...options, run, renderFile: undefined }), renderResults(result, run)];
}

/** One panel for each version that has the case, with this run's in view. */
export function renderDetail(id: string, options: DetailOptions): Html {
  const shown = options.columns.flatMap((column, index) => {
    const result = column.results.get(id);
    return result || column.role === 'this run' ? [{ ...column, index, result }] : [];
  });
  const tabs = shown.map(
    ({ index, heading, role, result }) =>
      html`<button type="button" data-column="${index}" aria-pressed="${String(role === 'this run')}"><bdi>${heading}</bdi>${renderMark(result?.status ?? 'absent')}</button>`,
  );
  const panels = shown.map(({ index, run, role, result }) => {
    const content = !result
      ? html`<p class="muted">This case is no longer in the suite.</p>`
      : role === 'this run'
        ? renderCurrent(result, options)
        : renderEarlier(result, run, options);
    return html`<div class="panel" data-column="${index}"${role !== 'this run' && ' hidden'}>${content}</div>`;
  });
  return html`<div class="detail">${shown.length > 1 && html`<div class="tabs" role="group" aria-label="Version">${tabs}</div>`}${panels}</div>`;
}
