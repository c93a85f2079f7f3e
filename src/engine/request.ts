import type { Environment } from '../config/settings/settings.js';
import type { Clock } from '../core/clock.js';
import { InvalidInput } from '../core/errors.js';
import type { History } from '../history/history.js';
import type { Progress } from '../report/progress.js';
import type { LogEntry } from './log.js';
import type { Project } from './project.js';

/** What an entry knows about the run that it asks for. */
export interface RunRequest {
  preview: boolean;
  /** Asks whatever is live, with the cases as they were at its release. */
  monitor?: boolean;
  /** A person started the job, and nothing says that its commit was deployed. */
  isManual?: boolean;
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
  /** Records what is resumed as a cancelled run, and asks nothing. */
  onlyRecords?: boolean;
  /** Whether to load `Report.earlier`. */
  withEarlier?: boolean;
}

/** What a run takes over from one that was stopped. */
export interface Resumed {
  /** `run 4`, or `the killed run`. */
  name: string;
  /** The version that gave these answers. Absent when the history has yet to label it. */
  version?: string;
  /** The recorded runs that it goes on from, oldest first. */
  runs: number[];
  /** Under today's ids, in the order in which they began. */
  entries: LogEntry[];
  /** The file of a killed run. What that spent is in no record yet. */
  log?: string;
  warnings: string[];
}

/** Answers of another version are no evidence about this one. */
export function findResumed({ resumed }: RunRequest, version: string): Resumed | undefined {
  if (resumed === undefined || (resumed.version ?? version) === version) return resumed;
  const { name } = resumed;
  const warning = `This run does not go on from ${name}, because that tested ${resumed.version}, so every case is asked again.`;
  return { name, runs: [], entries: [], warnings: [warning] };
}

/** What an entry hands to the engine. */
export interface RunContext {
  cwd: string;
  env: Environment;
  clock: Clock;
  history: History;
  /** Fires when the job is cancelled. */
  signal: AbortSignal;
  onProgress(progress: Progress): void;
  /** Whether `commit` has `ancestor` in its past; undefined where that cannot be found out. */
  contains(commit: string, ancestor: string): Promise<boolean | undefined>;
}

export function checkAcceptance({ wholeSuite }: Project, { accept, preview }: RunRequest): void {
  if (accept === undefined) return;
  if (accept.trim() === '') throw new InvalidInput('Accepting a run needs a reason, which goes on the record.');
  if (preview) {
    throw new InvalidInput(
      'A preview cannot be accepted with --accept. Run agent-gate accept REASON, and commit the file that it writes.',
    );
  }
  if (!wholeSuite) throw new InvalidInput('Only a run of the whole suite can be accepted. Leave out --case and --tag.');
}
