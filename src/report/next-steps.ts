import { hasCause, type Run } from '../core/run.js';
import { describeScore } from '../core/score.js';
import { hasResults, isUnfinished } from '../gate/releases.js';
import { findObstacleToAccepting, writeAcceptance } from './acceptance.js';
import { listCasesAtFault } from './labels.js';
import type { RenderOptions } from './report.js';

/** With more, the command asks the whole suite, which holds them all. */
const CASES_IN_COMMAND = 100;
/** An address with a query, a login or a masked part. */
const MAY_HOLD_A_SECRET = /[?@*]/;

export interface Step {
  label: string;
  /** Words, and between them what the user would type. */
  parts: (string | { code: string } | { link: string; to: string })[];
  command?: string;
}

function quoteForShell(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function suggestRollback({ rollback_to: target }: Run): Step[] {
  if (!target) return [];
  const commit = target.commit ? ` (commit ${target.commit.slice(0, 7)})` : '';
  return [{ label: 'To go back:', parts: [`${target.version} scored ${describeScore(target.score)}${commit}.`] }];
}

function suggestReproducing(run: Run, { config, url, history }: RenderOptions): Step[] {
  const ids = listCasesAtFault(run);
  if (ids.length === 0) return [];
  // Cases that are no longer in the files are asked only in a run of the whole suite.
  const isWhole = ids.length > CASES_IN_COMMAND || run.kind === 'monitor' || ids.some(({ held }) => held);
  const words = [
    ...['agent-gate', 'run', run.kind === 'monitor' ? '--monitor' : '--preview'],
    ...(isWhole ? [] : ids.flatMap(({ id }) => ['--case', id])),
    ...(history ? ['--history', history] : []),
    // The commit decides which release it is compared with, and that the regressions are its own.
    ...(run.commit ? ['--commit', run.commit] : []),
    ...(config ? ['--config', config] : []),
  ];
  // An address that may hold a secret is not printed, so the command takes it from the shell.
  const address =
    url === undefined ? '' : ` --url ${MAY_HOLD_A_SECRET.test(url) ? '"$DEPLOYMENT_URL"' : quoteForShell(url)}`;
  return [{ label: 'To reproduce:', parts: [], command: words.map(quoteForShell).join(' ') + address }];
}

function accept(run: Run, { config, history, linkToNewFile }: RenderOptions): Step[] {
  const { verdict, kind, complete } = run;
  if (verdict !== 'blocked' || !run.whole_suite) return [];
  const label = 'Intended?';
  if (kind === 'release' && complete) {
    const parts = ['Run again with ', { code: '--accept REASON' }, ", or with the Action's ", { code: 'accept' }];
    return [{ label, parts: [...parts, ' input, to make this version the baseline.'] }];
  }
  if (run.run === 0 || findObstacleToAccepting(run)) return [];
  const flags = [['--run', `${run.run}`], history ? ['--history', history] : [], config ? ['--config', config] : []];
  const code = `agent-gate accept REASON ${flags.flat().map(quoteForShell).join(' ')}`;
  const { path, text } = writeAcceptance(run, '');
  const to = linkToNewFile?.(path, text);
  const byLink = to === undefined ? [] : [{ link: 'Accept it with a reason', to }, ', or run '];
  return [
    { label, parts: [...(byLink.length > 0 ? byLink : ['Run ']), { code }, ' and commit the file that it writes.'] },
  ];
}

function suggestTopUp(run: Run): Step[] {
  if (!hasCause(run, 'no_credits')) return [];
  const { balance, budget } = run.credits;
  const add = balance === null ? ['add credits'] : ['add credits to ', { code: 'credits.balance' }];
  // A stored run does not say where its budget was set.
  const places = [{ code: 'credits.budget' }, ', ', { code: '--budget' }, " or the Action's ", { code: 'budget' }];
  const raise = budget === null ? [] : [' or raise the budget (', ...places, ' input)'];
  return [{ label: 'To go on:', parts: [...add, ...raise, ', then run again.'] }];
}

function resume(run: Run): Step[] {
  if (run.run === 0 || run.kind === 'monitor' || !hasResults(run) || !isUnfinished(run) || run.verdict === 'blocked')
    return [];
  const rest = run.whole_suite ? ", or re-run the Action's job." : ' in place of the selection.';
  return [{ label: 'To pay only for the rest:', parts: ['run again with ', { code: '--resume' }, rest] }];
}

/** What to do about a run that did not pass. */
export function listNextSteps(run: Run, renderOptions: RenderOptions): Step[] {
  return run.verdict === 'passed'
    ? []
    : [
        ...suggestRollback(run),
        ...suggestTopUp(run),
        ...resume(run),
        ...suggestReproducing(run, renderOptions),
        ...accept(run, renderOptions),
      ];
}

/** As plain text, without its label. */
export const describeStep = ({ parts, command }: Step): string =>
  command ??
  parts
    .map((part) =>
      typeof part === 'string' ? part : 'code' in part ? `"${part.code}"` : `${part.link} in the comment`,
    )
    .join('');
