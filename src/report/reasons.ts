import { describeAmount } from '../core/credits.js';
import type { Drop, Ground, Notice, Shift } from '../core/reasons.js';
import type { Reason } from '../core/run.js';
import { describeShare, describeWholePercent, sizeTally } from '../core/tally.js';
import { counted } from '../text/words.js';

// What the gate found, in whole sentences. None quotes a reply.

const CASES_NAMED = 5;

const agree = (count: number, one: string, many: string): string => (count === 1 ? one : many);

const nameCases = (ids: string[]): string =>
  `${counted(ids.length, 'case')} (${ids.toSorted().slice(0, CASES_NAMED).join(', ')}${ids.length > CASES_NAMED ? ', …' : ''})`;

const describeDrop = ({ passing, stumbled, before, now }: Drop): string =>
  `${stumbled} of the ${passing} cases that usually pass failed an attempt, and their pass rate fell from ${describeWholePercent(before)} to ${describeWholePercent(now)}`;

function describeShift({ measure, unit, before, now }: Shift): string {
  const isCost = measure === 'cost_increase';
  const show = (value: number): string => (isCost ? describeAmount(value, unit) : `${Math.round(value)} ms`);
  const size = before > 0 ? ` by ${describeWholePercent(Math.abs(now / before - 1))}` : '';
  return `${isCost ? 'Cost' : 'Latency'} ${now > before ? 'rose' : 'fell'}${size}, from ${show(before)} to ${show(now)} a case`;
}

function writeGround(ground: Ground): string {
  const count = ground.cases.length;
  switch (ground.cause) {
    case 'forbidden_tool':
      return `${counted(count, 'case')} called a forbidden tool.`;
    case 'critical':
      return `${counted(count, 'critical case')} failed.`;
    case 'new_failure':
      return `${counted(count, 'new case')} failed, and fail_on is new.`;
    case 'errors':
      return `${counted(count, 'case')} ended in error.`;
    case 'taken_away':
      return `This change takes away checks that cannot be run once more, in ${nameCases(ground.cases)}.`;
    case 'regression': {
      const { passedOn, guarded } = ground;
      const whole = count - guarded;
      const parts = [
        whole > 0 &&
          `${counted(whole, 'case')} that passed on ${passedOn.join(' or ')} now ${agree(whole, 'fails', 'fail')}`,
        guarded > 0 &&
          `${counted(guarded, 'failing case')} now also ${agree(guarded, 'fails', 'fail')} a check that had held`,
      ];
      return `${parts.filter(Boolean).join(', and ')}.`;
    }
    case 'broad_drop':
      return `A broad drop: ${describeDrop(ground.drop)}.`;
    case 'trade':
      return `The suite is no worse as a whole, but ${describeDrop(ground.drop)}.`;
    case 'cost_increase':
    case 'latency_increase':
      return `${describeShift(ground.shift)}, over the max_${ground.cause} of ${describeShare(ground.limit)}.`;
    case 'error_increase': {
      const { before, now } = ground;
      return `Server errors rose: ${now.failures} of ${sizeTally(now)} attempts met one, against ${before.failures} of ${sizeTally(before)} before.`;
    }
    case 'min_score': {
      const { omitsExcused, isAtBest, passed, total, minimum } = ground;
      const subject = omitsExcused ? 'Without the excused cases, the score' : 'The score';
      return `${subject} is ${isAtBest ? 'at best ' : ''}${passed}/${total}, under the min_score of ${describeShare(minimum)}.`;
    }
    case 'any_failure':
      return ground.isUncompared
        ? `${counted(count, 'selected case')} failed, with no baseline to compare with.`
        : `${counted(count, 'case')} failed, and fail_on is any.`;
    case 'none_passed':
      return ground.exceptBans
        ? 'Only cases that forbid something passed, which shows no working agent.'
        : 'No case passed.';
    case 'nothing_checked':
      return ground.oldVersionFailsToo
        ? 'No case passed, and the old version fails too, so this change was not tested.'
        : 'No answer was checked.';
    case 'in_doubt': {
      const doubt = `${count > 0 ? counted(count, 'suspected regression') : 'A suspected drop'} could not be confirmed or ruled out.`;
      return ground.stop ? `${ground.stop.text} ${doubt}` : `${doubt} Asking again ended in errors.`;
    }
    case 'interrupted':
      return ground.stop.text;
  }
}

export function describeGround(ground: Ground): Reason {
  const isStop = ground.cause === 'in_doubt' || ground.cause === 'interrupted';
  return {
    cause: isStop ? (ground.stop?.cause ?? 'errors') : ground.cause,
    text: writeGround(ground),
    cases: ground.cases,
  };
}

const describeWait = (ms: number): string => `a wait of ${Math.round(ms / 1000)} s`;

export function describeNotice(notice: Notice): string | string[] {
  switch (notice.kind) {
    case 'outage':
      return `The agent had an outage: different questions failed together, and passed ${notice.waitedMs > 0 ? `after ${describeWait(notice.waitedMs)}` : 'when asked again'}. ${counted(notice.setAside, 'attempt was', 'attempts were')} set aside.`;
    case 'lasting_outage':
      return `Different questions failed together, as in an outage, and still did after ${describeWait(notice.waitedMs)}.`;
    case 'cold_start':
      return `The agent was slow to start: ${counted(notice.setAside, 'answer was', 'answers were')} set aside, and came in time when asked again.`;
    case 'possible_drop':
      return `The suite may have dropped, which is not proved: ${describeDrop(notice.drop)}.`;
    case 'inherited_drop':
      return `A broad drop is inherited from ${notice.version}, so it does not block this run.`;
    case 'drop_on_old_version':
      return 'The old version shows the same drop, so its cause is not this change.';
    case 'shift':
      return `${describeShift(notice.shift)}.`;
    case 'cost_unknown':
      return 'max_cost_increase cannot be held where the cost of an answer is unknown. Set agent.price or agent.reply.cost.';
    case 'changed_measure': {
      const { measure, cases, unsure } = notice;
      const what =
        measure === 'judge' ? 'The judge has changed' : "agent-gate's matching of text has changed since the baseline";
      return [
        cases.length > 0 &&
          `${what}, and now also fails the baseline's stored answers in ${nameCases(cases)}. They count as failing before, not as regressions.`,
        unsure.length > 0 &&
          `${what}, and the baseline's answers in ${nameCases(unsure)} could not be checked again, so that may be the cause of their failures.`,
      ].filter((sentence) => sentence !== false);
    }
    case 'unguarded':
      return `${counted(notice.count, 'case')} that passed before can no longer be scored, so a regression there would go unseen.`;
    case 'cached':
      return `Repeats of ${counted(notice.count, 'case')} look cached: the same answer in a fraction of the time, which is no new evidence. Put {{attempt}} in agent.body or agent.headers to get past the cache.`;
    case 'blind_tools':
      return 'No reply showed a tool call, so the tool checks may be blind. Check that the agent reports its calls.';
    case 'ended_early':
      return `Asking again ended early, with the verdict settled. ${notice.stop.text}`;
  }
}

export const describeLostFixes = (live: string, ids: string[]): string =>
  `${live}, which was deployed after this release, lacks its fix of ${nameCases(ids)}. The next release is blocked unless it has the fix.`;
