import type { RunSummary } from './record.js';
import { isSameCommit, releasesIn } from './releases.js';

type Subject = Pick<RunSummary, 'kind' | 'whole_suite' | 'commit' | 'pull_request' | 'deployment'>;

/** The version of a run that was given none. Only a whole run on a release uses up a number. */
export function labelFor(subject: Subject, runs: RunSummary[]): string {
  const releases = releasesIn(runs);
  const isSameBuild = ({ commit, deployment }: RunSummary): boolean =>
    commit !== null && subject.commit !== null
      ? isSameCommit(commit, subject.commit)
      : deployment !== null && deployment === subject.deployment;
  const released = releases.findLast(isSameBuild);
  if (released) return released.version;

  const next = `v${releases.reduce((highest, { version }) => Math.max(highest, numberIn(version)), 0) + 1}`;
  if (subject.kind === 'release') return subject.whole_suite ? next : `${next}-selection`;
  const previewed = runs.findLast((run) => run.kind === 'preview' && isSameBuild(run));
  return previewed?.version ?? `${next}-${subject.pull_request === null ? 'preview' : `pr${subject.pull_request}`}`;
}

const numberIn = (version: string): number => Number(/^v(\d{1,15})$/.exec(version)?.[1] ?? 0);
