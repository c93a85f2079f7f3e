import { writeNote } from '../report/notes.js';
import { plainText } from '../report/plain.js';
import { describeSpend } from '../report/spend.js';
import { createPaint, indent, joinBlocks, type Paint, renderStatus } from '../report/terminal.js';
import { counted } from '../text/words.js';
import type { Recheck, RecheckedCase } from './recheck.js';

const TOTALS: Record<RecheckedCase['status'], string> = {
  passed: 'passed',
  failed: 'failed',
  partial: 'passed the checks that could be applied',
  error: 'in error',
  unscored: 'unscored',
  not_run: 'not checked',
};

/** A case is worth a line when it does not pass, or passes only now. */
function renderCase({ id, file, line, status, stored, reason, known_failure }: RecheckedCase, paint: Paint): string[] {
  if (status === 'not_run' || status === 'partial' || !stored) return [];
  if (status === stored.status && (status === 'passed' || status === 'unscored')) return [];
  const then = status === stored.status ? 'as' : `${stored.status.replace('_', ' ')}`;
  const remarks = [`${then} in run ${stored.run}`, ...(known_failure === undefined ? [] : ['known failure'])];
  const aside = plainText(`${remarks.join(' · ')}  ${file}:${line}`);
  return [`${renderStatus(status, paint)}  ${paint('bold', plainText(id))}  ${paint('dim', aside)}`, ...indent(reason)];
}

/** One line for each cause, with the checks and the cases that it concerns. */
function listNotApplied(cases: RecheckedCase[]): string[] {
  const causes = new Map<string, { checks: Set<string>; ids: Set<string> }>();
  for (const { id, not_applied } of cases) {
    for (const { check, reason } of not_applied) {
      const cause = causes.get(reason) ?? { checks: new Set(), ids: new Set() };
      causes.set(reason, { checks: cause.checks.add(check), ids: cause.ids.add(id) });
    }
  }
  return [...causes].map(([reason, { checks, ids }]) => {
    const text = `Could not apply ${[...checks].join(', ')}, because ${reason}. ${counted(ids.size, 'case')}`;
    return writeNote({ text, mentions: [...ids].map((id) => ({ id })) }, plainText, ({ id }) => plainText(id));
  });
}

export function renderRecheck({ cases, reasons, credits, warnings }: Recheck, { colour }: { colour: boolean }): string {
  const paint = createPaint(colour);
  const totals = Object.entries(TOTALS).flatMap(([status, words]) => {
    const count = cases.filter((one) => one.status === status).length;
    return count > 0 ? `${count} ${words}` : [];
  });
  const sources = new Set(cases.flatMap(({ stored }) => (stored ? `${stored.version} (run ${stored.run})` : [])));
  const spend = credits.estimate.ratings > 0 ? ` Spent: ${describeSpend(credits)}.` : '';
  return joinBlocks([
    cases.flatMap((one) => renderCase(one, paint)),
    listNotApplied(cases).map((line) => `${paint('warn', '•')} ${line}`),
    [
      paint('bold', plainText(`Today's checks on ${[...sources].join(', ') || 'the history'}: ${totals.join(' · ')}`)),
      ...[...reasons, ...warnings].map(plainText),
      paint('dim', `The agent was not asked, and nothing was recorded.${spend}`),
    ],
  ]);
}
