import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { backOff, type Clock } from '../../core/clock.js';
import { InvalidInput } from '../../core/errors.js';
import type { GitResult } from '../../io/git/git.js';
import { RefusedContent } from '../store.js';
import type { Scratch } from './scratch.js';

/** The pauses add up to about half a second, 6 s and 45 s. After the first answer, paid results may be waiting. */
const TRIES = { other: 3, outageAtStart: 6, outage: 11 };
const PAUSES = { first: 200, longest: 8000, jitter: true };
const OUTAGE =
  /(returned error:|HTTP) (5\d\d|429)|Internal Server Error|(failed to|could not|couldn't) (connect|resolve)|connection (refused|reset|closed|timed out)|empty reply/i;
const NO_SUCH_REF = /couldn't find remote ref/i;
/** GitHub's push protection, and its limit on the size of a file. */
const CONTENT_REFUSED = /push protection|cannot contain secrets|GH001\b|exceeds .*file size limit/i;
const DENIED = /returned error: 40[134]|HTTP 40[13]|Authentication failed|could not read (Username|Password)|denied/i;

/** Given to fetches only. Any other command would fetch what it misses by itself, a whole history at a time. */
const FETCH = [
  ...['-c', 'remote.origin.promisor=true', '-c', 'remote.origin.partialCloneFilter=blob:none'],
  ...['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', '--filter=blob:none'],
];

/** One ref on `origin`: everything that crosses the network. */
export interface RemoteRef {
  /** The commit that it points at, with its trees. Undefined only when the remote says that there is no such ref. */
  fetchTip(): Promise<string | undefined>;
  fetchBlobs(ids: string[]): Promise<void>;
  /** False when the ref has moved on from `parent`. Only with `replaces` need the commit not descend from it. */
  push(commit: string, parent: string | undefined, options?: { replaces: boolean }): Promise<boolean>;
}

export function openRemoteRef({ git, folder, explain }: Scratch, ref: string, clock: Clock): RemoteRef {
  let hasFetched = false;

  function isWorthRetrying({ code, stderr }: GitResult, tries: number): boolean {
    if (code === null || DENIED.test(stderr)) return false;
    return tries < TRIES[OUTAGE.test(stderr) ? (hasFetched ? 'outage' : 'outageAtStart') : 'other'];
  }

  async function fetch(args: string[], input?: string): Promise<boolean> {
    for (let tries = 1; ; tries++) {
      const result = await git.run(args, input);
      if (result.code === 0) return true;
      if (input === undefined && NO_SUCH_REF.test(result.stderr)) return false;
      if (!isWorthRetrying(result, tries)) {
        throw new InvalidInput(
          `The history at ${ref} cannot be read from origin (${explain(result)}). Check the remote's address and ` +
            'your credentials; in a workflow, the job needs `contents: write` under `permissions`.',
        );
      }
      await clock.sleep(backOff(tries - 1, PAUSES));
    }
  }

  async function fetchTip(): Promise<string | undefined> {
    // Later fetches bring every commit since the first, among which `push` may have to find its own.
    const found = await fetch([...FETCH, ...(hasFetched ? [] : ['--depth=1']), 'origin', `+${ref}:refs/history/tip`]);
    hasFetched = true;
    return found ? (await readFile(join(folder, 'FETCH_HEAD'), 'utf8')).split('\t')[0] : undefined;
  }

  async function fetchBlobs(ids: string[]): Promise<void> {
    if (ids.length === 0) return;
    const args = ['-c', 'fetch.negotiationAlgorithm=noop', ...FETCH, '--no-write-fetch-head', '--stdin', 'origin'];
    await fetch(args, `${ids.join('\n')}\n`);
  }

  async function push(commit: string, parent: string | undefined, { replaces = false } = {}): Promise<boolean> {
    const lease = replaces ? [`--force-with-lease=${ref}:${parent}`] : [];
    for (let tries = 1; ; tries++) {
      const result = await git.run(['push', '--porcelain', '--no-follow-tags', ...lease, 'origin', `${commit}:${ref}`]);
      if (result.code === 0) return true;
      if (tries === 1 && result.stdout.includes('\t[rejected]')) return false;
      if (CONTENT_REFUSED.test(result.stderr)) throw refuseContent(result);
      if (DENIED.test(result.stderr)) throw refused(result, replaces);
      // A lost race, a refusal and a push whose answer was lost can look alike. The ref tells them apart.
      const tip = await fetchTip();
      if (tip !== parent) {
        return tip !== undefined && (await git.run(['merge-base', '--is-ancestor', commit, tip])).code === 0;
      }
      if (!isWorthRetrying(result, tries)) throw refused(result, replaces);
      await clock.sleep(backOff(tries - 1, PAUSES));
    }
  }

  /** The kind of secret, the file and the link that allows it come late in a long message. */
  function refuseContent(result: GitResult): RefusedContent {
    const lines = result.stderr.split('\n').filter((line) => /GH0\d\d|——.*\w|path:|unblock-secret|exceeds/.test(line));
    const stderr = lines.map((line) => line.replace(/^remote:|[—-]{2,}/g, '')).join('\n');
    return new RefusedContent(
      `origin refused what the history holds (${explain({ ...result, stdout: Buffer.alloc(0), stderr })}).`,
    );
  }

  function refused(result: GitResult, replaces: boolean): InvalidInput {
    return new InvalidInput(
      `The history cannot be written to ${ref} on origin (${explain(result)}). In a workflow, give the job ` +
        '`contents: write` under `permissions`; elsewhere, use credentials that may push to this ref.' +
        (replaces ? ' To free space, the ref must also allow a forced push.' : ''),
    );
  }

  return { fetchTip, fetchBlobs, push };
}
