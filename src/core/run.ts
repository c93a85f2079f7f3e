import type { Answer, Attempt, CaseStatus, Outcome } from './attempt.js';
import type { Case } from './case.js';
import { type Credits, sumAmounts } from './credits.js';
import type { Loosening, Rules } from './rules.js';
import type { Doubt, Tally } from './tally.js';

export type Verdict = 'passed' | 'blocked' | 'invalid' | 'no_credits' | 'incomplete' | 'skipped';
export type Change = 'regressed' | 'fixed' | 'flaky' | 'new' | 'unchanged';

export const EXIT_CODES: Record<Verdict, number> = {
  passed: 0,
  skipped: 0,
  blocked: 1,
  invalid: 2,
  no_credits: 3,
  incomplete: 4,
};

/** Why a failure does not count against this run. */
export interface Excuse {
  /**
   * - `known`: the case is marked `known_failure`
   * - `accepted`: an acceptance covers it
   * - `inherited`: the live release `version` fails in the same way
   * - `old_version`: so does the agent at `agent.baseline_url`
   * - `measure`: so does the baseline's answer, under a new judge or new rules of matching
   * - `rollback`: the case is newer than the version that is gone back to
   */
  kind: 'known' | 'accepted' | 'inherited' | 'old_version' | 'measure' | 'rollback';
  version?: string;
}

/** The ids of the cases that a run lost and gained, and how the suite as a whole compares. */
export interface Trade {
  lost: string[];
  gained: string[];
  net: 'better' | 'level' | 'worse';
}

/** A check that the answer fails, and that an edit of the case has replaced. */
export interface ReplacedCheck {
  was: Record<string, unknown>;
  /** What the case expects in its place. */
  now: Record<string, unknown>[];
  reason: string;
}

/** `input` is there where the question was another. */
export type AnswerBefore = Answer & { input?: string };

/** One case in a run that is decided. */
export interface CaseResult extends Pick<Case, 'id' | 'file' | 'line' | 'fingerprint' | 'inputs' | 'known_failure'> {
  status: CaseStatus;
  change: Change;
  /** It is among the reasons why the run is blocked. The gate decides this, and reports only read it. */
  blocking: boolean;
  excuse?: Excuse;
  /** The id of the one assertion that regressed, where the case as a whole was failing or flaky already. */
  lost_check?: string;
  attempts: Attempt[];
  /** Attempts that were set aside, and those at the old version or on a stored answer. */
  other_attempts?: Attempt[];
  /** The attempt that stands for the case: the first that agrees with its status, or a bare one. */
  shown: Attempt;
  /** Why the case did not pass, in one text; for a flaky case that passed, why an attempt failed. */
  reason?: string;
  edited: boolean;
  replaced?: ReplacedCheck[];
  /** The pull request took it, or one of the checks that it fails, out of the suite. */
  held?: true;
  /** Its answer differs from the baseline's by more than its answers usually do. */
  answer_changed?: true;
  /** Absent when the case has none. */
  tags?: string[];
  /** The outcome that it was compared with. Absent for a new case. */
  was?: Outcome;
  /** For a case with no outcome of its own in this run: the version that `was` comes from. */
  was_on?: string;
  /** The baseline's answers, for a case whose outcome, checks or answer changed. The last goes with the last turn. */
  before?: AnswerBefore[];
  /** The release in which it began to pass. */
  fixed_in?: string;
  critical?: true;
  called_forbidden_tool?: true;
  /** It changed, but confirming ended before the change was clear. */
  unconfirmed?: true;
  /** Its pass history: attempts in recent passing releases and in this run, oldest first; `p` passed, `f` failed. */
  track: string;
  /** All its attempts in releases, but for those in `doubt`. */
  record: Tally;
  /** For a case that changed or is flaky: the record that this run held it to. */
  record_before?: Tally;
  doubt?: Doubt;
  /** The version that it blocked, until it is seen to recover. */
  blocked_since?: string;
  /** How many attempts an outage or a cold start spoilt. */
  set_aside?: number;
  /** How it did at `agent.baseline_url`. */
  old_version?: Tally & { fails_too: boolean };
}

