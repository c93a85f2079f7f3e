import type { CheckStatus } from '../checks/plan.js';
import type { ToolCall } from '../protocols/observation.js';

export const FORMAT = 1;

export type Verdict = 'passed' | 'blocked' | 'invalid' | 'no_credits' | 'incomplete' | 'skipped';
export type Outcome = 'passed' | 'failed';
export type CaseStatus = Outcome | 'error' | 'not_run' | 'unscored';
export type Change = 'regressed' | 'fixed' | 'flaky' | 'new' | 'unchanged';

export interface CheckResult {
  name: string;
  /** From 1; only in a conversation. */
  turn?: number;
  status: CheckStatus;
  reason: string;
}

/** What the run filled in. Null is not reported, not reached, or hidden by `hide_answers`. */
export interface Exchange {
  input: string;
  actual_output: string | null;
  tools_called: ToolCall[] | null;
  retrieval_context: string[] | null;
  latency_ms: number | null;
  cost: number | null;
}

/**
 * One case in one run, shown by the first attempt that agrees with its `status`. For a conversation, `input` is the
 * first question, `actual_output` the last answer, and the rest is summed. `cost` covers every attempt and rating.
 */
export interface CaseResult extends Exchange {
  id: string;
  file: string;
  line: number;
  status: CaseStatus;
  change: Change;
  edited: boolean;
  attempts: number;
  /** How each attempt ended, in order. */
  outcomes: CaseStatus[];
  /** Why the case did not pass, in one text; for a flaky case that passed, why an attempt failed. */
  reason?: string;
  checks: CheckResult[];
  /** Only for a conversation. */
  turns?: Exchange[];
  /** The outcome that it was compared with. Absent for a new case. */
  was?: Outcome;
  /** For a case with no outcome of its own in this run: the version that `was` comes from. */
  was_on?: string;
  /** The baseline's answer, for a case that regressed, was fixed or is flaky. */
  previous_output?: string;
  critical?: true;
  known_failure?: string;
  called_forbidden_tool?: true;
  /** The live release that already has this regression, which therefore does not block this preview. */
  inherited_from?: string;
  /** In a rollback: added or edited after the version that is gone back to, so only reported. */
  newer?: true;
  /** It changed, but confirming ended before the change was clear. */
  unconfirmed?: true;
  fingerprint: string;
  /** Its attempts in recent passing releases and in this run, oldest first: `p` passed, `f` failed. */
  track: string;
}

export interface Score {
  passed: number;
  /** Scorable cases, those in error or not run included. */
  total: number;
  errors: number;
  not_run: number;
  unscored: number;
}

/** Null is unknown, never zero. */
export interface Estimate {
  answers: number;
  ratings: number;
  expected: number | null;
  most: number | null;
}

export interface Credits {
  unit: 'credits' | 'usd';
  estimate: Estimate;
  balance: number | null;
  budget: number | null;
  /** Null when any call's cost is unknown. */
  spent: number | null;
  /** The mean cost of this run's calls, from which the next estimate at token prices learns. */
  per_call?: { answer?: number; rating?: number };
}

export type Cause =
  | 'regression'
  | 'broad_drop'
  | 'critical'
  | 'forbidden_tool'
  | 'min_score'
  | 'any_failure'
  | 'none_passed'
  | 'no_credits'
  | 'errors'
  | 'nothing_checked'
  | 'stopped'
  | 'version_mismatch'
  | 'cancelled'
  | 'not_recorded';

/** A run without its cases: one row of the history's index. */
export interface RunSummary {
  /** From 1, in the order of recording; 0 for a run that is not recorded. */
  run: number;
  version: string;
  kind: 'release' | 'preview';
  /** False for a selection of cases. */
  whole_suite: boolean;
  /** Every case was checked, and by the version named. */
  complete: boolean;
  verdict: Verdict;
  /** Whole sentences, the weightiest first. They quote no reply. */
  reasons: string[];
  /** One for each reason. */
  causes: Cause[];
  score: Score;
  regressions: number;
  fixes: number;
  credits: Credits;
  commit: string | null;
  pull_request: number | null;
  environment: string | null;
  /** Names the deployment, so that a re-run of its job keeps its place among the releases. */
  deployment: string | null;
  /** ISO 8601 in UTC, as are the other times. */
  deployed_at: string;
  started_at: string;
  actor: string;
  /** The reason given with `--accept`, when that let this run through. `reasons` then holds what was accepted. */
  accepted: string | null;
}

export interface VersionScore {
  version: string;
  commit: string | null;
  score: Score;
}

/** One run, whole: what the history stores and what `run --json` prints. */
export interface RunRecord extends RunSummary {
  format: typeof FORMAT;
  agent: string;
  exit_code: number;
  finished_at: string;
  /** The CI run's page. */
  run_url: string | null;
  score_line: string;
  baseline: string | null;
  baseline_run: number | null;
  /** For a blocked release, the best version to go back to. */
  rollback_to: VersionScore | null;
  /** Set for a rollback: the cases that pass on the release that it replaces and not on this one. */
  rollback: { from: string; loses: string[] } | null;
  /** Whole sentences that a reviewer should see even when the run passes. They quote no reply. */
  warnings: string[];
  /** Ids of the baseline's cases that are gone, and of those among them that passed. */
  removed: string[];
  removed_passing: string[];
  answers_hidden: boolean;
  cases: CaseResult[];
}

export function summaryOf(record: RunRecord): RunSummary {
  const { run, version, kind, whole_suite, complete, verdict, reasons, causes, score, regressions, fixes } = record;
  const { credits, commit, pull_request, environment, deployment, deployed_at, started_at, actor, accepted } = record;
  return {
    ...{ run, version, kind, whole_suite, complete, verdict, reasons, causes, score, regressions, fixes },
    ...{ credits, commit, pull_request, environment, deployment, deployed_at, started_at, actor, accepted },
  };
}

/** A regression that this run answers for. */
export function isOwnRegression(result: CaseResult): boolean {
  return result.change === 'regressed' && result.known_failure === undefined && !result.inherited_from && !result.newer;
}
