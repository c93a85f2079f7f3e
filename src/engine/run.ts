import type { AgentSettings } from '../config/settings/agent.js';
import type { Deployment } from '../core/run.js';
import { startCaseRuns } from '../gate/baseline.js';
import { chooseLabel } from '../gate/finalize.js';
import { isOverLimit } from '../gate/measures.js';
import { createPolicy } from '../gate/policy.js';
import { isWholeRelease } from '../history/releases.js';
import type { Report } from '../report/report.js';
import { type LoadedComparison, loadComparison } from './comparison.js';
import { planRun } from './estimate.js';
import type { Project } from './project.js';
import { decideAndRecord } from './recording.js';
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
import { Runner } from './runner.js';
import { type Ending, Scheduler } from './scheduler.js';
import { requireSettings, type Session, withSession } from './session.js';
import { type Arrival, awaitVersion, recheckVersion } from './version.js';

/** The whole gate, for both entries. It throws `InvalidInput` only before anything is spent. */
export async function runGate(project: Project, request: RunRequest, context: RunContext): Promise<Report> {
  context.history.checkRoom(project.cases.length);
  requireSettings(project);
  checkAcceptance(project, request);
  return withSession(project, context, (session) => runPipeline(project, request, context, session));
}

/** estimate → start the agent and wait for its version → ask and check → decide → record → report */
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
  const target = await session.connect();
  const url = isOwnBaseline(settings.agent) ? undefined : settings.agent.baseline_url;
  const oldTarget =
    url === undefined
      ? undefined
      : await session.connect({ ...settings.agent, url, run: undefined, start: undefined }, { isAside: true });
  const next = { comparison: asExpected, isRelease, resumed: findResumed(request, expected) };
  await session.start(planRun(project, next, runs, session.prices));

  const watch = { agent: target.agent, settings: settings.agent.version, context, mask: redaction.mask };
  const refusal = session.stop;
  const arrival: Arrival = refusal
    ? { version: request.version, missed: refusal, warnings: [] }
    : await awaitVersion(request, watch);
  const version = arrival.version ?? expected;

  const comparison = version === expected ? asExpected : await compare(version);
  const { gate, concurrency } = settings;
  const cases = startCaseRuns(project.cases, comparison);
  const resumed = arrival.missed ? undefined : findResumed(request, version);
  for (const { testCase, attempts } of cases) attempts.push(...(resumed?.attempts.get(testCase.id) ?? []));
  const policy = createPolicy(cases, { gate, comparison, isRelease, hasOldVersion: oldTarget !== undefined });
  const runner = new Runner({ session, target, oldTarget, version });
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
    credits: session.credits,
    isAtLimit: session.loop.isAtLimit,
    warnings: [resumed, request, project, session, arrival, rerating, ending].flatMap((part) => part?.warnings ?? []),
  };
  const { run, others } = await decideAndRecord(results, { settings, policy, redaction }, context);
  return buildReport(run, others, { history, redaction, withEarlier: request.withEarlier ?? false });
}

/** As when `baseline_url` is production and this is a release: the new version would vouch for itself. */
function isOwnBaseline({ url, baseline_url }: AgentSettings): boolean {
  return baseline_url?.replace(/\/+$/, '') === url.replace(/\/+$/, '');
}
