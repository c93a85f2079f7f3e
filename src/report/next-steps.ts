import type { RunRecord } from '../gate/record.js';
import { describeScore } from '../gate/score.js';
import type { Venue } from './report.js';
import { culpritsOf } from './standing.js';

const CASES_IN_COMMAND = 3;
/** An address with a query or a login. */
const MAY_HOLD_A_SECRET = /[?@]/;

export interface Step {
  label: string;
  /** Words, and between them what the user would type. */
  parts: (string | { code: string })[];
  command?: string;
}

function shellQuoted(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function goBack({ rollback_to: target }: RunRecord): Step[] {
  if (!target) return [];
  const commit = target.commit ? ` (commit ${target.commit.slice(0, 7)})` : '';
  return [{ label: 'To go back:', parts: [`${target.version} scored ${describeScore(target.score)}${commit}.`] }];
}

function reproduce(run: RunRecord, { config, url }: Venue): Step[] {
  const ids = culpritsOf(run).slice(0, CASES_IN_COMMAND);
  if (ids.length === 0) return [];
  const words = [
    ...['agent-gate', 'run', '--preview'],
    ...ids.flatMap(({ id }) => ['--case', id]),
    ...(config ? ['--config', config] : []),
    ...(url ? ['--url', MAY_HOLD_A_SECRET.test(url) ? 'URL' : url] : []),
  ];
  return [{ label: 'To reproduce:', parts: [], command: words.map(shellQuoted).join(' ') }];
}

function accept({ verdict, kind, causes, complete, whole_suite }: RunRecord): Step[] {
  if (verdict !== 'blocked') return [];
  const label = 'Intended?';
  if (kind === 'release' && complete && whole_suite) {
    const parts = ['Run again with ', { code: '--accept REASON' }, ", or with the Action's ", { code: 'accept' }];
    return [{ label, parts: [...parts, ' input, to make this version the baseline.'] }];
  }
  if (causes.includes('none_passed')) return [];
  if (causes.includes('forbidden_tool')) {
    return [{ label, parts: ['Take the tool out of ', { code: 'forbidden_tools' }, '.'] }];
  }
  return [{ label, parts: ['Update the case, or mark it ', { code: 'known_failure: REASON' }, '.'] }];
}

function topUp({ causes }: RunRecord): Step[] {
  if (!causes.includes('no_credits')) return [];
  return [{ label: 'To go on:', parts: ['add credits or raise the budget, then run again.'] }];
}

/** What to do about a run that did not pass. */
export function nextSteps(run: RunRecord, venue: Venue): Step[] {
  return run.verdict === 'passed' ? [] : [...goBack(run), ...topUp(run), ...reproduce(run, venue), ...accept(run)];
}
