import type { History } from '../history/history.js';
import type { Environment } from '../input/environment.js';
import type { Progress } from '../report/progress.js';

/** What an entry knows about the run that it asks for. */
export interface RunRequest {
  preview: boolean;
  actor: string;
  version?: string;
  commit?: string;
  pullRequest?: number;
  environment?: string;
  /** The same on every re-run of one deployment's job. */
  deployment?: string;
  /** ISO 8601; by default the time of the deployment's first run. */
  deployedAt?: string;
  runUrl?: string;
  accept?: string;
  /** What the entry has noticed, to be recorded and shown with the run's own warnings. */
  warnings?: string[];
  /** Whether to load `Report.earlier`. */
  withEarlier?: boolean;
}

/** What an entry hands to the engine. */
export interface World {
  cwd: string;
  env: Environment;
  history: History;
  /** Fires when the job is cancelled. */
  signal: AbortSignal;
  onProgress(progress: Progress): void;
  /** Whether `commit` has `ancestor` in its past; undefined where that cannot be found out. */
  contains(commit: string, ancestor: string): Promise<boolean | undefined>;
}
