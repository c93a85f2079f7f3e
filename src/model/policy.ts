import type { Answer, Attempt, Outcome } from './attempt.js';
import type { Case } from './case.js';
import type { Reason, Run } from './run.js';

/** The earlier runs that a run is measured against: as rows of the index while they are chosen, then whole. */
export interface Comparison<Earlier = Run> {
  baseline?: Earlier;
  /** Releases after the baseline that fixed a case, oldest first. */
  fixedSince: Earlier[];
  /** For a preview: blocked releases whose regressions are not its own. */
  inheritsFrom: Earlier[];
  /** For a rollback: the release that it replaces. */
  replaces?: Earlier;
}

/** What the history says about one case. */
export interface CaseBaseline {
  /** Absent for a new case. */
  was?: Outcome;
  /** The version on which it was so. */
  version?: string;
  passHistory: string;
  edited: boolean;
  answers?: Answer[];
  inheritedFrom?: string;
  newer: boolean;
}

/** One case in a run that is under way: what it is compared with, and its attempts so far. */
export interface CaseRun {
  testCase: Case;
  baseline: CaseBaseline;
  attempts: Attempt[];
}

export interface GateInput {
  cases: CaseRun[];
  comparison: Comparison;
  wholeSuite: boolean;
  /** What cut the run short or casts doubt on it. */
  interruptions: Reason[];
  /** What ended the asking after each case had its first attempt. It matters only if the verdict is left in doubt. */
  lateStop?: Reason;
  accept?: string;
}

export type Decision = Pick<
  Run,
  | 'verdict'
  | 'exit_code'
  | 'reasons'
  | 'complete'
  | 'accepted'
  | 'score'
  | 'regressions'
  | 'fixes'
  | 'baseline'
  | 'baseline_run'
  | 'rollback'
  | 'removed'
  | 'removed_passing'
  | 'warnings'
  | 'cases'
>;

/** The rules of the gate. Both methods are pure. */
export interface Policy {
  /** Once each case has had an attempt: those to ask again, side by side. None when nothing is left to learn. */
  next(cases: CaseRun[]): CaseRun[];
  decide(input: GateInput): Decision;
}
