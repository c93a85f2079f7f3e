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

type Build = Pick<RunSummary, 'version' | 'commit'>;

export const isSameBuild = (a: Build, b: Build): boolean =>
  a.version === b.version && (a.commit === null || b.commit === null || isSameCommit(a.commit, b.commit));

/** `before` holds the releases deployed up to this one, oldest first. */
export function comparisonForRelease(release: Build, before: RunSummary[]): Comparison {
  const ownLastGood = before.findLast((earlier) => isGood(earlier) && isSameBuild(earlier, release));
  const others = ownLastGood ? after(ownLastGood, before).filter((later) => !isSameBuild(later, release)) : [];
  if (others.length === 0) return { ...againstLatestGood(before), inheritsFrom: [] };
  return {
    baseline: ownLastGood,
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
