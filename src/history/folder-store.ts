import { randomUUID } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InvalidInput } from '../input/problem.js';
import { encodeAudit, encodeIndex } from './format.js';
import { AUDIT, INDEX, RUNS, runFile, runNumbers } from './layout.js';
import type { Addition, Snapshot, Store } from './store.js';

/** Gives undefined for the one error that is an answer, not a fault. */
function unless<Result>(code: string, operation: () => Result): Result | undefined {
  try {
    return operation();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === code) return undefined;
    throw error;
  }
}

/**
 * Needs no lock, so a killed process blocks nobody: a run takes its number by a hard link to a finished file, which
 * appears whole and fails if the name is taken.
 */
export function folderStore(folder: string, shownAs: string): Store {
  const pathOf = (file: string): string => join(folder, file);
  const read = (file: string): Buffer | undefined => unless('ENOENT', () => readFileSync(pathOf(file)));
  const list = (): number[] => runNumbers(unless('ENOENT', () => readdirSync(pathOf(RUNS))) ?? []);

  function snapshot(): Snapshot {
    for (;;) {
      const taken = { runs: list(), index: read(INDEX), audit: read(AUDIT) };
      if (list().length === taken.runs.length) return taken;
    }
  }

  function withDraft<Result>(text: string, use: (draft: string) => Result): Result {
    const draft = pathOf(`${randomUUID()}.tmp`);
    try {
      writeFileSync(draft, text, { flush: text !== '' });
      return use(draft);
    } finally {
      rmSync(draft, { force: true });
    }
  }

  function create(file: string, text: string): boolean {
    const link = (draft: string): boolean => {
      linkSync(draft, pathOf(file));
      return true;
    };
    return withDraft(text, (draft) => unless('EEXIST', () => link(draft)) ?? false);
  }

  function add({ run, record, index, audit }: Addition): boolean {
    mkdirSync(pathOf(RUNS), { recursive: true });
    // These come first because a run file without them means that they were lost.
    if (!existsSync(pathOf(INDEX))) create(INDEX, encodeIndex([]));
    if (!existsSync(pathOf(AUDIT))) create(AUDIT, encodeAudit([]));
    return withDraft(index, (indexDraft) =>
      withDraft(audit, (auditDraft) => {
        if (!create(runFile(run), record)) return false;
        if (existsSync(pathOf(runFile(run + 1)))) return true;
        try {
          renameSync(indexDraft, pathOf(INDEX));
          renameSync(auditDraft, pathOf(AUDIT));
        } catch {
          // The run is stored, and readers catch up from its file. Windows refuses while another process reads.
        }
        return true;
      }),
    );
  }

  function checkWritable(): void {
    mkdirSync(pathOf(RUNS), { recursive: true });
    const probe = `${RUNS}/${randomUUID()}.tmp`;
    create(probe, '');
    rmSync(pathOf(probe));
  }

  async function attempt<Result>(verb: 'read' | 'written', operation: () => Result): Promise<Result> {
    try {
      return operation();
    } catch (error) {
      const cause = `The history cannot be ${verb} (${(error as Error).message}).`;
      const message = `${cause} Check that it is a folder that you may use, or name another with --history.`;
      throw new InvalidInput([{ file: shownAs, message }]);
    }
  }

  return {
    snapshot: () => attempt('read', snapshot),
    read: (files) => attempt('read', () => files.map(read)),
    add: (addition) => attempt('written', () => add(addition)),
    checkWritable: () => attempt('written', checkWritable),
    place: (file) => `${shownAs}/${file}`,
    close: async () => {},
  };
}
