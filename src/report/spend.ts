import { type CallCounts, type Credits, describeAmount, describeFigure } from '../core/credits.js';
import { counted } from '../text/words.js';

const CALLS = [
  ['answers', 'answer'],
  ['simulations', 'simulator call'],
  ['ratings', 'judge call'],
  ['embeddings', 'embedding call'],
] as const;

const joinWithAnd = (items: string[]): string =>
  items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;

/** With no price and no limit, a credit means nothing to the reader and would be taken for money. */
export const countsCalls = ({ unpriced, budget, balance }: Credits): boolean =>
  unpriced === true && budget === null && balance === null;

/** `9 answers and 1 judge call`. */
const describeCallCounts = (calls: CallCounts): string =>
  joinWithAnd(CALLS.flatMap(([key, name]) => (calls[key] ? counted(calls[key], name) : []))) || 'no calls';

/** `12 credits`, `$0.40`, or with no price set `9 answers and 1 judge call`. */
export function describeSpent(credits: Credits): string {
  const amount = credits.spent === null ? 'cost unknown' : describeAmount(credits.spent, credits.unit);
  if (!credits.unpriced || !credits.calls) return amount;
  return countsCalls(credits)
    ? describeCallCounts(credits.calls)
    : `${describeCallCounts(credits.calls)}, counted as ${amount}`;
}

/** `12 credits (estimated 7)`, or `9 answers and 1 judge call (estimated 5 and 1)`. */
export function describeSpend(credits: Credits): string {
  const { estimate, unit, calls } = credits;
  if (estimate.expected === null) return describeSpent(credits);
  if (!calls || !countsCalls(credits))
    return `${describeSpent(credits)} (estimated ${describeFigure(estimate.expected, unit)})`;
  const expected = estimate.calls?.expected ?? estimate;
  const isAlike = CALLS.every(([key]) => Boolean(calls[key]) === Boolean(expected[key]));
  const numbers = joinWithAnd(CALLS.flatMap(([key]) => (expected[key] ? String(expected[key]) : [])));
  return `${describeSpent(credits)} (estimated ${(isAlike && numbers) || describeCallCounts(expected)})`;
}

interface Forecast {
  expected: string;
  /** What 19 of 20 runs of an unchanged agent stay within. Absent where that is no more than is expected. */
  upper?: string;
  warmUp?: string;
  /** The calls behind `expected`, where that is an amount. */
  calls?: string;
}

export function describeForecast(credits: Credits): Forecast {
  const { estimate, unit } = credits;
  const { expected, likely = expected, warm_up, calls } = estimate;
  const expectedCalls = describeCallCounts(calls?.expected ?? estimate);
  const forecast = countsCalls(credits)
    ? {
        expected: expectedCalls,
        upper: describeCallCounts(calls?.likely ?? estimate),
        warmUp: warm_up ? counted((calls?.expected ?? estimate).answers - estimate.answers, 'answer') : undefined,
      }
    : {
        expected: describeAmount(expected, unit),
        upper: describeAmount(likely, unit),
        warmUp: warm_up ? describeAmount(warm_up, unit) : undefined,
        calls: expectedCalls,
      };
  return { ...forecast, upper: forecast.upper === forecast.expected ? undefined : forecast.upper };
}

/** With no price set it counts calls, and only the limit is in credits. */
export function describeEstimate(cases: number, credits: Credits, noun = 'case'): string {
  const { estimate, unit, balance, budget, unpriced } = credits;
  const { expected, upper, warmUp, calls } = describeForecast({ ...credits, balance: null, budget: null });
  const { ratings, simulations } = estimate.calls?.most ?? estimate;
  const rate = unpriced ? `, at 1 an answer${ratings || simulations ? ' and 2 for any other call' : ''}` : '';
  const limits = Object.entries({ Balance: balance, Budget: budget }).flatMap(([name, amount]) =>
    amount === null ? [] : `${name}: ${describeAmount(amount, unit)}`,
  );
  return [
    `Estimate for ${counted(cases, noun)}${calls ? ` (${calls})` : ''}: ${expected}${warmUp ? `, with ${warmUp} to warm up` : ''}.`,
    ...(upper ? [`95% of unchanged runs stay within ${upper}.`] : []),
    ...(limits.length > 0 ? [`${limits.join('. ')}${rate}.`] : []),
  ].join(' ');
}
