import { defaults, GitHub } from '@actions/github/lib/utils';
import { retry } from '@octokit/plugin-retry';
import { type ThrottlingOptions, throttling } from '@octokit/plugin-throttling';
import { describeError } from '../core/errors.js';
import type { Log, Runner } from './runner.js';

const TIMEOUT_MS = 20_000;
const RETRIES = 2;
const LONGEST_WAIT_S = 60;

/** For a call that adds something: GitHub may have acted on it although the reply was an error. */
export const ONCE = { retries: 0 };

export interface GitHubApi {
  octokit: InstanceType<typeof GitHub>;
  repo: { owner: string; repo: string };
  log: Log;
}

// The plug-in spaces writes by one to three seconds, which is meant for bulk work. A run makes about three.
const unspaced = { key: () => ({ schedule: async () => {} }) } as unknown as ThrottlingOptions['write'];

export function connectGitHub({ env, signal }: Runner, token: string | undefined, log: Log): GitHubApi {
  const [owner = '', repo = ''] = (env.GITHUB_REPOSITORY ?? '').split('/');
  const mayWait = (seconds: number, _request: unknown, _octokit: unknown, retried: number): boolean => {
    if (signal.aborted || seconds > LONGEST_WAIT_S || retried >= RETRIES) return false;
    log.say(`GitHub's rate limit was reached: waiting ${seconds} s.`);
    return true;
  };
  const octokit = new (GitHub.plugin(throttling, retry))({
    auth: token,
    baseUrl: env.GITHUB_API_URL || defaults.baseUrl,
    userAgent: 'agent-gate',
    request: {
      fetch: (url: string, options: RequestInit): Promise<Response> =>
        defaults.request?.fetch(url, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) }),
    },
    retry: { retries: RETRIES, doNotRetry: [400, 401, 403, 404, 409, 410, 422, 429, 451] },
    throttle: { onRateLimit: mayWait, onSecondaryRateLimit: mayWait, write: unspaced, notifications: unspaced },
  });
  return { octokit, repo: { owner, repo }, log };
}

export const readStatus = (error: unknown): number => (error as { status?: number }).status ?? 0;

/** True for a 5xx or a lost connection, after which it is unknown whether GitHub acted. */
export const isOutage = (error: unknown): boolean => readStatus(error) >= 500;

/** For a question about something that may not be there. */
export function unlessMissing(error: unknown): undefined {
  if (readStatus(error) !== 404) throw error;
}

function explain(error: unknown, permission: string): string {
  const status = readStatus(error);
  const message = describeError(error);
  if (status === 429 || /rate limit/i.test(message)) return "GitHub's rate limit is used up. Re-run the job later.";
  if (status === 401) return 'GitHub did not accept the "github-token" input.';
  if (status !== 403 && status !== 404) return `GitHub's API failed (${status}): ${message}`;
  return `GitHub refused it (${status}). The token needs the permission "${permission}"; forks and Dependabot get a read-only one.`;
}

/** A failed call is a warning and gives undefined: trouble with GitHub never changes a verdict. */
export async function tryOrWarn<T>(
  { log }: GitHubApi,
  task: string,
  permission: string,
  call: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await call();
  } catch (error) {
    log.warn(`Could not ${task}: ${explain(error, permission)}`);
    return undefined;
  }
}
