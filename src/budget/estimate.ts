import type { Case } from '../model/case.js';
import { type Credits, describeAmount, type Estimate, rounded } from '../model/credits.js';
import type { CallKind, Prices } from './prices.js';

export type Calls = Record<CallKind, number>;

/** The calls that one attempt at a case may need. */
export function countCalls({ inputs, assertions }: Case): Calls {
  return { answer: inputs.length, judge: assertions.reduce((sum, { judgeCalls }) => sum + judgeCalls, 0) };
}

export function priceCalls(calls: Calls, getPrice: (kind: CallKind) => number | null): number | null {
  const [answer, judge] = [getPrice('answer'), calls.judge > 0 ? getPrice('judge') : 0];
  return answer === null || judge === null ? null : rounded(calls.answer * answer + calls.judge * judge);
}

export function estimateCost(cases: Case[], prices: Prices, countAttempts: (one: Case) => number): Estimate {
  const once: Calls = { answer: 0, judge: 0 };
  const atMost: Calls = { answer: 0, judge: 0 };
  for (const one of cases) {
    const calls = countCalls(one);
    for (const kind of ['answer', 'judge'] as const) {
      once[kind] += calls[kind];
      atMost[kind] += calls[kind] * countAttempts(one);
    }
  }
  const getPrice = (kind: CallKind): number | null => prices[kind].expected;
  return {
    answers: once.answer,
    ratings: once.judge,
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
