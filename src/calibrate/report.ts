import { CRITERION_KEYS, type UnlabelledAnswer } from '../checks/labelled-answer.js';
import { plainText, printable, renderTable } from '../report/plain.js';
import { describeSpent } from '../report/spend.js';
import { guardCell } from '../text/cells.js';
import { counted } from '../text/words.js';
import type { Calibration, CheckAccuracy, Interval, RowFinding } from './calibration.js';

const formatPercent = (share: number): string => `${Number((share * 100).toFixed(1))}%`;

function describeRate(hits: number, total: number, interval?: Interval | null): string {
  if (total === 0) return 'none rated';
  return `${hits} of ${total}, ${formatPercent(hits / total)}${interval ? ` (${interval.map(formatPercent).join(' to ')})` : ''}`;
}

function renderChecks(checks: CheckAccuracy[]): string {
  const columns: [string, (check: CheckAccuracy) => string][] = [
    ['Check', ({ name }) => name],
    ['Bad answers caught', (one) => describeRate(one.bad_answers_caught, one.bad_answers, one.true_negative_interval)],
    [
      'Good answers passed',
      (one) => describeRate(one.good_answers_passed, one.good_answers, one.true_positive_interval),
    ],
    ['Kappa', ({ kappa }) => kappa?.toFixed(2) ?? 'undefined'],
  ];
  if (checks.some(({ repeated }) => repeated > 0)) {
    columns.push(['Flipped', ({ flipped, repeated }) => describeRate(flipped, repeated)]);
  }
  if (checks.some(({ errors, not_run }) => errors + not_run > 0)) {
    columns.push(['Not rated', ({ errors, not_run }) => String(errors + not_run)]);
  }
  const rows = checks.map((check) => columns.map(([, describe]) => describe(check)));
  return `${renderTable([columns.map(([heading]) => heading), ...rows])}\nIn brackets: 95% Wilson intervals.`;
}

function renderRows(findings: RowFinding[], noun: string): string {
  const lines = findings.flatMap(({ file, line, id, check, label, status, reason }) => {
    const result = status === 'error' ? 'gave no rating' : `${status} it`;
    const place = `${file}:${line}${id ? ` (${id})` : ''}`;
    return [`  ${plainText(`${place}: labelled ${label}, and ${check} ${result}`)}`, `    ${plainText(reason)}`];
  });
  return findings.length === 0 ? '' : [`${counted(findings.length, noun)}:`, ...lines].join('\n');
}

export function renderCalibration({ checks, disagreements, errors, credits, ...calibration }: Calibration): string {
  const closing = [
    ...calibration.warnings.map((text) => `Warning: ${text}`),
    `Judge: ${calibration.model}. Spent: ${describeSpent(credits)}.`,
    ...calibration.reasons,
  ];
  return [
    renderChecks(checks),
    renderRows(disagreements, 'disagreement'),
    renderRows(errors, 'error'),
    closing.map(plainText).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** In a list's column, a line break would start another item and a bracket a JSON list. */
function writeValue(value: UnlabelledAnswer[keyof UnlabelledAnswer] = ''): string {
  if (typeof value === 'string') return value;
  const [first, ...others] = value;
  const isPlain = typeof first === 'string' && others.length === 0 && !/^\s*\[|\n/.test(printable(first).trim());
  return isPlain ? first : JSON.stringify(value);
}

/** A CSV with empty `label` and `reason` columns, which `calibrate` reads once they are filled in. */
export function renderLabellingSheet(rows: UnlabelledAnswer[]): string {
  const used = (['id', 'earlier', 'input', 'answer', ...CRITERION_KEYS] as const).filter((key) =>
    rows.some((row) => row[key] !== undefined),
  );
  const writeCell = (text: string): string => `"${guardCell(printable(text).trim()).replaceAll('"', '""')}"`;
  const lines = rows.map((row) => [...used.map((key) => writeCell(writeValue(row[key]))), '', '']);
  return [[...used, 'label', 'reason'], ...lines].map((cells) => `${cells.join(',')}\n`).join('');
}
