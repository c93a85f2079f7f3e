import { posix } from 'node:path';
import type { Search } from './edits.js';
import type { Commit, Parent } from './log.js';
import type { PastFile } from './past-files.js';

/** The ids that a parent's case files have and its child's lack. True where no error in a file can be hiding them. */
async function droppedSince({ edits }: Parent, { read, folders }: Search): Promise<Map<string, boolean>> {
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
export async function traceRemovals(ids: string[], search: Search): Promise<void> {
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
