export interface Usage {
  /** All input tokens, cached ones included. */
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens?: number;
  cache_write_tokens?: number;
}

/** What a reply says about its own cost. */
export interface Billing {
  cost?: number;
  usage?: Usage;
  model?: string;
}

/** The credits set aside for one attempt's calls to the agent, the judge or the simulator. */
export interface Meter {
  /** Books one paid call and returns its cost in the run's unit, or null when that is unknown. */
  charge(billing: Billing): number | null;
  /** Sets aside more, before paid calls are made again. Throws a `no_credit` fault when they do not fit. */
  extend(calls: number): void;
}

/** Keeps sums of decimal prices from ending in binary noise. */
export const rounded = (amount: number): number => Math.round(amount * 1e9) / 1e9;

/** One unknown amount makes the sum unknown. */
export const sumAmounts = (amounts: (number | null)[]): number | null =>
  amounts.reduce<number | null>((total, one) => (total === null || one === null ? null : rounded(total + one)), 0);

const dollars = (amount: number): string =>
  amount >= 0.1 || amount <= 0 ? amount.toFixed(2) : amount.toPrecision(2).replace(/(\.\d{2,}?)0+$/, '$1');

/** `12`, `$0.0042` or `unknown`: for where the word "credits" stands nearby. */
export function describeFigure(amount: number | null, unit: Credits['unit']): string {
  if (amount === null) return 'unknown';
  return unit === 'usd' ? `$${dollars(amount)}` : String(Number(amount.toFixed(4)));
}

/** `12 credits`, `$0.0042` or `unknown`. */
export function describeAmount(amount: number | null, unit: Credits['unit']): string {
  const figure = describeFigure(amount, unit);
  return amount === null || unit === 'usd' ? figure : `${figure} ${figure === '1' ? 'credit' : 'credits'}`;
}

export interface CallCounts {
  answers: number;
  /** Judge calls. */
  ratings: number;
  /** Simulator calls. Absent when no case has a simulated user. */
  simulations?: number;
  /** Requests for embeddings, which a run never makes. */
  embeddings?: number;
}

/** Its own counts are of the attempts that a run cannot do without. Null is unknown, never zero. */
export interface Estimate extends CallCounts {
  expected: number | null;
  /** What 19 of 20 runs of an unchanged agent stay within. */
  likely?: number | null;
  most: number | null;
  /** The calls behind those three amounts. */
  calls?: Record<'expected' | 'likely' | 'most', CallCounts>;
  /** The part of `expected` that warms up short records. It is spent only where credits are spare. */
  warm_up?: number;
  /** The part that noise is expected to call for. */
  retries?: number;
}

export interface Credits {
  unit: 'credits' | 'usd';
  estimate: Estimate;
  balance: number | null;
  budget: number | null;
  /** Null when any call's cost is unknown. */
  spent: number | null;
  /** How far `spent` went past the budget or the balance, because calls under way cost more than any before. */
  overrun?: number;
  /** The calls that were paid for. */
  calls?: CallCounts;
  /** No price is set, so the amounts are only a weighted count of calls. */
  unpriced?: true;
  /** The mean cost of this run's calls, from which the next estimate at token prices learns. */
  per_call?: { answer?: number; rating?: number; simulation?: number };
  /** The mean length of this run's simulated conversations, which the next estimate expects. */
  simulated_turns?: number;
}
