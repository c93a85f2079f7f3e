import type { Environment } from '../config/settings/settings.js';
import type { Attempt } from '../core/attempt.js';
import { InvalidInput } from '../core/errors.js';
import type { Deployment, RunSummary } from '../core/run.js';
import type { History } from '../history/history.js';
import { listReleases } from '../history/releases.js';
import type { Progress } from '../report/progress.js';
import type { Project } from './project.js';

/** What an entry knows about the run that it asks for. */
export interface RunRequest {
  preview: boolean;
  actor: string;
  version?: string;
  commit?: string;
  /** The commit is that of the CI job, which may have deployed another, so the agent need not report it. */
  isCommitAssumed?: boolean;
  pullRequest?: number;
  environment?: string;
  /** While no release has passed: earlier runs in `environment` that had no pull request stand in for releases. */
  heldToEnvironment?: boolean;
  /** The same on every re-run of one deployment's job. */
  deployment?: string;
  /** ISO 8601; by default the time of the deployment's first run. */
  deployedAt?: string;
  runUrl?: string;
  accept?: string;
  /** What the entry has noticed, to be recorded and shown with the run's own warnings. */
  warnings?: string[];
  resumed?: Resumed;
  /** Whether to load `Report.earlier`. */
  withEarlier?: boolean;
}

/** What a run takes over from one that was stopped. */
export interface Resumed {
  /** The version that gave these answers. */
  version: string;
  /** The stopped run, after those that it had itself resumed. */
  runs: number[];
  /** By the case's id. */
  attempts: Map<string, Attempt[]>;
  warnings: string[];
}

/** Answers of another version are no evidence about this one. */
export function findResumed({ resumed }: RunRequest, version: string): Resumed | undefined {
  if (resumed === undefined || resumed.version === version) return resumed;
  const warning = `Run ${resumed.runs.at(-1)} was not resumed, because it tested ${resumed.version}, so every case is asked again.`;
  return { version, runs: [], attempts: new Map(), warnings: [warning] };
}

/** What an entry hands to the engine. */
export interface RunContext {
  cwd: string;
  env: Environment;
  history: History;
  /** Fires when the job is cancelled. */
  signal: AbortSignal;
  onProgress(progress: Progress): void;
  /** Whether `commit` has `ancestor` in its past; undefined where that cannot be found out. */
  contains(commit: string, ancestor: string): Promise<boolean | undefined>;
}

export function describeDeployment(project: Project, request: RunRequest, runs: RunSummary[]): Deployment {
  const startedAt = new Date().toISOString();
  const firstRun = runs.find(({ deployment }) => deployment !== null && deployment === request.deployment);
  // A clock that is behind must not put this release before the baseline that it has to match.
  const newest = listReleases(runs).at(-1);
  const now = Math.max(Date.parse(startedAt), newest ? Date.parse(newest.deployed_at) + 1 : 0);
  return {
    kind: request.preview ? 'preview' : 'release',
    whole_suite: project.wholeSuite,
    commit: request.commit ?? null,
    pull_request: request.pullRequest ?? null,
    environment: request.environment ?? null,
    deployment: request.deployment ?? null,
    deployed_at: new Date(request.deployedAt ?? firstRun?.deployed_at ?? now).toISOString(),
    started_at: startedAt,
    actor: request.actor,
  };
}

/** A job that rolls back runs on a newer commit than it deploys, so a version on record keeps its own. */
export function withKnownCommit(
  deployment: Deployment,
  version: string,
  request: RunRequest,
  runs: RunSummary[],
): Deployment {
  const known = listReleases(runs).findLast((release) => release.version === version);
  return request.isCommitAssumed && !request.preview && known && deployment.commit !== null
    ? { ...deployment, commit: known.commit }
    : deployment;
}

export function checkAcceptance({ wholeSuite }: Project, { accept, preview }: RunRequest): void {
  if (accept === undefined) return;
  if (accept.trim() === '') throw new InvalidInput('Accepting a run needs a reason, which goes on the record.');
  if (preview) {
    throw new InvalidInput(
      'A preview cannot be accepted. Mark the case known_failure in the pull request, where it is reviewed.',
    );
  }
  if (!wholeSuite) throw new InvalidInput('Only a run of the whole suite can be accepted. Leave out --case and --tag.');
}
