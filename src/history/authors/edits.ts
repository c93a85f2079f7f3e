import { posix } from 'node:path';
import type { CaseVersion } from '../case-changes.js';
import type { Commit, Parent } from './log.js';
import type { ReadPast } from './past-files.js';

/** A case on its way back through the commits, while it stays as it is now. */
export interface Trail {
  /** Its id in the suite. A twin may have another within its own file, in `version`. */
  id: string;
  version: CaseVersion;
  path: string;
  /** It was last looked for in a file with errors, so either of two commits may have written it. */
  isUnsure?: boolean;
}

export interface Search {
  commits: Commit[];
  read: ReadPast;
  /** The folders known to hold case files. */
  folders: Set<string>;
  /** Filled with the commit that did it, by case id. */
  found: Map<string, Commit>;
}

export const isSameCase = (a: CaseVersion | undefined, b: CaseVersion): boolean =>
  a?.fingerprint === b.fingerprint && a.known_failure === b.known_failure;

/** The trails that lead on into a parent, and those that end before it. */
async function follow(trails: Trail[], { edits }: Parent, { read, folders }: Search): Promise<[Trail[], Trail[]]> {
  if (edits.size === 0) return [trails, []];
  const onward: Trail[] = [];
  const ended: Trail[] = [];
  let movable: Map<string, { path: string; version: CaseVersion }> | undefined;

  async function findMovable(): Promise<NonNullable<typeof movable>> {
    const cases: typeof movable = new Map();
    for (const [path, { before, after }] of edits) {
      if (after !== undefined && !folders.has(posix.dirname(path))) continue;
      for (const version of (await read(before, path)).cases.values()) cases.set(version.id, { path, version });
    }
    return cases;
  }

  for (const trail of trails) {
    const edit = edits.get(trail.path);
    if (!edit) {
      onward.push(trail);
      continue;
    }
    const file = await read(edit.before, trail.path);
    const old = file.cases.get(trail.version.id);
    if (!old) movable ??= await findMovable();
    const source = old ? { path: trail.path, version: old } : movable?.get(trail.version.id);
    if (source && isSameCase(source.version, trail.version)) {
      folders.add(posix.dirname(source.path));
      onward.push({ ...trail, path: source.path, isUnsure: false });
    } else if (!source && file.isBroken) onward.push({ ...trail, isUnsure: true });
    else ended.push(trail);
  }
  return [onward, ended];
}

/** Like `git blame` for cases: the author of a case is the commit none of whose parents had it as it is now. */
export async function traceEdits(atHead: Trail[], search: Search): Promise<void> {
  const arrived = new Map([[search.commits[0]?.id, atHead]]);
  for (const commit of search.commits) {
    let trails = arrived.get(commit.id) ?? [];
    arrived.delete(commit.id);
    for (const parent of commit.parents) {
      const [onward, ended] = await follow(trails, parent, search);
      arrived.set(parent.id, onward.concat(arrived.get(parent.id) ?? []));
      trails = ended;
    }
    for (const { id, isUnsure } of trails) if (!isUnsure) search.found.set(id, commit);
  }
}
