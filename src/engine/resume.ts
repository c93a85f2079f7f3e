import type { Attempt } from '../core/attempt.js';
import { InvalidInput } from '../core/errors.js';
import { hasCause, type Run, type RunSummary } from '../core/run.js';
import { followRenames } from '../gate/baseline.js';
import type { History } from '../history/history.js';
import { hasResults, isSameCommit, isUnfinished, isWholeRelease, listReleases } from '../history/releases.js';
import { counted } from '../text/words.js';
import type { Project } from './project.js';
import type { Resumed, RunRequest } from './request.js';
import { hashConditions } from './rules.js';
import { listLatestRuns } from './stored.js';

/** A resumed run keeps the time of deployment, and so does a re-run of a job. */
const isSameTry = (a: RunSummary, b: RunSummary): boolean =>
  a.deployed_at === b.deployed_at &&
  a.kind === b.kind &&
  a.whole_suite === b.whole_suite &&
  a.environment === b.environment &&
  a.commit === b.commit;

const matches = (run: RunSummary, { version, commit }: RunRequest): boolean =>
  (version === undefined || run.version === version) &&
  (commit === undefined || (run.commit !== null && isSameCommit(run.commit, commit)));

/** The latest of these runs that nothing has finished. A try that asked nothing gives way to the one before it. */
function findStopped(runs: RunSummary[]): RunSummary | undefined {
  const listTries = (run: RunSummary): RunSummary[] => runs.filter((other) => isSameTry(run, other));
  const last = listLatestRuns(runs).findLast((run) => !run.complete && listTries(run).at(-1) === run);
  const stopped = last && (listTries(last).findLast(hasResults) ?? last);
  return stopped && isUnfinished(stopped) ? stopped : undefined;
}

/** Why a run's answers cannot stand beside new ones. */
function findObstacle(stopped: Run, project: Project): string | undefined {
  if (!hasResults(stopped)) return undefined;
  if (stopped.pruned) return 'its answers were pruned';
  if (stopped.conditions === undefined) return 'an older agent-gate recorded it';
  return stopped.conditions === hashConditions(project)
    ? undefined
    : "the agent's address, settings or file, the judge, the suite's shared checks or --repeat are not as they were";
}

/** An attempt that ended in error or was cut off is made again, unless it has already shown a forbidden call. */
const isSettled = ({ status, called_forbidden_tool }: Attempt): boolean =>
  called_forbidden_tool || (status !== 'error' && status !== 'not_run');

/** A case that was edited starts over. */
function keepAttempts(stopped: Run, { cases, settings }: Project): Resumed | undefined {
  const results = new Map(followRenames(stopped, cases).cases.map((result) => [result.id, result]));
  const attempts = new Map<string, Attempt[]>();
  for (const { id, fingerprint } of cases) {
    const result = results.get(id);
    const settled = result?.attempts.filter(isSettled) ?? [];
    if (result?.fingerprint === fingerprint && settled.length > 0) attempts.set(id, settled);
  }
  if (attempts.size === 0) return undefined;
  const kept = `This run goes on from run ${stopped.run}, and keeps its answers to ${attempts.size} of ${counted(cases.length, 'case')}.`;
  const unverified = ' Without agent.version, nothing shows that the agent is still the same.';
  return {
    version: stopped.version,
    runs: [...(stopped.resumes ?? []), stopped.run],
    attempts,
    warnings: [settings.agent.version ? kept : kept + unverified],
  };
}

/** For `run --resume`: the stopped run's cases and deployment. A version, commit, time or `kind` that is given chooses among the runs. */
export async function resumeRun(
  suite: Project,
  request: RunRequest,
  kind: Run['kind'] | undefined,
  history: History,
): Promise<{ project: Project; request: RunRequest }> {
  const runs = await history.runs();
  const deployedAt = request.deployedAt && new Date(request.deployedAt).toISOString();
  const candidates = runs.filter(
    (run) =>
      matches(run, request) && run.kind === (kind ?? run.kind) && run.deployed_at === (deployedAt ?? run.deployed_at),
  );
  const summary = candidates.length > 0 ? findStopped(candidates) : undefined;
  if (!summary) {
    const last = candidates.at(-1);
    const why = last
      ? `The latest is run ${last.run}, with the verdict ${last.verdict}.`
      : 'No such run is recorded here.';
    throw new InvalidInput(`There is no stopped run to resume. ${why} Run without --resume.`);
  }
  const [stopped] = (await history.load([summary.run])) as [Run];
  const ids = new Set(followRenames(stopped, suite.cases).cases.map(({ id }) => id));
  const cases = stopped.whole_suite ? suite.cases : suite.cases.filter(({ id }) => ids.has(id));
  const project = { ...suite, cases, wholeSuite: stopped.whole_suite };
  const live = listReleases(runs).at(-1);
  const obstacle =
    (isWholeRelease(stopped) && live?.version !== stopped.version && `${live?.version} was deployed after it`) ||
    (cases.length === 0 && 'its cases are gone') ||
    findObstacle(stopped, project);
  if (obstacle) {
    throw new InvalidInput(`Run ${stopped.run} cannot be resumed, because ${obstacle}. Run without --resume.`);
  }
  // A run that never reached the agent got a label of the gate's own, which an agent would never report.
  const mayBeLabel = !hasResults(stopped) && project.settings.agent.version && /^v\d+(-\w+)?$/.test(stopped.version);
  const resumed: Partial<RunRequest> = {
    version: request.version ?? (mayBeLabel ? undefined : stopped.version),
    preview: stopped.kind === 'preview',
    commit: stopped.commit ?? undefined,
    pullRequest: stopped.pull_request ?? undefined,
    environment: stopped.environment ?? undefined,
    deployment: stopped.deployment ?? undefined,
    deployedAt: stopped.deployed_at,
    resumed: hasResults(stopped) ? keepAttempts(stopped, project) : undefined,
  };
  return { project, request: { ...request, ...resumed } };
}

/** For a re-run of a job: goes on from that job's stopped run where it can, and otherwise starts over. */
export async function resumeJob(project: Project, request: RunRequest, history: History): Promise<RunRequest> {
  const own = (await history.runs()).filter(
    (run) =>
      run.deployment === request.deployment &&
      run.environment === (request.environment ?? null) &&
      (run.kind === 'preview') === request.preview &&
      run.whole_suite &&
      matches(run, request),
  );
  const summary = own.length > 0 ? findStopped(own) : undefined;
  if (!summary || !hasResults(summary)) return request;
  // A blocked run is re-run to test its failures again. One case that keeps ending in error must not prevent that.
  if (summary.verdict === 'blocked' && !hasCause(summary, 'no_credits') && !hasCause(summary, 'cancelled'))
    return request;
  const [stopped] = (await history.load([summary.run])) as [Run];
  const obstacle = findObstacle(stopped, project);
  if (obstacle === undefined) return { ...request, resumed: keepAttempts(stopped, project) };
  const warning = `Run ${stopped.run} was not resumed, because ${obstacle}, so every case is asked again.`;
  return { ...request, warnings: [...(request.warnings ?? []), warning] };
}
