import { hasCause, type RunSummary } from '../core/run.js';

export const isWholeRelease = ({ kind, whole_suite }: Pick<RunSummary, 'kind' | 'whole_suite'>): boolean =>
  kind === 'release' && whole_suite;

/** Runs of the whole suite on a release, in the order of deployment, whenever each of them finished. */
export function listReleases(runs: RunSummary[]): RunSummary[] {
  return runs
    .filter(isWholeRelease)
    .sort((a, b) => (a.deployed_at === b.deployed_at ? a.run - b.run : a.deployed_at < b.deployed_at ? -1 : 1));
}

/** The latest run of the whole suite, and the selections since. */
export function listSinceWholeRun(runs: RunSummary[]): RunSummary[] {
  const start = runs.findLastIndex(({ whole_suite }) => whole_suite);
  return runs.slice(Math.max(0, start));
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
 * The newest version other than the live one whose latest scored run passed. There is none if it scored lower than the
 * blocked live version, unless the live one failed a critical case or called a forbidden tool.
 */
export function findRollbackTarget(runs: RunSummary[], live = listReleases(runs).at(-1)): RunSummary | undefined {
  const target = listVersions(runs).find((release) => release.version !== live?.version && isGood(release));
  if (!target || live?.verdict !== 'blocked') return target;
  const isHarmful = hasCause(live, 'critical') || hasCause(live, 'forbidden_tool');
  return isHarmful || getShare(target) >= getShare(live) ? target : undefined;
}
