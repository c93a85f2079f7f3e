import type { Run, RunSummary } from '../core/run.js';

/** All that a renderer is given. Secrets are masked, and under `hide_answers` nothing in it quotes a reply. */
export interface Report {
  run: Run;
  /** For each released version, the run that gives it its score; newest first. */
  versions: RunSummary[];
  /**
   * The records of the baseline and a few more releases, with each case under its present id. In a large suite a case
   * keeps its answer only where its outcome changed. Loaded only for the HTML report.
   */
  earlier: Run[];
  /** The other monitoring runs. */
  monitoring?: RunSummary[];
  /** Where the paths of attachments start. */
  folder?: string;
}

/** Up to this many cases, the report holds every answer of every attempt and version. */
export const SMALL_SUITE = 100;

/** What depends on where a report is published. */
export interface RenderOptions {
  /** The address of a case's line. */
  linkTo?(file: string, line: number): string;
  /** The address that proposes a new file in the pull request. `path` is from the folder of the settings. */
  linkToNewFile?(path: string, text: string): string | undefined;
  /** The `--config` to name in commands, when it is not the default. */
  config?: string;
  /** The `--history` to name in commands, when it is not the default folder. */
  history?: string;
  /** The `--url` to name in commands, when the settings take it from the deployment. */
  url?: string;
}

/** Oldest first. A run that is not recorded is the newest of its time. */
export function sortByDeployment<Summary extends RunSummary>(runs: Summary[]): Summary[] {
  const place = ({ run }: Summary): number => run || Number.MAX_SAFE_INTEGER;
  return runs.toSorted((one, other) => one.deployed_at.localeCompare(other.deployed_at) || place(one) - place(other));
}

/** The versions deployed nearest to the run, nearest first, and always its baseline, which is found among `known`. */
export function chooseNeighbours(
  run: RunSummary & Pick<Run, 'baseline_run'>,
  versions: RunSummary[],
  known: RunSummary[],
  count: number,
): RunSummary[] {
  const baseline = [...known, ...versions].find((each) => each.run === run.baseline_run);
  const others = versions.filter(({ version }) => version !== run.version && version !== baseline?.version);
  const ordered = sortByDeployment([...others, ...(baseline ? [baseline] : []), run]);
  const distances = new Map(ordered.map((each, index) => [each, Math.abs(index - ordered.indexOf(run))]));
  const nearest = ordered.toSorted((one, other) => (distances.get(one) ?? 0) - (distances.get(other) ?? 0));
  return nearest.filter((each, index) => each !== run && (index <= count || each === baseline));
}
