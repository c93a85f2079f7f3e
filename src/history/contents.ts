import { type RunSummary, summaryOf } from '../gate/record.js';
import { auditEntriesOf } from './audit.js';
import { decodeAudit, decodeIndex, decodeRun, missingRun, type StoredRun } from './format.js';
import type { AuditEntry } from './history.js';
import { AUDIT, INDEX, runFile } from './layout.js';
import type { Store } from './store.js';

const RUNS_READ_AT_ONCE = 50;

/** The index and the audit log, each covering every run file. */
export interface Contents {
  runs: RunSummary[];
  entries: AuditEntry[];
}

export async function readRuns(store: Store, runs: number[]): Promise<StoredRun[]> {
  const files = await store.read(runs.map(runFile));
  return runs.map((run, position) => decodeRun(files[position], store.place(runFile(run)), run));
}

/** A run exists once its file does. A writer that was killed or overtaken leaves the other two files behind it. */
export async function readContents(store: Store): Promise<Contents> {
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
  while (behind.length > 0) {
    for (const found of await readRuns(store, behind.splice(0, RUNS_READ_AT_ONCE))) {
      if (!indexed.has(found.record.run)) runs.push(summaryOf(found.record));
      if (!audited.has(found.record.run)) for (const entry of auditEntriesOf(found)) entries.push(entry);
    }
  }
  const byRun = (a: { run: number }, b: { run: number }): number => a.run - b.run;
  return { runs: runs.sort(byRun), entries: entries.sort(byRun) };
}
