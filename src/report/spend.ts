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

/** `9 answers and 1 judge call`, or with `upTo`, `9 to 20 answers and 1 to 3 judge calls`. */
function describeCallCounts(calls: CallCounts, upTo = calls): string {
  const parts = CALLS.flatMap(([key, name]) => {
    const [low, high] = [calls[key] ?? 0, upTo[key] ?? 0];
    return high === 0 ? [] : `${low < high ? `${low} to ` : ''}${counted(high, name)}`;
  });
  return joinWithAnd(parts) || 'no calls';
}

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
  /** A range, or one figure where its ends are equal. */
  likely: string;
  most: string;
  warmUp?: string;
  /** The calls behind `likely`, where that is an amount. */
  calls?: string;
}

export function describeForecast(credits: Credits): Forecast {
  const { estimate, unit } = credits;
  const { expected, likely = expected, most, warm_up, calls } = estimate;
  const expectedCalls = calls?.expected ?? estimate;
  const likelyCalls = describeCallCounts(expectedCalls, calls?.likely);
  if (countsCalls(credits)) {
    const warmUp = warm_up ? counted(expectedCalls.answers - estimate.answers, 'answer') : undefined;
    return { likely: likelyCalls, most: describeCallCounts(calls?.most ?? estimate), warmUp };
  }
  const [low, high] = [describeAmount(expected, unit), describeAmount(likely, unit)];
  return {
    likely: low === high ? low : `${describeFigure(expected, unit)} to ${high}`,
    most: describeAmount(most, unit),
    warmUp: warm_up ? describeAmount(warm_up, unit) : undefined,
    calls: likelyCalls,
  };
}

/** With no price set it counts calls, and only the limit is in credits. */
export function describeEstimate(cases: number, credits: Credits, noun = 'case'): string {
  const { estimate, unit, balance, budget, unpriced } = credits;
  const { likely, most, warmUp, calls } = describeForecast({ ...credits, balance: null, budget: null });
  const { ratings, simulations } = estimate.calls?.most ?? estimate;
  const hasOtherCalls = Boolean(ratings || simulations);
  const shorten = (amount: string): string => (hasOtherCalls && unpriced ? amount : amount.replace(/ \w+$/, ''));
  const range = `${likely}${warmUp ? ` (${shorten(warmUp)} to warm up)` : ''}`;
  const hasCeiling = likely !== most && estimate.likely !== estimate.most;
  const forecast = hasCeiling ? `likely ${range}, at most ${shorten(most)}` : range;
  const rate = unpriced ? `, at 1 an answer${hasOtherCalls ? ' and 2 for any other call' : ''}` : '';
  const limits = Object.entries({ Balance: balance, Budget: budget }).flatMap(([name, amount]) =>
    amount === null ? [] : `${name}: ${describeAmount(amount, unit)}`,
  );
  return [
    `Estimate for ${counted(cases, noun)}${calls ? ` (${calls})` : ''}: ${forecast}.`,
    ...(limits.length > 0 ? [`${limits.join('. ')}${rate}.`] : []),
  ].join(' ');
}
