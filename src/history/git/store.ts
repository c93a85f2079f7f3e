import { randomUUID } from 'node:crypto';
import { InvalidInput } from '../../model/errors.js';
import type { Environment } from '../../model/settings/settings.js';
import { objectReader } from '../../net/git.js';
import { AUDIT, INDEX, isHistoryPath, RUNS, runFile, runNumbers, type Snapshot, type Store } from '../store.js';
import { findOrigin } from './origin.js';
import { type RemoteRef, remoteRef } from './remote-ref.js';
import { createScratch, type Scratch } from './scratch.js';

/** Fetched along with the index, which saves most runs a round trip for their baseline. */
const RECENT_RUNS = 6;

interface GitStoreOptions {
  location: string;
  /** The agent's folder in the ref's tree. */
  folder: string;
  cwd: string;
  env: Environment;
  token: string | undefined;
}

export function gitStore({ location, folder, cwd, env, token }: GitStoreOptions): Store {
  const ref = parseRef(location);
  const toPath = (file: string): string => `${folder}/${file}`;
  let opened: { scratch: Scratch; remote: RemoteRef } | undefined;
  /** The commit that reads come from and that the next write builds on. */
  let base: string | undefined;
  /** Ids by path, as of the last snapshot. */
  let blobs = new Map<string, string>();
  const fetched = new Set<string>();

  async function open(): Promise<NonNullable<typeof opened>> {
    if (opened) return opened;
    const scratch = await createScratch(await findOrigin(cwd, env, token), env);
    opened = { scratch, remote: remoteRef(scratch, ref) };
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

  async function fetchFiles(files: string[]): Promise<void> {
    const ids = files.flatMap((file) => blobs.get(toPath(file)) ?? []).filter((id) => !fetched.has(id));
    await (await open()).remote.fetchBlobs(ids);
    for (const id of ids) fetched.add(id);
  }

  async function read(files: string[]): Promise<(Buffer | undefined)[]> {
    if (base === undefined || files.length === 0) return files.map(() => undefined);
    await fetchFiles(files);
    const objects = objectReader((await open()).scratch.git);
    try {
      return await Promise.all(files.map((file) => objects.read(`${base}:${toPath(file)}`)));
    } catch (error) {
      throw new InvalidInput(`The history at ${ref} cannot be read (${(error as Error).message}). Run again.`);
    } finally {
      await objects.close();
    }
  }

  async function snapshot(): Promise<Snapshot> {
    const isFirst = opened === undefined;
    base = await (await open()).remote.fetchTip();
    blobs = base === undefined ? new Map() : await listBlobs(base);
    const prefix = toPath(`${RUNS}/`);
    const runs = runNumbers(
      [...blobs.keys()].flatMap((path) => (path.startsWith(prefix) ? path.slice(prefix.length) : [])),
    );
    if (isFirst) await fetchFiles([INDEX, AUDIT, ...runs.slice(-RECENT_RUNS).map(runFile)]);
    const [index, audit] = await read([INDEX, AUDIT]);
    return { index, audit, runs };
  }

  async function write(subject: string, files: Record<string, string>): Promise<boolean> {
    const { scratch, remote } = await open();
    const commit = await writeCommit(scratch, { parent: base, subject, files });
    if (!(await remote.push(commit, base))) return false;
    base = commit;
    return true;
  }

  return {
    snapshot,
    read,
    add: ({ run, record, index, audit }) =>
      write(`Record run ${run} in ${folder}`, {
        [toPath(runFile(run))]: record,
        [toPath(INDEX)]: index,
        [toPath(AUDIT)]: audit,
      }),
    // A real push, since a dry run meets no hook or rule. Losing a race is proof enough: the remote let us in to push,
    // and the ref has just taken another run's commit.
    checkWritable: async () => void (await write('Check that the history can be written', {})),
    place: (file) => `${ref}:${toPath(file)}`,
    close: async () => opened?.scratch.remove(),
  };
}

const DEFAULT_REF = 'refs/agent-gate/history';
const WELL_FORMED = /^refs(\/\w[\w.-]*){2,}$/;
const FORBIDDEN_BY_GIT = /\.\.|\.lock(\/|$)|\.$|\/HEAD$/;
const KEPT_FOR_OTHER_USES = /^refs\/(tags|remotes|pull|notes|replace)\//;

/** The ref that `git` or `git:REF` names. A name without `refs/` is a branch. */
export function parseRef(location: string): string {
  if (location === 'git') return DEFAULT_REF;
  const name = location.slice('git:'.length);
  const ref = name.startsWith('refs/') ? name : `refs/heads/${name}`;
  if (WELL_FORMED.test(ref) && !FORBIDDEN_BY_GIT.test(ref) && !KEPT_FOR_OTHER_USES.test(ref)) return ref;
  throw new InvalidInput(
    `The history cannot be kept at ${JSON.stringify(location)}. Write "git", or "git:" and a ref or branch of its own ` +
      `in letters, digits, ".", "_" and "-", such as "git:${DEFAULT_REF}".`,
  );
}

export interface NewCommit {
  parent: string | undefined;
  subject: string;
  /** Text by path. The parent's other files stay. */
  files: Record<string, string>;
}

const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;

/** One process, which needs no identity, work tree or index, and runs no hook. Returns the commit's id. */
export async function writeCommit(scratch: Scratch, { parent, subject, files }: NewCommit): Promise<string> {
  const stream = [
    'commit refs/history/draft\nmark :1\n',
    'committer agent-gate <agent-gate@invalid> now\n',
    // Without the random id, two racers with equal records would make one commit, and both be told that it is theirs.
    data(`${subject} [skip ci]\n\nWrite-Id: ${randomUUID()}\n`),
    parent === undefined ? '' : `from ${parent}\n`,
    ...Object.entries(files).map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`),
    '\nget-mark :1\ndone\n',
  ];
  const args = ['fast-import', '--quiet', '--force', '--done', '--date-format=now', '--depth=0'];
  return (await scratch.output(args, stream.join(''))).trim();
}
