import { type Credits, describeAmount } from '../../core/credits.js';
import type { Problem } from '../../core/errors.js';
import { counted } from '../../text/words.js';
import type { RenderOptions, Report } from '../report.js';
import { describeForecast } from '../spend.js';
import { link, prose, tableHead, tableRow } from './escape.js';
import { fit, paragraph, type Row } from './fit.js';
import { renderFoldedSections } from './folds.js';
import { renderSummarySections } from './summary.js';

const LONGEST_MESSAGE = 2000;

/** The comment, the check run's summary and the job summary. */
export function renderMarkdown(report: Report, renderOptions: RenderOptions, maxBytes = Infinity): string {
  return fit(
    [...renderSummarySections(report.run, renderOptions), ...renderFoldedSections(report, renderOptions)],
    maxBytes,
  );
}

function renderProblemItem({ file, line, message }: Problem, renderOptions: RenderOptions): string {
  const text = prose(message, LONGEST_MESSAGE);
  if (file === undefined) return `- ${text}`;
  return `- ${link(prose(line === undefined ? file : `${file}:${line}`), renderOptions.linkTo?.(file, line ?? 1))}: ${text}`;
}

export function renderProblemsMarkdown(problems: Problem[], renderOptions: RenderOptions, maxBytes = Infinity): string {
  const heading = `### ❌ Invalid: ${counted(problems.length, 'problem')} to fix\nNo case was asked and nothing was spent.`;
  const rows = problems.map(
    (problem): Row => ({ rank: 'summary', write: () => renderProblemItem(problem, renderOptions) }),
  );
  return fit([paragraph('headline', heading), { rows, noun: 'problem' }], maxBytes);
}

export function renderEstimateMarkdown(cases: number, credits: Credits): string {
  const { balance, budget, unit } = credits;
  const { expected, upper, warmUp, calls } = describeForecast(credits);
  const amounts = Object.entries({
    Expected: expected,
    'Of which warm-up': warmUp,
    '95% of unchanged runs stay within': upper,
    Balance: balance === null ? undefined : describeAmount(balance, unit),
    Budget: budget === null ? undefined : describeAmount(budget, unit),
  }).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return [
    `### 🧮 Estimate: ${credits.estimate.expected === null ? 'cost unknown' : expected} for ${counted(cases, 'case')}`,
    `${calls ? `That is ${calls}. ` : ''}Nothing was spent.`,
    '',
    tableHead(amounts.map(([title]) => title)),
    tableRow(amounts.map(([, amount]) => amount)),
    '',
  ].join('\n');
}

export function renderNoticeMarkdown(title: string, text: string): string {
  return `### ${prose(title)}\n${prose(text, LONGEST_MESSAGE)}\n`;
}
