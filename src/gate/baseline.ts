import { isSameBuild } from '../core/deployment.js';
import type { Deployment, RunSummary } from '../core/run.js';
import { hasResults, isGood } from './releases.js';

/** The earlier runs that a run is measured against. */
export interface ReferenceRuns {
  /** The latest release that passed. */
  baseline?: RunSummary;
  /** The release whose states the run starts from: the baseline, or one with results after it. */
  latest?: RunSummary;
  /** Releases that fixed a case and that `latest` could not know of, since they were recorded after it. */
  late: RunSummary[];
  /** Releases after the baseline that hold answers which it lacks, oldest first. */
  since: RunSummary[];
  /** Blocked releases whose losses are not this run's own. */
  inheritsFrom: RunSummary[];
  /** For a rollback: the release that it replaces. */
  replaces?: RunSummary;
}

type Labelled = Deployment & { version: string };

const listAfter = (release: RunSummary, releases: RunSummary[]): RunSummary[] =>
  releases.slice(releases.indexOf(release) + 1);

/** `releases` are in the order of deployment, here and below. */
export function compareWithLatest(releases: RunSummary[]): ReferenceRuns {
  const [baseline, latest] = [releases.findLast(isGood), releases.findLast(hasResults)];
  const late = releases.filter((one) => latest && one.run > latest.run && one.fixes > 0 && hasResults(one));
  const later = (baseline ? listAfter(baseline, releases) : releases).filter(hasResults);
  const since = later.filter((release) => release.fixes > 0 || release === latest);
  return { baseline, latest, late, since: [...new Set([...since, ...late])], inheritsFrom: [] };
}

/** A build that passed before and comes back after another is a rollback, and is compared with itself. */
export function compareRelease(release: Labelled, before: RunSummary[]): ReferenceRuns {
  const ownGood = before.filter((earlier) => isGood(earlier) && isSameBuild(earlier, release));
  // A re-run of a rollback's job is still that rollback.
  const lastLive = ownGood.findLast(({ deployment }) => deployment === null || deployment !== release.deployment);
  const others = lastLive ? listAfter(lastLive, before).filter((later) => !isSameBuild(later, release)) : [];
  if (others.length === 0) return compareWithLatest(before);
  return { ...compareWithLatest(ownGood.slice(-1)), replaces: others.findLast(hasResults) ?? others.at(-1) };
}

/** `contained` holds the releases that the commit has in its past. */
export function comparePreview(releases: RunSummary[], contained: RunSummary[]): ReferenceRuns {
  const lastJudged = (among: RunSummary[]): RunSummary[] =>
    among.filter(({ verdict }) => verdict === 'passed' || verdict === 'blocked').slice(-1);
  // A branch older than every baseline is still measured, against the one nearest to it.
  const known = contained.some(isGood) ? contained : releases.slice(0, releases.findIndex(isGood) + 1);
  return {
    ...compareWithLatest(known),
    inheritsFrom: [...new Set([...lastJudged(releases), ...lastJudged(contained)])].filter((one) => !isGood(one)),
  };
}

/** A monitoring run answers for what has changed since the release, and not for what that release had lost. */
export function compareMonitoring(live: RunSummary, releases: RunSummary[]): ReferenceRuns {
  const inheritsFrom = live.verdict === 'blocked' ? [live] : [];
  return { ...compareWithLatest(releases.slice(0, releases.indexOf(live) + 1)), inheritsFrom };
}

/** The latest whole run of the same kind on the same build. A preview's environment may have its own data. */
export const findEarlierRun = (now: Labelled, runs: RunSummary[]): RunSummary | undefined =>
  runs.findLast(
    (run) =>
      run.kind === now.kind &&
      run.whole_suite &&
      hasResults(run) &&
      isSameBuild(run, now) &&
      (run.kind !== 'preview' || run.environment === now.environment),
  );
