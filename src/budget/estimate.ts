import type { Case } from '../model/case.js';
import { type Credits, describeAmount, type Estimate, sumAmounts } from '../model/credits.js';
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

/** A simulated conversation is expected to be `learntTurns` long or, before any was recorded, half as long as it may be. */
export function estimateCost(
  cases: Case[],
  prices: Prices,
  countAttempts: (one: Case) => number,
  learntTurns?: number,
): Estimate {
  const [once, atMost] = [{ ...NO_CALLS }, { ...NO_CALLS }];
  for (const one of cases) {
    const most = countCalls(one);
    const expected = countCalls(one, Math.ceil(learntTurns ?? most.answer / 2));
    for (const kind of CALL_KINDS) {
      once[kind] += expected[kind];
      atMost[kind] += most[kind] * countAttempts(one);
    }
  }
  const getPrice = (kind: CallKind): number | null => prices[kind].expected;
  return {
    answers: once.answer,
    ratings: once.judge,
    simulations: once.simulator || undefined,
    expected: priceCalls(once, getPrice),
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
  const needed = estimate.expected === null ? 'an unknown amount' : describeAmount(estimate.expected, unit);
  return `The run needs ${needed} and the ${limit.source} is ${describeAmount(limit.amount, unit)}`;
}
