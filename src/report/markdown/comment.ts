import { type Credits, describeAmount } from '../../model/credits.js';
import type { Problem } from '../../model/errors.js';
import { counted } from '../../model/text/words.js';
import { listCalls } from '../progress.js';
import type { RenderOptions, Report } from '../report.js';
import { link, prose, tableHead, tableRow } from './escape.js';
import { fit, paragraph, type Row } from './fit.js';
import { foldedSections } from './folds.js';
import { summarySections } from './summary.js';

const LONGEST_MESSAGE = 2000;

/** The comment, the check run's summary and the job summary. */
export function renderMarkdown(report: Report, renderOptions: RenderOptions, maxBytes = Infinity): string {
  return fit([...summarySections(report.run, renderOptions), ...foldedSections(report, renderOptions)], maxBytes);
}

function problemItem({ file, line, message }: Problem, renderOptions: RenderOptions): string {
  const text = prose(message, LONGEST_MESSAGE);
  if (file === undefined) return `- ${text}`;
  return `- ${link(prose(line === undefined ? file : `${file}:${line}`), renderOptions.linkTo?.(file, line ?? 1))}: ${text}`;
}

export function renderProblemsMarkdown(problems: Problem[], renderOptions: RenderOptions, maxBytes = Infinity): string {
  const heading = `### ❌ Invalid: ${counted(problems.length, 'problem')} to fix\nNo case was asked and nothing was spent.`;
  const rows = problems.map((problem): Row => ({ rank: 'summary', write: () => problemItem(problem, renderOptions) }));
  return fit([paragraph('headline', heading), { rows, noun: 'problem' }], maxBytes);
}

export function renderEstimateMarkdown(cases: number, { estimate, balance, budget, unit }: Credits): string {
  const amounts = [
    ['Expected', estimate.expected],
    ...(estimate.warm_up ? [['Of which warm-up', estimate.warm_up] as const] : []),
    ['At most', estimate.most],
    ...(balance === null ? [] : [['Balance', balance] as const]),
    ...(budget === null ? [] : [['Budget', budget] as const]),
  ] as const;
  const cost = estimate.expected === null ? 'cost unknown' : describeAmount(estimate.expected, unit);
  const calls = new Intl.ListFormat('en-GB').format(listCalls(estimate));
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
