import type { SettingsFile } from '../config/settings/settings.js';
import { InvalidInput } from '../core/errors.js';
import { type CaseInRun, dropOtherAnswers, type Run, type RunSummary } from '../core/run.js';
import { listSinceWholeRun, listVersions } from '../gate/releases.js';
import type { History } from '../history/history.js';
import { followRenames } from '../history/renames.js';
import { counted } from '../text/words.js';
import type { Project } from './project.js';
import { Redaction } from './redaction.js';

const NO_RUNS =
  "No run is recorded here yet. Start with agent-gate run, or add --history git for the Action's history.";

/** The run with this number, or the one that gives this version its score, or else the latest. */
export function chooseRun(runs: RunSummary[], version?: string, number?: number): RunSummary {
  const isVersion = (run: RunSummary): boolean => version === undefined || run.version === version;
  const chosen =
    number === undefined
      ? ((version === undefined ? undefined : listVersions(runs).find(isVersion)) ?? runs.findLast(isVersion))
      : runs.find((run) => run.run === number && isVersion(run));
  if (!chosen) throw new InvalidInput(describeMissing(runs, version, number));
  return chosen;
}

function describeMissing(runs: RunSummary[], version?: string, number?: number): string {
  if (runs.length === 0) return NO_RUNS;
  if (number === undefined && runs.some(({ run }) => String(run) === version)) {
    return `No version is named ${version}. For the run with that number, use --run ${version}.`;
  }
  const latest = [...new Set(runs.toReversed().map((run) => run.version))].slice(0, 10).join(', ');
  const asked = [number, version && `of ${version}`].filter(Boolean).join(' ');
  return `No run ${asked} is recorded. The latest versions are ${latest}; agent-gate history lists them all.`;
}

/** A recorded run, as far as today's settings let it be seen. */
export async function loadRun(
  { run }: RunSummary,
  settingsFile: SettingsFile,
  history: History,
  trim?: typeof dropOtherAnswers,
): Promise<Run> {
  const [record] = (await history.load([run], { trim })) as [Run];
  return new Redaction(settingsFile).earlierRun(record);
}

/** The runs that `--failed` and `recheck` take as the last ones. Refuses an empty history. */
export function listLatestRuns(runs: RunSummary[]): RunSummary[] {
  if (runs.length === 0) throw new InvalidInput(NO_RUNS);
  return listSinceWholeRun(runs);
}

/** By today's ids, each case's result in the last of `runs` that got to it. */
export async function loadLatestResults(
  runs: RunSummary[],
  { cases, settingsFile }: Project,
  history: History,
): Promise<Map<string, CaseInRun>> {
  const latest = new Map<string, CaseInRun>();
  for (const summary of runs) {
    const run = followRenames(await loadRun(summary, settingsFile, history, dropOtherAnswers), cases);
    for (const result of run.cases) {
      if (result.status !== 'not_run' || !latest.has(result.id)) latest.set(result.id, { run, result });
    }
  }
  return latest;
}

/** Narrows a project to the cases that failed, ended in error or were not run last time. */
export async function selectFailed(project: Project, history: History): Promise<Project> {
  const runs = listLatestRuns(await history.runs());
  const latest = await loadLatestResults(runs, project, history);
  const cases = project.cases.filter(({ id }) => {
    const status = latest.get(id)?.result.status;
    return status === 'failed' || status === 'error' || status === 'not_run';
  });
  if (cases.length === 0) {
    const which = `${project.wholeSuite ? 'case' : 'selected case'} is left failing as of run ${runs.at(-1)?.run}`;
    const unasked = project.cases.filter(({ id }) => !latest.has(id)).length;
    const news = unasked > 0 ? ` ${counted(unasked, 'new case has', 'new cases have')} no result yet.` : '';
    throw new InvalidInput(`No ${which}, so --failed has nothing to ask.${news} Run without it.`);
  }
  return { ...project, cases, wholeSuite: project.wholeSuite && cases.length === project.cases.length };
}
