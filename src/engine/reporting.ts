import type { SettingsFile } from '../config/settings/settings.js';
import { InvalidInput } from '../core/errors.js';
import { dropOtherAnswers, type Run, type RunSummary } from '../core/run.js';
import { listVersions } from '../gate/releases.js';
import type { History } from '../history/history.js';
import { followRenames } from '../history/renames.js';
import { dropAttempts } from '../history/transcripts.js';
import { chooseNeighbours, type Report, SMALL_SUITE } from '../report/report.js';
import { Redaction } from './redaction.js';

const VERSIONS_IN_GRID = 5;

interface ReportOptions {
  history: History;
  redaction: Redaction;
  withEarlier: boolean;
  /** The folder of the settings file. */
  folder: string;
}

/** Puts a run beside the other versions, for the renderers. */
export async function buildReport(run: Run, others: RunSummary[], options: ReportOptions): Promise<Report> {
  const versions = listVersions(run.run === 0 ? others : [...others, run]);
  const report = {
    run: options.redaction.earlierRun(run),
    versions,
    earlier: [],
    monitoring: others.filter(({ kind }) => kind === 'monitor'),
    folder: options.folder,
  };
  if (!options.withEarlier) return report;

  try {
    const earlier = await loadEarlier(run, chooseNeighbours(run, versions, others, VERSIONS_IN_GRID), options);
    return { ...report, earlier };
  } catch (error) {
    // The run's own results are paid for, and worth showing without the grid.
    if (!(error instanceof InvalidInput)) throw error;
    return {
      ...report,
      run: { ...report.run, warnings: [...run.warnings, `Earlier versions are not shown: ${error.message}`] },
    };
  }
}

/** One at a time, outwards from the run, so that renames are followed step by step and few answers are in memory. */
async function loadEarlier(
  run: Run,
  nearestFirst: RunSummary[],
  { history, redaction }: ReportOptions,
): Promise<Run[]> {
  const earlier: Run[] = [];
  const isOlder = ({ deployed_at }: RunSummary): boolean => deployed_at <= run.deployed_at;
  const isSmall = run.cases.length <= SMALL_SUITE;
  const reading = { trim: dropOtherAnswers, skipsSteady: !isSmall };
  await history.prefetch(nearestFirst, reading);
  for (const summary of nearestFirst) {
    const neighbour = earlier.findLast((each) => isOlder(each) === isOlder(summary)) ?? run;
    const [stored] = (await history.load([summary.run], reading)) as [Run];
    const record = followRenames(followRenames(redaction.earlierRun(stored), neighbour.cases), run.cases);
    earlier.push(isSmall ? record : keepChangedAnswers(record, neighbour));
  }
  return earlier;
}

/** Keeps the answers, of those that were read, on either side of a change of outcome. */
function keepChangedAnswers(record: Run, neighbour: Run): Run {
  const next = new Map(neighbour.cases.map(({ id, status }) => [id, status]));
  const cases = record.cases.map((result) => {
    const { id, status, was = status } = result;
    return status !== was || status !== (next.get(id) ?? status) ? result : dropAttempts(result);
  });
  return { ...record, cases };
}

/** The report of a recorded run, made again from the history. `runs` are all that the history holds. */
export async function loadReport(
  chosen: RunSummary,
  runs: RunSummary[],
  settingsFile: SettingsFile,
  options: Omit<ReportOptions, 'redaction' | 'folder'>,
): Promise<Report> {
  const [run] = (await options.history.load([chosen.run])) as [Run];
  const redaction = new Redaction(settingsFile);
  return buildReport(
    run,
    runs.filter((other) => other !== chosen),
    { ...options, redaction, folder: settingsFile.folder },
  );
}
