import { setMaxListeners } from 'node:events';
import type { Environment, Settings } from '../config/settings/settings.js';
import { listFunctions } from '../core/case.js';
import { Workers } from '../io/process/workers.js';
import { type CallFunction, isFunctionReference } from '../schema/code.js';
import type { SessionProject } from './session.js';

/** Hooks go on this long after a run is cancelled. The Action has five seconds in all to record it. */
const HOOK_GRACE_MS = 3000;

/** Starts nothing. `env` is what all of the team's code gets, less the GitHub token. */
export function createWorkers(
  { settings, settingsFile, cases, agents = [settings.agent] }: SessionProject,
  env: Environment,
): Workers {
  const ofAgents = agents.map(({ run = '' }) => run).filter(isFunctionReference);
  const references = new Set([...cases.flatMap(listFunctions), ...ofAgents]);
  // Without cases, the command is one that only rates.
  const needsModel =
    cases.length === 0 ||
    cases.some((one) => one.simulated_user || one.assertions.some(({ judgeCalls }) => judgeCalls > 0));
  if (needsModel && settings.judge?.run) references.add(settings.judge.run);
  const { deploymentUrl } = settingsFile;
  const withUrl = deploymentUrl ? { ...env, DEPLOYMENT_URL: deploymentUrl } : env;
  return new Workers({ cwd: settingsFile.folder, env: withUrl, settings: settings.code, references: [...references] });
}

export interface CodeCalls {
  callCheck: CallFunction;
  callHook: CallFunction;
}

/** How attempts call the team's functions. Without `workers`, the run must have none. */
export function bindCalls(workers: Workers | undefined, { code, agent }: Settings, signal: AbortSignal): CodeCalls {
  const afterGrace = new AbortController();
  setMaxListeners(0, afterGrace.signal);
  signal.addEventListener('abort', () => setTimeout(() => afterGrace.abort(), HOOK_GRACE_MS).unref());
  const limit = { timeout: code?.timeout ?? agent.timeout, timeoutSetting: 'code.timeout' };
  const bind =
    (until: AbortSignal): CallFunction =>
    (reference, argument) => {
      if (!workers) throw new Error(`No worker was started for ${reference}.`);
      return workers.call({ reference, argument, ...limit, signal: until });
    };
  return { callCheck: bind(signal), callHook: bind(afterGrace.signal) };
}
