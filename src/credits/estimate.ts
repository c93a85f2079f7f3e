import type { PlannedCase } from '../checks/plan.js';
import type { Credits, Estimate } from '../gate/record.js';
import { describeAmount, rounded } from './amount.js';
import type { CallKind, Prices } from './price.js';

export type Calls = Record<CallKind, number>;

/** The calls that one attempt at a case may need. */
export function callsFor({ testCase, checks }: PlannedCase): Calls {
  return { answer: testCase.turns.length, rating: checks.reduce((sum, check) => sum + check.ratings, 0) };
}

export function costOfCalls(calls: Calls, priceOf: (kind: CallKind) => number | null): number | null {
  const [answers, ratings] = [priceOf('answer'), calls.rating > 0 ? priceOf('rating') : 0];
  return answers === null || ratings === null ? null : rounded(calls.answer * answers + calls.rating * ratings);
}

export function estimateOf(
  planned: PlannedCase[],
  prices: Prices,
  attemptsFor: (one: PlannedCase) => number,
): Estimate {
  const once: Calls = { answer: 0, rating: 0 };
  const atMost: Calls = { answer: 0, rating: 0 };
  for (const one of planned) {
    const calls = callsFor(one);
    for (const kind of ['answer', 'rating'] as const) {
      once[kind] += calls[kind];
      atMost[kind] += calls[kind] * attemptsFor(one);
    }
  }
  const priceOf = (kind: CallKind): number | null => prices[kind].expected;
  return {
    answers: once.answer,
    ratings: once.rating,
    expected: costOfCalls(once, priceOf),
    most: costOfCalls(atMost, priceOf),
  };
}

export interface Limit {
  amount: number;
  source: 'budget' | 'balance';
}

/** The lower of the budget and the balance. */
export function limitOf({ budget, balance }: Pick<Credits, 'budget' | 'balance'>): Limit | undefined {
  if (balance !== null && (budget === null || balance < budget))
    return { amount: Math.max(0, balance), source: 'balance' };
  return budget === null ? undefined : { amount: budget, source: 'budget' };
}

/** Needed against available, such as `The run needs 7 credits and the balance is 0 credits`. */
export function describeShortfall({ estimate, unit }: Credits, limit: Limit): string {
  const needed = estimate.expected === null ? 'an unknown amount' : describeAmount(estimate.expected, unit);
  return `The run needs ${needed} and the ${limit.source} is ${describeAmount(limit.amount, unit)}`;
}
