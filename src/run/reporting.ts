import type { RunRecord, RunSummary } from '../gate/record.js';
import { versionsIn } from '../gate/releases.js';
import type { History } from '../history/history.js';
import { InvalidInput } from '../input/problem.js';
import type { Report } from '../report/report.js';
import type { Redaction } from './redaction.js';

const VERSIONS_IN_GRID = 5;

export interface ReportOptions {
  history: History;
  redaction: Redaction;
  withEarlier: boolean;
}

/** Puts a run beside the other versions, for the renderers. */
export async function reportOn(run: RunRecord, others: RunSummary[], options: ReportOptions): Promise<Report> {
  const versions = versionsIn(run.run === 0 ? others : [...others, run]);
  const report = { run: options.redaction.earlierRecord(run), versions, earlier: [] };
  if (!options.withEarlier) return report;

  const recent = versions.filter(({ version }) => version !== run.version).slice(0, VERSIONS_IN_GRID);
  const wanted = new Set([
    ...recent.map((summary) => summary.run),
    ...(run.baseline_run === null ? [] : [run.baseline_run]),
  ]);
  try {
    const records = await options.history.load([...wanted]);
    return { ...report, earlier: records.map((record) => options.redaction.earlierRecord(record)) };
  } catch (error) {
    // The run's own results are paid for, and worth showing without the grid.
    if (!(error instanceof InvalidInput)) throw error;
    return {
      ...report,
      run: { ...report.run, warnings: [...run.warnings, `Earlier versions are not shown: ${error.message}`] },
    };
  }
}
