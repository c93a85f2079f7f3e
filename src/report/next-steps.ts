import { hasCause, type Run } from '../core/run.js';
import { describeScore, hasResults, isUnfinished } from '../history/releases.js';
import { listCasesAtFault } from './labels.js';
import type { RenderOptions } from './report.js';

/** With more, the command asks the whole suite, which holds them all. */
const CASES_IN_COMMAND = 100;
/** An address with a query, a login or a masked part. */
const MAY_HOLD_A_SECRET = /[?@*]/;

export interface Step {
  label: string;
  /** Words, and between them what the user would type. */
  parts: (string | { code: string })[];
  command?: string;
}

function shellQuoted(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function goBack({ rollback_to: target }: Run): Step[] {
  if (!target) return [];
  const commit = target.commit ? ` (commit ${target.commit.slice(0, 7)})` : '';
  return [{ label: 'To go back:', parts: [`${target.version} scored ${describeScore(target.score)}${commit}.`] }];
}

function reproduce(run: Run, { config, url, history }: RenderOptions): Step[] {
  const ids = listCasesAtFault(run);
  if (ids.length === 0) return [];
  const words = [
    ...['agent-gate', 'run', '--preview'],
    ...(ids.length > CASES_IN_COMMAND ? [] : ids.flatMap(({ id }) => ['--case', id])),
    ...(history ? ['--history', history] : []),
    // The commit decides which release it is compared with, and that the regressions are its own.
    ...(run.commit ? ['--commit', run.commit] : []),
    ...(config ? ['--config', config] : []),
    ...(url ? ['--url', MAY_HOLD_A_SECRET.test(url) ? 'URL' : url] : []),
  ];
  return [{ label: 'To reproduce:', parts: [], command: words.map(shellQuoted).join(' ') }];
}

function accept(run: Run): Step[] {
  const { verdict, kind, complete, whole_suite } = run;
  if (verdict !== 'blocked') return [];
  const label = 'Intended?';
  if (kind === 'release' && complete && whole_suite) {
    const parts = ['Run again with ', { code: '--accept REASON' }, ", or with the Action's ", { code: 'accept' }];
    return [{ label, parts: [...parts, ' input, to make this version the baseline.'] }];
  }
  if (hasCause(run, 'none_passed')) return [];
  const mark = [', or mark it ', { code: 'known_failure: REASON' }, '.'];
  if (!hasCause(run, 'forbidden_tool')) return [{ label, parts: ['Update the case', ...mark] }];
  const hasOthers = run.cases.some(({ blocking, called_forbidden_tool }) => blocking && !called_forbidden_tool);
  const others = hasOthers ? ['. Update each other case', ...mark] : ['.'];
  return [{ label, parts: ['Take the tool out of ', { code: 'forbidden_tools' }, ...others] }];
}

function topUp(run: Run): Step[] {
  if (!hasCause(run, 'no_credits')) return [];
  const { balance, budget } = run.credits;
  const add = balance === null ? ['add credits'] : ['add credits to ', { code: 'credits.balance' }];
  // A stored run does not say where its budget was set.
  const places = [{ code: 'credits.budget' }, ', ', { code: '--budget' }, " or the Action's ", { code: 'budget' }];
  const raise = budget === null ? [] : [' or raise the budget (', ...places, ' input)'];
  return [{ label: 'To go on:', parts: [...add, ...raise, ', then run again.'] }];
}

function resume(run: Run): Step[] {
  if (run.run === 0 || !hasResults(run) || !isUnfinished(run) || run.verdict === 'blocked') return [];
  const rest = run.whole_suite ? ", or re-run the Action's job." : ' in place of the selection.';
  return [{ label: 'To pay only for the rest:', parts: ['run again with ', { code: '--resume' }, rest] }];
}

/** What to do about a run that did not pass. */
export function nextSteps(run: Run, renderOptions: RenderOptions): Step[] {
  return run.verdict === 'passed'
    ? []
    : [...goBack(run), ...topUp(run), ...resume(run), ...reproduce(run, renderOptions), ...accept(run)];
}
