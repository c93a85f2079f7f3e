import type { CaseStatus, CheckResult } from './attempt.js';
import type { Case } from './case.js';
import type { Credits } from './credits.js';

/** One stored answer under today's checks. */
export interface RecheckedCase extends Pick<Case, 'id' | 'file' | 'line' | 'known_failure'> {
  /** The run that the answer is from, and what the case's status was there. Null when no run has the case. */
  stored: { version: string; run: number; status: CaseStatus } | null;
  /** `partial` passed every check that could be applied, and `not_run` had none applied. */
  status: CaseStatus | 'partial';
  /** Why it failed or ended in error. */
  reason?: string;
  checks: CheckResult[];
  not_applied: { check: string; reason: string }[];
}

export interface Recheck {
  /** What stopped it, or left it with nothing checked. */
  reasons: string[];
  exit_code: number;
  credits: Credits;
  cases: RecheckedCase[];
}
