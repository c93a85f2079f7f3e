import { labelFor } from '../gate/label.js';
import { isWholeRelease } from '../gate/releases.js';
import { createHttpClient, type HttpClient } from '../http/client.js';
import { connectAgent } from '../protocols/connect.js';
import type { Report } from '../report/report.js';
import { Asker } from './asker.js';
import { askAndConfirm } from './asking.js';
import type { Services } from './attempt.js';
import { quoteRun } from './estimate.js';
import { loadPast } from './past.js';
import { needsJudge, type Project, requireVariables } from './project.js';
import { concludeAndRecord } from './recording.js';
import { Redaction } from './redaction.js';
import { reportOn } from './reporting.js';
import type { RunRequest, World } from './request.js';
import { checkAcceptance, subjectOf } from './subject.js';
import { trialsFor } from './trials.js';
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
  const { settings, settingsFile } = project;
  const { history, signal, onProgress } = world;
  const redaction = new Redaction(settingsFile.secrets, settings.hide_answers);
  const runs = await history.runs();
  const subject = subjectOf(project, request, runs);
  if (isWholeRelease(subject)) await history.checkWritable();

  const quote = await quoteRun(project, world, services.http);
  onProgress({ type: 'estimated', cases: project.planned.length, credits: quote.credits });

  const watch = { agent: services.agent, settings: settings.agent.version, world, mask: redaction.mask };
  const arrival = quote.refusal ? refused(request, quote.refusal) : await awaitVersion(request, watch);
  const version = arrival.version ?? labelFor(subject, runs);

  const past = await loadPast({ ...subject, version }, project, world, redaction);
  const trials = trialsFor(project, past);
  const asker = new Asker({ settings, services, quote, version, redaction, signal });
  const asking = { asker, concurrency: settings.concurrency, onProgress };
  const interruptions = arrival.missed
    ? [arrival.missed]
    : [...(await askAndConfirm(trials, asking)), ...(await recheckVersion(arrival, watch))];

  const findings = {
    subject,
    version: arrival.version,
    past,
    trials,
    interruptions,
    accept: request.accept,
    credits: asker.credits,
    warnings: [request, project, quote, arrival].flatMap(({ warnings = [] }) => warnings),
  };
  const { run, others } = await concludeAndRecord(findings, settings, world, redaction);
  return reportOn(run, others, { history, redaction, withEarlier: request.withEarlier ?? false });
}

/** A run that cannot be paid for waits for no version. */
function refused({ version }: RunRequest, why: string): Arrival {
  return { version, missed: { cause: 'no_credits', text: `${why}, so it did not start.` }, warnings: [] };
}
