import { NO_CALLS } from '../budget/estimate.js';
import type { AgentSettings } from '../config/settings/agent.js';
import { sumAmounts } from '../core/credits.js';
import { describeError } from '../core/errors.js';
import type { Deployment } from '../core/run.js';
import { startCaseRuns } from '../gate/baseline.js';
import { chooseLabel } from '../gate/finalize.js';
import { isOverLimit } from '../gate/measures.js';
import { createPolicy } from '../gate/policy.js';
import { isWholeRelease } from '../history/releases.js';
import type { Report } from '../report/report.js';
import { describeDeployment, findSuccessor, refuseReplaced, withKnownCommit } from './attribution.js';
import { type LoadedComparison, loadComparison } from './comparison.js';
import { planRun } from './estimate.js';
import { AttemptLog, type LogEntry, removeOutdatedLogs } from './log.js';
import { CANCELLED } from './paid-loop.js';
import type { Project } from './project.js';
import { decideAndRecord } from './recording.js';
import { buildReport } from './reporting.js';
import { checkAcceptance, findResumed, type RunContext, type RunRequest } from './request.js';
import { Rerating } from './rerating.js';
import { hashConditions, hasJudgeChanged, listRules } from './rules.js';
import { Runner } from './runner.js';
import { type Ending, Scheduler } from './scheduler.js';
import { requireSettings, type Session, withSession } from './session.js';
import { type Arrival, awaitVersion, recheckVersion } from './version.js';

/** The whole gate, for both entries. It throws `InvalidInput` only before anything is spent. */
export async function runGate(project: Project, request: RunRequest, context: RunContext): Promise<Report> {
  context.history.checkRoom(project.cases.length);
  requireSettings(project);
  checkAcceptance(project, request);
  return withSession(project, context, (session) =>
    runPipeline(project, session.redaction.request(request), context, session),
  );
}

