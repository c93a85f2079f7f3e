import type { PlannedCase } from '../checks/plan.js';
import { type Ruling, ruleOnFix, ruleOnRegression } from './confirming.js';
import { isOutcome, type Precedent } from './precedent.js';
import type { CaseStatus, Change, CheckResult, Exchange } from './record.js';
import { tallyOf, trackOf } from './track.js';

/** One conversation with the agent, checked. */
export interface Attempt {
  status: CaseStatus;
  reason?: string;
  checks: CheckResult[];
  /** The turns that were answered. */
  turns: Exchange[];
  calledForbiddenTool: boolean;
  sawToolCall: boolean;
  cost: number | null;
}

/** One case in one run: what it is compared with, and its attempts so far. */
export interface Trial extends PlannedCase {
  /** False when no check can give it a score. */
  scorable: boolean;
  precedent: Precedent;
  maxAttempts: number;
  /** Whether a first pass has to be borne out, as a fix does. */
  confirmsNew: boolean;
  attempts: Attempt[];
}

export interface Settlement {
  status: CaseStatus;
  change: Change;
  /** More attempts are needed to tell whether the change holds. */
  unconfirmed: boolean;
}

export const trackOfTrial = ({ attempts }: Trial): string => trackOf(attempts.map(({ status }) => status));

/** Whether a failure of this case can be laid at this run's door. */
export const answersFor = ({ testCase, precedent }: Trial): boolean =>
  testCase.known_failure === undefined && precedent.inheritedFrom === undefined && !precedent.newer;

/** Where a case stands after its attempts so far. */
export function settle(trial: Trial): Settlement {
  const { testCase, precedent, attempts } = trial;
  const first = attempts[0]?.status ?? (trial.scorable ? 'not_run' : 'unscored');
  const isDamning = ({ status, calledForbiddenTool }: Attempt): boolean =>
    calledForbiddenTool || (testCase.critical && status === 'failed');
  const status = attempts.some(isDamning) ? 'failed' : first;

  if (precedent.was === undefined) {
    const ruling = trial.confirmsNew && status === 'passed' ? ruleOn(trial, 'fixed') : 'holds';
    return { status: ruling === 'dropped' ? 'failed' : status, change: 'new', unconfirmed: ruling === 'unclear' };
  }
  if (!isOutcome(status) || status === precedent.was) {
    return { status, change: status === first ? 'unchanged' : 'flaky', unconfirmed: false };
  }
  const change = status === 'failed' ? 'regressed' : 'fixed';
  const needsNoProof = status === 'failed' && (attempts.some(isDamning) || !answersFor(trial));
  const ruling = needsNoProof ? 'holds' : ruleOn(trial, change);
  if (ruling === 'dropped') return { status: precedent.was, change: 'flaky', unconfirmed: false };
  return { status, change, unconfirmed: ruling === 'unclear' };
}

function ruleOn(trial: Trial, change: 'regressed' | 'fixed'): Ruling {
  const tally = tallyOf(trackOfTrial(trial));
  const ruling = change === 'fixed' ? ruleOnFix(tally) : ruleOnRegression(tally, trial.precedent.track);
  if (ruling !== 'unclear' || trial.attempts.length < trial.maxAttempts) return ruling;
  // The majority decides, where it would stand whatever the attempts in error hide.
  const lead = change === 'fixed' ? tally.passes - tally.failures : tally.failures - tally.passes;
  const errors = trial.attempts.length - tally.passes - tally.failures;
  return lead > errors ? 'holds' : lead + errors <= 0 ? 'dropped' : 'unclear';
}
