import type { Credits } from '../gate/record.js';
import { counted } from '../text/count.js';

/** Keeps sums of decimal prices from ending in binary noise. */
export const rounded = (amount: number): number => Math.round(amount * 1e9) / 1e9;

/** One unknown amount makes the sum unknown. */
export const sumOf = (amounts: (number | null)[]): number | null =>
  amounts.reduce<number | null>((total, one) => (total === null || one === null ? null : rounded(total + one)), 0);

const dollars = (amount: number): string =>
  amount >= 0.1 || amount <= 0 ? amount.toFixed(2) : amount.toPrecision(2).replace(/(\.\d{2,}?)0+$/, '$1');

/** `12 credits`, `$0.0042` or `unknown`. */
export function describeAmount(amount: number | null, unit: Credits['unit']): string {
  if (amount === null) return 'unknown';
  return unit === 'usd' ? `$${dollars(amount)}` : counted(Number(amount.toFixed(4)), 'credit');
}
