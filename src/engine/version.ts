import type { VersionSettings } from '../config/settings/agent.js';
import { backOff } from '../core/clock.js';
import { isCommitHash, isSameCommit } from '../core/deployment.js';
import { Fault } from '../core/errors.js';
import type { Reason } from '../core/run.js';
import type { Target } from '../core/target.js';
import { CANCELLED } from './paid-loop.js';
import type { RunContext, RunRequest } from './request.js';

const PAUSES = { first: 200, longest: 5000 };

export interface VersionCheck {
  /** The version as given or reported. Without one, the history makes a label. */
  version?: string;
  /** What the agent said, to hold against what it says at the end. */
  reported?: string;
  /** The agent has shown that it is the build that was expected. */
  isShown?: boolean;
  missed?: Reason;
  warnings: string[];
}

interface VersionWatch {
  agent: Target;
  settings: VersionSettings | undefined;
  context: Pick<RunContext, 'clock' | 'signal' | 'onProgress'>;
  mask(text: string): string;
}

/** Waits until the version under test is the one that answers. */
export async function awaitVersion(request: RunRequest, watch: VersionWatch): Promise<VersionCheck> {
  const { settings, context } = watch;
  if (settings === undefined) {
    const offered = request.version ?? (await ask(watch));
    return { version: offered instanceof Fault ? undefined : offered, warnings: [] };
  }
  const named = settings.expect ?? request.version;
  const deadline = context.clock.now() + settings.wait;
  for (let pauses = 0; ; pauses++) {
    const reported = await ask(watch);
    const expected =
      typeof reported === 'string' ? chooseExpected(reported, request, settings) : (named ?? request.commit);
    if (typeof reported === 'string' && (expected === undefined || isSameCommit(reported, expected))) {
      const unverified = `The version is unverified: the agent reports ${reported}, and nothing says what to expect. Pass the version, or set agent.version.expect.`;
      return {
        version: request.version ?? reported,
        reported,
        isShown: expected !== undefined,
        warnings: expected === undefined ? [unverified] : [],
      };
    }
    const state = reported instanceof Fault ? reported.message : `The agent still reports ${reported}.`;
    const missed = (reason: Reason): VersionCheck => ({
      version: request.version ?? named,
      missed: reason,
      warnings: [],
    });
    const awaited = expected === undefined ? 'The version' : `Version ${expected}`;
    if (context.signal.aborted) return missed(CANCELLED);
    if (context.clock.now() >= deadline || (reported instanceof Fault && reported.kind === 'auth')) {
      return missed({ cause: 'version_mismatch', text: `${awaited} never arrived, so nothing was asked. ${state}` });
    }
    context.onProgress({ type: 'waiting', text: watch.mask(`${awaited} is not answering yet. ${state}`) });
    await context.clock.sleep(Math.min(backOff(pauses, PAUSES), deadline - context.clock.now()), context.signal);
  }
}

/** Answers that may have come from another version are no evidence about this one. */
export async function recheckVersion({ reported }: VersionCheck, watch: VersionWatch): Promise<Reason[]> {
  if (reported === undefined || watch.context.signal.aborted) return [];
  const now = await ask(watch).then((first) => (first instanceof Fault ? ask(watch) : first));
  if (now === reported) return [];
  if (watch.context.signal.aborted) return [CANCELLED];
  return now instanceof Fault
    ? [{ cause: 'stopped', text: `The version could not be checked at the end of the run. ${now.message}` }]
    : [{ cause: 'version_mismatch', text: `The version changed from ${reported} to ${now} during the run.` }];
}

function chooseExpected(reported: string, request: RunRequest, settings: VersionSettings): string | undefined {
  const { version, commit, isCommitAssumed } = request;
  if (settings.expect !== undefined || commit === undefined || reported === version) return settings.expect ?? version;
  return isSameCommit(reported, commit) || (isCommitHash(reported) && !isCommitAssumed) ? commit : version;
}

async function ask({ agent, context, mask }: VersionWatch): Promise<string | Fault | undefined> {
  try {
    const reported = await agent.reportedVersion?.(context.signal);
    return reported && mask(reported);
  } catch (error) {
    if (error instanceof Fault) return error;
    throw error;
  }
}
