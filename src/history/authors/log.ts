import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Git } from '../../io/git/git.js';

const MAX_COMMITS = 2000;
const CASE_FILES = ['yml', 'yaml', 'json', 'jsonl', 'ndjson', 'csv', 'tsv'].map((ending) => `:(top,icase)*.${ending}`);

/** A file's blob ids on both sides of a commit. Undefined where the file is not there. */
export interface Edit {
  before: string | undefined;
  after: string | undefined;
}

export interface Parent {
  id: string;
  /** By path from the top of the repository. */
  edits: Map<string, Edit>;
}

export interface Commit {
  id: string;
  author: string;
  parents: Parent[];
}

export interface Log {
  /** The way from the top of the repository to the working folder. */
  prefix: string;
  /** HEAD first, and children before parents. A commit at the cut of a shallow clone is left out: what it did cannot be seen. */
  commits: Commit[];
}

const readBlobId = (id = ''): string | undefined => (/^0+$/.test(id) ? undefined : id);

async function readEdits(git: Git, commits: Commit[]): Promise<boolean> {
  const pairs = commits.flatMap(({ id, parents }) => parents.map((parent) => ({ id, parent })));
  if (pairs.length === 0) return true;
  const { code, stdout } = await git.run(
    ['diff-tree', '--stdin', '--always', '-r', '-z', '--no-renames', '--', ...CASE_FILES],
    pairs.map(({ id, parent }) => `${id} ${parent.id}\n`).join(''),
  );
  let position = -1;
  for (const [, before, after, path] of stdout.toString().matchAll(/:\d+ \d+ (\w+) (\w+) \w\0([^\0]+)\0|\w+\0/g)) {
    if (path === undefined) position++;
    else pairs[position]?.parent.edits.set(path, { before: readBlobId(before), after: readBlobId(after) });
  }
  return code === 0;
}

/** Git's own `--topo-order` would first walk the whole history, however few commits are asked for. */
function sortChildrenFirst(commits: Commit[]): Commit[] {
  const byId = new Map(commits.map((commit) => [commit.id, commit]));
  const children = new Map<string, number>();
  for (const { id } of commits.flatMap(({ parents }) => parents)) children.set(id, (children.get(id) ?? 0) + 1);
  const ordered = commits.slice(0, 1);
  for (const { parents } of ordered) {
    for (const { id } of parents) {
      const parent = byId.get(id);
      children.set(id, (children.get(id) ?? 0) - 1);
      if (parent && children.get(id) === 0) ordered.push(parent);
    }
  }
  return ordered;
}

/** The latest commits, with their edits to files that can hold cases. Undefined when there is nothing to see. */
export async function readLog(git: Git, cwd: string): Promise<Log | undefined> {
  const place = await git.run(['rev-parse', '--show-prefix', '--git-path', 'shallow']);
  if (place.code !== 0) return undefined;
  const [prefix = '', shallowFile = ''] = place.stdout.toString().split('\n');
  const cut = new Set((await readFile(resolve(cwd, shallowFile), 'utf8').catch(() => '')).split('\n'));

  const options = ['--parents', `--max-count=${MAX_COMMITS}`, '--encoding=UTF-8', '--format=by %aN'];
  const listing = await git.run(['rev-list', ...options, 'HEAD', '--']);
  const commits = [...listing.stdout.toString().matchAll(/^commit (.+)\nby (.*)$/gm)]
    .map(([, ids = '', author = '']): Commit => {
      const [id = '', ...parents] = ids.split(' ');
      return { id, author, parents: parents.map((parent) => ({ id: parent, edits: new Map() })) };
    })
    .filter(({ id }) => !cut.has(id));
  if (listing.code !== 0 || commits.length === 0) return undefined;
  return (await readEdits(git, commits)) ? { prefix, commits: sortChildrenFirst(commits) } : undefined;
}
