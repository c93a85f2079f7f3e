import { isOutcome } from '../model/attempt.js';
import type { CaseRun } from '../model/policy.js';
import { countOutcomes, isAnswerable } from './confirming.js';

const IMPLAUSIBLE = 0.01;
/** Fewer failures than this are not broad, however unlikely. Confirming deals with them. */
const FEWEST_FAILURES = 3;
/** With little history, cases are taken to fail about once in twenty attempts. */
const PRIOR = { failures: 0.5, passes: 10 };
/** A case that failed this often and never passed is broken, which is not noise. */
const BROKEN_AFTER = 3;

export interface BroadDrop {
  /** Ids. */
  failed: string[];
  of: number;
}

/** Finds more first-attempt failures, among the cases that passed before, than their history makes plausible. */
export function findBroadDrop(cases: CaseRun[]): BroadDrop | undefined {
  const relevant = cases.filter(isAnswerable);
  const firsts = relevant
    .filter(({ baseline }) => baseline.was === 'passed')
    .map(({ attempts }) => attempts[0]?.status)
    .filter(isOutcome);
  const failed = firsts.filter((status) => status === 'failed').length;
  if (failed < FEWEST_FAILURES) return undefined;

  // Failing cases count as noise too: after one release, those that passed show no failure by construction.
  const tallies = relevant
    .map(({ baseline }) => countOutcomes(baseline.passHistory))
    .filter(({ passes, failures }) => passes > 0 || (failures > 0 && failures < BROKEN_AFTER));
  const attempts = tallies.reduce((sum, { passes, failures }) => sum + passes + failures, 0);
  // Each case weighs the same, since a flaky one has more attempts on record.
  const rate = tallies.reduce((sum, one) => sum + one.failures / (one.passes + one.failures) / tallies.length, 0);
  const chance = betaBinomialTail(
    failed,
    firsts.length,
    PRIOR.failures + rate * attempts,
    PRIOR.passes + (1 - rate) * attempts,
  );
  return chance < IMPLAUSIBLE
    ? {
        failed: relevant
          .filter(({ baseline, attempts }) => baseline.was === 'passed' && attempts[0]?.status === 'failed')
          .map(({ testCase }) => testCase.id),
        of: firsts.length,
      }
    : undefined;
}

/** The chance of at least `k` in `n` when the rate itself is only known as Beta(a, b). In logs, for large suites. */
function betaBinomialTail(k: number, n: number, a: number, b: number): number {
  let logChance = 0;
  for (let i = 0; i < n; i++) logChance += Math.log((b + i) / (a + b + i));
  let below = 0;
  for (let i = 0; i < k; i++) {
    below += Math.exp(logChance);
    logChance += Math.log(((n - i) * (a + i)) / ((i + 1) * (b + n - i - 1)));
  }
  return 1 - below;
}
