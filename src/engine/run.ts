import { countCalls } from '../budget/estimate.js';
import type { AgentSettings } from '../config/settings/agent.js';
import { findSimulator } from '../config/settings/simulator.js';
import type { Agent, Judge } from '../core/agent.js';
import { Fault } from '../core/errors.js';
import type { Deployment, Reason } from '../core/run.js';
import { startCaseRuns } from '../gate/baseline.js';
import { chooseLabel } from '../gate/finalize.js';
import { isOverLimit } from '../gate/measures.js';
import { createPolicy } from '../gate/policy.js';
import { isWholeRelease } from '../history/releases.js';
import { createHttpClient, type HttpClient } from '../io/http/client.js';
import type { Workers } from '../io/process/workers.js';
import type { Report } from '../report/report.js';
import type { Simulator } from '../schema/simulated-user.js';
import { connectAgent } from '../targets/connect.js';
import type { LoadedComparison } from './comparison.js';
import { loadComparison } from './comparison.js';
import { prepareEstimate, refuseToStart } from './estimate.js';
import { openJudge } from './judge.js';
import { type Project, requireVariables } from './project.js';
import { decideAndRecord } from './recording.js';
import { Redaction } from './redaction.js';
import { buildReport } from './reporting.js';
import {
  checkAcceptance,
  describeDeployment,
  findResumed,
  type RunContext,
  type RunRequest,
  withKnownCommit,
} from './request.js';
import { Rerating } from './rerating.js';
import { hashConditions, hasJudgeChanged, listRules } from './rules.js';
import { CANCELLED, Runner } from './runner.js';
import type { Ending } from './scheduler.js';
import { Scheduler } from './scheduler.js';
import { createWorkers } from './team-code.js';
import { type Arrival, awaitVersion, recheckVersion } from './version.js';

interface Services {
  agent: Agent;
  /** At `agent.baseline_url`. */
  oldAgent?: Agent;
  judge?: Judge;
  simulator?: Simulator;
  /** Needed only where the team has code of its own. */
  workers?: Workers;
  http: HttpClient;
}

/** The whole gate, for both entries. It throws `InvalidInput` only before anything is spent. */
export async function runGate(project: Project, request: RunRequest, context: RunContext): Promise<Report> {
  const { settings, cases } = project;
  context.history.checkRoom(cases.length);
  const isJudged = cases.some((testCase) => countCalls(testCase).judge > 0);
  const playedBy = cases.some(({ simulated_user }) => simulated_user) ? findSimulator(settings) : undefined;
  requireVariables(project.settingsFile, ([section]) =>
    section === 'judge' ? isJudged || playedBy?.section === 'judge' : section !== 'simulator' || playedBy !== undefined,
  );
  checkAcceptance(project, request);
  const http = createHttpClient(context.env, settings.gate.patience);
  const workers = createWorkers(project, context.env);
  const connect = (written: AgentSettings): Promise<Agent> =>
    connectAgent(written, http, { workers, concurrency: settings.concurrency });
  const agent = await connect(settings.agent);
  const url = isOwnBaseline(settings.agent) ? undefined : settings.agent.baseline_url;
  const oldAgent =
    url === undefined ? undefined : await connect({ ...settings.agent, url, run: undefined, start: undefined });
  try {
    const judge = isJudged && settings.judge ? await openJudge(settings.judge, project, http) : undefined;
    const simulator =
      playedBy && (await (await import('../models/simulator/simulator.js')).connectSimulator(playedBy, http));
    return await runPipeline(project, request, context, { agent, oldAgent, judge, simulator, workers, http });
  } finally {
    await Promise.all([agent.close(), oldAgent?.close(), workers.close()]);
    await http.close();
  }
}