export interface Measures {
  first_attempts: Tally;
  /** The mean cost of a first attempt's answers, without the judge. */
  cost: number | null;
  /** The median of the first attempts. */
  latency_ms: number | null;
  /** The answered attempts that met no server error, and those that did. */
  served?: Tally;
  server_errors?: number;
  set_aside?: number;
}

export interface Score {
  passed: number;
  /** Scorable cases, those in error or not run included. */
  total: number;
  errors: number;
  not_run: number;
  unscored: number;
}

export type Cause =
  | 'regression'
  | 'broad_drop'
  | 'trade'
  | 'error_increase'
  | 'taken_away'
  | 'critical'
  | 'forbidden_tool'
  | 'min_score'
  | 'any_failure'
  | 'new_failure'
  | 'cost_increase'
  | 'latency_increase'
  | 'none_passed'
  | 'no_credits'
  | 'errors'
  | 'nothing_checked'
  | 'stopped'
  | 'version_mismatch'
  | 'cancelled'
  | 'not_recorded';

export interface Reason {
  cause: Cause;
  /** A whole sentence. It quotes no reply. */
  text: string;
  /** The ids of the cases behind it. The history's index leaves them out. */
  cases?: string[];
}

/** What is under test, and its place in time. */
export interface Deployment {
  /** A monitoring run asks whatever is live, and changes no score, baseline or rollback target. */
  kind: 'release' | 'preview' | 'monitor';
  /** False for a selection of cases. */
  whole_suite: boolean;
  commit: string | null;
  pull_request: number | null;
  environment: string | null;
  /** Names the deployment, so that a re-run of its job keeps its place among the releases. */
  deployment: string | null;
  /** A hash of the address that was asked. Null for an agent in the job, and absent where it was not recorded. */
  address?: string | null;
  /** ISO 8601 in UTC, as are the other times. */
  deployed_at: string;
  started_at: string;
  actor: string;
}

/** A run without its cases: one row of the history's index. */
export interface RunSummary extends Deployment {
  /** From 1, in the order of recording; 0 for a run that is not recorded. */
  run: number;
  version: string;
  /** Every case was checked, and by the version named. */
  complete: boolean;
  verdict: Verdict;
  /** The weightiest first. */
  reasons: Reason[];
  score: Score;
  /** Absent in records of the first release. */
  measures?: Measures;
  /** Ids of cases that had blocked a run, and are confirmed to pass again. */
  recovered?: string[];
  regressions: number;
  fixes: number;
  credits: Credits;
  /** The reason of the acceptance that let this run through. `reasons` then holds what was accepted. */
  accepted: string | null;
  /** Who gave it, where that is not the actor. */
  accepted_by?: string;
  /** Ids of the acceptance files that were in force. A release that passes uses them up. */
  acceptances?: string[];
  /** What the history keeps for it besides its own file. A run of format 1 has nothing. */
  files?: RunFiles;
}

/** Names of files in the history. */
interface RunFiles {
  /** The cases that did not fit into the run's own file. */
  cases?: string[];
  /** A large run's cases with their transcripts: those that passed as before are `steady`. Pruning deletes these files. */
  transcripts?: Record<'notable' | 'steady', string[]>;
  states?: string[];
  /** Releases with the same `key` share these files. */
  suite?: { key: string; files: string[] };
}

export interface VersionScore {
  version: string;
  commit: string | null;
  score: Score;
}

