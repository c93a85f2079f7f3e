import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Environment } from '../../config/settings/settings.js';
import type { Clock } from '../../core/clock.js';
import { InvalidInput } from '../../core/errors.js';
import { objectReader } from '../../io/git/git.js';
import { requireRoom } from '../room.js';
import {
  AUDIT,
  DATA,
  INDEX,
  isHistoryPath,
  type Lines,
  nameRunFile,
  type Replacement,
  RUNS,
  readRunNumbers,
  type Snapshot,
  type Store,
  splitLines,
} from '../store.js';
import { findOrigin } from './origin.js';
import { openRemoteRef, type RemoteRef } from './remote-ref.js';
import { createScratch, type Scratch } from './scratch.js';

/** A server looks for deltas among the files of one fetch, which for large files takes far longer than sending them. */
const A_FETCH = { blobs: 50, bytes: 4_000_000 };
const FETCHES_AT_ONCE = 4;
const MOST_REWRITES = 20;

interface GitStoreOptions {
  location: string;
  /** The agent's folder in the ref's tree. */
  folder: string;
  cwd: string;
  env: Environment;
  clock: Clock;
  token: string | undefined;
}

export function createGitStore({ location, folder, cwd, env, clock, token }: GitStoreOptions): Store {
  const ref = parseRef(location);
  const toPath = (file: string): string => `${folder}/${file}`;
  let opened: { scratch: Scratch; remote: RemoteRef } | undefined;
  /** The commit that reads come from and that the next write builds on. */
  let base: string | undefined;
  /** Ids by path, as of the last snapshot. */
  let blobs = new Map<string, string>();
  const fetched = new Set<string>();
  /** Paths that this store has added, which `blobs` may lack. */
  const written = new Set<string>();
  /** Trees give no sizes, so the largest file read so far stands for those to come. */
  let largest = 0;

  async function open(): Promise<NonNullable<typeof opened>> {
    if (opened) return opened;
    const scratch = await createScratch(await findOrigin(cwd, env, token), env);
    opened = { scratch, remote: openRemoteRef(scratch, ref, clock) };
    return opened;
  }

  async function listBlobs(commit: string): Promise<Map<string, string>> {
    const listing = await (await open()).scratch.output(['ls-tree', '-r', '-z', commit]);
    const found = new Map([...listing.matchAll(/ (\w+)\t([^\0]+)\0/g)].map(([, id = '', path = '']) => [path, id]));
    const foreign = [...found.keys()].find((path) => !isHistoryPath(path));
    if (foreign === undefined) return found;
    throw new InvalidInput(
      `${ref} on origin holds ${JSON.stringify(foreign)}, which is no part of a history, so agent-gate leaves it ` +
        'alone. Give the history a ref of its own, or remove that file from it.',
    );
  }

  async function fetchBlobs(wanted: Iterable<string>): Promise<void> {
    const missing = [...wanted].filter((id) => !fetched.has(id));
    const fetchInTurn = async (): Promise<void> => {
      while (missing.length > 0) {
        const ids = missing.splice(0, Math.min(A_FETCH.blobs, Math.ceil(A_FETCH.bytes / largest)));
        await (await open()).remote.fetchBlobs(ids);
        for (const id of ids) fetched.add(id);
      }
    };
    await Promise.all(Array.from({ length: FETCHES_AT_ONCE }, fetchInTurn));
  }

  const prefetch = (files: string[]): Promise<void> =>
    fetchBlobs(files.flatMap((file) => blobs.get(toPath(file)) ?? []));

  const listFiles = (start: string): string[] =>
    [...blobs.keys()].flatMap((path) => (path.startsWith(toPath(start)) ? path.slice(folder.length + 1) : []));

  const unreadable = (cause: string): InvalidInput =>
    new InvalidInput(`The history at ${ref} cannot be read (${cause}). Run again.`);

  async function readWhole(files: string[]): Promise<(Buffer | undefined)[]> {
    if (base === undefined) return files.map(() => undefined);
    await prefetch(files);
    const objects = objectReader((await open()).scratch.git);
    try {
      return await Promise.all(files.map((file) => objects.read(`${base}:${toPath(file)}`)));
    } catch (error) {
      throw unreadable((error as Error).message);
    } finally {
      await objects.close();
    }
  }

  async function* readLines(file: string): Lines {
    await prefetch([file]);
    const child = (await open()).scratch.git.start(['cat-file', 'blob', `${base}:${toPath(file)}`]);
    const closed = once(child, 'close').catch(() => [null]);
    child.stderr.resume();
    yield* splitLines(child.stdout);
    largest = Math.max(largest, (child.stdout as Socket).bytesRead);
    if ((await closed)[0] !== 0) throw unreadable('git cat-file stopped');
  }

  async function snapshot(): Promise<Snapshot> {
    const isFirst = opened === undefined;
    base = await (await open()).remote.fetchTip();
    blobs = base === undefined ? new Map() : await listBlobs(base);
    const runs = readRunNumbers(listFiles(`${RUNS}/`).map((file) => basename(file)));
    const newest = runs.at(-1);
    // The newest run is the likeliest baseline, and coming with the index it saves a round trip.
    if (isFirst && newest !== undefined)
      await prefetch([INDEX, AUDIT, nameRunFile(newest), ...listFiles(`${DATA}/${newest}-`)]);
    const [index, audit] = await readWhole([INDEX, AUDIT]);
    return { index, audit, runs };
  }

  async function write(subject: string, files: NewFile[]): Promise<boolean> {
    const { scratch, remote } = await open();
    const commit = await writeCommit(scratch, {
      parent: base,
      subject,
      files: files.map(([file, text]) => [toPath(file), text]),
    });
    if (!(await remote.push(commit, base))) return false;
    base = commit;
    for (const [file] of files) written.add(toPath(file));
    return true;
  }

  /** Git keeps what any commit holds, so the ref starts again from one commit, unless it has moved meanwhile. */
  async function replace(replacements: AsyncIterable<Replacement>): Promise<void> {
    const { scratch, remote } = await open();
    const paths: string[] = [];
    const toDraft = (index: number): string => join(scratch.folder, `draft-${index}`);
    const deleted = new Set<string>();
    for await (const [file, text] of replacements) {
      if (text) await writeFile(toDraft(paths.push(toPath(file)) - 1), text);
      else deleted.add(toPath(file));
    }
    if (paths.length + deleted.size === 0) return;
    const drafts = paths.map((_, index) => `${toDraft(index)}\n`);
    const ids = (await scratch.output(['hash-object', '-w', '--no-filters', '--stdin-paths'], drafts)).split('\n');
    const replaced = new Map(paths.map((path, index) => [path, ids[index]]));
    for (let tries = 0; tries < MOST_REWRITES; tries++) {
      await snapshot();
      const left = [...blobs].filter(([path]) => !deleted.has(path));
      await fetchBlobs(left.map(([, id]) => id));
      const kept = new Map(left.map(([path, id]) => [path, replaced.get(path) ?? id]));
      const commit = await writeCommit(scratch, { subject: `Prune ${folder}`, blobs: kept });
      if (await remote.push(commit, base, { replaces: true })) return;
    }
    throw new InvalidInput(`Runs kept writing to ${ref}, so nothing was pruned. Prune when fewer are under way.`);
  }

  return {
    snapshot,
    prefetch,
    has: (file) => blobs.has(toPath(file)) || written.has(toPath(file)),
    listData: () => listFiles(`${DATA}/`),
    read: readLines,
    replace,
    add: ({ run, files, index, audit }) =>
      write(`Record run ${run} in ${folder}`, [...files, [INDEX, index], [AUDIT, audit]]),
    // A real push, since a dry run meets no hook or rule. Losing a race is proof enough: the remote let us in to push,
    // and the ref has just taken another run's commit.
    checkWritable: async () => void (await write('Check that the history can be written', [])),
    checkRoom: (cases) => requireRoom(tmpdir(), tmpdir(), cases),
    place: (file) => `${ref}:${toPath(file)}`,
    close: async () => opened?.scratch.remove(),
  };
}

