import type { SettingsFile } from '../config/settings/settings.js';
import { describeError } from '../core/errors.js';
import { plainText } from '../report/plain.js';
import type { Annotation } from './annotations.js';
import { publishComment } from './comment.js';
import { type CommitChecks, createCommitChecks } from './commit-checks.js';
import type { GitHubDeployment } from './deployment.js';
import type { Job } from './job.js';
import type { StepOutcome } from './outcome.js';
import { setOutputs, writeReportOutputs } from './outputs.js';
import { uploadReport } from './upload.js';

const SUMMARY_BYTES = 1024 * 1024 - 1;
// The runner shows ten errors a step, and the headline is one.
const LOG_ANNOTATIONS = 9;

/** Where on GitHub an outcome goes. */
interface Destinations {
  settingsFile: SettingsFile;
  deployment: GitHubDeployment;
  checks: CommitChecks | undefined;
}

/** A monitoring run has none: it is about no commit and no pull request. */
export function findDestinations(
  settingsFile: SettingsFile,
  deployment: GitHubDeployment,
  job: Job,
): Destinations | undefined {
  if (deployment.monitor) return undefined;
  const checks = job.inputs.check ? createCommitChecks(settingsFile.agentName, deployment, job) : undefined;
  return { settingsFile, deployment, checks };
}

function annotateThroughLog(annotations: Annotation[], { toolkit }: Job): void {
  for (const { path, start_line, annotation_level, title, message } of annotations.slice(0, LOG_ANNOTATIONS)) {
    const annotate = annotation_level === 'failure' ? toolkit.error : toolkit.warning;
    annotate(message, { title, file: plainText(path), startLine: start_line });
  }
}

async function tryWriting<T>({ log }: Job, what: string, write: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await write();
  } catch (error) {
    log.warn(`Could not write ${what}: ${describeError(error)}`);
    return undefined;
  }
}

/** The links come last, after the folded sections, where they are always in view and never cut. */
function addLinks(outcome: StepOutcome, reportUrl: string | undefined, { runUrl }: Job): StepOutcome {
  const links = `\n\n${reportUrl ? `**[Open the full report](${reportUrl})** · ` : ''}[The job's log](${runUrl})\n`;
  return {
    ...outcome,
    markdown: (maxBytes) => outcome.markdown(maxBytes - Buffer.byteLength(links)).trimEnd() + links,
  };
}

/** No place that fails keeps the outcome from the others. Returns the exit code. */
export async function publish(outcome: StepOutcome, job: Job, destinations?: Destinations): Promise<number> {
  const { toolkit, log } = job;
  toolkit.info(outcome.log);
  const html = await tryWriting(job, 'the report files', () => writeReportOutputs(outcome, job));
  const reportUrl = html && (await uploadReport(html, job));
  const linked = addLinks(outcome, reportUrl, job);
  const [isAnnotated] = await Promise.all([
    destinations?.checks?.close(linked, reportUrl ?? job.runUrl),
    destinations &&
      job.inputs.comment &&
      publishComment(linked, destinations.settingsFile, destinations.deployment, job),
    tryWriting(job, 'the outputs', () => setOutputs(outcome, job, reportUrl)),
    tryWriting(job, 'the job summary', () => toolkit.writeSummary(linked.markdown(SUMMARY_BYTES))),
  ]);
  if (!isAnnotated) annotateThroughLog(outcome.annotations, job);
  if (outcome.exitCode !== 0) toolkit.error(plainText(outcome.headline));
  else if (outcome.conclusion === 'action_required' || outcome.conclusion === 'neutral') log.warn(outcome.headline);
  return outcome.exitCode;
}