/** which deployment → estimate → start the agent and wait for its version → ask, check and log → decide → record → report */
async function runPipeline(
  project: Project,
  request: RunRequest,
  context: RunContext,
  session: Session,
): Promise<Report> {
  const { settings, wholeSuite } = project;
  const { history, onProgress } = context;
  const { redaction } = session;
  const runs = await history.runs();
  const deployment = describeDeployment(project, request, runs, Date.now());
  const isRelease = isWholeRelease(deployment);
  const expected = request.version ?? request.resumed?.version ?? chooseLabel(deployment, runs);
  const place = (version: string): Deployment & { version: string } =>
    withKnownCommit({ ...deployment, version }, request, runs);
  const successor = request.onlyRecords ? undefined : findSuccessor(place(expected), runs);
  if (successor && !settings.agent.version) throw refuseReplaced(expected, successor);
  if (isRelease) await history.checkWritable();

  const compare = (version: string): Promise<LoadedComparison> => {
    const { heldToEnvironment } = request;
    const labelled = { ...place(version), heldToEnvironment, resumes: findResumed(request, version)?.runs };
    return loadComparison(labelled, project, context, redaction);
  };
  const asExpected = await compare(expected);
  const target = await session.connect();
  const url = isOwnBaseline(settings.agent) ? undefined : settings.agent.baseline_url;
  const oldTarget =
    url === undefined
      ? undefined
      : await session.connect({ ...settings.agent, url, run: undefined, start: undefined }, { isAside: true });
  const next = { comparison: asExpected, isRelease, resumed: findResumed(request, expected) };
  const plan = planRun(project, next, runs, session.prices);
  if (request.onlyRecords) await session.weigh({ ...plan, estimate: NO_CALLS });
  else await session.start(plan);

  // A build that has been replaced is not on its way, so it is not waited for.
  const awaited = settings.agent.version && { ...settings.agent.version, ...(successor && { wait: 0 }) };
  const watch = { agent: target.agent, settings: awaited, context, mask: redaction.mask };
  const arrival: Arrival =
    session.stop || request.onlyRecords
      ? { version: request.version, missed: session.stop, warnings: [] }
      : await awaitVersion(request, watch);
  if (successor && !arrival.isShown && arrival.reported !== expected) throw refuseReplaced(expected, successor);
  if (request.onlyRecords) session.loop.halt(CANCELLED);
  const version = arrival.version ?? expected;
  const comparison = version === expected ? asExpected : await compare(version);
  const resumed = arrival.missed ? undefined : findResumed(request, version);
  const conditions = hashConditions(project);

  const log = new AttemptLog((error) => {
    const text = `Stopped because what was paid for could not be saved: ${describeError(error)}. Make room on the disk.`;
    session.loop.halt({ cause: 'stopped', text });
  });
  const logFolder = await history.findLogFolder();
  const ids = wholeSuite ? undefined : project.cases.map(({ id }) => id);
  const head = {
    ...place(version),
    isNamed: arrival.version !== undefined,
    conditions,
    resumes: resumed?.runs ?? [],
    ids,
  };
  const warnings: string[] = [];
  try {
    log.open(logFolder, head);
  } catch (error) {
    // Only a release needs the right to write the history.
    warnings.push(`This run keeps no log, so it cannot be resumed if it is killed: ${describeError(error)}`);
  }
  let isRecorded = false;
  try {
    log.takeOver(resumed?.entries ?? [], resumed?.log);
    const { gate, concurrency } = settings;
    const cases = startCaseRuns(project.cases, comparison);
    const byId = new Map(cases.map((caseRun) => [caseRun.testCase.id, caseRun]));
    const add = ({ id, attempt, ofOldVersion }: LogEntry): unknown =>
      byId.get(id)?.[ofOldVersion ? 'onOldVersion' : 'attempts'].push(attempt);
    const waiting = new Set(log.unrated.map(({ attempt }) => attempt));
    for (const entry of resumed?.entries ?? []) if (!waiting.has(entry.attempt)) add(entry);
    const policy = createPolicy(cases, { gate, comparison, isRelease, hasOldVersion: oldTarget !== undefined });
    const runner = new Runner({ session, target, oldTarget, version, log });
    const rerating = hasJudgeChanged(project, comparison.baseline)
      ? new Rerating(cases, runner, concurrency)
      : undefined;
    const correctBaselines = rerating?.correctBaselines;
    const isTooSlow = (): boolean => isOverLimit('latency_increase', cases, comparison, gate);
    const scheduling = { runner, policy, gate, concurrency, wholeSuite, onProgress, correctBaselines, isTooSlow };
    const ending: Ending = arrival.missed
      ? { interruptions: [arrival.missed], warnings: [] }
      : await new Scheduler(cases, scheduling).run();
    if (session.stop) log.unrated.forEach(add);
    ending.interruptions.push(...(await recheckVersion(arrival, watch)));
    if (request.preview && isOwnBaseline(settings.agent)) {
      warnings.push('agent.baseline_url is the address under test, so no old version was asked.');
    }

    const unrecorded = resumed?.log ? resumed.entries.map(({ attempt }) => attempt.cost) : [];
    const results = {
      ...{ deployment: place(version), version: arrival.version, label: version, comparison, wholeSuite, ...ending },
      isPreview: request.preview,
      unit: settings.credits.unit,
      accept: request.accept,
      runUrl: request.runUrl,
      enforced: listRules(project),
      conditions,
      resumes: resumed?.runs.length ? resumed.runs : undefined,
      credits: { ...session.credits, spent: sumAmounts([session.credits.spent, ...unrecorded]) },
      isAtLimit: session.loop.isAtLimit,
      askedUntil: arrival.reported === undefined ? log.lastAskedAt : undefined,
      warnings: [resumed, request, project, session, arrival, rerating, ending, { warnings }].flatMap(
        (part) => part?.warnings ?? [],
      ),
    };
    const { run, others } = await decideAndRecord(results, { settings, policy, redaction }, context);
    isRecorded = run.run > 0;
    if (isRecorded && wholeSuite && run.complete) await removeOutdatedLogs(logFolder, run);
    return await buildReport(run, others, { history, redaction, withEarlier: request.withEarlier ?? false });
  } finally {
    log.close({ isRecorded });
  }
}

/** As when `baseline_url` is production and this is a release: the new version would vouch for itself. */
function isOwnBaseline({ url, baseline_url }: AgentSettings): boolean {
  return baseline_url?.replace(/\/+$/, '') === url.replace(/\/+$/, '');
}
