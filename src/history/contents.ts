import { InvalidInput } from '../core/errors.js';
import { dropOtherAnswers, type RunSummary, summarizeRun } from '../core/run.js';
import { type AuditEntry, decodeAudit, decodeIndex, decodeRows, type OpenFile, refuseMissingFile } from './format.js';
import { decodeRunFiles, listTranscriptFiles, type Reading, type RunName, type StoredRun } from './run-files.js';
import { AUDIT, INDEX, nameRunFile, RUNS, type Store } from './store.js';

/** The index and the audit log, each covering every run file. */
export interface Contents {
  runs: RunSummary[];
  entries: AuditEntry[];
}

/** The audit log remembers a run that was deleted, so its number is not given out again. */
export const findLastNumber = ({ runs, entries }: Contents): number =>
  Math.max(runs.at(-1)?.run ?? 0, entries.at(-1)?.run ?? 0);

const open = (store: Store, name: string): OpenFile => ({
  lines: store.has(name) ? store.read(name) : undefined,
  place: store.place(name),
});

export const prefetchRuns = (store: Store, runs: RunName[], reading?: Reading): Promise<void> =>
  store.prefetch(runs.flatMap((one) => [nameRunFile(one.run), ...listTranscriptFiles(one, reading)]));

export async function* readRuns(store: Store, runs: RunName[], reading?: Reading): AsyncGenerator<StoredRun> {
  await prefetchRuns(store, runs, reading);
  for (const { run } of runs) yield decodeRunFiles(run, (name) => open(store, name), reading);
}

export async function readRows<Row>(store: Store, files: string[]): Promise<Row[]> {
  const rows: Row[] = [];
  await store.prefetch(files);
  for (const file of files) await decodeRows(open(store, file), (row) => rows.push(row as Row));
  return rows;
}

/** A run exists once its file does. The other two files are brought up to date with those, or rebuilt from them. */
export async function readContents(store: Store): Promise<Contents> {
  const snapshot = await store.snapshot();
  const runs = decodeIndex(snapshot.index, store.place(INDEX));
  const entries = decodeAudit(snapshot.audit, store.place(AUDIT));

  const stored = new Set(snapshot.runs);
  const lost = runs.find(({ run }) => !stored.has(run));
  if (lost) throw refuseMissingFile(store.place(nameRunFile(lost.run)));
  if (stored.size === 0 && entries.length > 0) {
    const message =
      "The audit log lists runs, and their files are gone. Restore them, or delete the agent's folder to start again.";
    throw new InvalidInput([{ file: store.place(RUNS), message }]);
  }

  const indexed = new Set(runs.map(({ run }) => run));
  const audited = new Set(entries.map(({ run }) => run));
  const behind = snapshot.runs.filter((run) => !indexed.has(run) || !audited.has(run)).map((run) => ({ run }));
  for await (const found of readRuns(store, behind, { trim: dropOtherAnswers, skipsSteady: true })) {
    if (!indexed.has(found.record.run)) runs.push(summarizeRun(found.record));
    if (!audited.has(found.record.run)) for (const entry of listAuditEntries(found)) entries.push(entry);
  }
  const byRun = (a: { run: number }, b: { run: number }): number => a.run - b.run;
  return { runs: runs.sort(byRun), entries: entries.sort(byRun) };
}

/** What a run adds to the audit log, in the order in which it happened. */
export function listAuditEntries({ record, changes }: StoredRun): AuditEntry[] {
  const { finished_at: time, actor, version, commit, run, verdict, accepted, accepted_by = actor } = record;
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
    ...(accepted === null ? [] : [{ ...entry('accepted'), actor: accepted_by, reason: accepted }]),
  ];
}
