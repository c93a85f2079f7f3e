import type { Deployment, Run, RunSummary } from '../core/run.js';
import { findRollbackTarget, isSameCommit, listReleases, listVersions, renderScoreLine } from '../history/releases.js';
import { counted } from '../text/words.js';

/** A run before it has its place in the history. Without a version of its own, it gets a label there. */
export type DraftRun = Omit<Run, 'run' | 'version' | 'score_line' | 'rollback_to'> & { version?: string };

/** Adds all that depends on the other runs, as they stand at the moment of recording. */
export function finalizeRun(draft: DraftRun, runs: RunSummary[]): Omit<Run, 'run'> {
  const version = draft.version ?? chooseLabel(draft, runs);
  const self: RunSummary = { ...draft, version, run: Number.POSITIVE_INFINITY };
  const releases = listReleases([...runs, self]);
  const live = releases.at(-1);
  const blocking = draft.cases.filter((result) => result.blocking);
  const failsThereToo = blocking.length > 0 && blocking.every(({ old_version }) => old_version?.fails_too);
  const target =
    live === self && self.verdict === 'blocked' && !failsThereToo ? findRollbackTarget(releases) : undefined;
  const blockedRuns = runs.filter(
    (run) => run.version === version && run.verdict === 'blocked' && isSameDeployment(run, self),
  );
  return {
    ...draft,
    version,
    score_line: renderScoreLine(self, listVersions(runs)),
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

/** Previews share a label from one push to the next, and a fixed push is not the version that was blocked. */
const isSameDeployment = (a: RunSummary, b: RunSummary): boolean =>
  (a.kind === 'release' && b.kind === 'release') || a.commit === b.commit;

const describeBlockedRuns = (count: number, version: string): string =>
  count === 1
    ? `An earlier run of ${version} was blocked.`
    : `${counted(count, 'earlier run')} of ${version} were blocked.`;

/** The version of a run that was given none. Only a whole run on a release uses up a number. */
export function chooseLabel(deployed: Deployment, runs: RunSummary[]): string {
  const releases = listReleases(runs);
  const isSameBuild = ({ commit, deployment }: RunSummary): boolean =>
    commit !== null && deployed.commit !== null
      ? isSameCommit(commit, deployed.commit)
      : deployment !== null && deployment === deployed.deployment;
  const released = releases.findLast(isSameBuild);
  if (released) return released.version;

  const next = `v${releases.reduce((highest, { version }) => Math.max(highest, numberIn(version)), 0) + 1}`;
  if (deployed.kind === 'release') return deployed.whole_suite ? next : `${next}-selection`;
  const previewed = runs.findLast((run) => run.kind === 'preview' && isSameBuild(run));
  return previewed?.version ?? `${next}-${deployed.pull_request === null ? 'preview' : `pr${deployed.pull_request}`}`;
}

const numberIn = (version: string): number => Number(/^v(\d{1,15})$/.exec(version)?.[1] ?? 0);