/** estimate → start the agent and wait for its version → ask and check → decide → record → report */
async function runPipeline(
  project: Project,
  request: RunRequest,
  context: RunContext,
  { agent, oldAgent, judge, simulator, workers, http }: Services,
): Promise<Report> {
  const { settings, settingsFile, wholeSuite } = project;
  const { history, signal, onProgress } = context;
  const redaction = new Redaction(settingsFile.secrets, settings.hide_answers);
  const runs = await history.runs();
  const deployment = describeDeployment(project, request, runs);
  if (isWholeRelease(deployment)) await history.checkWritable();

  const expected = request.version ?? request.resumed?.version ?? chooseLabel(deployment, runs);
  const place = (version: string): Deployment => withKnownCommit(deployment, version, request, runs);
  const compare = (version: string): Promise<LoadedComparison> =>
    loadComparison(
      {
        ...place(version),
        version,
        heldToEnvironment: request.heldToEnvironment,
        resumes: findResumed(request, version)?.runs,
      },
      project,
      context,
      redaction,
    );
  const asExpected = await compare(expected);
  const isRelease = isWholeRelease(deployment);
  const estimate = await prepareEstimate(
    project,
    { comparison: asExpected, isRelease, resumed: findResumed(request, expected) },
    context,
    http,
  );
  onProgress({ type: 'estimated', cases: project.cases.length, credits: estimate.credits });

  const watch = { agent, settings: settings.agent.version, context, mask: redaction.mask };
  const refusal: Reason | undefined = estimate.refusal
    ? refuseToStart(estimate.refusal)
    : await startAgent({ agent, oldAgent, workers }, redaction, signal);
  const arrival: Arrival = refusal
    ? { version: request.version, missed: refusal, warnings: [] }
    : await awaitVersion(request, watch);
  const version = arrival.version ?? expected;

  const comparison = version === expected ? asExpected : await compare(version);
  const { gate, concurrency } = settings;
  const cases = startCaseRuns(project.cases, comparison);
  const resumed = arrival.missed ? undefined : findResumed(request, version);
  for (const { testCase, attempts } of cases) attempts.push(...(resumed?.attempts.get(testCase.id) ?? []));
  const policy = createPolicy(cases, { gate, comparison, isRelease, hasOldVersion: oldAgent !== undefined });
  const services = { agent, oldAgent, judge, simulator, workers, patience: http.patience };
  const runner = new Runner({ ...services, settings, estimate, version, redaction, signal });
  const rerating = hasJudgeChanged(project, comparison.baseline) ? new Rerating(cases, runner, concurrency) : undefined;
  const correctBaselines = rerating?.correctBaselines;
  const isTooSlow = (): boolean => isOverLimit('latency_increase', cases, comparison, gate);
  const scheduling = { runner, policy, gate, concurrency, wholeSuite, onProgress, correctBaselines, isTooSlow };
  const ending: Ending = arrival.missed
    ? { interruptions: [arrival.missed], warnings: [] }
    : await new Scheduler(cases, scheduling).run();
  ending.interruptions.push(...(await recheckVersion(arrival, watch)));
  if (request.preview && isOwnBaseline(settings.agent)) {
    ending.warnings.push('agent.baseline_url is the address under test, so no old version was asked.');
  }

  const results = {
    ...{ deployment: place(version), version: arrival.version, label: version, comparison, wholeSuite, ...ending },
    isPreview: request.preview,
    unit: settings.credits.unit,
    accept: request.accept,
    runUrl: request.runUrl,
    enforced: listRules(project),
    conditions: hashConditions(project),
    resumes: resumed?.runs.length ? resumed.runs : undefined,
    credits: runner.credits,
    isAtLimit: runner.isAtLimit,
    warnings: [resumed, request, project, estimate, arrival, rerating, ending].flatMap((part) => part?.warnings ?? []),
  };
  const { run, others } = await decideAndRecord(results, { settings, policy, redaction }, context);
  return buildReport(run, others, { history, redaction, withEarlier: request.withEarlier ?? false });
}

/** As when `baseline_url` is production and this is a release: the new version would vouch for itself. */
function isOwnBaseline({ url, baseline_url }: AgentSettings): boolean {
  return baseline_url?.replace(/\/+$/, '') === url.replace(/\/+$/, '');
}

/** Returns why nothing can be asked, if that is so. */
async function startAgent(
  { agent, oldAgent, workers }: Pick<Services, 'agent' | 'oldAgent' | 'workers'>,
  redaction: Redaction,
  signal: AbortSignal,
): Promise<Reason | undefined> {
  try {
    await agent.start({ signal, learnSecret: redaction.learnSecret });
    await oldAgent?.start({ signal, learnSecret: redaction.learnSecret });
    // Second, since the team's modules may connect to what the server has made, such as its database.
    await workers?.start(signal);
    return undefined;
  } catch (fault) {
    if (!(fault instanceof Fault)) throw fault;
    return signal.aborted ? CANCELLED : { cause: 'stopped', text: redaction.fault(fault) };
  }
}
