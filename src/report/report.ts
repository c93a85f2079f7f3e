import type { Run, RunSummary } from '../model/run.js';

/** All that a renderer is given. Secrets are masked, and under `hide_answers` nothing in it quotes a reply. */
export interface Report {
  run: Run;
  /** For each released version, the run that gives it its score; newest first. */
  versions: RunSummary[];
  /** The records of the baseline and a few more releases, newest first. Loaded only for the HTML report. */
  earlier: Run[];
}

/** What depends on where a report is published. */
export interface RenderOptions {
  /** The address of a case's line. */
  linkTo?(file: string, line: number): string;
  /** The `--config` to name in commands, when it is not the default. */
  config?: string;
  /** The `--history` to name in commands, when it is not the default folder. */
  history?: string;
  /** The `--url` to name in commands, when the settings take it from the deployment. */
  url?: string;
}
