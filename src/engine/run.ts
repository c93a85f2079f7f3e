import { NO_CALLS } from '../budget/estimate.js';
import { sumAmounts } from '../core/credits.js';
import { describeError } from '../core/errors.js';
import { decide } from '../gate/decision.js';
import { isWholeRelease } from '../gate/releases.js';
import { chooseLabel } from '../gate/version-label.js';
import type { Report } from '../report/report.js';
import { askUntilSettled } from './asking.js';
import { describeDeployment, findSuccessor, refuseReplaced, withKnownCommit } from './attribution.js';
import { planRun } from './estimate.js';
import { findOldUrl, type LoadedGate, loadGate } from './load-gate.js';
import { AttemptLog, type LogHead, removeOutdatedLogs } from './log.js';
import { CANCELLED } from './paid-loop.js';
import type { Project } from './project.js';
import { type Findings, recordRun } from './recording.js';
import { Redaction } from './redaction.js';
import { buildReport } from './reporting.js';
import { checkAcceptance, findResumed, type RunContext, type RunRequest } from './request.js';
import { hashConditions } from './rules.js';
import { requireSettings, type Session, withSession } from './session.js';
import { awaitVersion, recheckVersion, type VersionCheck } from './version.js';

/** The whole gate, for both entries. It throws `InvalidInput` only before anything is spent. */
export async function runGate(suite: Project, asked: RunRequest, context: RunContext): Promise<Report> {
  context.history.checkRoom(suite.cases.length);
  requireSettings(suite);
  checkAcceptance(suite, asked);
  const masked = new Redaction(suite.settingsFile).request(asked);
  const { project, request } = asked.monitor
    ? await (await import('./monitoring.js')).prepareMonitoring(suite, masked, context)
    : { project: suite, request: masked };
  const placement = await placeRun(project, request, context);
  const loaded = await placement.loadGate(placement.expected);
  return withSession(loaded.held.project, context, (session) =>
    askAndRecord({ project, request, context, session, placement }, loaded),
  );
}

type Placement = Awaited<ReturnType<typeof placeRun>>;

interface ActiveRun {
  project: Project;
  request: RunRequest;
  context: RunContext;
  session: Session;
  placement: Placement;
}

/** Finds which deployment the run is about, and refuses one that another build has replaced. */
async function placeRun(project: Project, request: RunRequest, context: RunContext) {
  const { history, clock } = context;
  const runs = await history.runs();
  const deployment = describeDeployment(project, request, runs, clock.now());
  const expected = request.version ?? request.resumed?.version ?? chooseLabel(deployment, runs);
  const place = (version: string) => withKnownCommit({ ...deployment, version }, request, runs);
  const successor = request.onlyRecords ? undefined : findSuccessor(place(expected), runs);
  if (successor && !project.settings.agent.version) throw refuseReplaced(expected, successor);
  if (isWholeRelease(deployment)) await history.checkWritable();
  const { heldToEnvironment, accept } = request;
  return {
    ...{ deployment, expected, place, successor },
    loadGate(version: string, held?: LoadedGate['held']): Promise<LoadedGate> {
      const labelled = { ...place(version), heldToEnvironment, resumes: findResumed(request, version)?.runs };
      return loadGate(labelled, project, context, { accept, held });
    },
  };
}

/** Shows the estimate, starts the agent, and waits until the version under test answers. */
async function startRun({ project, request, context, session, placement }: ActiveRun, { gate, runs }: LoadedGate) {
  const { agent } = project.settings;
  const { expected, successor } = placement;
  const [target, url] = [await session.connect(), findOldUrl(project)];
  const oldTarget =
    url === undefined
      ? undefined
      : await session.connect({ ...agent, url, run: undefined, start: undefined }, { isAside: true });
  const plan = planRun(gate, findResumed(request, expected)?.entries ?? [], runs, session.prices);
  if (request.onlyRecords) await session.weigh({ ...plan, estimate: NO_CALLS });
  else await session.start(plan);

  // A build that has been replaced is not on its way, so it is not waited for.
  const awaited = agent.version && { ...agent.version, ...(successor && { wait: 0 }) };
  const watch = { agent: target.agent, settings: awaited, context, mask: session.redaction.mask };
  const versionCheck: VersionCheck =
    session.stop || request.onlyRecords
      ? { version: request.version, missed: session.stop, warnings: [] }
      : await awaitVersion(request, watch);
  if (successor && !versionCheck.isShown && versionCheck.reported !== expected)
    throw refuseReplaced(expected, successor);
  if (request.onlyRecords) session.loop.halt(CANCELLED);
  if (versionCheck.missed) session.loop.halt(versionCheck.missed);
  return { target, oldTarget, versionCheck, watch };
}

