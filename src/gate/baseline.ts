import type { RunSummary } from './record.js';
import { hasResults, isGood, isSameCommit } from './releases.js';

/** The earlier runs that a run is measured against. */
export interface Comparison {
  baseline?: RunSummary;
  /** Releases after the baseline that fixed a case, oldest first. */
  fixedSince: RunSummary[];
  /** For a preview: blocked releases whose regressions are not its own. */
  inheritsFrom: RunSummary[];
  /** For a rollback: the release that it replaces. */
  replaces?: RunSummary;
}

type Build = Pick<RunSummary, 'version' | 'commit' | 'deployment'>;

const isSameBuild = (a: Build, b: Build): boolean =>
  a.version === b.version && (a.commit === null || b.commit === null || isSameCommit(a.commit, b.commit));

/** `before` holds the releases deployed up to this one, oldest first. */
export function comparisonForRelease(release: Build, before: RunSummary[]): Comparison {
  const ownGood = before.filter((earlier) => isGood(earlier) && isSameBuild(earlier, release));
  // A re-run of a rollback's job is still that rollback.
  const lastLive = ownGood.findLast(({ deployment }) => deployment === null || deployment !== release.deployment);
  const others = lastLive ? after(lastLive, before).filter((later) => !isSameBuild(later, release)) : [];
  if (others.length === 0) return { ...againstLatestGood(before), inheritsFrom: [] };
  return {
    baseline: ownGood.at(-1),
    fixedSince: [],
    inheritsFrom: [],
    replaces: others.findLast(hasResults) ?? others.at(-1),
  };
}

/** `contained` holds the releases that the preview's commit has in its past. */
export function comparisonForPreview(releases: RunSummary[], contained: RunSummary[]): Comparison {
  const lastJudged = (among: RunSummary[]): RunSummary[] =>
    among.filter(({ verdict }) => verdict === 'passed' || verdict === 'blocked').slice(-1);
  // A branch older than every baseline is still measured, against the one nearest to it.
  const known = contained.some(isGood) ? contained : releases.slice(0, releases.findIndex(isGood) + 1);
  return {
    ...againstLatestGood(known),
    inheritsFrom: [...new Set([...lastJudged(releases), ...lastJudged(contained)])].filter((one) => !isGood(one)),
  };
}

function againstLatestGood(releases: RunSummary[]): Pick<Comparison, 'baseline' | 'fixedSince'> {
  const baseline = releases.findLast(isGood);
  const since = baseline ? after(baseline, releases) : [];
  return { baseline, fixedSince: since.filter((release) => release.fixes > 0 && hasResults(release)) };
}

const after = (release: RunSummary, releases: RunSummary[]): RunSummary[] =>
  releases.slice(releases.indexOf(release) + 1);
