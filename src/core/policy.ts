import type { Answer, Attempt, Outcome } from './attempt.js';
import type { Case } from './case.js';
import type { Credits } from './credits.js';
import type { Reason, Run } from './run.js';
import type { Doubt, Tally } from './tally.js';

/** The earlier runs that a run is measured against: as rows of the index while they are chosen, then whole. */
export interface Comparison<Earlier = Run> {
  baseline?: Earlier;
  /** Releases after the baseline, oldest first: the latest with results, and those that fixed a case. */
  since: Earlier[];
  /** For a preview: blocked releases whose regressions are not its own. */
  inheritsFrom: Earlier[];
  /** For a rollback: the release that it replaces. */
  replaces?: Earlier;
  /** The latest earlier run of this same deployment. */
  rerunOf?: Earlier;
  /** Ids of cases that have been seen to pass since the releases of `inheritsFrom`. */
  recovered?: string[];
}

/** What the history says about one case. */
export interface CaseBaseline {
  /** Absent for a new case. */
  was?: Outcome;
  /** The version on which it was so. */
  version?: string;
  passHistory: string;
  /** Its attempts in releases. Empty for a new or edited case. */
  record: Tally;
  doubt?: Doubt;
  /** It blocked a run, and has not been seen to recover. */
  block?: { since: string; isSameDeployment: boolean };
  edited: boolean;
  answers?: Answer[];
  /** The attempt that stood for it. */
  shown?: Attempt;
  inheritedFrom?: string;
  /** The live release on which it regressed, whether or not that was confirmed. */
  suspectedOn?: string;
  newer: boolean;
}

/** One case in a run that is under way: what it is compared with, and its attempts so far. */
export interface CaseRun {
  testCase: Case;
  baseline: CaseBaseline;
  attempts: Attempt[];
  /** Attempts that an outage or a cold start spoilt. They are no evidence. */
  setAside: Attempt[];
  /** Attempts at `agent.baseline_url`. */
  onOldVersion: Attempt[];
}

/** One attempt to be made. */
export interface Question {
  caseRun: CaseRun;
  ofOldVersion?: boolean;
}

export interface GateInput {
  /** The version under test, or the label that it is expected to get. */
  label: string;
  isPreview: boolean;
  unit: Credits['unit'];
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
  | 'measures'
  | 'recovered'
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

/** The rules of the gate for the cases of one run. Both methods only read those cases' attempts and history. */
export interface Policy {
  /** Once each case has had an attempt: what to ask next, side by side. Nothing when nothing is left to learn. */
  next(): Question[];
  decide(input: GateInput): Decision;
}
