import type { CreditSettings } from '../config/settings/credits.js';
import type { Case } from '../core/case.js';
import { countJudgeCalls } from '../core/case.js';
import { type CallCounts, type Credits, describeAmount, type Estimate, rounded, sumAmounts } from '../core/credits.js';
import { isObject } from '../core/json.js';
import type { Plan } from '../gate/types.js';
import { CALL_KINDS, type CallKind, type Prices } from './prices.js';

/** A run makes no request for embeddings. */
export type Calls = Record<Exclude<CallKind, 'embedding'>, number> & { embedding?: number };

export const NO_CALLS: Readonly<Calls> = { answer: 0, judge: 0, simulator: 0 };

/** The calls that one attempt at a case may need, or those that it needs if a simulated conversation has `turns`. */
export function countCalls(
  { inputs, assertions, simulated_user, tool_results }: Case,
  turns = Number.POSITIVE_INFINITY,
): Calls {
  const most = simulated_user?.max_turns ?? inputs.length;
  const answer = Math.min(most, Math.max(turns, inputs.length, 1));
  // A turn with tool results usually takes one round of them.
  const requests = tool_results ? 1 + (Number.isFinite(turns) ? 1 : tool_results.rounds) : 1;
  return {
    answer: answer * requests,
    judge: countJudgeCalls(assertions),
    // One more than its messages, since it takes a call to stop.
    simulator: Math.min(most, answer + 1) - inputs.length,
  };
}

export function priceCalls(calls: Calls, getPrice: (kind: CallKind) => number | null): number | null {
  return sumAmounts(
    CALL_KINDS.map((kind) => {
      const count = calls[kind] ?? 0;
      const price = count > 0 ? getPrice(kind) : 0;
      return price === null ? null : count * price;
    }),
  );
}

/** What a run cannot do without: the estimate less its warm-up and its retries. */
const priceRequired = ({ expected, warm_up = 0, retries = 0 }: Estimate): number | null =>
  expected && rounded(expected - warm_up - retries);

export const toCounts = ({ answer, judge, simulator, embedding }: Calls): CallCounts => ({
  answers: answer,
  ratings: judge,
  simulations: simulator || undefined,
  embeddings: embedding || undefined,
});

/** An unlucky run has this many more retries than expected, and asks one case to its limit. */
const SPREAD = 0.7;

/** What earlier runs say of this one, and what it may spend. */
interface Outlook {
  /** The mean length of a simulated conversation. Without it, one is taken to be half as long as it may be. */
  turns?: number;
  limit?: number;
}

const addCalls = (base: Calls, more: Calls, times = 1): Calls => ({
  answer: base.answer + more.answer * times,
  judge: base.judge + more.judge * times,
  simulator: base.simulator + more.simulator * times,
});

const mapCalls = (calls: Calls, change: (count: number, kind: Exclude<CallKind, 'embedding'>) => number): Calls => ({
  answer: change(calls.answer, 'answer'),
  judge: change(calls.judge, 'judge'),
  simulator: change(calls.simulator, 'simulator'),
});

export function estimateCost(plans: Plan[], prices: Prices, outlook: Outlook): Estimate {
  let [required, warmUp, retries, confirming, atMost] = [NO_CALLS, NO_CALLS, NO_CALLS, NO_CALLS, NO_CALLS];
  for (const plan of plans) {
    const most = countCalls(plan.testCase);
    const usual = countCalls(
      plan.testCase,
      Math.ceil(outlook.turns ?? (plan.testCase.simulated_user?.max_turns ?? 0) / 2),
    );
    required = addCalls(required, usual, plan.required);
    warmUp = addCalls(warmUp, usual, plan.warmUp);
    retries = addCalls(retries, usual, plan.retries);
    // One case of average cost, asked to its limit.
    confirming = addCalls(confirming, usual, (plan.most - plan.required - plan.warmUp) / plans.length);
    atMost = addCalls(atMost, most, plan.most);
    atMost = { ...atMost, judge: atMost.judge + most.judge * plan.furtherRatings };
  }
  const price = (calls: Calls): number | null => priceCalls(calls, (kind) => prices[kind].expected);

  /** Whole calls, and only as many as the limit leaves room for. */
  const addSpare = (base: Calls, wanted: Calls): Calls => {
    const spare = Math.max(0, (outlook.limit ?? Number.POSITIVE_INFINITY) - (price(base) ?? 0));
    const cost = price(wanted);
    const share = cost ? Math.min(1, spare / cost) : 1;
    return addCalls(
      base,
      mapCalls(wanted, (count) => Math.floor(rounded(count * share))),
    );
  };
  const warm = addSpare(required, warmUp);
  const expected = addSpare(warm, retries);
  const unlucky = addCalls(confirming, retries, SPREAD);
  const likely = addSpare(
    expected,
    mapCalls(unlucky, (count, kind) => Math.min(Math.ceil(rounded(count)), atMost[kind] - expected[kind])),
  );
  return {
    ...toCounts(required),
    expected: price(expected),
    warm_up: price(addCalls(warm, required, -1)) || undefined,
    retries: price(addCalls(expected, warm, -1)) || undefined,
    likely: price(likely),
    most: price(atMost),
    calls: { expected: toCounts(expected), likely: toCounts(likely), most: toCounts(atMost) },
  };
}

/** For several targets that are asked the same cases. */
export const sumEstimates = (all: Estimate[]): Estimate =>
  all.reduce((one, other) => addNumbers(one, other) as Estimate);

function addNumbers(one: unknown, other: unknown): unknown {
  if (isObject(one) && isObject(other))
    return Object.fromEntries(Object.keys(one).map((key) => [key, addNumbers(one[key], other[key])]));
  return one === undefined || other === undefined ? (one ?? other) : sumAmounts([one, other] as (number | null)[]);
}

interface Limit {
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
function describeShortfall({ estimate, unit }: Credits, limit: Limit): string {
  const required = priceRequired(estimate);
  const needed = required === null ? 'an unknown amount' : describeAmount(required, unit);
  return `The run needs ${needed} and the ${limit.source} is ${describeAmount(limit.amount, unit)}`;
}

/** Whether the budget and the balance let work start. `shortfall` is the warning when it may start but not finish. */
export function weighEstimate(
  credits: Credits,
  firstCase: number | null | undefined,
  { when_short }: CreditSettings,
): { refusal?: string; shortfall?: string } {
  const limit = findLimit(credits);
  if (limit === undefined) return {};
  const expected = priceRequired(credits.estimate);
  const needed = describeShortfall(credits, limit);
  if (typeof firstCase === 'number' ? firstCase > limit.amount : limit.amount === 0) {
    return { refusal: `${needed}, too little for one case` };
  }
  if (expected === null || expected <= limit.amount) return {};
  return when_short === 'refuse'
    ? { refusal: `${needed}, and when_short is refuse` }
    : { shortfall: `${needed}, which is short of the estimate.` };
}

/** For calls that are known beforehand. */
export function estimateCalls(calls: Calls, prices: Prices): Estimate {
  const price = priceCalls(calls, (kind) => prices[kind].expected);
  return { ...toCounts(calls), expected: price, most: price };
}

/** A sentence, if more was spent than the limit allows. */
export function describeOverrun(credits: Credits): string[] {
  const { overrun, unit } = credits;
  const limit = findLimit(credits);
  if (overrun === undefined || limit === undefined) return [];
  return [
    `Spent ${describeAmount(overrun, unit)} more than the ${limit.source} of ${describeAmount(limit.amount, unit)}: calls that were under way cost more than any before them.`,
  ];
}
