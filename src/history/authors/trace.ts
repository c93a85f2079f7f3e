import { posix } from 'node:path';
import type { Commit, Parent } from './log.js';
import type { CaseVersion, PastFile, ReadPast } from './past-files.js';

/** A case on its way back through the commits, while it stays as it is now. */
export interface Trail {
  /** Its id in the suite. A duplicate may have another within its own file, in `version`. */
  id: string;
  version: CaseVersion;
  path: string;
  /** It was last looked for in a file with errors, so either of two commits may have written it. */
  isUnsure?: boolean;
}

export interface AuthorSearch {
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
async function follow(
  trails: Trail[],
  { edits }: Parent,
  { read, folders }: AuthorSearch,
): Promise<[Trail[], Trail[]]> {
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
export async function traceEdits(atHead: Trail[], search: AuthorSearch): Promise<void> {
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

/** The ids that a parent's case files have and its child's lack. True where no error in a file can be hiding them. */
async function droppedSince({ edits }: Parent, { read, folders }: AuthorSearch): Promise<Map<string, boolean>> {
  const dropped = new Map<string, boolean>();
  const kept: PastFile[] = [];
  for (const [path, edit] of edits) {
    if (!folders.has(posix.dirname(path))) continue;
    const after = await read(edit.after, path);
    for (const id of (await read(edit.before, path)).cases.keys()) dropped.set(id, !after.isBroken);
    kept.push(after);
  }
  for (const { cases } of kept) for (const id of cases.keys()) dropped.delete(id);
  return dropped;
}

/** Follows the absence of each case back, through every parent that also lacks it, to the commit that dropped it. */
export async function traceRemovals(ids: string[], search: AuthorSearch): Promise<void> {
  const open = new Set(ids);
  const arrived = new Map([[search.commits[0]?.id, new Set(ids)]]);
  /** A merge that lost a case of one parent. It is the remover if the other parent's past never had the case. */
  const merges = new Map<string, Commit>();

  for (const commit of search.commits) {
    const absent = [...(arrived.get(commit.id) ?? [])].filter((id) => open.has(id));
    arrived.delete(commit.id);
    if (absent.length === 0) continue;
    const sides = await Promise.all(
      commit.parents.map(async (parent) => ({ parent: parent.id, dropped: await droppedSince(parent, search) })),
    );
    for (const id of absent) {
      const lacking = sides.filter(({ dropped }) => !dropped.has(id));
      for (const { parent } of lacking) arrived.set(parent, (arrived.get(parent) ?? new Set<string>()).add(id));
      if (lacking.length === sides.length) continue;
      const isSure = sides.every(({ dropped }) => dropped.get(id) !== false);
      if (lacking.length === 0) open.delete(id);
      if (isSure) (lacking.length === 0 ? search.found : merges).set(id, commit);
    }
  }

  const beyondSight = new Set([...arrived.values()].flatMap((left) => [...left]));
  for (const [id, merge] of merges) if (open.has(id) && !beyondSight.has(id)) search.found.set(id, merge);
}
