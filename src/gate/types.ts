import type { GateSettings } from '../config/settings/gate.js';
import type { Acceptance } from '../core/acceptance.js';
import type { Asking, Attempt, Turn } from '../core/attempt.js';
import type { Assertion, Case } from '../core/case.js';
import type { Credits } from '../core/credits.js';
import type { Ground, Notice } from '../core/reasons.js';
import type { Deployment, Reason, Run } from '../core/run.js';
import type { CaseStates } from '../core/state.js';

/** An earlier run, with what it left to remember. */
export interface RememberedRun {
  run: Run;
  states: CaseStates;
}

/** What a run is measured against. */
export interface Comparison {
  states: CaseStates;
  baseline?: Run;
  /** By case id: a conversation in which the case did as its state says. */
  answers: Map<string, Turn[]>;
  /** For a preview: blocked releases whose losses are not its own. */
  inheritsFrom: RememberedRun[];
  /** For a rollback: the release that it replaces. */
  replaces?: Run;
  /** The latest verdict on this same build. */
  rerunOf?: RememberedRun;
  /** What rates answers differently than in the baseline. */
  changed: { judge?: boolean; matching?: boolean };
}

/** All that the gate knows before the first attempt. */
export interface GateInput extends Pick<Deployment, 'kind' | 'whole_suite'> {
  cases: Case[];
  comparison: Comparison;
  settings: { gate: GateSettings; concurrency: number; credits: Pick<Credits, 'unit'> };
  /** The version under test, or the label that it is expected to get. */
  version: string;
  /** Whether there is an `agent.baseline_url` to ask. */
  hasOldVersion?: boolean;
  /** Nothing in the settings shows that the agent's replies would show a tool call. */
  mayHideTools?: boolean;
  acceptances?: Acceptance[];
  /** The reason given with `--accept`, which covers whatever this run shows. */
  accept?: string;
  /** Ids of the cases that a pull request takes away, wholly or in part, and that cannot be run once more. */
  unrunnable?: string[];
}

/** One line of a run's log. */
export interface LoggedAttempt {
  id: string;
  attempt: Attempt;
}

/** Which of the judge's ratings are checked by rating the same answer again. */
export type Rerating = 'failures' | 'all';

/** One attempt to be made. */
export interface Question {
  testCase: Case;
  asked: Asking;
  /** From 1, among the case's attempts in this run. */
  number: number;
  /** The version that the case's state is from. Absent for a new case. */
  knownOn?: string;
  isExpectedToPass: boolean;
  ratesAgain?: Rerating;
  /** In place of asking the agent: an assertion to run on the baseline's answer. */
  stored?: { assertion: Assertion; turns: Turn[] };
  /** It is left for the next round if answers are failing when its turn comes, so that a fresh question remains. */
  isReserve?: boolean;
}

/** Questions to ask side by side, after the pause that they name. */
export interface Round {
  questions: Question[];
  /** These are the attempts that every run makes. */
  isRequired: boolean;
}

/** What happened to a run, apart from its attempts. */
export interface RunEnding {
  /** Why nothing more could be bought. */
  stop?: Reason;
  /** What casts doubt on the whole run. */
  interruptions: Reason[];
}

export interface Decision
  extends Pick<
    Run,
    | 'verdict'
    | 'exit_code'
    | 'complete'
    | 'accepted'
    | 'score'
    | 'measures'
    | 'trade'
    | 'recovered'
    | 'regressions'
    | 'fixes'
    | 'baseline'
    | 'baseline_run'
    | 'baseline_score'
    | 'rollback'
    | 'removed'
    | 'removed_passing'
    | 'cases'
  > {
  grounds: Ground[];
  notices: Notice[];
  states: CaseStates;
}

/** How often one case may be asked. */
export interface Plan {
  testCase: Case;
  required: number;
  warmUp: number;
  /** The further attempts that noise calls for, on average. */
  retries: number;
  most: number;
  /** The most times that its answers are rated again. */
  furtherRatings: number;
}
