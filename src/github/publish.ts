import type { SettingsFile } from '../config/settings/settings.js';
import { describeError } from '../core/errors.js';
import { plainText } from '../report/plain.js';
import type { Annotation } from './annotations.js';
import type { CheckRun } from './check-run.js';
import { publishComment } from './comment.js';
import type { GitHubDeployment } from './deployment.js';
import type { Job } from './job.js';
import type { StepOutcome } from './outcome.js';
import { setOutputs, writeReportOutputs } from './outputs.js';

const SUMMARY_BYTES = 1024 * 1024 - 1;
// The runner shows ten errors a step, and the headline is one.
const LOG_ANNOTATIONS = 9;

/** Where on GitHub an outcome goes. */
export interface Audience {
  settingsFile: SettingsFile;
  deployment: GitHubDeployment;
  check: CheckRun | undefined;
}

function annotateThroughLog(annotations: Annotation[], { toolkit }: Job): void {
  for (const { path, start_line, annotation_level, title, message } of annotations.slice(0, LOG_ANNOTATIONS)) {
    const annotate = annotation_level === 'failure' ? toolkit.error : toolkit.warning;
    annotate(message, { title, file: plainText(path), startLine: start_line });
  }
}

async function publishCheck(outcome: StepOutcome, check: CheckRun | undefined, job: Job): Promise<void> {
  const isPublished = outcome.conclusion && (await check?.close(outcome, outcome.conclusion));
  if (!isPublished) annotateThroughLog(outcome.annotations, job);
}

async function orWarn({ log }: Job, what: string, write: () => unknown): Promise<void> {
  try {
    await write();
  } catch (error) {
    log.warn(`Could not write ${what}: ${describeError(error)}`);
  }
}

/** No place that fails keeps the outcome from the others. Returns the exit code. */
export async function publish(outcome: StepOutcome, job: Job, audience?: Audience): Promise<number> {
  const { toolkit, log } = job;
  toolkit.info(outcome.log);
  await Promise.all([
    orWarn(job, 'the outputs', () => setOutputs(outcome, job)),
    publishCheck(outcome, audience?.check, job),
    audience && job.inputs.comment && publishComment(outcome, audience.settingsFile, audience.deployment, job),
    orWarn(job, 'the job summary', () => toolkit.writeSummary(outcome.markdown(SUMMARY_BYTES))),
    orWarn(job, 'the report files', () => writeReportOutputs(outcome, job)),
  ]);
  if (outcome.exitCode !== 0) toolkit.error(plainText(outcome.headline));
  else if (outcome.conclusion === 'action_required' || outcome.conclusion === 'neutral') log.warn(outcome.headline);
  return outcome.exitCode;
}
