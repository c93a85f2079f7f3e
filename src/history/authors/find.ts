import { posix } from 'node:path';
import { localGit, objectReader } from '../../io/git/git.js';
import { type Commit, readLog } from './log.js';
import {
  type CaseDifference,
  type CaseVersion,
  openPastFiles,
  type ReadPast,
  type Surroundings,
} from './past-files.js';
import { type AuthorSearch, isSameCase, type Trail, traceEdits, traceRemovals } from './trace.js';

const DUPLICATE_ID = /^([0-9a-f]{8})-[0-9a-f]{4}/;

interface Placed {
  path: string;
  version: CaseVersion;
}

/** The committed cases, by id and by `PATH:LINE`. */
async function readHead(paths: string[], read: ReadPast): Promise<Record<'byId' | 'byLine', Map<string, Placed>>> {
  const head = { byId: new Map<string, Placed>(), byLine: new Map<string, Placed>() };
  for (const path of paths) {
    for (const version of (await read(`HEAD:${path}`, path)).cases.values()) {
      head.byId.set(version.id, { path, version });
      head.byLine.set(`${path}:${version.line}`, { path, version });
    }
  }
  return head;
}

/** The commit behind each difference, by case id. A difference that cannot be proved is left out. */
export async function findCommits(
  differences: CaseDifference[],
  files: string[],
  surroundings: Surroundings,
): Promise<Map<string, Commit>> {
  const { cwd, env } = surroundings;
  const found = new Map<string, Commit>();
  const git = localGit(cwd, env);
  const log = await readLog(git, cwd);
  if (!log) return found;

  const toPath = (file: string): string => posix.join(log.prefix, file);
  const paths = files.map(toPath).filter((path) => !path.startsWith('../'));
  const objects = objectReader(git);
  const read = openPastFiles(objects, surroundings);
  const search: AuthorSearch = { commits: log.commits, read, folders: new Set(paths.map(posix.dirname)), found };
  try {
    const { byId, byLine } = await readHead(paths, read);
    const trails: Trail[] = [];
    const removed: string[] = [];
    for (const { action, version } of differences) {
      if (action === 'removed') {
        if (!byId.has(version.id)) removed.push(version.id);
        continue;
      }
      // Files are parsed one at a time here, so a case whose duplicate is in another file lacks the duplicate's mark on its id.
      const atLine = byLine.get(`${toPath(version.file)}:${version.line}`);
      const isThere = [version.id, DUPLICATE_ID.exec(version.id)?.[1]].includes(atLine?.version.id ?? '');
      const committed = isThere ? atLine : byId.get(version.id);
      if (committed && isSameCase(committed.version, version)) trails.push({ id: version.id, ...committed });
    }
    await traceEdits(trails, search);
    await traceRemovals(removed, search);
  } catch {
    // Past the bound, or in a clone that lacks old files, what is proved so far stands and the rest is unknown.
  } finally {
    await objects.close();
  }
  return found;
}
