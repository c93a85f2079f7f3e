import type { RunRecord, RunSummary } from '../gate/record.js';

/** A case appears by its id alone: no question, criterion or answer. */
export interface AuditEntry {
  time: string;
  action: 'ran' | 'accepted' | 'added' | 'changed' | 'removed';
  actor: string;
  version: string;
  commit: string | null;
  run: number;
  case?: string;
  verdict?: string;
  reason?: string;
}

export interface CaseChange {
  action: 'added' | 'changed' | 'removed';
  id: string;
  /** The author of the commit that did it, or `unknown`. */
  author: string;
  commit: string | null;
}

/** One agent's runs. A history that exists but cannot be read, or cannot be written, throws `InvalidInput`. */
export interface History {
  /** Oldest first, as of the first read or the last `append`. */
  runs(): Promise<RunSummary[]>;
  load(runs: number[]): Promise<RunRecord[]>;
  checkWritable(): Promise<void>;
  /**
   * Stores a run under the next number, with its audit entries. `finish` sees the runs as they are at that moment, and
   * is called again after a lost race, so what it derives from them is never taken twice.
   */
  append(finish: (runs: RunSummary[]) => Omit<RunRecord, 'run'>, changes: CaseChange[]): Promise<RunRecord>;
  audit(): Promise<AuditEntry[]>;
  close(): Promise<void>;
}