/** Returns the log with a warning, if it cannot be kept on disk. */
function openLog(folder: string, head: LogHead, session: Session): { log: AttemptLog; warnings: string[] } {
  const log = new AttemptLog((error) => {
    const text = `Stopped because what was paid for could not be saved: ${describeError(error)}. Make room on the disk.`;
    session.loop.halt({ cause: 'stopped', text });
  });
  try {
    log.open(folder, head);
    return { log, warnings: [] };
  } catch (error) {
    // Only a release needs the right to write the history.
    return {
      log,
      warnings: [`This run keeps no log, so it cannot be resumed if it is killed: ${describeError(error)}`],
    };
  }
}

/** estimate → start → ask, check and log → decide → record → report */
async function askAndRecord(running: ActiveRun, asExpected: LoadedGate): Promise<Report> {
  const { project, request, context, session, placement } = running;
  const { history } = context;
  const { target, oldTarget, versionCheck, watch } = await startRun(running, asExpected);
  const version = versionCheck.version ?? placement.expected;
  const resumed = versionCheck.missed ? undefined : findResumed(request, version);
  const [conditions, logFolder] = [hashConditions(project), await history.findLogFolder()];
  const ids = project.wholeSuite ? undefined : project.cases.map(({ id }) => id);
  const head = { isNamed: versionCheck.version !== undefined, conditions, resumes: resumed?.runs ?? [], ids };
  const { log, warnings } = openLog(logFolder, { ...placement.place(version), ...head }, session);
  if (request.preview && project.settings.agent.baseline_url && !oldTarget)
    warnings.push('agent.baseline_url is the address under test, so no old version was asked.');

  async function find(loaded: LoadedGate): Promise<Findings> {
    const attempts = await askUntilSettled(loaded.gate, { ...context, session, target, oldTarget, log });
    const interruptions = await recheckVersion(versionCheck, watch);
    const unrecorded = resumed?.log ? resumed.entries.map(({ attempt }) => attempt.cost) : [];
    const { credits } = session;
    return {
      ...loaded,
      decide: (more) =>
        decide(loaded.gate, attempts, { stop: session.stop, interruptions: [...more, ...interruptions] }),
      deployment: placement.place(loaded.gate.version),
      version: versionCheck.version,
      askedUntil: versionCheck.reported === undefined ? log.lastAskedAt : undefined,
      isAtLimit: session.loop.isAtLimit,
      facts: {
        run_url: request.runUrl ?? null,
        conditions,
        resumes: resumed?.runs.length ? resumed.runs : undefined,
        credits: {
          ...credits,
          spent: sumAmounts([credits.spent, ...unrecorded]),
          // A killed run's log has its costs, but not how many calls they were.
          calls: unrecorded.length > 0 ? undefined : credits.calls,
        },
        warnings: [resumed, request, project, session, versionCheck, { warnings }].flatMap(
          (part) => part?.warnings ?? [],
        ),
      },
    };
  }
  const findAs = async (label: string): Promise<Findings> => find(await placement.loadGate(label, asExpected.held));

  let isRecorded = false;
  try {
    log.takeOver(resumed?.entries ?? [], resumed?.log);
    const findings = await (version === placement.expected ? find(asExpected) : findAs(version));
    const { redaction } = session;
    const { run, others } = await recordRun(findings, { project, redaction, findAs }, context);
    isRecorded = run.run > 0;
    if (isRecorded && project.wholeSuite && run.complete) await removeOutdatedLogs(logFolder, run);
    return await buildReport(run, others, {
      history,
      redaction,
      folder: project.settingsFile.folder,
      withEarlier: request.withEarlier ?? false,
    });
  } finally {
    log.close({ isRecorded });
  }
}
