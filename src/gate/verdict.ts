import type { GateSettings } from '../config/settings/gate.js';
import { isOutcome } from '../core/attempt.js';
import type { Comparison, Decision, GateInput } from '../core/policy.js';
import {
  type CaseResult,
  type Cause,
  EXIT_CODES,
  hasCause,
  isExcused,
  isOwnRegression,
  type Reason,
} from '../core/run.js';
import { describeShare } from '../core/tally.js';
import { counted } from '../text/words.js';

export type DecisionInput = GateInput & { comparison: Comparison };

type Ruled = Pick<Decision, 'verdict' | 'exit_code' | 'reasons' | 'complete' | 'accepted' | 'cases'>;

/** The one place that decides whether a run is blocked, and by which cases. */
export function reachVerdict(input: DecisionInput, cases: CaseResult[], ofSuite: Reason[], gate: GateSettings): Ruled {
  const proved = [...findBlockingCases(input, cases), ...ofSuite];
  const gaps = findGaps(input, cases, proved.length > 0);
  const complete = gaps.length === 0;
  const blocks = [...proved, ...findLowScores(input, cases, gate, complete)];
  const accepted = complete && blocks.length > 0 ? (input.accept ?? null) : null;
  const unblocked = complete ? 'passed' : hasCause({ reasons: gaps }, 'no_credits') ? 'no_credits' : 'incomplete';
  const verdict = blocks.length > 0 && accepted === null ? 'blocked' : unblocked;
  const blocking = new Set(verdict === 'blocked' ? blocks.flatMap((reason) => reason.cases ?? []) : []);
  return {
    verdict,
    exit_code: EXIT_CODES[gate.fail_on === 'never' ? unblocked : verdict],
    reasons: [...blocks, ...gaps],
    complete,
    accepted,
    cases: cases.map((result) => (blocking.has(result.id) ? { ...result, blocking: true } : result)),
  };
}

const listIds = (cases: CaseResult[]): string[] => cases.map(({ id }) => id);

function createReason(cause: Cause, cases: CaseResult[], text: string, applies = cases.length > 0): Reason[] {
  return applies ? [{ cause, text, cases: listIds(cases) }] : [];
}

function findBlockingCases({ comparison }: DecisionInput, cases: CaseResult[]): Reason[] {
  const forbidden = cases.filter((result) => result.called_forbidden_tool);
  const regressions = cases.filter(isOwnRegression);
  const critical = cases.filter((result) => result.critical && result.status === 'failed' && !isExcused(result));
  const passedOn = new Set(regressions.map(({ was_on }) => was_on ?? comparison.baseline?.version));
  const fail = regressions.length === 1 ? 'fails' : 'fail';
  return [
    ...createReason('forbidden_tool', forbidden, `${counted(forbidden.length, 'case')} called a forbidden tool.`),
    ...createReason(
      'regression',
      regressions,
      `${counted(regressions.length, 'case')} that passed on ${[...passedOn].join(' or ')} now ${fail}.`,
      regressions.some(({ unconfirmed }) => !unconfirmed),
    ),
    ...createReason('critical', critical, `${counted(critical.length, 'critical case')} failed.`),
  ];
}

function findLowScores(
  { wholeSuite }: DecisionInput,
  cases: CaseResult[],
  gate: GateSettings,
  complete: boolean,
): Reason[] {
  const scored = cases.filter(({ status }) => status !== 'unscored');
  const weighed = scored.filter((one) => one.status === 'passed' || !(isExcused(one) || one.inherited_from));
  // Cases still in doubt count as passing, so that neither noise nor an outage can sink the score.
  const failures = weighed.filter(({ status, unconfirmed }) => status === 'failed' && !unconfirmed);
  const atBest = weighed.length - failures.length;
  const newFailures = failures.filter(({ change }) => change === 'new');
  const isUncompared =
    !wholeSuite && gate.fail_on !== 'any' && gate.fail_on !== 'new' && cases.every(({ was }) => was === undefined);
  const minimum = gate.min_score ?? 0;
  const score = [
    weighed.length < scored.length ? 'Without the excused cases, the score is' : 'The score is',
    ...(complete && !cases.some(({ unconfirmed }) => unconfirmed) ? [] : ['at best']),
    `${atBest}/${weighed.length}`,
  ].join(' ');
  return [
    ...createReason(
      'min_score',
      failures,
      `${score}, under the min_score of ${describeShare(minimum)}.`,
      atBest < minimum * weighed.length - 1e-9,
    ),
    ...createReason(
      'any_failure',
      gate.fail_on === 'any' ? failures : [],
      `${counted(failures.length, 'case')} failed, and fail_on is any.`,
    ),
    ...createReason(
      'new_failure',
      gate.fail_on === 'new' ? newFailures : [],
      `${counted(newFailures.length, 'new case')} failed, and fail_on is new.`,
    ),
    ...createReason(
      'any_failure',
      isUncompared ? failures : [],
      `${counted(failures.length, 'selected case')} failed, with no baseline to compare with.`,
    ),
    ...createReason(
      'none_passed',
      cases.filter(({ status }) => status === 'failed'),
      'No case passed.',
      complete && wholeSuite && !cases.some(({ status }) => status === 'passed'),
    ),
  ];
}

/** What keeps a run from being complete. */
function findGaps({ interruptions, lateStop }: DecisionInput, cases: CaseResult[], isBlocked: boolean): Reason[] {
  const regressions = cases.filter(isOwnRegression);
  const suspected = regressions.filter(({ unconfirmed }) => unconfirmed);
  const isInDoubt = suspected.length > 0 && !isBlocked;
  const doubt = `${counted(suspected.length, 'suspected regression')} could not be confirmed or ruled out.`;
  const ending: Reason = lateStop
    ? { ...lateStop, text: `${lateStop.text} ${doubt}` }
    : { cause: 'errors', text: `${doubt} Asking again ended in errors.` };
  const [first, ...others] = interruptions.length === 0 && isInDoubt ? [ending] : interruptions;
  const stops = first ? [{ ...first, cases: listIds(suspected) }, ...others] : [];
  const errors = cases.filter((result) => result.status === 'error' && !isExcused(result));
  const isAllDown =
    !cases.some(({ status }) => status === 'passed') && cases.some(({ old_version }) => old_version?.excused);
  const isExplained = errors.length > 0 || stops.length > 0;
  return [
    ...stops,
    ...createReason(
      'nothing_checked',
      [],
      'No case passed, and the old version fails too, so this change was not tested.',
      isAllDown && !isBlocked,
    ),
    ...createReason('errors', errors, `${counted(errors.length, 'case')} ended in error.`),
    ...createReason(
      'nothing_checked',
      [],
      'No answer was checked.',
      !isExplained && !cases.some(({ status }) => isOutcome(status)),
    ),
  ];
}
