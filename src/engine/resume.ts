import { backOff } from '../core/clock.js';
import { type Build, isSameCommit, isSameDeployment } from '../core/deployment.js';
import { InvalidInput } from '../core/errors.js';
import { hasCause, type Run, type RunSummary } from '../core/run.js';
import { hasResults, isUnfinished, listSinceWholeRun } from '../gate/releases.js';
import type { History } from '../history/history.js';
import type { Report } from '../report/report.js';
import { counted } from '../text/words.js';
import { type LogEntry, type LogHead, readOrphanedLogs, withResumeLock } from './log.js';
import type { Project } from './project.js';
import type { Resumed, RunContext, RunRequest } from './request.js';
import { hashConditions } from './rules.js';
import { runGate } from './run.js';

/** What a run that did not finish has left: its log, or its record in the history. */
interface Stopped extends Omit<LogHead, 'conditions'> {
  /** `run 4`, or `the killed run`. */
  name: string;
  conditions?: string;
  entries: LogEntry[];
  /** The log's file. */
  log?: string;
  /** The history's row. */
  summary?: RunSummary;
  isPruned?: boolean;
}

type Wanted = (run: Omit<LogHead, 'conditions' | 'resumes'>) => boolean;

const matches = (run: Build, { version, commit }: RunRequest): boolean =>
  (version === undefined || run.version === version) &&
  (commit === undefined || (run.commit !== null && isSameCommit(run.commit, commit)));

/** The latest wanted run that nothing has finished, unless a whole run came after it. */
async function findStopped(isWanted: Wanted, history: History): Promise<Stopped | undefined> {
  const runs = (await history.runs()).filter(isWanted);
  const since = listSinceWholeRun(runs);
  const listTries = (run: RunSummary): RunSummary[] =>
    runs.filter((other) => other.whole_suite === run.whole_suite && isSameDeployment(run, other));
  const last = since.findLast((run) => !run.complete && listTries(run).at(-1) === run);
  // A try that asked nothing gives way to the one before it.
  const summary = last && (listTries(last).findLast(hasResults) ?? last);

  const left = (await readOrphanedLogs(await history.findLogFolder())).findLast(({ head }) => isWanted(head));
  const isOutdated = (run: RunSummary): boolean =>
    (run.whole_suite || run === summary) && hasResults(run) && run.started_at >= (left?.head.started_at ?? '');
  if (left && !runs.some(isOutdated))
    return { ...left.head, name: 'the killed run', entries: left.entries, log: left.file };
  if (!summary || !isUnfinished(summary)) return undefined;

  const [run] = (await history.load([summary.run])) as [Run];
  const cases = hasCause(run, 'version_mismatch') ? [] : run.cases;
  return {
    ...summary,
    name: `run ${run.run}`,
    conditions: run.conditions,
    resumes: [...(run.resumes ?? []), run.run],
    ids: run.cases.map(({ id }) => id),
    entries: cases
      .flatMap(({ id, fingerprint, attempts, other_attempts = [] }) =>
        [...attempts, ...other_attempts].map((attempt) => ({ id, fingerprint, attempt })),
      )
      .sort((a, b) => (a.attempt.started_at ?? '').localeCompare(b.attempt.started_at ?? '')),
    summary,
    isPruned: run.pruned,
  };
}

/** Why a run's answers cannot stand beside new ones. */
function findObstacle({ entries, isPruned, conditions }: Stopped, project: Project): string | undefined {
  if (!entries.some(isKept)) return undefined;
  if (isPruned) return 'its answers were pruned';
  return conditions === hashConditions(project)
    ? undefined
    : "the agent's address, settings or code, the judge, the rules for checking or --repeat are not as they were. Put them back to keep its answers";
}

/** An attempt that ended in error or was cut off is made again, unless it has a whole answer or has shown a forbidden call. */
const isKept = ({ attempt: { status, unrated, called_forbidden_tool } }: LogEntry): boolean =>
  called_forbidden_tool === true || unrated !== undefined || (status !== 'error' && status !== 'not_run');

/** The entries under today's ids. A case that was only renamed keeps its answers, and one that was edited starts over. */
function matchCases(entries: LogEntry[], { cases }: Project): LogEntry[] {
  const logged = new Set(entries.map(({ id }) => id));
  const fingerprints = new Map(cases.map(({ id, fingerprint }) => [id, fingerprint]));
  const newIds = new Map(cases.filter(({ id }) => !logged.has(id)).map(({ id, fingerprint }) => [fingerprint, id]));
  return entries.flatMap((entry) => {
    const id = fingerprints.has(entry.id) ? entry.id : newIds.get(entry.fingerprint);
    return id !== undefined && fingerprints.get(id) === entry.fingerprint ? { ...entry, id } : [];
  });
}

/** A run that was killed, or never answered, has used up no label of the gate's own. */
function findVersion({ version, summary, isNamed }: Stopped, { settings }: Project): string | undefined {
  if (!summary) return isNamed ? version : undefined;
  return !hasResults(summary) && settings.agent.version && /^v\d+(-\w+)?$/.test(version) ? undefined : version;
}

