import type { CaseStatus } from '../core/attempt.js';
import { type CaseResult, hasCause, type RunSummary, type Score, type VersionScore } from '../core/run.js';

export const isWholeRelease = ({ kind, whole_suite }: Pick<RunSummary, 'kind' | 'whole_suite'>): boolean =>
  kind === 'release' && whole_suite;

/** Runs of the whole suite on a release, in the order of deployment, whenever each of them finished. */
export function listReleases(runs: RunSummary[]): RunSummary[] {
  return runs
    .filter(isWholeRelease)
    .sort((a, b) => (a.deployed_at === b.deployed_at ? a.run - b.run : a.deployed_at < b.deployed_at ? -1 : 1));
}

export const isGood = (release: RunSummary): boolean => release.verdict === 'passed';

/** The latest release that passed. */
export const findBaseline = (runs: RunSummary[]): RunSummary | undefined => listReleases(runs).findLast(isGood);

/** Whether it has results, and they came from the version that it names. */
export const hasResults = ({ score, reasons }: RunSummary): boolean =>
  score.total > score.not_run + score.errors && !hasCause({ reasons }, 'version_mismatch');

/** Credits, errors or a signal stopped it, so that asking the rest would finish it. */
export const isUnfinished = (run: RunSummary): boolean =>
  (['no_credits', 'errors', 'stopped', 'cancelled'] as const).some((cause) => hasCause(run, cause)) &&
  !hasCause(run, 'version_mismatch');

/** For each version, its latest complete run, or failing that its latest with results; newest first. */
export function listVersions(runs: RunSummary[]): RunSummary[] {
  const scored = new Map<string, RunSummary>();
  for (const release of listReleases(runs).filter(hasResults)) {
    const earlier = scored.get(release.version);
    scored.delete(release.version);
    scored.set(release.version, earlier?.complete && !release.complete ? earlier : release);
  }
  return [...scored.values()].reverse();
}

const getShare = ({ score }: RunSummary): number => score.passed / score.total;

/**
 * The newest version other than the live one whose latest scored run passed. Going back to one that scored lower than a
 * blocked version loses more than it mends, unless that has failed a critical case or called a forbidden tool.
 */
export function findRollbackTarget(runs: RunSummary[], live = listReleases(runs).at(-1)): RunSummary | undefined {
  const target = listVersions(runs).find((release) => release.version !== live?.version && isGood(release));
  if (!target || live?.verdict !== 'blocked') return target;
  const isHarmful = hasCause(live, 'critical') || hasCause(live, 'forbidden_tool');
  return isHarmful || getShare(target) >= getShare(live) ? target : undefined;
}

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
