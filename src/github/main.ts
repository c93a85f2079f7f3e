import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeError, InvalidInput } from '../core/errors.js';
import { NotLive } from '../engine/attribution.js';
import { openCheckout } from '../io/git/checkout.js';
import type { RenderOptions } from '../report/report.js';
import { createMask, maskDeep } from '../text/secrets.js';
import { nameStatus } from './commit-checks.js';
import { hasStatus, postStatus } from './commit-status.js';
import { type GitHubDeployment, identifyDeployment, matchesName } from './deployment.js';
import { readTrigger, type Trigger } from './event.js';
import { excuseMissingSecrets, refuseFork } from './forks.js';
import { createRenderOptions, runDeployment } from './gate.js';
import { type Job, readJob } from './job.js';
import { createNotice, type StepOutcome, toInvalidOutcome, toNotLiveOutcome } from './outcome.js';
import { setOutputs } from './outputs.js';
import { splitEnvironment } from './platforms.js';
import { findDestinations, publish } from './publish.js';
import type { Runner } from './runner.js';
import { readJobSettings, readUntrustedSettings } from './settings.js';

// Of the runner's 7.5 s, this much goes to recording and the rest to closing the checks.
const RECORDING_MS = 5000;
const UNBUILT = 'Vercel built nothing for this commit, so nothing was tested. Redeploy it in Vercel to gate it.';

/** The Action's main step. Returns the exit code, after everything is published. */
export async function main(runner: Runner): Promise<number> {
  const job = readJob(runner);
  try {
    const trigger = readTrigger(job.env);
    const why = findWhySkipped(trigger, job);
    if (why !== undefined) return skip(why, job);
    const deployment = await identifyDeployment(trigger, job);
    return await (deployment.isUnbuilt ? explainUnbuilt(deployment, job) : gateDeployment(deployment, job));
  } catch (error) {
    return await publish(describeFailure(error, job.token ? [job.token] : [], {}), job);
  } finally {
    job.handover.finish();
  }
}

function findWhySkipped({ skip, environment, project }: Trigger, { inputs }: Job): string | undefined {
  const outside = (what: string, name: string | undefined, input: 'environments' | 'projects'): string | undefined =>
    !name || matchesName(name, inputs[input]) ? undefined : `The ${what} "${name}" is outside the input "${input}".`;
  return (
    skip ??
    outside('environment', environment, 'environments') ??
    outside('project', project ?? splitEnvironment(environment ?? '').project, 'projects')
  );
}

function skip(why: string, job: Job): number {
  job.log.say(`Skipped. ${why}`);
  setOutputs(createNotice('skipped', 'Skipped', why), job);
  return 0;
}

/**
 * A required status would never come, so this says why. It cannot pass: Vercel compares a commit only with its parent,
 * which may be blocked or may never have been built.
 */
async function explainUnbuilt(deployment: GitHubDeployment, job: Job): Promise<number> {
  const { commit, pullRequest, preview } = deployment;
  const name = nameStatus(readUntrustedSettings(job).agentName, deployment);
  if (job.inputs.check && preview && pullRequest && (await hasStatus(job.github, commit, name)) === false) {
    await postStatus(job.github, { commit, name, state: 'pending', description: UNBUILT, url: job.runUrl });
  }
  return skip(UNBUILT, job);
}

async function gateDeployment(deployment: GitHubDeployment, job: Job): Promise<number> {
  const refusal = refuseFork(deployment, job);
  if (refusal) return publish(refusal, job, findDestinations(readUntrustedSettings(job), deployment, job));

  const settingsFile = readJobSettings(deployment, job);
  if (settingsFile.lacksAddress && deployment.isOfJob) {
    return skip('A job with "environment:" made this deployment, and gave it no address.', job);
  }
  const destinations = findDestinations(settingsFile, deployment, job);
  const head = await openCheckout(job.root, job.env).head();
  const renderOptions = createRenderOptions(deployment, head, settingsFile, job);
  const onStart = (): void => destinations?.checks?.open();
  const gating = runDeployment(settingsFile, deployment, { head, renderOptions, onStart }, job).catch(
    (error) =>
      (error instanceof InvalidInput && excuseMissingSecrets(error.problems, deployment, job)) ||
      describeFailure(error, settingsFile.secrets, renderOptions),
  );
  const outcome = await Promise.race([gating, giveUpAfterCancelling(job)]);
  // The commit keeps the verdict that it got while it was live.
  return publish(outcome, job, outcome.isNotLive ? undefined : destinations);
}

function describeFailure(error: unknown, secrets: string[], renderOptions: RenderOptions): StepOutcome {
  const mask = createMask(secrets);
  if (error instanceof NotLive) return toNotLiveOutcome(mask(describeError(error)));
  if (error instanceof InvalidInput) return toInvalidOutcome(maskDeep(error.problems, mask), renderOptions);
  return createNotice('incomplete', 'Stopped by an unexpected error', mask(describeError(error)), 'failure');
}

async function giveUpAfterCancelling({ signal }: Job): Promise<StepOutcome> {
  if (!signal.aborted) await once(signal, 'abort');
  await sleep(RECORDING_MS, undefined, { ref: false });
  return createNotice(
    'incomplete',
    'Cancelled',
    'The job was cancelled before the run could be recorded.',
    'cancelled',
  );
}
