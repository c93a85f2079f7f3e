import { describeAmount } from '../credits/amount.js';
import type { Credits } from '../gate/record.js';
import type { Problem } from '../input/problem.js';
import { counted } from '../text/count.js';
import { link, prose, tableHead, tableRow } from './markdown/escape.js';
import { fit, paragraph, type Row } from './markdown/fit.js';
import { foldedSections } from './markdown/folds.js';
import { summarySections } from './markdown/summary.js';
import type { Report, Venue } from './report.js';

const LONGEST_MESSAGE = 2000;

/** The comment, the check run's summary and the job summary. */
export function renderMarkdown(report: Report, venue: Venue, maxBytes = Infinity): string {
  return fit([...summarySections(report.run, venue), ...foldedSections(report, venue)], maxBytes);
}

function problemItem({ file, line, message }: Problem, venue: Venue): string {
  const text = prose(message, LONGEST_MESSAGE);
  if (file === undefined) return `- ${text}`;
  return `- ${link(prose(line === undefined ? file : `${file}:${line}`), venue.linkTo?.(file, line ?? 1))}: ${text}`;
}

export function renderProblemsMarkdown(problems: Problem[], venue: Venue, maxBytes = Infinity): string {
  const heading = `### ❌ Invalid: ${counted(problems.length, 'problem')} to fix\nNo case was asked and nothing was spent.`;
  const rows = problems.map((problem): Row => ({ rank: 'summary', write: () => problemItem(problem, venue) }));
  return fit([paragraph('headline', heading), { rows, noun: 'problem' }], maxBytes);
}

export function renderEstimateMarkdown(cases: number, { estimate, balance, budget, unit }: Credits): string {
  const amounts = [
    ['Expected', estimate.expected],
    ['At most', estimate.most],
    ...(balance === null ? [] : [['Balance', balance] as const]),
    ...(budget === null ? [] : [['Budget', budget] as const]),
  ] as const;
  const cost = estimate.expected === null ? 'cost unknown' : describeAmount(estimate.expected, unit);
  const calls = `${counted(estimate.answers, 'answer')} and ${counted(estimate.ratings, 'rating')}`;
  return [
    `### 🧮 Estimate: ${cost} for ${counted(cases, 'case')}`,
    `${calls}, or more if a change needs confirming. Nothing was spent.`,
    '',
    tableHead(amounts.map(([title]) => title)),
    tableRow(amounts.map(([, amount]) => describeAmount(amount, unit))),
    '',
  ].join('\n');
}

export function renderNoticeMarkdown(title: string, text: string): string {
  return `### ${prose(title)}\n${prose(text, LONGEST_MESSAGE)}\n`;
}
