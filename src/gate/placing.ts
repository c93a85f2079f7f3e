import { counted } from '../text/count.js';
import { labelFor } from './label.js';
import type { RunRecord, RunSummary } from './record.js';
import { releasesIn, versionsIn, versionToGoBackTo } from './releases.js';
import { scoreLine } from './score.js';

/** A run before it has its place in the history. Without a version of its own, it gets a label there. */
export type Unplaced = Omit<RunRecord, 'run' | 'version' | 'score_line' | 'rollback_to'> & { version?: string };

/** Adds all that depends on the other runs, as they stand at the moment of recording. */
export function placeAmong(unplaced: Unplaced, runs: RunSummary[]): Omit<RunRecord, 'run'> {
  const version = unplaced.version ?? labelFor(unplaced, runs);
  const self: RunSummary = { ...unplaced, version, run: Number.POSITIVE_INFINITY };
  const releases = releasesIn([...runs, self]);
  const live = releases.at(-1);
  const target = live === self && self.verdict === 'blocked' ? versionToGoBackTo(releases) : undefined;
  const blockedRuns = runs.filter(
    (run) => run.version === version && run.verdict === 'blocked' && isSameSubject(run, self),
  );
  return {
    ...unplaced,
    version,
    score_line: scoreLine(self, versionsIn(runs)),
    rollback_to: target ? { version: target.version, commit: target.commit, score: target.score } : null,
    warnings: [
      ...unplaced.warnings,
      ...(blockedRuns.length > 0 ? [describeBlockedRuns(blockedRuns.length, version)] : []),
      ...(releases.includes(self) && live && live.version !== version
        ? [`${live.version} was deployed after ${version}, and stays the newest release.`]
        : []),
    ],
  };
}

/** Previews share a label from one push to the next, and a mended push is not the version that was blocked. */
const isSameSubject = (a: RunSummary, b: RunSummary): boolean =>
  (a.kind === 'release' && b.kind === 'release') || a.commit === b.commit;

const describeBlockedRuns = (count: number, version: string): string =>
  count === 1
    ? `An earlier run of ${version} was blocked.`
    : `${counted(count, 'earlier run')} of ${version} were blocked.`;
