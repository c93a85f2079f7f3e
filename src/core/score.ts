import type { CaseStatus } from './attempt.js';
import type { CaseResult, Score, VersionScore } from './run.js';

const VERSIONS_IN_LINE = 5;

export function countScore(cases: Pick<CaseResult, 'status'>[]): Score {
  const count = (status: CaseStatus): number => cases.filter((result) => result.status === status).length;
  const unscored = count('unscored');
  return {
    passed: count('passed'),
    total: cases.length - unscored,
    errors: count('error'),
    not_run: count('not_run'),
    unscored,
  };
}

/** `1 in error, 2 not run`, or nothing. */
export const describeGaps = ({ errors, not_run }: Score): string =>
  [errors > 0 && `${errors} in error`, not_run > 0 && `${not_run} not run`].filter(Boolean).join(', ');

/** `4/5`, `3/5 (2 not run)`, or `not run`, which is no score of 0. */
export function describeScore(score: Score): string {
  const { passed, total, not_run } = score;
  if (not_run === total && total > 0) return 'not run';
  const gaps = describeGaps(score);
  return `${passed}/${total}${gaps && ` (${gaps})`}`;
}

/** This version, then the other releases as given, newest first. */
export function renderScoreLine(current: VersionScore, releases: VersionScore[]): string {
  return [current, ...releases.filter(({ version }) => version !== current.version)]
    .slice(0, VERSIONS_IN_LINE)
    .map(({ version, score }) => `${version}: ${describeScore(score)}`)
    .join(' · ');
}
