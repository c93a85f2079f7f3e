import type { Case } from '../model/case.js';
import { type Credits, describeAmount, type Estimate, rounded, sumAmounts } from '../model/credits.js';
import { CALL_KINDS, type CallKind, type Prices } from './prices.js';

export type Calls = Record<CallKind, number>;

export const NO_CALLS: Readonly<Calls> = { answer: 0, judge: 0, simulator: 0 };

/** The calls that one attempt at a case may need, or those that it needs if a simulated conversation has `turns`. */
export function countCalls({ inputs, assertions, simulated_user }: Case, turns = Number.POSITIVE_INFINITY): Calls {
  const most = simulated_user?.max_turns ?? inputs.length;
  const answer = Math.min(most, Math.max(turns, inputs.length, 1));
  return {
    answer,
    judge: assertions.reduce((sum, { judgeCalls }) => sum + judgeCalls, 0),
    // One more than its messages, since it takes a call to stop.
    simulator: Math.min(most, answer + 1) - inputs.length,
  };
}

export function priceCalls(calls: Calls, getPrice: (kind: CallKind) => number | null): number | null {
  return sumAmounts(
    CALL_KINDS.map((kind) => {
      const price = kind === 'answer' || calls[kind] > 0 ? getPrice(kind) : 0;
      return price === null ? null : calls[kind] * price;
    }),
  );
}

/** How often one case may be asked. */
export interface Plan {
  required: number;
  warmUp: number;
  most: number;
  /** The most times that its answers are rated again. */
  furtherRatings: number;
}

/** What a run cannot do without: the estimate less its warm-up. */
export const priceRequired = ({ expected, warm_up = 0 }: Estimate): number | null =>
  expected && rounded(expected - warm_up);

/** A simulated conversation is expected to be `learntTurns` long or, before any was recorded, half as long as it may be. */
export function estimateCost(cases: Case[], prices: Prices, plan: (one: Case) => Plan, learntTurns?: number): Estimate {
  const [required, warmUp, atMost] = [{ ...NO_CALLS }, { ...NO_CALLS }, { ...NO_CALLS }];
  for (const one of cases) {
    const most = countCalls(one);
    const expected = countCalls(one, Math.ceil(learntTurns ?? most.answer / 2));
    const attempts = plan(one);
    for (const kind of CALL_KINDS) {
      required[kind] += expected[kind] * attempts.required;
      warmUp[kind] += expected[kind] * attempts.warmUp;
      atMost[kind] += most[kind] * attempts.most;
    }
    atMost.judge += most.judge * attempts.furtherRatings;
  }
  const getPrice = (kind: CallKind): number | null => prices[kind].expected;
  return {
    answers: required.answer,
    ratings: required.judge,
    simulations: required.simulator || undefined,
    expected: sumAmounts([priceCalls(required, getPrice), priceCalls(warmUp, getPrice)]),
    warm_up: priceCalls(warmUp, getPrice) || undefined,
    most: priceCalls(atMost, getPrice),
  };
}

export interface Limit {
  amount: number;
  source: 'budget' | 'balance';
}

/** The lower of the budget and the balance. */
export function findLimit({ budget, balance }: Pick<Credits, 'budget' | 'balance'>): Limit | undefined {
  if (balance !== null && (budget === null || balance < budget))
    return { amount: Math.max(0, balance), source: 'balance' };
  return budget === null ? undefined : { amount: budget, source: 'budget' };
}

/** Needed against available, such as `The run needs 7 credits and the balance is 0 credits`. */
export function describeShortfall({ estimate, unit }: Credits, limit: Limit): string {
  const required = priceRequired(estimate);
  const needed = required === null ? 'an unknown amount' : describeAmount(required, unit);
  return `The run needs ${needed} and the ${limit.source} is ${describeAmount(limit.amount, unit)}`;
}
