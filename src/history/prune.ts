import { basename } from 'node:path';
import type { StoredCase } from '../core/case.js';
import type { CaseResult, RunSummary } from '../core/run.js';
import { compareWithLatest } from '../gate/baseline.js';
import { findRollbackTarget, listReleases } from '../gate/releases.js';
import { type Contents, findLastNumber, readRows, readRuns } from './contents.js';
import { encodeRows } from './format.js';
import { encodeRunFiles, listTranscriptFiles } from './run-files.js';
import type { Replacement, Store } from './store.js';
import { dropTranscripts, eraseText } from './transcripts.js';

export interface Pruning {
  /** So many of the latest runs keep their transcripts. By default all do. */
  keep?: number;
  /** Whether a case with this id is to lose all of its text, in every run. */
  erases?(id: string): boolean;
}

/** All but the last `keep`, and but those whose answers the next run may show as "before". */
function chooseRunsToPrune(runs: RunSummary[], keep: number): RunSummary[] {
  const { baseline, since } = compareWithLatest(listReleases(runs));
  const kept = new Set([baseline, ...since.filter(({ fixes }) => fixes > 0), findRollbackTarget(runs)]);
  return runs.slice(0, Math.max(0, runs.length - keep)).filter((summary) => !kept.has(summary));
}

/** What is left of runs that were given up or killed while writing. A later number may be of a run that is writing now. */
function listOrphans(store: Store, contents: Contents): string[] {
  const named = new Set(
    contents.runs.flatMap((run) => [run.files?.cases ?? [], run.files?.states ?? [], listTranscriptFiles(run)].flat()),
  );
  const last = findLastNumber(contents);
  const unlisted = new Set(contents.runs.flatMap(({ run, files }) => (files ? [] : run)));
  return store.listData().filter((file) => {
    const run = Number.parseInt(basename(file), 10);
    return run <= last && !named.has(file) && !unlisted.has(run);
  });
}

export async function prune(store: Store, contents: Contents, { keep, erases }: Pruning): Promise<number[]> {
  const { runs } = contents;
  const chosen = chooseRunsToPrune(runs, keep ?? runs.length);
  const old = new Set(chosen.map(({ run }) => run));
  const changed = new Set<number>();

  async function* rewrite(): AsyncGenerator<Replacement> {
    for (const summary of chosen) {
      for (const file of listTranscriptFiles(summary).filter(store.has)) {
        changed.add(summary.run);
        yield [file, undefined];
      }
    }
    for (const file of listOrphans(store, contents)) yield [file, undefined];
    // A large run is pruned by now, without being read.
    const toRead = erases ? runs : chosen.filter(({ files }) => !files?.transcripts);
    for await (const { record, changes } of readRuns(store, toRead, { trim: erases ? undefined : dropTranscripts })) {
      const isPruned = old.has(record.run) && !record.pruned;
      if (!isPruned && !record.cases.some(({ id }) => erases?.(id))) continue;
      changed.add(record.run);
      const trim = (one: CaseResult): CaseResult =>
        erases?.(one.id) ? eraseText(one) : erases && isPruned ? dropTranscripts(one) : one;
      yield* encodeRunFiles({
        record: { ...record, pruned: isPruned || record.pruned, cases: record.cases.map(trim) },
        changes,
      });
    }
    for (const file of new Set(erases ? runs.flatMap(({ files }) => files?.suite?.files ?? []) : [])) {
      const cases = await readRows<StoredCase>(store, [file]);
      const kept = cases.filter(({ id }) => !erases?.(id));
      if (kept.length < cases.length) yield [file, encodeRows(kept)];
    }
  }
  await store.replace(rewrite());
  return [...changed].sort((a, b) => a - b);
}
