import { type CaseResult, isOwnRegression, type Run } from '../core/run.js';
import { addTallies, countOutcomes, NO_ATTEMPTS, sizeTally } from '../core/tally.js';

/** What a case's status and change mean together, the most pressing first. */
export const CASE_LABELS = [
  'regressed',
  'error',
  'failed',
  'accepted',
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
  if (result.excuse?.kind === 'known') return 'known failure';
  if (result.excuse?.kind === 'inherited' || result.excuse?.kind === 'accepted') return result.excuse.kind;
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

/** The share of a case's attempts that went the rarer way, by its record or else by this run. A break or a fix is not flakiness. */
export function measureFlakiness({ record, doubt, attempts, change }: CaseResult): number {
  const tallies = [addTallies(record, doubt), change === 'flaky' ? countOutcomes(attempts) : NO_ATTEMPTS];
  const tally = tallies.find(({ passes, failures }) => passes > 0 && failures > 0);
  return tally ? Math.min(tally.passes, tally.failures) / sizeTally(tally) : 0;
}
