import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SettingsFile } from '../config/settings/settings.js';
import { describeError, InvalidInput } from '../core/errors.js';
import { openCheckout, readSettings } from '../engine/workspace.js';
import type { RenderOptions } from '../report/report.js';
import { createMask, maskDeep } from '../text/secrets.js';
import { createCheckRun } from './check-run.js';
import { type GitHubDeployment, identifyDeployment, matchesName } from './deployment.js';
import { readTrigger, type Trigger } from './event.js';
import { excuseMissingSecrets, refuseFork } from './forks.js';
import { createRenderOptions, gate } from './gate.js';
import { type Job, readJob } from './job.js';
import { invalidOutcome, notice, type StepOutcome } from './outcome.js';
import { setOutputs } from './outputs.js';
import { isDashboard, splitEnvironment } from './platforms.js';
import { type Audience, publish } from './publish.js';
import type { Runner } from './runner.js';

// Of the runner's 7.5 s, this much goes to recording and the rest to closing the check run.
const RECORDING_MS = 5000;

function whySkipped({ skip, environment, project }: Trigger, { inputs }: Job): string | undefined {
  const outside = (what: string, name: string | undefined, input: 'environments' | 'projects'): string | undefined =>
    !name || matchesName(name, inputs[input]) ? undefined : `The ${what} "${name}" is outside the input "${input}".`;
  return (
    skip ??
    outside('environment', environment, 'environments') ??
    outside('project', project ?? splitEnvironment(environment ?? '').project, 'projects')
  );
}

function readOwnSettings({ url }: GitHubDeployment, { config, root, env, inputs, token, toolkit }: Job): SettingsFile {
  const addresses = [inputs.url, url, env.DEPLOYMENT_URL].flatMap((address) => address || []);
  const usable = addresses.find((address) => !isDashboard(address));
  const read = (DEPLOYMENT_URL?: string): SettingsFile =>
    readSettings({ file: config, cwd: root, env: { ...env, DEPLOYMENT_URL } });
  const settingsFile = read(usable);
  // A default such as ${DEPLOYMENT_URL:-http://localhost:3000} is not the deployment either.
  if (usable === undefined && addresses[0] && read(addresses[0]).variables.has('DEPLOYMENT_URL')) {
    const message =
      "The deployment's address is the platform's dashboard and not the agent, so nothing was sent to it. " +
      "Set DEPLOYMENT_URL under the step's env to the address of the service.";
    settingsFile.problems.push(settingsFile.problemAt(['agent', 'url'], message));
    settingsFile.settings = undefined;
  }
  if (token) settingsFile.secrets.push(token);
  for (const secret of settingsFile.secrets) toolkit.setSecret(secret);
  return settingsFile;
}

function findAudience(settingsFile: SettingsFile, deployment: GitHubDeployment, job: Job): Audience {
  const check = job.inputs.check ? createCheckRun(settingsFile.agentName, deployment, job) : undefined;
  return { settingsFile, deployment, check };
}

function failureOutcome(error: unknown, secrets: string[], renderOptions: RenderOptions): StepOutcome {
  const mask = createMask(secrets);
  if (error instanceof InvalidInput) return invalidOutcome(maskDeep(error.problems, mask), renderOptions);
  return notice('incomplete', 'Stopped by an unexpected error', mask(describeError(error)), 'failure');
}

async function giveUpAfterCancelling(signal: AbortSignal): Promise<StepOutcome> {
  if (!signal.aborted) await once(signal, 'abort');
  await sleep(RECORDING_MS, undefined, { ref: false });
  return notice('incomplete', 'Cancelled', 'The job was cancelled before the run could be recorded.', 'cancelled');
}

async function gateDeployment(deployment: GitHubDeployment, job: Job): Promise<number> {
  const refusal = refuseFork(deployment, job);
  if (refusal) {
    // Only the agent's name is taken from a fork's settings, and with no variable that it could spell out.
    const settingsFile = readSettings({ file: job.config, cwd: job.root, env: {} });
    return publish(refusal, job, findAudience(settingsFile, deployment, job));
  }

  const settingsFile = readOwnSettings(deployment, job);
  const audience = findAudience(settingsFile, deployment, job);
  const head = await openCheckout(job.root, job.env).head();
  const renderOptions = createRenderOptions(deployment, head, settingsFile, job);
  if (!job.inputs['estimate-only']) audience.check?.open();
  const gating = gate(settingsFile, deployment, { head, renderOptions }, job).catch(
    (error) =>
      (error instanceof InvalidInput && excuseMissingSecrets(error.problems, deployment, job)) ||
      failureOutcome(error, settingsFile.secrets, renderOptions),
  );
  return publish(await Promise.race([gating, giveUpAfterCancelling(job.signal)]), job, audience);
}

/** Returns the exit code, after everything is published. */
export async function main(runner: Runner): Promise<number> {
  const job = readJob(runner);
  try {
    const trigger = readTrigger(job.env);
    const skip = whySkipped(trigger, job);
    if (skip === undefined) return await gateDeployment(await identifyDeployment(trigger, job), job);
    job.log.say(`Skipped. ${skip}`);
    setOutputs(notice('skipped', 'Skipped', skip), job);
    return 0;
  } catch (error) {
    return publish(failureOutcome(error, job.token ? [job.token] : [], {}), job);
  }
}
