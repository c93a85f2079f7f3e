import { randomUUID } from 'node:crypto';
import type { StoredCase } from '../core/case.js';
import { backOff, type Clock } from '../core/clock.js';
import { InvalidInput } from '../core/errors.js';
import { type Run, type RunSummary, summarizeRun } from '../core/run.js';
import type { CaseState, CaseStates } from '../core/state.js';
import { compareWithLatest } from '../gate/baseline.js';
import { isWholeRelease, listReleases } from '../gate/releases.js';
import {
  type Contents,
  findLastNumber,
  listAuditEntries,
  prefetchRuns,
  readContents,
  readRows,
  readRuns,
} from './contents.js';
import { type AuditEntry, type CaseChange, encodeAudit, encodeIndex, encodeRows, splitRows } from './format.js';
import { migrateStates } from './migration.js';
import { type Pruning, prune } from './prune.js';
import { encodeRunFiles, type Reading } from './run-files.js';
import { DATA, type Files, INDEX, type Store } from './store.js';

/** All that is stored for a run. */
export interface NewRun {
  record: Omit<Run, 'run'>;
  changes?: CaseChange[];
  states?: CaseStates;
  /** Its cases are listed only if no release has stored a suite with this key. */
  suite?: { key: string; listCases(): StoredCase[] };
}

/** One agent's runs. A history that exists but cannot be read, or cannot be written, throws `InvalidInput`. */
export interface History {
  /** Oldest first, as of the first read or the last `append`. */
  runs(): Promise<RunSummary[]>;
  load(runs: number[], reading?: Reading): Promise<Run[]>;
  /** Says which runs are about to be loaded one by one, so that they cross the network together. */
  prefetch(runs: RunSummary[], reading?: Reading): Promise<void>;
  /** What the gate remembered of each case after that run. */
  loadStates(run: RunSummary): Promise<CaseStates>;
  /** The cases as they were at that release. Undefined where it did not store them. */
  loadSuite(run: RunSummary): Promise<StoredCase[] | undefined>;
  checkWritable(): Promise<void>;
  /** Refuses a disk that has no room for a run of so many cases. It needs no right to write the history. */
  checkRoom(cases: number): void;
  /**
   * Stores a run under the next number, with its audit entries. `finish` sees the runs as they are at that moment, and
   * is called again after a lost race, so what it derives from them is never taken twice.
   */
  append(finish: (runs: RunSummary[]) => NewRun | Promise<NewRun>): Promise<Run>;
  /** Where runs on this machine keep their logs until they are recorded. */
  findLogFolder(): Promise<string>;
  audit(): Promise<AuditEntry[]>;
  /** Returns the runs that it changed. */
  prune(pruning: Pruning): Promise<number[]>;
  close(): Promise<void>;
}

const MAX_ATTEMPTS = 100;
const PAUSES = { first: 20, longest: 1000, jitter: true };

export function createHistory(store: Store, clock: Clock, findLogFolder: History['findLogFolder']): History {
  let known: Contents | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  /** One operation at a time: a write must build on the very snapshot that its index came from. */
  function inTurn<Result>(operation: (contents: Contents) => Result | Promise<Result>): Promise<Result> {
    const result = queue.then(async () => {
      known ??= await readContents(store);
      return operation(known);
    });
    queue = result.catch(() => undefined);
    return result;
  }

  async function load(runs: number[], contents: Contents, reading?: Reading): Promise<Run[]> {
    const records: Run[] = [];
    const names = runs.map((run) => contents.runs.find((one) => one.run === run) ?? { run });
    for await (const { record } of readRuns(store, names, reading)) records.push(record);
    return records;
  }

  async function loadStates(summary: RunSummary, contents: Contents): Promise<CaseStates> {
    if (summary.files) {
      const rows = await readRows<CaseState & { id: string }>(store, summary.files.states ?? []);
      return Object.fromEntries(rows.map(({ id, ...state }) => [id, state]));
    }
    const releases = isWholeRelease(summary) ? listReleases(contents.runs) : [];
    const { baseline, since } = compareWithLatest(
      releases.slice(0, releases.findIndex(({ run }) => run === summary.run) + 1),
    );
    const numbers = new Set([baseline ?? [], since, summary].flat().map(({ run }) => run));
    const records = await load([...numbers], contents);
    return migrateStates(records.map((record) => ({ ...record, kind: summary.kind })));
  }

  /** Undefined when another run got in first. */
  async function add(
    { record: draft, changes = [], states = {}, suite }: NewRun,
    before: Contents,
  ): Promise<Run | undefined> {
    const run = findLastNumber(before) + 1;
    // Runs that race for one number must not share a file.
    const stem = `${DATA}/${run}-${randomUUID().slice(0, 8)}`;
    const files: Files = new Map();
    const write = (name: string, rows: object[]): string[] =>
      splitRows(rows).map((part, index) => {
        files.set(`${name}-${index + 1}.json`, encodeRows(part));
        return `${name}-${index + 1}.json`;
      });
    const stateRows = Object.entries(states).map(([id, state]) => ({ id, ...state }));
    const shared = suite && before.runs.findLast((one) => one.files?.suite?.key === suite.key)?.files?.suite;
    const record: Run = {
      ...draft,
      run,
      files: {
        states: write(`${stem}-states`, stateRows),
        suite: shared ?? (suite && { key: suite.key, files: write(`${DATA}/suite-${suite.key}`, suite.listCases()) }),
      },
    };
    const own = encodeRunFiles({ record, changes }, stem);
    const runs = [...before.runs, summarizeRun(record)];
    const entries = [...before.entries, ...listAuditEntries({ record, changes })];
    known = undefined;
    const addition = { run, files: new Map([...files, ...own]), index: encodeIndex(runs), audit: encodeAudit(entries) };
    if (!(await store.add(addition))) return undefined;
    known = { runs, entries };
    return record;
  }

  async function append(finish: Parameters<History['append']>[0]): Promise<Run> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const before = await inTurn((contents) => contents);
      const finished = await finish([...before.runs]);
      const record = await inTurn((now) => (now === before ? add(finished, before) : undefined));
      if (record) return record;
      await clock.sleep(backOff(attempt, PAUSES));
    }
    const message = `Other runs wrote to the history first, ${MAX_ATTEMPTS} times in a row. Start fewer runs at once.`;
    throw new InvalidInput([{ file: store.place(INDEX), message }]);
  }

  return {
    runs: () => inTurn(({ runs }) => [...runs]),
    load: (runs, reading) => inTurn((contents) => load(runs, contents, reading)),
    prefetch: (runs, reading) => inTurn(() => prefetchRuns(store, runs, reading)),
    loadStates: (summary) => inTurn((contents) => loadStates(summary, contents)),
    loadSuite: ({ files }) => inTurn(() => files?.suite && readRows<StoredCase>(store, files.suite.files)),
    findLogFolder,
    checkRoom: store.checkRoom,
    checkWritable: () => inTurn(store.checkWritable),
    append,
    audit: () => inTurn(({ entries }) => [...entries]),
    prune: (pruning) =>
      inTurn((contents) => {
        known = undefined;
        return prune(store, contents, pruning);
      }),
    close: () => queue.then(store.close),
  };
}
