import { isWide } from '../core/acceptance.js';
import { isOutcome } from '../core/attempt.js';
import { onlyForbids } from '../core/case.js';
import type { Ground } from '../core/reasons.js';
import { EXIT_CODES, isOwnRegression, type Trade } from '../core/run.js';
import { type Assessment, isProvedLoss, isStillBlocked } from './assessment.js';
import type { Gate } from './gate.js';
import { countMissing } from './log.js';
import { measureDrop, type RunAssessment } from './suite.js';
import type { Decision, RunEnding } from './types.js';

type Ruling = Pick<Decision, 'verdict' | 'exit_code' | 'grounds' | 'complete' | 'accepted'> & {
  /** Ids of the cases that block the run. */
  blocking: Set<string>;
  /** `--accept` let it through. */
  isAccepted: boolean;
};

export const listIds = (cases: Assessment[]): string[] => cases.map(({ subject }) => subject.testCase.id);
const when = (applies: unknown, ground: Ground): Ground[] => (applies ? [ground] : []);

/** The one place that decides whether a run is blocked, and by which cases. */
export function reachVerdict(
  gate: Gate,
  run: RunAssessment,
  ending: RunEnding,
  trade: Trade,
  ofMeasures: Ground[],
): Ruling {
  const { accept, acceptances = [], settings } = gate;
  const acceptedCauses = new Set<string>(acceptances.flatMap(({ causes }) => causes));
  const isCovered = ({ cause }: Ground): boolean => acceptedCauses.has(cause);
  const proved = [
    ...findLosses(run, trade),
    ...findTakenAway(gate, run),
    ...ofMeasures.filter((ground) => !isCovered(ground)),
  ];
  const gaps = findGaps(run, ending, proved.length > 0);
  const complete = gaps.length === 0;
  const blocks = [...proved, ...findLowScores(gate, run, complete)];

  const isAccepted = complete && blocks.length > 0 && accept !== undefined;
  const isShort = gaps.some((gap) => 'stop' in gap && gap.stop?.cause === 'no_credits');
  const unblocked = complete ? 'passed' : isShort ? 'no_credits' : 'incomplete';
  const verdict = blocks.length > 0 && !isAccepted ? 'blocked' : unblocked;
  const excused = run.cases.filter(({ excuse, change }) => excuse?.kind === 'accepted' && change === 'regressed');
  const covered = [...when(excused.length, describeRegressions(excused)), ...ofMeasures.filter(isCovered)];
  const isInUse =
    covered.length > 0 ||
    acceptedCauses.has('taken_away') ||
    acceptances.some(isWide) ||
    run.cases.some(({ excuse, status }) => excuse?.kind === 'accepted' && status === 'failed');
  const given = [...(isAccepted ? [accept] : []), ...(isInUse ? acceptances.map(({ reason }) => reason) : [])];
  return {
    verdict,
    exit_code: EXIT_CODES[settings.gate.fail_on === 'never' ? unblocked : verdict],
    grounds: [...blocks, ...gaps, ...(verdict === 'passed' ? covered : [])],
    complete,
    accepted: verdict === 'passed' && given.length > 0 ? given.join('; ') : null,
    isAccepted,
    blocking: new Set(verdict === 'blocked' ? blocks.flatMap(({ cases }) => cases) : []),
  };
}

function describeRegressions(cases: Assessment[]): Ground {
  const whole = cases.filter(({ subject, test }) => subject.was === 'passed' || test?.guard === undefined);
  const passedOn = [...new Set(whole.flatMap(({ subject }) => subject.state?.version ?? []))];
  return { cause: 'regression', cases: listIds(cases), passedOn, guarded: cases.length - whole.length };
}

function findLosses({ cases, drop }: RunAssessment, trade: Trade): Ground[] {
  const forbidden = cases.filter(({ blocksOnSight }) => blocksOnSight === 'forbidden');
  const critical = cases.filter(({ blocksOnSight, subject }) => blocksOnSight && subject.testCase.critical);
  const regressions = cases.filter(isOwnRegression);
  const isProved = regressions.some(isProvedLoss);
  const isWorse = trade.net === 'worse';
  const lost = drop.stumbled.filter(({ status }) => status === 'failed');
  return [
    ...when(forbidden.length, { cause: 'forbidden_tool', cases: listIds(forbidden) }),
    ...when(isProved, describeRegressions(regressions)),
    ...when(critical.length, { cause: 'critical', cases: listIds(critical) }),
    ...when(drop.blocks && (isWorse || !isProved), {
      cause: isWorse ? 'broad_drop' : 'trade',
      cases: listIds(isWorse || lost.length === 0 ? drop.stumbled : lost),
      drop: measureDrop(drop),
    }),
  ];
}

