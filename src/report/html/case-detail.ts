import type { Answer, CaseStatus, CheckStatus } from '../../model/attempt.js';
import type { CaseResult, Run } from '../../model/run.js';
import { counted } from '../../model/text/words.js';
import {
  describeCall,
  describeNoAnswer,
  describePlace,
  haveCallsChanged,
  isCheckedBy,
  listMeasures,
  listRemarks,
  listShownTurns,
  measureCase,
  nameCheck,
  type ShownTurn,
} from '../case-facts.js';
import type { RenderOptions } from '../report.js';
import type { Compare } from './difference.js';
import { anchor, type Content, type Html, html, joined, sentence } from './tag.js';

const LONGEST_TEXT = 20_000;

export interface Setting {
  run: Run;
  renderOptions: RenderOptions;
  compare: Compare;
}

type Status = CaseStatus | CheckStatus | 'absent';

const SIGNS: Partial<Record<Status, string>> = { passed: '✓', failed: '✗', error: '!', absent: '' };

/** A result as a sign as well as a colour. */
export function mark(status: Status, subject?: string): Html {
  const label = `${subject === undefined ? '' : `${subject}: `}${status.replace('_', ' ')}`;
  return html`<i class="${status}" role="img" aria-label="${label}">${SIGNS[status] ?? '–'}</i>`;
}

function shortened(text: string): string {
  const extra = text.length - LONGEST_TEXT;
  return extra > 0 ? `${text.slice(0, LONGEST_TEXT)}\n… ${counted(extra, 'more character')} in the JSON report` : text;
}

const said = (text: Content): Html => html`<p class="said" dir="auto">${text}</p>`;
const entry = (label: Content, value: Content): Html => html`<dt>${label}</dt><dd>${value}</dd>`;
const nothing = (words: string): Html => html`<span class="muted">${words}</span>`;

const sides = (before: Content, now: Content): Html => html`<div class="sides"><div><small>Before</small>${before}</div>
<div><small>Now</small>${now}</div></div>`;

function renderAnswer({ now, before }: ShownTurn, { run, compare }: Setting): Html {
  const isChanged = now && before && before.actual_output !== now.actual_output;
  if (!isChanged) return now?.actual_output ? said(shortened(now.actual_output)) : nothing(describeNoAnswer(now, run));
  const [old, current] = compare(shortened(before.actual_output), shortened(now.actual_output));
  return sides(said(old), said(current));
}

function listed(label: string, items: Html[] | undefined, isChecked: boolean): Content {
  if (items?.length === 0) return isChecked && entry(label, nothing('(none)'));
  return items && entry(label, items);
}

function renderCalls({ now, before }: ShownTurn, result: CaseResult): Content {
  const [old, current] = [before, now].map((answer) =>
    answer?.tools_called?.map((call) => html`<code>${shortened(describeCall(call))}</code>`),
  );
  if (!before || !haveCallsChanged(before, now)) return listed('Tools', current, isCheckedBy(result, 'tools'));
  return entry('Tools', sides(old?.length ? old : nothing('(none)'), current?.length ? current : nothing('(none)')));
}

function renderTurn(turn: ShownTurn, result: CaseResult, setting: Setting): Html {
  const chunks = turn.now?.retrieval_context?.map((chunk) => html`<p class="chunk" dir="auto">${shortened(chunk)}</p>`);
  return html`<dl>${[
    entry('Question', said(shortened(turn.input))),
    renderCalls(turn, result),
    listed('Chunks', chunks, isCheckedBy(result, 'retrieval')),
    entry('Answer', renderAnswer(turn, setting)),
  ]}</dl>`;
}

function transcript(result: CaseResult, before: Answer[] | undefined, setting: Setting): Content {
  return listShownTurns(result, before).map((turn, index, { length }) => {
    if (length === 1) return renderTurn(turn, result, setting);
    const { failed, now } = turn;
    const facts = [
      ...(failed ? ['failed here'] : []),
      ...(now ? listMeasures(now.latency_ms, now.cost, setting.run) : []),
    ];
    return html`<div class="turn${failed && ' at-fault'}"><h3>Turn ${index + 1} <small>${facts.join(' · ')}</small></h3>
${renderTurn(turn, result, setting)}</div>`;
  });
}

export function caseDetail(result: CaseResult, before: Answer[] | undefined, setting: Setting): Html {
  const { attempts, reason, file, line } = result;
  const { checks } = result.shown;
  const isExplained = checks.some(({ status }) => status === result.status && status !== 'passed');
  const checkLines = checks.map(
    (check) =>
      html`<p class="check">${mark(check.status)}<span><b>${nameCheck(check)}</b> ${sentence(check.reason)}</span></p>`,
  );
  const remarks = listRemarks(result);
  const results = [
    checks.length > 0 && entry('Checks', checkLines),
    reason && !isExplained && entry('Reason', sentence(reason)),
    remarks.length > 0 && entry('Notes', remarks.join(' · ')),
    attempts.length > 1 &&
      entry('Attempts', html`<span class="attempts">${attempts.map(({ status }) => mark(status))}</span>`),
  ];
  const place = anchor(describePlace(result), setting.renderOptions.linkTo?.(file, line));
  const facts = joined([place, ...measureCase(result, setting.run)], ' · ');
  return html`<div class="detail">${transcript(result, before, setting)}<dl>${results}</dl><p class="muted">${facts}</p></div>`;
}
