import { randomUUID } from 'node:crypto';
import {
  closeSync,
  createReadStream,
  existsSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { InvalidInput } from '../core/errors.js';
import { requireRoom } from './room.js';
import {
  type Addition,
  AUDIT,
  DATA,
  INDEX,
  type Lines,
  nameRunFile,
  RUNS,
  readRunNumbers,
  type Snapshot,
  type Store,
  splitLines,
} from './store.js';

/** Gives undefined for the one error that is an answer, not a fault. */
function ignoreErrorCode<Result>(code: string, operation: () => Result): Result | undefined {
  try {
    return operation();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === code) return undefined;
    throw error;
  }
}

function writePieces(path: string, pieces: Iterable<string>): void {
  const descriptor = openSync(path, 'w');
  try {
    let isEmpty = true;
    for (const piece of pieces) {
      writeFileSync(descriptor, piece);
      isEmpty = false;
    }
    if (!isEmpty) fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Needs no lock, so a killed process blocks nobody: a run takes its number by a hard link to a finished file, which
 * appears whole and fails if the name is taken.
 */
export function createFolderStore(folder: string, shownAs: string): Store {
  const toPath = (file: string): string => join(folder, file);
  const read = (file: string): Buffer | undefined => ignoreErrorCode('ENOENT', () => readFileSync(toPath(file)));
  const listNames = (name: string): string[] => ignoreErrorCode('ENOENT', () => readdirSync(toPath(name))) ?? [];
  const list = (): number[] => readRunNumbers(listNames(RUNS));

  function snapshot(): Snapshot {
    for (;;) {
      const taken = { runs: list(), index: read(INDEX), audit: read(AUDIT) };
      if (list().length === taken.runs.length) return taken;
    }
  }

  function withDraft<Result>(text: Iterable<string>, use: (draft: string) => Result): Result {
    const draft = toPath(`${randomUUID()}.tmp`);
    try {
      writePieces(draft, text);
      return use(draft);
    } finally {
      rmSync(draft, { force: true });
    }
  }

  function create(file: string, text: Iterable<string>): boolean {
    const link = (draft: string): boolean => {
      linkSync(draft, toPath(file));
      return true;
    };
    return withDraft(text, (draft) => ignoreErrorCode('EEXIST', () => link(draft)) ?? false);
  }

  function add({ run, files, index, audit }: Addition): boolean {
    for (const each of [RUNS, DATA]) mkdirSync(toPath(each), { recursive: true });
    // The run's own file comes last, since the run exists once that does.
    for (const [file, text] of files) if (file !== nameRunFile(run)) create(file, text);
    return withDraft(index, (indexDraft) =>
      withDraft(audit, (auditDraft) => {
        if (!create(nameRunFile(run), files.get(nameRunFile(run)) ?? [])) {
          for (const file of files.keys())
            if (file.startsWith(`${DATA}/${run}-`)) rmSync(toPath(file), { force: true });
          return false;
        }
        if (existsSync(toPath(nameRunFile(run + 1)))) return true;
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
    create(probe, []);
    rmSync(toPath(probe));
  }

  function unusable(verb: 'read' | 'written', error: unknown): InvalidInput {
    const cause = `The history cannot be ${verb} (${(error as Error).message}).`;
    const message = `${cause} Check that it is a folder that you may use, or name another with --history.`;
    return new InvalidInput([{ file: shownAs, message }]);
  }

  async function attempt<Result>(verb: 'read' | 'written', operation: () => Result): Promise<Result> {
    try {
      return operation();
    } catch (error) {
      throw unusable(verb, error);
    }
  }

  async function* readLines(file: string): Lines {
    try {
      yield* splitLines(createReadStream(toPath(file)));
    } catch (error) {
      throw unusable('read', error);
    }
  }

  return {
    snapshot: () => attempt('read', snapshot),
    prefetch: async () => {},
    has: (file) => existsSync(toPath(file)),
    listData: () => listNames(DATA).map((name) => `${DATA}/${name}`),
    read: readLines,
    add: (addition) => attempt('written', () => add(addition)),
    async replace(replacements) {
      for await (const [file, text] of replacements) {
        await attempt('written', () =>
          text ? withDraft(text, (draft) => renameSync(draft, toPath(file))) : rmSync(toPath(file), { force: true }),
        );
      }
    },
    checkWritable: () => attempt('written', checkWritable),
    checkRoom: (cases) => requireRoom(folder, shownAs, cases),
    place: (file) => `${shownAs}/${file}`,
    close: async () => {},
  };
}
