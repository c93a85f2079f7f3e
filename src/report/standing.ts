import { type CaseResult, isOwnRegression, type RunRecord } from '../gate/record.js';

/** What a case's status and change mean together, the most pressing first. */
export const STANDINGS = [
  'regressed',
  'error',
  'failed',
  'inherited',
  'still failing',
  'known failure',
  'flaky',
  'fixed',
  'unscored',
  'not run',
  'passed',
] as const;

export type Standing = (typeof STANDINGS)[number];

export function standingOf(result: CaseResult): Standing {
  const { status, change } = result;
  if (status === 'not_run') return 'not run';
  if (status === 'error' || status === 'unscored') return status;
  if (change === 'flaky') return 'flaky';
  if (status === 'passed') return change === 'fixed' ? 'fixed' : 'passed';
  if (result.known_failure !== undefined && !result.called_forbidden_tool) return 'known failure';
  if (result.inherited_from) return 'inherited';
  if (isOwnRegression(result)) return 'regressed';
  return result.was === 'failed' ? 'still failing' : 'failed';
}

/** The most pressing first, and otherwise in the suite's order. */
export function byStanding(cases: CaseResult[]): CaseResult[] {
  const groups = new Map<Standing, CaseResult[]>(STANDINGS.map((standing) => [standing, []]));
  for (const result of cases) groups.get(standingOf(result))?.push(result);
  return [...groups.values()].flat();
}

/** Whether the case is one of the causes of the run's verdict. */
export function isCulprit(result: CaseResult, { causes }: RunRecord): boolean {
  if (result.called_forbidden_tool) return true;
  if (result.known_failure !== undefined) return result.status === 'failed' && causes.includes('none_passed');
  if (result.status === 'error') return true;
  if (result.change === 'flaky' && result.was === 'passed' && causes.includes('broad_drop')) return true;
  if (result.status !== 'failed') return false;
  if (isOwnRegression(result) || (result.critical && causes.includes('critical'))) return true;
  return causes.some((cause) => cause === 'any_failure' || cause === 'min_score' || cause === 'none_passed');
}

/** What blocks on sight, then confirmed failures, then suspected ones, then errors. */
function weightOf({ called_forbidden_tool, critical, status, unconfirmed }: CaseResult): number {
  if (called_forbidden_tool || (critical && status === 'failed')) return 3;
  if (status === 'error') return 0;
  return unconfirmed ? 1 : 2;
}

export function culpritsOf(run: RunRecord): CaseResult[] {
  const culprits = byStanding(run.cases.filter((result) => isCulprit(result, run)));
  return culprits.sort((one, other) => weightOf(other) - weightOf(one));
}

export interface Group {
  result: CaseResult;
  /** Further cases that ended in the same error, whatever turn it came in and whatever reply it quotes. */
  alike: CaseResult[];
}

/** An outage gives every case the same error, which is worth one row. */
export function groupErrors(cases: CaseResult[]): Group[] {
  const groups = new Map<unknown, Group>();
  for (const result of cases) {
    const key = result.status === 'error' ? result.reason?.replace(/^Turn \d+: | What came back: .*/gs, '') : result;
    const group = groups.get(key);
    if (group) group.alike.push(result);
    else groups.set(key, { result, alike: [] });
  }
  return [...groups.values()];
}
