import { type Attempt, type CaseStatus, isOutcome } from '../model/attempt.js';
import { type Case, isScorable } from '../model/case.js';
import type { CaseRun } from '../model/policy.js';
import type { Change } from '../model/run.js';
import type { GateSettings } from '../model/settings/gate.js';

const REMEMBERED_ATTEMPTS = 30;

export interface Tally {
  passes: number;
  failures: number;
}

/** Attempts as a pass history: `p` for a pass, `f` for a failure. An error is neither. */
export const toPassHistory = (outcomes: CaseStatus[]): string =>
  outcomes.map((status) => (status === 'passed' ? 'p' : status === 'failed' ? 'f' : '')).join('');

export function countOutcomes(passHistory: string): Tally {
  const passes = passHistory.replaceAll('f', '').length;
  return { passes, failures: passHistory.length - passes };
}

/** The failures of a case that had never passed say nothing about its noise once it is fixed. */
export function extendPassHistory(passHistory: string, attempts: string, fixed: boolean): string {
  return `${fixed && !passHistory.includes('p') ? '' : passHistory}${attempts}`.slice(-REMEMBERED_ATTEMPTS);
}

export type Ruling = 'holds' | 'dropped' | 'unclear';

/** Enough to block on, so no more is spent on confirming. */
export const ENOUGH_REGRESSIONS = 3;

/** A case is stable once it has this many attempts on record, none of them a failure. */
const STABLE_AFTER = 8;

/**
 * What a failure means depends on the case's pass history. In a stable case a few failures are news, however many passes lie
 * between them. A case that is known to fail now and then has to fail nearly every time. The numbers are tuned
 * with `npm run bench:noise`.
 */
export function ruleOnRegression({ passes, failures }: Tally, passHistory: string): Ruling {
  const known = countOutcomes(passHistory);
  if (known.failures > 0) return ruling(failures - passes >= 9, passes >= failures || passes >= 4);
  if (known.passes >= STABLE_AFTER) return ruling(failures >= 6, passes - failures >= 3);
  return ruling(failures - passes >= 6, passes > failures || passes >= 4);
}

export function ruleOnFix({ passes, failures }: Tally): Ruling {
  return ruling(passes - failures >= 3, failures > passes);
}

const ruling = (holds: boolean, dropped: boolean): Ruling => (holds ? 'holds' : dropped ? 'dropped' : 'unclear');

export interface Settlement {
  status: CaseStatus;
  change: Change;
  /** More attempts are needed to tell whether the change holds. */
  unconfirmed: boolean;
}

export const listOutcomes = ({ attempts }: CaseRun): string => toPassHistory(attempts.map(({ status }) => status));

/** Whether a failure of this case can be laid at this run's door. */
export const isAnswerable = ({ testCase, baseline }: CaseRun): boolean =>
  testCase.known_failure === undefined && baseline.inheritedFrom === undefined && !baseline.newer;

/** Where a case stands after its attempts so far. */
export function settle(caseRun: CaseRun, gate: GateSettings): Settlement {
  const { testCase, baseline, attempts } = caseRun;
  const first = attempts[0]?.status ?? (isScorable(testCase) ? 'not_run' : 'unscored');
  const isDamning = ({ status, called_forbidden_tool }: Attempt): boolean =>
    called_forbidden_tool === true || (testCase.critical && status === 'failed');
  const status = attempts.some(isDamning) ? 'failed' : first;

  if (baseline.was === undefined) {
    const ruling = gate.confirm_new && status === 'passed' ? ruleOn(caseRun, 'fixed', gate) : 'holds';
    return { status: ruling === 'dropped' ? 'failed' : status, change: 'new', unconfirmed: ruling === 'unclear' };
  }
  if (!isOutcome(status) || status === baseline.was) {
    return { status, change: status === first ? 'unchanged' : 'flaky', unconfirmed: false };
  }
  const change = status === 'failed' ? 'regressed' : 'fixed';
  const needsNoProof = status === 'failed' && (attempts.some(isDamning) || !isAnswerable(caseRun));
  const ruling = needsNoProof ? 'holds' : ruleOn(caseRun, change, gate);
  if (ruling === 'dropped') return { status: baseline.was, change: 'flaky', unconfirmed: false };
  return { status, change, unconfirmed: ruling === 'unclear' };
}

function ruleOn(caseRun: CaseRun, change: 'regressed' | 'fixed', gate: GateSettings): Ruling {
  const tally = countOutcomes(listOutcomes(caseRun));
  const ruling = change === 'fixed' ? ruleOnFix(tally) : ruleOnRegression(tally, caseRun.baseline.passHistory);
  if (ruling !== 'unclear' || caseRun.attempts.length < limitAttempts(caseRun.testCase, gate)) return ruling;
  // The majority decides, where it would stand whatever the attempts in error hide.
  const lead = change === 'fixed' ? tally.passes - tally.failures : tally.failures - tally.passes;
  const errors = caseRun.attempts.length - tally.passes - tally.failures;
  return lead > errors ? 'holds' : lead + errors <= 0 ? 'dropped' : 'unclear';
}

export const limitAttempts = ({ ask_once }: Case, gate: GateSettings): number => (ask_once ? 1 : gate.max_attempts);
