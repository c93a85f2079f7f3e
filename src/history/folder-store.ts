import { randomUUID } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InvalidInput } from '../model/errors.js';
import { encodeAudit, encodeIndex } from './format.js';
import { type Addition, AUDIT, INDEX, RUNS, runFile, runNumbers, type Snapshot, type Store } from './store.js';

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
  const toPath = (file: string): string => join(folder, file);
  const read = (file: string): Buffer | undefined => unless('ENOENT', () => readFileSync(toPath(file)));
  const list = (): number[] => runNumbers(unless('ENOENT', () => readdirSync(toPath(RUNS))) ?? []);

  function snapshot(): Snapshot {
    for (;;) {
      const taken = { runs: list(), index: read(INDEX), audit: read(AUDIT) };
      if (list().length === taken.runs.length) return taken;
    }
  }

  function withDraft<Result>(text: string, use: (draft: string) => Result): Result {
    const draft = toPath(`${randomUUID()}.tmp`);
    try {
      writeFileSync(draft, text, { flush: text !== '' });
      return use(draft);
    } finally {
      rmSync(draft, { force: true });
    }
  }

  function create(file: string, text: string): boolean {
    const link = (draft: string): boolean => {
      linkSync(draft, toPath(file));
      return true;
    };
    return withDraft(text, (draft) => unless('EEXIST', () => link(draft)) ?? false);
  }

  function add({ run, record, index, audit }: Addition): boolean {
    mkdirSync(toPath(RUNS), { recursive: true });
    // These come first because a run file without them means that they were lost.
    if (!existsSync(toPath(INDEX))) create(INDEX, encodeIndex([]));
    if (!existsSync(toPath(AUDIT))) create(AUDIT, encodeAudit([]));
    return withDraft(index, (indexDraft) =>
      withDraft(audit, (auditDraft) => {
        if (!create(runFile(run), record)) return false;
        if (existsSync(toPath(runFile(run + 1)))) return true;
        try {
          renameSync(indexDraft, toPath(INDEX));
          renameSync(auditDraft, toPath(AUDIT));
        } catch {
          // The run is stored, and readers catch up from its file. Windows refuses while another process reads.
        }
        return true;
      }),
    );
  }

  function checkWritable(): void {
    mkdirSync(toPath(RUNS), { recursive: true });
    const probe = `${RUNS}/${randomUUID()}.tmp`;
    create(probe, '');
    rmSync(toPath(probe));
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