/** What a pull request takes away has to be seen to find nothing. */
function findTakenAway({ unrunnable = [], acceptances = [] }: Gate, { cases }: RunAssessment): Ground[] {
  const inError = cases.filter(({ subject, status }) => subject.testCase.isHeld && status === 'error');
  const unseen = [...unrunnable, ...listIds(inError)].filter(
    (id) => !acceptances.some((one) => Object.hasOwn(one.cases, id)),
  );
  return when(unseen.length, { cause: 'taken_away', cases: unseen });
}

function findLowScores(gate: Gate, run: RunAssessment, complete: boolean): Ground[] {
  const { fail_on, min_score: minimum = 0 } = gate.settings.gate;
  const cases = run.cases.filter(({ subject }) => !subject.testCase.isHeld);
  const scored = cases.filter(({ status }) => status !== 'unscored');
  const weighed = scored.filter(({ status, excuse }) => status === 'passed' || !excuse);
  // Cases still in doubt count as passing, so that neither noise nor an outage can sink the score.
  const failures = weighed.filter(({ status, isUnconfirmed }) => status === 'failed' && !isUnconfirmed);
  const newFailures = failures.filter(({ change }) => change === 'new');
  const [passed, total] = [weighed.length - failures.length, weighed.length];
  const isFirst = cases.every(({ subject }) => subject.was === undefined);
  const isUncompared = !gate.whole_suite && isFirst && fail_on !== 'any' && fail_on !== 'new';

  const passing = cases.filter(({ status }) => status === 'passed');
  const isBan = ({ subject }: Assessment): boolean => onlyForbids(subject.testCase);
  // Any answer at all passes a ban, so bans alone do not make a baseline.
  const exceptBans = passing.length > 0 && !gate.comparison.baseline && passing.every(isBan) && !failures.every(isBan);
  return [
    ...when(passed < minimum * total - 1e-9, {
      ...{ cause: 'min_score', cases: listIds(failures), passed, total, minimum },
      omitsExcused: total < scored.length,
      isAtBest: !complete || cases.some(({ isUnconfirmed }) => isUnconfirmed),
    }),
    ...when(failures.length > 0 && (fail_on === 'any' || isUncompared), {
      cause: 'any_failure',
      cases: listIds(failures),
      isUncompared,
    }),
    ...when(newFailures.length > 0 && fail_on === 'new', { cause: 'new_failure', cases: listIds(newFailures) }),
    ...when(complete && gate.whole_suite && (passing.length === 0 || exceptBans), {
      cause: 'none_passed',
      cases: listIds(cases.filter(({ status }) => status === 'failed')),
      exceptBans,
    }),
  ];
}

const isChecked = ({ status, attempts: [first] }: Assessment): boolean =>
  status !== 'error' && !first?.checks.some((check) => check.status === 'error');

/** What keeps a run from being complete. A stop after each case has had its attempts matters only if it leaves a doubt. */
function findGaps({ cases, drop }: RunAssessment, { stop, interruptions }: RunEnding, isBlocked: boolean): Ground[] {
  const suspected = cases.filter((one) => (isOwnRegression(one) && one.isUnconfirmed) || isStillBlocked(one));
  const lacksAttempts = cases.some((one) => countMissing(one) > 0 || one.status === 'not_run' || !isChecked(one));
  const [first, ...others] = [
    ...(stop && (lacksAttempts || stop.cause === 'cancelled') ? [stop] : []),
    ...interruptions,
  ];
  const isInDoubt = (suspected.length > 0 || drop.isStillBlocked) && !isBlocked;
  const stops: Ground[] = first
    ? [first, ...others].map((each) => ({
        cause: 'interrupted',
        stop: each,
        cases: each === first ? listIds(suspected) : [],
      }))
    : when(isInDoubt, { cause: 'in_doubt', stop, cases: listIds(suspected) });
  const errors = cases.filter(
    ({ status, excuse, subject }) => status === 'error' && !excuse && !subject.testCase.isHeld,
  );
  const isAllDown =
    !cases.some(({ status }) => status === 'passed') && cases.some(({ excuse }) => excuse?.kind === 'old_version');
  const isUnexplained = errors.length + stops.length === 0 && !cases.some(({ status }) => isOutcome(status));
  return [
    ...stops,
    ...when((isAllDown && !isBlocked) || isUnexplained, {
      cause: 'nothing_checked',
      cases: [],
      oldVersionFailsToo: isAllDown,
    }),
    ...when(errors.length, { cause: 'errors', cases: listIds(errors) }),
  ];
}
