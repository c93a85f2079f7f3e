import { type CaseResult, isOwnRegression, type Run } from '../core/run.js';

/** What a case's status and change mean together, the most pressing first. */
export const CASE_LABELS = [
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

export type CaseLabel = (typeof CASE_LABELS)[number];

export function labelCase(result: CaseResult): CaseLabel {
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
export function sortByUrgency(cases: CaseResult[]): CaseResult[] {
  const groups = new Map<CaseLabel, CaseResult[]>(CASE_LABELS.map((label) => [label, []]));
  for (const result of cases) groups.get(labelCase(result))?.push(result);
  return [...groups.values()].flatMap(sortByWeight);
}

/** What blocks on sight, then confirmed failures, then suspected ones, then errors. */
function weigh({ called_forbidden_tool, critical, status, unconfirmed }: CaseResult): number {
  if (called_forbidden_tool) return 4;
  if (critical && status === 'failed') return 3;
  if (status === 'error') return 0;
  return unconfirmed ? 1 : 2;
}

const sortByWeight = (cases: CaseResult[]): CaseResult[] => cases.toSorted((one, other) => weigh(other) - weigh(one));

/** The cases that the run's reasons name, the weightiest first. */
export function listCasesAtFault({ reasons, cases }: Run): CaseResult[] {
  const named = new Set(reasons.flatMap((reason) => reason.cases ?? []));
  return sortByWeight(sortByUrgency(cases.filter(({ id }) => named.has(id))));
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
    const key = result.status === 'error' ? (result.shown.error ?? result.reason) : result;
    const group = groups.get(key);
    if (group) group.alike.push(result);
    else groups.set(key, { result, alike: [] });
  }
  return [...groups.values()];
}