function takeOver(stopped: Stopped, project: Project): Resumed | undefined {
  const { name, resumes, log } = stopped;
  const entries = matchCases(stopped.entries.filter(isKept), project);
  if (entries.length === 0 && log === undefined) return undefined;
  const answered = new Set(entries.map(({ id }) => id)).size;
  const kept = `This run goes on from ${name}, and keeps its answers to ${answered} of ${counted(project.cases.length, 'case')}.`;
  const isVerified = project.settings.agent.version || stopped.address === null;
  const unverified = ' Without agent.version, nothing shows that the agent is still the same.';
  return {
    name,
    version: findVersion(stopped, project),
    runs: resumes,
    entries,
    log,
    warnings: [isVerified ? kept : kept + unverified],
  };
}

/** The request and the cases that the stopped run had. */
function restore(stopped: Stopped, suite: Project, request: RunRequest): { project: Project; request: RunRequest } {
  const ids = new Set([...(stopped.ids ?? []), ...matchCases(stopped.entries, suite).map(({ id }) => id)]);
  const cases = stopped.whole_suite ? suite.cases : suite.cases.filter(({ id }) => ids.has(id));
  const project = { ...suite, cases, wholeSuite: stopped.whole_suite };
  const obstacle = cases.length === 0 ? 'its cases are gone' : findObstacle(stopped, project);
  if (obstacle)
    throw new InvalidInput(`Cannot resume ${stopped.name}, because ${obstacle}. Run without --resume to start over.`);
  return {
    project,
    request: {
      ...request,
      version: request.version ?? findVersion(stopped, project),
      preview: stopped.kind === 'preview',
      commit: stopped.commit ?? undefined,
      pullRequest: stopped.pull_request ?? undefined,
      environment: stopped.environment ?? undefined,
      deployment: stopped.deployment ?? undefined,
      deployedAt: stopped.deployed_at,
      resumed: takeOver(stopped, project),
    },
  };
}

async function resumeAlone(context: RunContext, resume: () => Promise<Report>): Promise<Report> {
  const pause = (tries: number): Promise<unknown> =>
    context.clock.sleep(backOff(tries, { first: 10, longest: 80, jitter: true }));
  return withResumeLock(await context.history.findLogFolder(), pause, resume);
}

/** For `run --resume`. A version, commit, time or `kind` that is given chooses among the runs. */
export function resumeRun(
  suite: Project,
  request: RunRequest,
  kind: Run['kind'] | undefined,
  context: RunContext,
): Promise<Report> {
  const deployedAt = request.deployedAt && new Date(request.deployedAt).toISOString();
  const isWanted: Wanted = (run) =>
    run.kind !== 'monitor' &&
    matches(run, request) &&
    run.kind === (kind ?? run.kind) &&
    run.deployed_at === (deployedAt ?? run.deployed_at);
  return resumeAlone(context, async () => {
    const stopped = await findStopped(isWanted, context.history);
    if (!stopped) {
      const last = (await context.history.runs()).findLast(isWanted);
      const why = last
        ? `The latest is run ${last.run}, with the verdict ${last.verdict}.`
        : 'No such run is recorded here.';
      throw new InvalidInput(`There is no stopped run to resume. ${why} Run without --resume.`);
    }
    const restored = restore(stopped, suite, request);
    return runGate(restored.project, restored.request, context);
  });
}

/** The earlier tries of a CI job. */
const isOfJob =
  (request: RunRequest): Wanted =>
  (run) =>
    run.whole_suite &&
    isSameDeployment(run, {
      kind: request.preview ? 'preview' : 'release',
      version: request.version,
      commit: request.commit ?? null,
      deployment: request.deployment ?? null,
      environment: request.environment ?? null,
    });

/** For a re-run of a job: goes on from that job's stopped run where it can, and otherwise starts over. */
export async function resumeJob(project: Project, request: RunRequest, history: History): Promise<RunRequest> {
  const stopped = request.monitor ? undefined : await findStopped(isOfJob(request), history);
  const { summary } = stopped ?? {};
  // A blocked run is re-run to test its failures again. One case that keeps ending in error must not prevent that.
  const isDecided =
    summary?.verdict === 'blocked' && !hasCause(summary, 'no_credits') && !hasCause(summary, 'cancelled');
  if (!stopped || isDecided) return request;
  const obstacle = findObstacle(stopped, project);
  if (obstacle === undefined) return { ...request, resumed: takeOver(stopped, project) };
  const warning = `This run does not go on from ${stopped.name}, because ${obstacle}, so every case is asked again.`;
  return { ...request, warnings: [...(request.warnings ?? []), warning] };
}

/** Puts what a killed run of this job had paid for into the history, as a cancelled run. It asks nothing. */
export async function recordKilledRun(
  suite: Project,
  request: RunRequest,
  context: RunContext,
): Promise<Report | undefined> {
  const stopped = await findStopped(isOfJob(request), context.history);
  if (stopped?.log === undefined) return undefined;
  const restored = restore(stopped, suite, request);
  const resumed = restored.request.resumed && { ...restored.request.resumed, warnings: [] };
  return runGate(restored.project, { ...restored.request, resumed, onlyRecords: true }, context);
}
