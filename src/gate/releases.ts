import type { RunSummary } from './record.js';

const HEX = /^[0-9a-f]{7,64}$/i;

export const isWholeRelease = ({ kind, whole_suite }: Pick<RunSummary, 'kind' | 'whole_suite'>): boolean =>
  kind === 'release' && whole_suite;

/** Runs of the whole suite on a release, in the order of deployment, whenever each of them finished. */
export function releasesIn(runs: RunSummary[]): RunSummary[] {
  return runs
    .filter(isWholeRelease)
    .sort((a, b) => (a.deployed_at === b.deployed_at ? a.run - b.run : a.deployed_at < b.deployed_at ? -1 : 1));
}

export const isGood = (release: RunSummary): boolean => release.verdict === 'passed';

/** Whether it has results, and they came from the version that it names. */
export const hasResults = ({ score, causes }: RunSummary): boolean =>
  score.total > score.not_run + score.errors && !causes.includes('version_mismatch');

/** For each version, its latest complete run, or failing that its latest with results; newest first. */
export function versionsIn(runs: RunSummary[]): RunSummary[] {
  const scored = new Map<string, RunSummary>();
  for (const release of releasesIn(runs).filter(hasResults)) {
    const earlier = scored.get(release.version);
    scored.delete(release.version);
    scored.set(release.version, earlier?.complete && !release.complete ? earlier : release);
  }
  return [...scored.values()].reverse();
}

/** The newest version other than the live one whose latest scored run passed. */
export function versionToGoBackTo(runs: RunSummary[]): RunSummary | undefined {
  const live = releasesIn(runs).at(-1);
  return versionsIn(runs).find((release) => release.version !== live?.version && isGood(release));
}

/** A short hash names the same commit as its long form. */
export function isSameCommit(a: string, b: string): boolean {
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  return a === b || (HEX.test(short) && isCommitHash(long) && long.toLowerCase().startsWith(short.toLowerCase()));
}

/** Digits alone are more likely a build number or a date. */
export const isCommitHash = (text: string): boolean => HEX.test(text) && (text.length >= 40 || /\D/.test(text));
