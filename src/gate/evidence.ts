import { sizeTally, type Tally } from '../core/tally.js';

// The statistical model. A case passes at an unknown rate, and evidence is a likelihood ratio between "that rate
// changed" and "it did not". If it did not, such a ratio reaches N with a chance of at most 1 in N, however long one
// keeps asking (Ville's inequality). So one threshold sets the false blocks, and stopping early is free.

/** The pass rates that a case may have. */
const RATES = [0.002, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.87, 0.93, 0.97, 0.998];
/** How common each rate is before the suite has a say, counted in cases. */
const FIRST_GUESS = [1.5, 0.5, 0.3, 0.25, 0.25, 0.25, 0.25, 0.25, 0.3, 0.4, 0.5, 0.6, 0.75, 2];
const LEARNING_STEPS = 12;
/** What a case may keep of its rate in a drop. */
const KEPT = [0, 0.15, 0.5, 0.7, 0.8, 0.9];
/** How likely each of those is when one case breaks, and when the whole suite drops. */
const BREAK_WEIGHTS = [0.5, 0.15, 0.35, 0, 0, 0];
const BROAD_WEIGHTS = [0, 0, 0.1, 0.35, 0.4, 0.15];
const FIXED_RATE = 0.95;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const logChance = (rate: number, { passes, failures }: Tally): number =>
  (passes && passes * Math.log(rate)) + failures * Math.log(1 - rate);
/** Several times quicker than `**` for small whole powers. */
const raise = (base: number, power: number): number =>
  power === 0 ? 1 : raise(base * base, power >> 1) * (power & 1 ? base : 1);
const toKey = ({ passes, failures }: Tally): number => passes * 2 ** 20 + failures;

/** What one record says of a case's rate. */
export class Belief {
  /** The chance of each of `RATES`. */
  readonly weights: number[];
  readonly #ratios = new Map<number, number[]>();

  constructor(prior: number[], record: Tally) {
    const logs = RATES.map((rate) => logChance(rate, record));
    const highest = Math.max(...logs);
    const weights = prior.map((weight, index) => weight * Math.exp((logs[index] as number) - highest));
    const total = sum(weights);
    this.weights = weights.map((weight) => weight / total);
  }

  /** How much likelier the attempts are if the case broke than if it is unchanged. */
  weighBreak(attempts: Tally): number {
    const ratios = this.weighDrops(attempts);
    return BREAK_WEIGHTS.reduce((total, weight, index) => total + weight * (ratios[index] as number), 0);
  }

  /** The same, if its rate was multiplied by each of `KEPT`. */
  weighDrops(attempts: Tally): number[] {
    const known = this.#ratios.get(toKey(attempts));
    if (known) return known;
    const unchanged = this.#predict(attempts, 1);
    const ratios = KEPT.map((kept) => this.#predict(attempts, kept) / unchanged);
    this.#ratios.set(toKey(attempts), ratios);
    return ratios;
  }

  /** The same, if it now passes nearly always. */
  weighFix(attempts: Tally): number {
    return Math.exp(logChance(FIXED_RATE, attempts)) / this.#predict(attempts, 1);
  }

  #predict(attempts: Tally, kept: number): number {
    let chance = Number.MIN_VALUE;
    for (let index = 0; index < RATES.length; index++) {
      const rate = (RATES[index] as number) * kept;
      chance += (this.weights[index] as number) * raise(rate, attempts.passes) * raise(1 - rate, attempts.failures);
    }
    return chance;
  }
}

/** Learns from the suite how common each rate is, so that a stable agent needs fewer attempts than a noisy one. */
export function learnRates(records: Tally[]): (record: Tally) => Belief {
  const alike = new Map<number, { record: Tally; count: number }>();
  for (const record of records) alike.set(toKey(record), { record, count: (alike.get(toKey(record))?.count ?? 0) + 1 });
  const flat = RATES.map(() => 1);
  const rows = [...alike.values()].map(({ record, count }) => ({ chances: new Belief(flat, record).weights, count }));

  let prior = FIRST_GUESS;
  for (let step = 0; step < LEARNING_STEPS; step++) {
    const next = [...FIRST_GUESS];
    for (const { chances, count } of rows) {
      const total = prior.reduce((all, weight, index) => all + weight * (chances[index] as number), 0);
      for (let index = 0; index < RATES.length; index++) {
        (next[index] as number) += (count * (prior[index] as number) * (chances[index] as number)) / total;
      }
    }
    prior = next;
  }
  const beliefs = new Map<number, Belief>();
  return (record) => {
    const belief = beliefs.get(toKey(record)) ?? new Belief(prior, record);
    beliefs.set(toKey(record), belief);
    return belief;
  };
}

/** How much likelier the attempts are if every case's rate fell by the same share than if none did. */
export function weighBroadDrop(cases: { belief: Belief; attempts: Tally }[]): number {
  const ratios = cases.map(({ belief, attempts }) => belief.weighDrops(attempts));
  const multiply = (index: number): number =>
    Math.exp(ratios.reduce((logs, one) => logs + Math.log(one[index] as number), 0));
  return sum(BROAD_WEIGHTS.map((weight, index) => weight && weight * multiply(index)));
}

/** Whether `attempts` look more like `near` than like `far`. */
export function resembles(attempts: Tally, near: Tally, far: Tally): boolean {
  const fit = (other: Tally): number => logChance((other.passes + 1) / (sizeTally(other) + 2), attempts);
  return fit(near) > fit(far);
}
