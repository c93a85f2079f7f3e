import { type Attempt, WITHHELD_ANSWER } from '../core/attempt.js';
import type { StoredCase } from '../core/case.js';
import { type CaseResult, mapAttempts, type RunSummary } from '../core/run.js';
import { compareWithLatest } from '../gate/baseline.js';
import { findRollbackTarget, listReleases } from '../gate/releases.js';
import { type Contents, readRows, readRuns } from './contents.js';
import { encodeRows, encodeRunFiles, type StoredRun } from './format.js';
import { nameRunFile, type Replacement, type Store } from './store.js';

const ERASED = '(erased)';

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

/** Keeps all that a verdict can rest on, so that any run can still be a baseline, and why a case did not pass. */
function dropTranscripts(result: CaseResult): CaseResult {
  const strip = (attempt: Attempt): Attempt => ({
    ...attempt,
    unrated: undefined,
    turns: attempt.turns.map((turn) => ({ ...turn, ...WITHHELD_ANSWER, other_text: undefined })),
    checks: attempt.checks.map((check) => (check.status === 'passed' ? { ...check, reason: '' } : check)),
  });
  return { ...mapAttempts(result, strip), before: undefined };
}

/** Keeps the id, the outcomes and the measures. */
export function eraseText(result: CaseResult): CaseResult {
  const strip = (attempt: Attempt): Attempt => ({
    ...attempt,
    reason: attempt.reason && ERASED,
    error: attempt.error && ERASED,
    unrated: undefined,
    replaced_checks: undefined,
    turns: attempt.turns.map((turn) => ({
      ...turn,
      ...WITHHELD_ANSWER,
      other_text: undefined,
      attachments: undefined,
      input: ERASED,
    })),
    checks: attempt.checks.map((check) => ({ ...check, reason: ERASED })),
  });
  return {
    ...mapAttempts(result, strip),
    inputs: result.inputs.map(() => ERASED),
    reason: result.reason && ERASED,
    known_failure: result.known_failure && ERASED,
    ...{ tags: undefined, before: undefined, replaced: undefined },
  };
}

/** Keeps the names of its files, so that the index stays true. */
function rewriteRun(stored: StoredRun): Replacement[] {
  const { run, files } = stored.record;
  const names = files?.cases ?? [];
  const written = encodeRunFiles(stored, nameRunFile(run), (part) => names[part - 2] as string);
  return [...written, ...names.filter((name) => !written.has(name)).map((name): Replacement => [name, encodeRows([])])];
}

export async function prune(store: Store, { runs }: Contents, { keep, erases }: Pruning): Promise<number[]> {
  const old = new Set(chooseRunsToPrune(runs, keep ?? runs.length).map(({ run }) => run));
  const changed: number[] = [];
  async function* rewrite(): AsyncGenerator<Replacement> {
    const chosen = erases ? runs.map(({ run }) => run) : [...old];
    for await (const { record, changes } of readRuns(store, chosen, erases ? undefined : dropTranscripts)) {
      const isPruned = old.has(record.run) && !record.pruned;
      if (!isPruned && !record.cases.some(({ id }) => erases?.(id))) continue;
      changed.push(record.run);
      const trim = (one: CaseResult): CaseResult =>
        erases?.(one.id) ? eraseText(one) : erases && isPruned ? dropTranscripts(one) : one;
      yield* rewriteRun({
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
  return changed;
}