/** One run, whole. */
export interface Run extends RunSummary {
  agent: string;
  exit_code: number;
  finished_at: string;
  /** The CI run's page. */
  run_url: string | null;
  score_line: string;
  baseline: string | null;
  baseline_run: number | null;
  baseline_score?: Score;
  trade?: Trade;
  /** Which rules of text matching it was checked by. Absent for the first. */
  matching?: number;
  /** For a blocked release, the best version to go back to. */
  rollback_to: VersionScore | null;
  /** Set for a rollback: the cases that pass on the release that it replaces and not on this one. */
  rollback: { from: string; loses: string[] } | null;
  /** Whole sentences that a reviewer should see even when the run passes. They quote no reply. */
  warnings: string[];
  /** Ids of the baseline's cases that are gone, and of those among them that passed. */
  removed: string[];
  removed_passing: string[];
  /** What the gate enforced, and where that is less than in the baseline. Records of the first release have neither. */
  enforced?: Rules;
  loosened?: Loosening[];
  /** A hash of the settings that shape an attempt. Only a run with the same one may go on from this run. */
  conditions?: string;
  /** The stopped runs whose attempts it took over, oldest first. `credits` covers only what it added. */
  resumes?: number[];
  answers_hidden: boolean;
  /** `history prune` has dropped its transcripts. */
  pruned?: true;
  cases: CaseResult[];
}

/** A stored result, with the run that it is from. */
export interface CaseInRun {
  run: Run;
  result: CaseResult;
}

/** One case in several runs. A run that does not have it leaves a gap. */
export interface CaseAcrossRuns {
  id: string;
  results: (CaseInRun | undefined)[];
}

export function summarizeRun(whole: Run): RunSummary {
  const { run, version, kind, whole_suite, complete, verdict, score, measures, recovered, regressions, fixes } = whole;
  const { credits, commit, pull_request, environment, deployment, deployed_at, started_at, actor, accepted } = whole;
  const { address, accepted_by, acceptances, files } = whole;
  const reasons = whole.reasons.map(({ cause, text }) => ({ cause, text }));
  return {
    ...{ run, version, kind, whole_suite, complete, verdict, reasons, score, measures, recovered, regressions, fixes },
    ...{ address, accepted_by, acceptances, files },
    ...{ credits, commit, pull_request, environment, deployment, deployed_at, started_at, actor, accepted },
  };
}

export const hasCause = ({ reasons }: Pick<RunSummary, 'reasons'>, cause: Cause): boolean =>
  reasons.some((reason) => reason.cause === cause);

/** A regression that no excuse covers, so that it counts against this run. */
export const isOwnRegression = ({ change, excuse }: Pick<CaseResult, 'change' | 'excuse'>): boolean =>
  change === 'regressed' && !excuse;

/** It is blocked for cases that it lost, but it gained others and is no worse as a whole. */
export const isTrade = ({ verdict, reasons: [first], trade }: Run): boolean =>
  verdict === 'blocked' &&
  (first?.cause === 'trade' ||
    (first?.cause === 'regression' && trade !== undefined && trade.gained.length > 0 && trade.net !== 'worse'));

export const lacksAnswers = ({ answers_hidden, pruned }: Pick<Run, 'answers_hidden' | 'pruned'>): boolean =>
  answers_hidden || pruned === true;

/** A case of an earlier run is compared by its shown answer alone, and the others are most of its size. */
export function dropOtherAnswers(result: CaseResult): CaseResult {
  const attempts = result.attempts.map((each) => (each === result.shown ? each : { ...each, turns: [], checks: [] }));
  return { ...result, attempts, other_attempts: undefined, before: undefined };
}

/** The cost of all attempts at a case. */
export const sumCost = ({ attempts }: CaseResult): number | null => sumAmounts(attempts.map(({ cost }) => cost));

/** Applies `change` to each of a case's attempts. */
export function mapAttempts(result: CaseResult, change: (attempt: Attempt) => Attempt): CaseResult {
  const shown = change(result.shown);
  const attempts = result.attempts.map((attempt) => (attempt === result.shown ? shown : change(attempt)));
  return { ...result, shown, attempts, other_attempts: result.other_attempts?.map(change) };
}
