import type { GateSettings } from '../settings/schema.js';
import { counted } from '../text/count.js';
import type { BroadDrop } from './broad-drop.js';
import { isOutcome } from './precedent.js';
import { type CaseResult, type Cause, isOwnRegression, type RunRecord, type Verdict } from './record.js';

export interface Reason {
  cause: Cause;
  text: string;
}

export interface Facts {
  cases: CaseResult[];
  wholeSuite: boolean;
  baseline: string | null;
  /** The versions on which the regressed cases last passed. */
  passedOn: string[];
  broadDrop?: BroadDrop;
  /** What cut the run short or casts doubt on it. */
  interruptions: Reason[];
  accept?: string;
}

export type Decision = Pick<RunRecord, 'verdict' | 'exit_code' | 'reasons' | 'causes' | 'complete' | 'accepted'>;

export const EXIT_CODES: Record<Verdict, number> = {
  passed: 0,
  skipped: 0,
  blocked: 1,
  invalid: 2,
  no_credits: 3,
  incomplete: 4,
};

export function decide(facts: Facts, gate: GateSettings): Decision {
  const gaps = [...facts.interruptions, ...gapsIn(facts)];
  const complete = gaps.length === 0;
  const blocks = blocksIn(facts, gate, complete);
  const accepted = complete && blocks.length > 0 ? (facts.accept ?? null) : null;
  const unblocked = complete
    ? 'passed'
    : gaps.some(({ cause }) => cause === 'no_credits')
      ? 'no_credits'
      : 'incomplete';
  const verdict = blocks.length > 0 && accepted === null ? 'blocked' : unblocked;
  const reasons = [...blocks, ...gaps];
  return {
    verdict,
    exit_code: EXIT_CODES[gate.fail_on === 'never' ? unblocked : verdict],
    reasons: reasons.map(({ text }) => text),
    causes: reasons.map(({ cause }) => cause),
    complete,
    accepted,
  };
}

const isExcused = (result: CaseResult): boolean => result.known_failure !== undefined || result.newer === true;

const reason = (applies: boolean, cause: Cause, text: string): Reason[] => (applies ? [{ cause, text }] : []);

function blocksIn(facts: Facts, gate: GateSettings, complete: boolean): Reason[] {
  const { cases, broadDrop } = facts;
  const count = (test: (result: CaseResult) => unknown): number => cases.filter(test).length;
  // A failure that confirming has yet to bear out may be noise.
  const isOwnFailure = (result: CaseResult): boolean =>
    result.status === 'failed' && !isExcused(result) && !result.inherited_from && !result.unconfirmed;

  const regressions = count((result) => isOwnRegression(result) && !result.unconfirmed);
  const forbidden = count((result) => result.called_forbidden_tool);
  const critical = count((result) => result.critical && result.status === 'failed' && !isExcused(result));
  const failures = count(isOwnFailure);
  // Cases still in doubt count as passing, so that an outage cannot sink the score.
  const weighed = count(
    (one) => one.status !== 'unscored' && (one.status === 'passed' || !(isExcused(one) || one.inherited_from)),
  );
  const atBest = weighed - failures;
  const minimum = gate.min_score ?? 0;
  const score = [
    weighed < count(({ status }) => status !== 'unscored') ? 'Without the excused cases, the score is' : 'The score is',
    ...(complete && count(({ unconfirmed }) => unconfirmed) === 0 ? [] : ['at best']),
    `${atBest}/${weighed}`,
  ].join(' ');

  return [
    ...reason(forbidden > 0, 'forbidden_tool', `${counted(forbidden, 'case')} called a forbidden tool.`),
    ...reason(regressions > 0, 'regression', describeRegressions(facts)),
    ...reason(critical > 0, 'critical', `${counted(critical, 'critical case')} failed.`),
    ...reason(
      broadDrop !== undefined,
      'broad_drop',
      `A broad drop: ${broadDrop?.failed} of the ${broadDrop?.of} cases that passed on ${facts.baseline} failed their first attempt, more than their history makes plausible.`,
    ),
    ...reason(
      atBest < minimum * weighed - 1e-9,
      'min_score',
      `${score}, under the min_score of ${Number((minimum * 100).toFixed(2))}%.`,
    ),
    ...reason(
      gate.fail_on === 'any' && failures > 0,
      'any_failure',
      `${counted(failures, 'case')} failed, and fail_on is any.`,
    ),
    ...reason(
      complete && facts.wholeSuite && count(({ status }) => status === 'passed') === 0,
      'none_passed',
      'No case passed.',
    ),
  ];
}

function describeRegressions({ cases, passedOn }: Facts): string {
  const regressions = cases.filter(isOwnRegression).length;
  return `${counted(regressions, 'case')} that passed on ${passedOn.join(' or ')} now ${regressions === 1 ? 'fails' : 'fail'}.`;
}

function gapsIn({ cases, interruptions }: Facts): Reason[] {
  const errors = cases.filter((result) => result.status === 'error' && !isExcused(result)).length;
  const explained = errors > 0 || interruptions.length > 0;
  return [
    ...reason(errors > 0, 'errors', `${counted(errors, 'case')} ended in error.`),
    ...reason(
      !explained && !cases.some(({ status }) => isOutcome(status)),
      'nothing_checked',
      'No answer was checked.',
    ),
  ];
}
