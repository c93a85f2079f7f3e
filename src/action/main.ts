import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import * as core from '@actions/core';
import { checkoutAt } from '../history/checkout.js';
import type { Environment } from '../input/environment.js';
import { InvalidInput } from '../input/problem.js';
import type { Venue } from '../report/report.js';
import { readSettings } from '../settings/read.js';
import type { SettingsFile } from '../settings/settings-file.js';
import { createMask, maskDeep } from '../text/secrets.js';
import { checkRunFor } from './check-run.js';
import { type Deployment, identifyDeployment } from './deployment.js';
import { matchesEnvironment } from './environments.js';
import { readTrigger, type Trigger } from './event.js';
import { excuseMissingSecrets, refuseFork } from './forks.js';
import { gate } from './gate.js';
import { type Job, readJob } from './job.js';
import { messageOf, say } from './log.js';
import { invalidOutcome, notice, type Outcome } from './outcome.js';
import { setOutputs } from './outputs.js';
import { type Audience, publish } from './publish.js';
import { venueFor } from './venue.js';

// Of the runner's 7.5 s, this much goes to recording and the rest to closing the check run.
const RECORDING_MS = 5000;

function whySkipped({ skip, environment }: Trigger, { inputs }: Job): string | undefined {
  if (skip !== undefined || !environment || matchesEnvironment(environment, inputs.environments)) return skip;
  return `The environment "${environment}" is outside the input "environments".`;
}

function readOwnSettings({ url }: Deployment, { config, root, env, inputs, token }: Job): SettingsFile {
  const DEPLOYMENT_URL = inputs.url ?? url ?? env.DEPLOYMENT_URL;
  const settingsFile = readSettings({ file: config, cwd: root, env: { ...env, DEPLOYMENT_URL } });
  if (token) settingsFile.secrets.push(token);
  for (const secret of settingsFile.secrets) core.setSecret(secret);
  return settingsFile;
}

function audienceOf(settingsFile: SettingsFile, deployment: Deployment, job: Job): Audience {
  const check = job.inputs.check ? checkRunFor(settingsFile.agentName, deployment, job) : undefined;
  return { settingsFile, deployment, check };
}

function failureOutcome(error: unknown, secrets: string[], venue: Venue): Outcome {
  const mask = createMask(secrets);
  if (error instanceof InvalidInput) return invalidOutcome(maskDeep(error.problems, mask), venue);
  return notice('incomplete', 'Stopped by an unexpected error', mask(messageOf(error)), 'failure');
}

async function giveUpAfterCancelling(signal: AbortSignal): Promise<Outcome> {
  if (!signal.aborted) await once(signal, 'abort');
  await sleep(RECORDING_MS, undefined, { ref: false });
  return notice('incomplete', 'Cancelled', 'The job was cancelled before the run could be recorded.', 'cancelled');
}

async function gateDeployment(deployment: Deployment, job: Job): Promise<number> {
  const refusal = refuseFork(deployment, job);
  if (refusal) {
    // Only the agent's name is taken from a fork's settings, and with no variable that it could spell out.
    const settingsFile = readSettings({ file: job.config, cwd: job.root, env: {} });
    return publish(refusal, job, audienceOf(settingsFile, deployment, job));
  }

  const settingsFile = readOwnSettings(deployment, job);
  const audience = audienceOf(settingsFile, deployment, job);
  const head = await checkoutAt(job.root, job.env).head();
  const venue = venueFor(deployment, head, job);
  if (!job.inputs['estimate-only']) audience.check?.open();
  const gating = gate(settingsFile, deployment, { head, venue }, job).catch(
    (error) =>
      (error instanceof InvalidInput && excuseMissingSecrets(error.problems, deployment, job)) ||
      failureOutcome(error, settingsFile.secrets, venue),
  );
  return publish(await Promise.race([gating, giveUpAfterCancelling(job.signal)]), job, audience);
}

/** Returns the exit code, after everything is published. */
export async function main(env: Environment, signal: AbortSignal): Promise<number> {
  const job = readJob(env, signal);
  try {
    const trigger = readTrigger(env);
    const skip = whySkipped(trigger, job);
    if (skip === undefined) return await gateDeployment(await identifyDeployment(trigger, job), job);
    say(`Skipped. ${skip}`);
    setOutputs(notice('skipped', 'Skipped', skip));
    return 0;
  } catch (error) {
    return publish(failureOutcome(error, job.token ? [job.token] : [], {}), job);
  }
}
