import type { Environment } from '../../input/environment.js';
import { InvalidInput } from '../../input/problem.js';
import { AUDIT, INDEX, isHistoryPath, RUNS, runFile, runNumbers } from '../layout.js';
import type { Snapshot, Store } from '../store.js';
import { writeCommit } from './commit.js';
import { objectReader } from './objects.js';
import { findOrigin } from './origin.js';
import { refOf } from './ref.js';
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
  const ref = refOf(location);
  const pathOf = (file: string): string => `${folder}/${file}`;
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
    const ids = files.flatMap((file) => blobs.get(pathOf(file)) ?? []).filter((id) => !fetched.has(id));
    await (await open()).remote.fetchBlobs(ids);
    for (const id of ids) fetched.add(id);
  }

  async function read(files: string[]): Promise<(Buffer | undefined)[]> {
    if (base === undefined || files.length === 0) return files.map(() => undefined);
    await fetchFiles(files);
    const objects = objectReader((await open()).scratch.git);
    try {
      return await Promise.all(files.map((file) => objects.read(`${base}:${pathOf(file)}`)));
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
    const prefix = pathOf(`${RUNS}/`);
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
        [pathOf(runFile(run))]: record,
        [pathOf(INDEX)]: index,
        [pathOf(AUDIT)]: audit,
      }),
    // A real push, since a dry run meets no hook or rule. Losing a race is proof enough: the remote let us in to push,
    // and the ref has just taken another run's commit.
    checkWritable: async () => void (await write('Check that the history can be written', {})),
    place: (file) => `${ref}:${pathOf(file)}`,
    close: async () => opened?.scratch.remove(),
  };
}
