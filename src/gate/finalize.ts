import { isSameBuild } from '../core/deployment.js';
import type { Deployment, Run, RunSummary } from '../core/run.js';
import { renderScoreLine } from '../core/score.js';
import { counted } from '../text/words.js';
import { findRollbackTarget, hasResults, listReleases, listVersions } from './releases.js';

/** A run before it has its place in the history. Without a version of its own, it gets a label there. */
type DraftRun = Omit<Run, 'run' | 'version' | 'score_line' | 'rollback_to'> & { version?: string };

/** Adds all that depends on the other runs, as they stand at the moment of recording. */
export function finalizeRun(draft: DraftRun, runs: RunSummary[]): Omit<Run, 'run'> {
  const version = draft.version ?? chooseLabel(draft, runs);
  const self: RunSummary = { ...draft, version, run: Number.POSITIVE_INFINITY };
  const releases = listReleases([...runs, self]);
  const live = releases.at(-1);
  const blocking = draft.cases.filter((result) => result.blocking);
  const failsThereToo = blocking.length > 0 && blocking.every(({ old_version }) => old_version?.fails_too);
  // What changed under a live version is not mended by going back, unless the old version is seen to be well.
  const isOldWell = blocking.some(({ old_version }) => old_version?.passes && !old_version.fails_too);
  const mayGoBack = self.kind === 'monitor' ? isOldWell : live === self && !failsThereToo;
  const target = mayGoBack && self.verdict === 'blocked' ? findRollbackTarget(releases, self) : undefined;
  const blockedRuns = runs.filter(
    (run) =>
      run.kind === self.kind &&
      run.version === version &&
      run.verdict === 'blocked' &&
      (run.kind !== 'preview' || isSameBuild(run, self)),
  );
  return {
    ...draft,
    version,
    score_line: renderScoreLine(
      self.kind === 'monitor' ? { ...self, version: `${version} now` } : self,
      listVersions(runs),
    ),
    rollback_to: target ? { version: target.version, commit: target.commit, score: target.score } : null,
    warnings: [
      ...draft.warnings,
      ...(blockedRuns.length > 0 ? [describeBlockedRuns(blockedRuns.length, version)] : []),
      ...(releases.includes(self) && live && live.version !== version
        ? [`${live.version} was deployed after ${version}, and stays the newest release.`]
        : []),
    ],
  };
}

const describeBlockedRuns = (count: number, version: string): string =>
  count === 1
    ? `An earlier run of ${version} was blocked.`
    : `${counted(count, 'earlier run')} of ${version} were blocked.`;

/** The version of a run that was given none. Only a whole run on a release, in which the agent answered, uses up a number. */
export function chooseLabel(deployed: Deployment, runs: RunSummary[]): string {
  const unnamed = { ...deployed, version: undefined };
  const releases = listReleases(runs).filter(hasResults);
  const released = releases.findLast((release) => isSameBuild(release, unnamed));
  if (released) return released.version;

  const next = `v${releases.reduce((highest, { version }) => Math.max(highest, readLabelNumber(version)), 0) + 1}`;
  if (deployed.kind === 'release')
    return deployed.whole_suite ? (labelLateRelease(deployed, releases) ?? next) : `${next}-selection`;
  const previewed = runs.findLast((run) => run.kind === 'preview' && isSameBuild(run, unnamed));
  return previewed?.version ?? `${next}-${deployed.pull_request === null ? 'preview' : `pr${deployed.pull_request}`}`;
}

/** A release that is recorded after a later one goes between the numbers: `v2.1` was deployed after `v2` and before `v3`. */
function labelLateRelease({ deployed_at }: Deployment, releases: RunSummary[]): string | undefined {
  const following = releases.find(
    (release) => release.deployed_at > deployed_at && readLabelNumber(release.version) > 0,
  );
  if (!following) return undefined;
  const stem = `v${readLabelNumber(following.version) - 1}.`;
  const taken = new Set(releases.map(({ version }) => version));
  let place = 1;
  while (taken.has(`${stem}${place}`)) place += 1;
  return `${stem}${place}`;
}

const readLabelNumber = (version: string): number => Number(/^v(\d{1,15})$/.exec(version)?.[1] ?? 0);
