import { defaults, GitHub } from '@actions/github/lib/utils';
import { backOff } from '../core/clock.js';
import { describeError } from '../core/errors.js';
import type { Log, Runner } from './runner.js';

const TIMEOUT_MS = 20_000;
const RETRIES = 2;
const PAUSES = { first: 1000, longest: 60_000 };

/** For a call that adds something: GitHub may have acted on it although the reply was an error. */
export const ONCE = { once: true };

export interface GitHubApi {
  octokit: InstanceType<typeof GitHub>;
  repo: { owner: string; repo: string };
  log: Log;
}

export function connectGitHub({ env, clock, signal }: Runner, token: string | undefined, log: Log): GitHubApi {
  const [owner = '', repo = ''] = (env.GITHUB_REPOSITORY ?? '').split('/');
  const octokit = new GitHub({
    auth: token,
    baseUrl: env.GITHUB_API_URL || defaults.baseUrl,
    userAgent: 'agent-gate',
    request: {
      fetch: (url: string, options: RequestInit): Promise<Response> =>
        defaults.request?.fetch(url, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) }),
    },
  });
  octokit.hook.wrap('request', async (send, options) => {
    for (let retried = 0; ; retried++) {
      try {
        return await send(options);
      } catch (error) {
        const limit = readRateLimit(error, clock.now());
        const mayRepeat = isOutage(error) && !options.request?.once;
        const pause = limit ?? (mayRepeat ? backOff(retried, PAUSES) : Number.POSITIVE_INFINITY);
        if (retried >= RETRIES || pause > PAUSES.longest || signal.aborted) throw error;
        if (limit !== undefined) log.say(`GitHub's rate limit was reached: waiting ${Math.ceil(pause / 1000)} s.`);
        await clock.sleep(pause, signal);
      }
    }
  });
  return { octokit, repo: { owner, repo }, log };
}

/** How many milliseconds GitHub asks to wait. Undefined for an error that is no rate limit. */
function readRateLimit(error: unknown, now: number): number | undefined {
  const status = readStatus(error);
  const headers = (error as { response?: { headers: Record<string, string> } }).response?.headers ?? {};
  if (status !== 429 && !(status === 403 && /rate limit/i.test(describeError(error)))) return undefined;
  const untilReset = headers['x-ratelimit-remaining'] === '0' && Number(headers['x-ratelimit-reset']) * 1000 - now;
  return Math.max(PAUSES.first, Number(headers['retry-after']) * 1000 || untilReset || PAUSES.longest);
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
  if (readRateLimit(error, 0) !== undefined) return "GitHub's rate limit is used up. Re-run the job later.";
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
