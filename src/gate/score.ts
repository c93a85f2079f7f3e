import type { CaseResult, CaseStatus, Score, VersionScore } from './record.js';

const VERSIONS_IN_LINE = 5;

export function scoreOf(cases: Pick<CaseResult, 'status'>[]): Score {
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

/** `4/5`, or `3/5 (2 not run)`. */
export function describeScore({ passed, total, errors, not_run }: Score): string {
  const gaps = [errors > 0 && `${errors} in error`, not_run > 0 && `${not_run} not run`].filter(Boolean);
  return `${passed}/${total}${gaps.length > 0 ? ` (${gaps.join(', ')})` : ''}`;
}

/** This version, then the other releases as given, newest first. */
export function scoreLine(current: VersionScore, releases: VersionScore[]): string {
  return [current, ...releases.filter(({ version }) => version !== current.version)]
    .slice(0, VERSIONS_IN_LINE)
    .map(({ version, score }) => `${version}: ${describeScore(score)}`)
    .join(' · ');
}
