import { conclude } from '../gate/conclusion.js';
import { labelFor } from '../gate/label.js';
import type { Unplaced } from '../gate/placing.js';
import { type Past, precedentsIn } from '../gate/precedent.js';
import { FORMAT } from '../gate/record.js';
import type { Trial } from '../gate/trial.js';
import type { Reason } from '../gate/verdict.js';
import { createHttpClient, type HttpClient } from '../http/client.js';
import { connectAgent } from '../protocols/connect.js';
import type { Report } from '../report/report.js';
import { Asker } from './asker.js';
import { askAndConfirm } from './asking.js';
import type { Services } from './attempt.js';
import { maxAttemptsFor, quoteRun } from './estimate.js';
import { loadPast } from './past.js';
import { isScorable, needsJudge, type Project, requireVariables } from './project.js';
import { isWholeRelease, record } from './recording.js';
import { Redaction } from './redaction.js';
import { reportOn } from './reporting.js';
import type { RunRequest, World } from './request.js';
import { checkAcceptance, subjectOf } from './subject.js';
import { type Arrival, awaitVersion, recheckVersion } from './version.js';

/** The whole gate. It throws `InvalidInput` only before anything is spent. */
export async function runGate(project: Project, request: RunRequest, world: World): Promise<Report> {
  const { agent, judge } = project.settings;
  const isJudged = judge !== undefined && needsJudge(project.planned);
  requireVariables(project.settingsFile, ([section]) => section !== 'judge' || isJudged);
  checkAcceptance(project, request);
  const http = createHttpClient(world.env);
  try {
    const services = {
      agent: await connectAgent(agent, http),
      judge: isJudged ? await (await import('../judge/connect.js')).connectJudge(judge, http) : undefined,
    };
    return await runPipeline(project, request, world, { ...services, http });
  } finally {
    await http.close();
  }
}

/** estimate → wait for the version → ask, check and confirm → conclude → record → report */
export async function runPipeline(
  project: Project,
  request: RunRequest,
  world: World,
  services: Services & { http: HttpClient },
): Promise<Report> {
  const { settings, settingsFile, wholeSuite } = project;
  const { history, signal, onProgress } = world;
  const redaction = new Redaction(settingsFile.secrets, settings.hide_answers);
  const runs = await history.runs();
  const subject = subjectOf(project, request, runs);
  if (isWholeRelease(subject)) await history.checkWritable();

  const quote = await quoteRun(project, world, services.http);
  onProgress({ type: 'estimated', cases: project.planned.length, credits: quote.credits });

  const watch = { agent: services.agent, settings: settings.agent.version, world, mask: redaction.mask };
  const arrival: Arrival = quote.refusal
    ? { version: request.version, missed: { cause: 'no_credits', text: quote.refusal }, warnings: [] }
    : await awaitVersion(request, watch);
  const version = arrival.version ?? labelFor(subject, runs);

  const past = await loadPast(
    { ...subject, version },
    project.planned.map(({ testCase }) => testCase),
    runs,
    world,
    redaction,
  );
  const trials = trialsFor(project, past);
  const asker = new Asker({ settings, services, quote, version, redaction, signal });
  const interruptions = arrival.missed
    ? [arrival.missed]
    : [
        ...(await askAndConfirm(trials, { asker, concurrency: settings.concurrency, onProgress })),
        ...(await recheckVersion(arrival, watch)),
      ];

  const draft = (...late: Reason[]): Unplaced => {
    const proceedings = {
      trials,
      past,
      wholeSuite,
      interruptions: [...interruptions, ...late],
      accept: request.accept,
    };
    const { cases, ...conclusion } = conclude(proceedings, settings.gate);
    const warnings = [
      ...(request.warnings ?? []),
      ...project.warnings,
      ...quote.warnings,
      ...arrival.warnings,
      ...conclusion.warnings,
    ];
    return {
      format: FORMAT,
      version: arrival.version,
      ...subject,
      finished_at: new Date().toISOString(),
      ...conclusion,
      reasons: conclusion.reasons.map(redaction.mask),
      warnings: warnings.map(redaction.mask),
      credits: asker.credits,
      answers_hidden: settings.hide_answers,
      cases,
    };
  };
  const { run, others } = await record(draft, runs, world);
  return reportOn(run, others, { history, redaction, withEarlier: request.withEarlier ?? false });
}

function trialsFor({ planned, settings }: Project, past: Past): Trial[] {
  const precedentOf = precedentsIn(past);
  return planned.map((one) => ({
    ...one,
    scorable: isScorable(one),
    precedent: precedentOf(one.testCase),
    maxAttempts: maxAttemptsFor(one, settings),
    confirmsNew: settings.gate.confirm_new,
    attempts: [],
  }));
}
