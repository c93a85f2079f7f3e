import type { History } from '../history/history.js';
import { InvalidInput } from '../model/errors.js';
import { listVersions } from '../model/releases.js';
import type { Run, RunSummary } from '../model/run.js';
import type { SettingsFile } from '../model/settings/settings.js';
import type { Report } from '../report/report.js';
import { Redaction } from './redaction.js';

const VERSIONS_IN_GRID = 5;

export interface ReportOptions {
  history: History;
  redaction: Redaction;
  withEarlier: boolean;
}

/** Puts a run beside the other versions, for the renderers. */
export async function buildReport(run: Run, others: RunSummary[], options: ReportOptions): Promise<Report> {
  const versions = listVersions(run.run === 0 ? others : [...others, run]);
  const report = { run: options.redaction.earlierRun(run), versions, earlier: [] };
  if (!options.withEarlier) return report;

  const recent = versions.filter(({ version }) => version !== run.version).slice(0, VERSIONS_IN_GRID);
  const wanted = new Set([
    ...recent.map((summary) => summary.run),
    ...(run.baseline_run === null ? [] : [run.baseline_run]),
  ]);
  try {
    const records = await options.history.load([...wanted]);
    return { ...report, earlier: records.map((record) => options.redaction.earlierRun(record)) };
  } catch (error) {
    // The run's own results are paid for, and worth showing without the grid.
    if (!(error instanceof InvalidInput)) throw error;
    return {
      ...report,
      run: { ...report.run, warnings: [...run.warnings, `Earlier versions are not shown: ${error.message}`] },
    };
  }
}

/** The report of a recorded run, made again from the history. `runs` are all that the history holds. */
export async function loadReport(
  chosen: RunSummary,
  runs: RunSummary[],
  { secrets, settings }: SettingsFile,
  options: Omit<ReportOptions, 'redaction'>,
): Promise<Report> {
  const [run] = (await options.history.load([chosen.run])) as [Run];
  const redaction = new Redaction(secrets, settings?.hide_answers ?? false);
  return buildReport(
    run,
    runs.filter((other) => other !== chosen),
    { ...options, redaction },
  );
}
