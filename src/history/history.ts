import { backOff, type Clock } from '../core/clock.js';
import { InvalidInput } from '../core/errors.js';
import { type Run, type RunSummary, summarizeRun } from '../core/run.js';
import {
  type AuditEntry,
  type CaseChange,
  decodeAudit,
  decodeIndex,
  decodeRunFile,
  encodeAudit,
  encodeIndex,
  encodeRunFile,
  missingRun,
  type StoredRun,
  type Trim,
} from './format.js';
import { chooseRunsToPrune, dropTranscripts } from './prune.js';
import { AUDIT, INDEX, type Replacement, runFile, type Store } from './store.js';

/** One agent's runs. A history that exists but cannot be read, or cannot be written, throws `InvalidInput`. */
export interface History {
  /** Oldest first, as of the first read or the last `append`. */
  runs(): Promise<RunSummary[]>;
  load(runs: number[], trim?: Trim): Promise<Run[]>;
  checkWritable(): Promise<void>;
  /** Refuses a disk that has no room for a run of so many cases. It needs no right to write the history. */
  checkRoom(cases: number): void;
  /**
   * Stores a run under the next number, with its audit entries. `finish` sees the runs as they are at that moment, and
   * is called again after a lost race, so what it derives from them is never taken twice.
   */
  append(finish: (runs: RunSummary[]) => Omit<Run, 'run'>, changes: CaseChange[]): Promise<Run>;
  /** Where runs on this machine keep their logs until they are recorded. */
  findLogFolder(): Promise<string>;
  audit(): Promise<AuditEntry[]>;
  /** Drops the transcripts of all but the last `keep` runs and the baseline. Returns the runs that lost theirs now. */
  prune(keep: number): Promise<number[]>;
  close(): Promise<void>;
}

const MAX_ATTEMPTS = 100;
const PAUSES = { first: 20, longest: 1000, jitter: true };

export function createHistory(store: Store, clock: Clock, findLogFolder: History['findLogFolder']): History {
  let known: Contents | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  /** One operation at a time: a write must build on the very snapshot that its index came from. */
  function inTurn<Result>(operation: () => Promise<Result>): Promise<Result> {
    const result = queue.then(operation);
    queue = result.catch(() => undefined);
    return result;
  }

  async function contents(): Promise<Contents> {
    known ??= await readContents(store);
    return known;
  }

  async function load(runs: number[], trim?: Trim): Promise<Run[]> {
    await contents();
    const records: Run[] = [];
    for await (const { record } of readRuns(store, runs, trim)) records.push(record);
    return records;
  }

  async function prune(keep: number): Promise<number[]> {
    const chosen = chooseRunsToPrune((await contents()).runs, keep);
    const pruned: number[] = [];
    async function* rewrite(): AsyncGenerator<Replacement> {
      for await (const { record, changes } of readRuns(store, chosen, dropTranscripts)) {
        if (record.pruned) continue;
        pruned.push(record.run);
        yield [runFile(record.run), encodeRunFile({ record: { ...record, pruned: true }, changes })];
      }
    }
    known = undefined;
    await store.replace(rewrite());
    return pruned;
  }

  async function checkWritable(): Promise<void> {
    await contents();
    await store.checkWritable();
  }

  async function append(...[finish, changes]: Parameters<History['append']>): Promise<Run> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const before = await contents();
      // The audit log remembers a run that was deleted, so its number is not given out again.
      const run = Math.max(before.runs.at(-1)?.run ?? 0, before.entries.at(-1)?.run ?? 0) + 1;
      const stored = { record: { ...finish([...before.runs]), run }, changes };
      const runs = [...before.runs, summarizeRun(stored.record)];
      const entries = [...before.entries, ...listAuditEntries(stored)];
      known = undefined;
      if (
        await store.add({ run, record: encodeRunFile(stored), index: encodeIndex(runs), audit: encodeAudit(entries) })
      ) {
        known = { runs, entries };
        return stored.record;
      }
      await clock.sleep(backOff(attempt, PAUSES));
    }
    const message = `Other runs wrote to the history first, ${MAX_ATTEMPTS} times in a row. Start fewer runs at once.`;
    throw new InvalidInput([{ file: store.place(INDEX), message }]);
  }

  return {
    runs: () => inTurn(async () => [...(await contents()).runs]),
    load: (runs, trim) => inTurn(() => load(runs, trim)),
    findLogFolder,
    checkRoom: store.checkRoom,
    checkWritable: () => inTurn(checkWritable),
    append: (finish, changes) => inTurn(() => append(finish, changes)),
    audit: () => inTurn(async () => [...(await contents()).entries]),
    prune: (keep) => inTurn(() => prune(keep)),
    close: () => inTurn(() => store.close()),
  };
}

/** The index and the audit log, each covering every run file. */
interface Contents {
  runs: RunSummary[];
  entries: AuditEntry[];
}

async function* readRuns(store: Store, runs: number[], trim?: Trim): AsyncGenerator<StoredRun> {
  await store.prefetch(runs.map(runFile));
  for (const run of runs) yield decodeRunFile(await store.read(runFile(run)), store.place(runFile(run)), run, trim);
}

/** A run exists once its file does. A writer that was killed or overtaken leaves the other two files behind it. */
async function readContents(store: Store): Promise<Contents> {
  const snapshot = await store.snapshot();
  const isNew = snapshot.runs.length === 0;
  const runs = isNew && !snapshot.index ? [] : decodeIndex(snapshot.index, store.place(INDEX));
  const entries = isNew && !snapshot.audit ? [] : decodeAudit(snapshot.audit, store.place(AUDIT));

  const stored = new Set(snapshot.runs);
  const lost = runs.find(({ run }) => !stored.has(run));
  if (lost) throw missingRun(store.place(runFile(lost.run)));

  const indexed = new Set(runs.map(({ run }) => run));
  const audited = new Set(entries.map(({ run }) => run));
  const behind = snapshot.runs.filter((run) => !indexed.has(run) || !audited.has(run));
  for await (const found of readRuns(store, behind, dropTranscripts)) {
    if (!indexed.has(found.record.run)) runs.push(summarizeRun(found.record));
    if (!audited.has(found.record.run)) for (const entry of listAuditEntries(found)) entries.push(entry);
  }
  const byRun = (a: { run: number }, b: { run: number }): number => a.run - b.run;
  return { runs: runs.sort(byRun), entries: entries.sort(byRun) };
}

/** What a run adds to the audit log, in the order in which it happened. */
function listAuditEntries({ record, changes }: StoredRun): AuditEntry[] {
  const { finished_at: time, actor, version, commit, run, verdict, accepted } = record;
  const entry = (action: AuditEntry['action']): AuditEntry => ({ time, action, actor, version, commit, run });
  return [
    ...changes.map((change) => ({
      ...entry(change.action),
      actor: change.author,
      commit: change.commit ?? commit,
      case: change.id,
    })),
    ...(record.loosened ?? []).map(({ rule }) => ({ ...entry('loosened'), rule })),
    { ...entry('ran'), verdict },
    ...(accepted === null ? [] : [{ ...entry('accepted'), reason: accepted }]),
  ];
}
