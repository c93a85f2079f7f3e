import type { CheckStatus } from '../../checks/plan.js';
import type { CaseResult, CaseStatus, Exchange, RunRecord } from '../../gate/record.js';
import { counted } from '../../text/count.js';
import {
  checkTitle,
  describeCall,
  failedOnTurn,
  isCheckedBy,
  measuresOf,
  missingAnswer,
  placeOf,
  remarksOn,
} from '../case-facts.js';
import type { Venue } from '../report.js';
import type { Compare } from './difference.js';
import { anchor, type Content, type Html, html, joined, sentence } from './tag.js';

const LONGEST_TEXT = 20_000;

export interface Setting {
  run: RunRecord;
  venue: Venue;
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

function answer(exchange: Exchange, before: string | undefined, { run, compare }: Setting): Html {
  const now = exchange.actual_output;
  if (now === null) return nothing(missingAnswer(exchange, run));
  if (before === undefined || before === now) return now === '' ? nothing('(empty)') : said(shortened(now));
  const [old, current] = compare(shortened(before), shortened(now));
  return html`<div class="sides"><div><small>Before</small>${said(old)}</div>
<div><small>Now</small>${said(current)}</div></div>`;
}

function listed(label: string, items: Html[] | undefined, isChecked: boolean): Content {
  if (items?.length === 0) return isChecked && entry(label, nothing('(none)'));
  return items && entry(label, items);
}

function exchangeEntries(
  exchange: Exchange,
  result: CaseResult,
  before: string | undefined,
  setting: Setting,
): Content {
  const calls = exchange.tools_called?.map((call) => html`<code>${shortened(describeCall(call))}</code>`);
  const chunks = exchange.retrieval_context?.map((chunk) => html`<p class="chunk" dir="auto">${shortened(chunk)}</p>`);
  return [
    entry('Question', said(shortened(exchange.input))),
    listed('Tools', calls, isCheckedBy(result, 'tools')),
    listed('Chunks', chunks, isCheckedBy(result, 'retrieval')),
    entry('Answer', answer(exchange, before, setting)),
  ];
}

function transcript(result: CaseResult, before: string | undefined, setting: Setting): Content {
  const { turns } = result;
  if (!turns) return html`<dl>${exchangeEntries(result, result, before, setting)}</dl>`;
  return turns.map((turn, index) => {
    const failed = failedOnTurn(result, index + 1);
    const facts = [...(failed ? ['failed here'] : []), ...measuresOf(turn, setting.run)].join(' · ');
    return html`<div class="turn${failed && ' at-fault'}"><h3>Turn ${index + 1} <small>${facts}</small></h3>
<dl>${exchangeEntries(turn, result, index === turns.length - 1 ? before : undefined, setting)}</dl></div>`;
  });
}

export function caseDetail(result: CaseResult, before: string | undefined, setting: Setting): Html {
  const { checks, outcomes, reason, file, line } = result;
  const isExplained = checks.some(({ status }) => status === result.status && status !== 'passed');
  const checkLines = checks.map(
    (check) =>
      html`<p class="check">${mark(check.status)}<span><b>${checkTitle(check)}</b> ${sentence(check.reason)}</span></p>`,
  );
  const remarks = remarksOn(result);
  const results = [
    checks.length > 0 && entry('Checks', checkLines),
    reason && !isExplained && entry('Reason', sentence(reason)),
    remarks.length > 0 && entry('Notes', remarks.join(' · ')),
    outcomes.length > 1 && entry('Attempts', html`<span class="attempts">${outcomes.map((each) => mark(each))}</span>`),
  ];
  const place = anchor(placeOf(result), setting.venue.linkTo?.(file, line));
  const facts = joined([place, ...measuresOf(result, setting.run)], ' · ');
  return html`<div class="detail">${transcript(result, before, setting)}<dl>${results}</dl><p class="muted">${facts}</p></div>`;
}