const DEFAULT_REF = 'refs/agent-gate/history';
const WELL_FORMED = /^refs(\/\w[\w.-]*){2,}$/;
const FORBIDDEN_BY_GIT = /\.\.|\.lock(\/|$)|\.$|\/HEAD$/;
const KEPT_FOR_OTHER_USES = /^refs\/(tags|remotes|pull|notes|replace)\//;

/** The ref that `git` or `git:REF` names. A name without `refs/` is a branch. */
function parseRef(location: string): string {
  if (location === 'git') return DEFAULT_REF;
  const name = location.slice('git:'.length);
  const ref = name.startsWith('refs/') ? name : `refs/heads/${name}`;
  if (WELL_FORMED.test(ref) && !FORBIDDEN_BY_GIT.test(ref) && !KEPT_FOR_OTHER_USES.test(ref)) return ref;
  throw new InvalidInput(
    `The history cannot be kept at ${JSON.stringify(location)}. Write "git", or "git:" and a ref or branch of its own ` +
      `in letters, digits, ".", "_" and "-", such as "git:${DEFAULT_REF}".`,
  );
}

type NewFile = [path: string, text: Iterable<string>];

interface NewCommit {
  parent?: string;
  subject: string;
  /** By path, the pieces of a text that ends in a line feed. The parent's other files stay. */
  files?: NewFile[];
  /** By path, the ids of files that are there already. */
  blobs?: Map<string, string>;
}

function* describeCommit({ parent, subject, files, blobs }: NewCommit): Generator<string> {
  // Without the random id, two racers with equal records would make one commit, and both be told that it is theirs.
  const id = randomUUID();
  const [start, end] = [`data <<${id}\n`, `${id}\n`];
  yield 'commit refs/history/draft\nmark :1\ncommitter agent-gate <agent-gate@invalid> now\n';
  yield `${start}${subject} [skip ci]\n\nWrite-Id: ${id}\n${end}`;
  if (parent !== undefined) yield `from ${parent}\n`;
  for (const [path, blob] of blobs ?? []) yield `M 100644 ${blob} ${path}\n`;
  for (const [path, pieces] of files ?? []) {
    yield `M 100644 inline ${path}\n${start}`;
    yield* pieces;
    yield end;
  }
  yield '\nget-mark :1\ndone\n';
}

/** One process, which needs no identity, work tree or index, and runs no hook. Returns the commit's id. */
async function writeCommit(scratch: Scratch, commit: NewCommit): Promise<string> {
  const args = ['fast-import', '--quiet', '--force', '--done', '--date-format=now', '--depth=0'];
  return (await scratch.output(args, describeCommit(commit))).trim();
}
