import type { Attempt } from '../core/attempt.js';
import { WITHHELD_ANSWER } from '../core/attempt.js';
import type { CaseResult, RunSummary } from '../core/run.js';
import { findRollbackTarget, isGood, listReleases } from './releases.js';

/** All but the last `keep`, and but those whose answers the next run may show as "before". */
export function chooseRunsToPrune(runs: RunSummary[], keep: number): number[] {
  const releases = listReleases(runs);
  const position = releases.findLastIndex(isGood);
  const fixedSince = releases.slice(position + 1).filter(({ fixes }) => fixes > 0);
  const kept = new Set([releases[position], ...fixedSince, findRollbackTarget(runs)]);
  return runs
    .slice(0, Math.max(0, runs.length - keep))
    .filter((summary) => !kept.has(summary))
    .map(({ run }) => run);
}

/** Keeps all that a verdict can rest on, so that any run can still be a baseline, and why a case did not pass. */
export function dropTranscripts(result: CaseResult): CaseResult {
  const strip = (attempt: Attempt): Attempt => ({
    ...attempt,
    turns: attempt.turns.map((turn) => ({ ...turn, ...WITHHELD_ANSWER })),
    checks: attempt.checks.map((check) => (check.status === 'passed' ? { ...check, reason: '' } : check)),
  });
  const shown = strip(result.shown);
  const attempts = result.attempts.map((attempt) => (attempt === result.shown ? shown : strip(attempt)));
  return { ...result, shown, attempts, before: undefined };
}
