import { isSameBuild } from '../core/deployment.js';
import type { Run, RunSummary } from '../core/run.js';
import { renderScoreLine } from '../core/score.js';
import { counted } from '../text/words.js';
import { findRollbackTarget, listReleases, listVersions } from './releases.js';
import { chooseLabel } from './version-label.js';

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
