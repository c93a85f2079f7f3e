import { sum } from '../core/lists.js';
import type { CaseState } from '../core/state.js';
import { addTallies, countTrack, NO_ATTEMPTS, sizeTally, type Tally } from '../core/tally.js';

// The statistical model. A case passes at an unknown rate. At this release or one of the last few, that rate may have
// been multiplied by some share, for the one case or for all. The odds of such a change are a sum of likelihood ratios,
// one for each release and share (the Shiryaev-Roberts statistic). If nothing changed, a likelihood ratio reaches N with
// a chance of at most 1 in N however long one keeps asking, so stopping early is free.

/** The pass rates that a case may have, and how common each is before the suite has a say, counted in cases. */
const RATES = [0.002, 0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.87, 0.93, 0.97, 0.998];
const PRIOR_COUNTS = [1.5, 0.5, 0.3, 0.25, 0.25, 0.25, 0.25, 0.25, 0.3, 0.4, 0.5, 0.6, 0.75, 2];
const LEARNING_STEPS = 8;
/** What a case may keep of its rate, and how likely that is when one case breaks and when the whole suite drops. */
const DROPS = [
  { kept: 0, one: 0.4, all: 0 },
  { kept: 0.15, one: 0.15, all: 0 },
  { kept: 0.5, one: 0.45, all: 0.1 },
  { kept: 0.7, one: 0, all: 0.35 },
  { kept: 0.8, one: 0, all: 0.4 },
  { kept: 0.9, one: 0, all: 0.15 },
];
/** A change is looked for this many releases back, and each release further back weighs this much less. */
export const WINDOW = { releases: 8, fade: 0.7 };

/** Several times quicker than `**` for small whole powers. */
const raise = (base: number, power: number): number =>
  power === 0 ? 1 : raise(base * base, power >> 1) * (power & 1 ? base : 1);
const toKey = ({ passes, failures }: Tally): number => passes * 2 ** 20 + failures;
/** Keeps products of odds finite. */
const clamp = (odds: number): number => Math.min(Math.max(odds, 1e-100), 1e100);
/** In nats: what one answer tells a coin that passes at `rate` from one that passes at `other`. */
const measureDivergence = (rate: number, other: number): number =>
  (rate && rate * Math.log(rate / other)) + (1 - rate) * Math.log((1 - rate) / (1 - other));

function remember<Key, Value>(known: Map<Key, Value>, key: Key, compute: () => Value): Value {
  if (!known.has(key)) known.set(key, compute());
  return known.get(key) as Value;
}

/** The chance of each of `RATES`, after these attempts. */
function update(prior: number[], { passes, failures }: Tally): number[] {
  const logs = RATES.map((rate) => passes * Math.log(rate) + failures * Math.log(1 - rate));
  const highest = Math.max(...logs);
  const weights = prior.map((weight, index) => weight * Math.exp((logs[index] as number) - highest));
  const total = sum(weights, Number);
  return weights.map((weight) => weight / total);
}

/** One of `DROPS` at one release: its likelihood ratio, and what one more answer would tell of it. */
interface Hypothesis {
  odds: number;
  logOdds: number;
  information: number;
}

/** What the attempts before some release say of a case's rate. */
class Posterior {
  readonly rate: number;
  /** A drop shows best in a steady case, so those get most of the allowed false blocks. */
  readonly stake: number;
  readonly #weights: number[];
  readonly #level: number;
  readonly #known = new Map<number, Hypothesis[]>();

  constructor(weights: number[], level: number) {
    this.#weights = weights;
    this.#level = level;
    this.rate = sum(weights, (weight, index) => weight * (RATES[index] as number));
    this.stake = this.rate ** 4;
  }

  weigh(since: Tally): Hypothesis[] {
    return remember(this.#known, toKey(since), () => {
      const unchanged = this.#predict(since, 1);
      return DROPS.map(({ kept }) => {
        const { chance, rate } = this.#predict(since, kept);
        const odds = clamp(chance / unchanged.chance);
        return { odds, logOdds: Math.log(odds), information: measureDivergence(rate, unchanged.rate) };
      });
    });
  }

  /** The chance of these attempts, and the rate to expect after them, if the case kept this share of its rate. */
  #predict({ passes, failures }: Tally, kept: number): { chance: number; rate: number } {
    let [chance, passing] = [1e-300, 1e-303 * kept];
    for (let index = 0; index < RATES.length; index++) {
      const rate = (RATES[index] as number) * kept * this.#level;
      const part = (this.#weights[index] as number) * raise(rate, passes) * raise(1 - rate, failures);
      chance += part;
      passing += part * rate;
    }
    return { chance, rate: passing / chance };
  }
}

/** What a case's attempts say of a drop. */
export interface Evidence {
  /** That this one case dropped. */
  odds: number;
  /** That it now hardly passes. */
  oddsOfBreak: number;
  /** The odds, weighted by the case's stake. */
  strength: number;
  /** The strength, times what one more answer would tell. */
  worth: number;
  /** For this release and each before it. */
  byRelease: Hypothesis[][];
}

/** A case's attempts in releases, split at each release at which its rate may have changed. */
export class Past {
  readonly total: Tally;
  /** The pass rate to expect. */
  readonly rate: number;
  readonly stake: number;
  readonly #splits: { before: Posterior; since: Tally }[] = [];
  readonly #known = new Map<number, Evidence>();

  constructor({ record, recent }: Attempts, believe: (tally: Tally) => Posterior) {
    const releases = recent.map(countTrack);
    this.total = releases.reduce(addTallies, record);
    this.rate = believe(this.total).rate;
    this.stake = believe(this.total).stake;
    let since = NO_ATTEMPTS;
    for (const release of [NO_ATTEMPTS, ...releases.reverse()]) {
      since = addTallies(since, release);
      const before = addTallies(this.total, { passes: -since.passes, failures: -since.failures });
      if (sizeTally(before) > 0) this.#splits.push({ before: believe(before), since });
    }
  }

  weigh(now: Tally): Evidence {
    return remember(this.#known, toKey(now), () => {
      const evidence: Evidence = { odds: 0, oddsOfBreak: 0, strength: 0, worth: 0, byRelease: [] };
      for (const [age, { before, since }] of this.#splits.entries()) {
        const hypotheses = before.weigh(addTallies(since, now));
        evidence.byRelease.push(hypotheses);
        for (const [index, { kept, one }] of DROPS.entries()) {
          const { odds, information } = hypotheses[index] as Hypothesis;
          const weighted = one * WINDOW.fade ** age * odds;
          evidence.odds += weighted;
          evidence.strength += weighted * before.stake;
          evidence.worth += weighted * before.stake * information;
          if (age === 0 && kept < 0.5) evidence.oddsOfBreak += weighted;
        }
      }
      return evidence;
    });
  }
}

type Attempts = Pick<CaseState, 'record' | 'recent'>;

/**
 * Learns from the suite how common each rate is, so that a steady agent needs fewer attempts than a noisy one. `level`
 * is the share of its rate that every case is already known to have kept.
 */
export function learnRates(records: Tally[], level: number): (attempts: Attempts) => Past {
  const flat = RATES.map(() => 1);
  const alike = new Map<number, { chances: number[]; count: number }>();
  for (const record of records)
    remember(alike, toKey(record), () => ({ chances: update(flat, record), count: 0 })).count += 1;
  let prior = PRIOR_COUNTS;
  for (let step = 0; step < LEARNING_STEPS; step++) {
    const next = [...PRIOR_COUNTS];
    for (const { chances, count } of alike.values()) {
      const total = sum(prior, (weight, index) => weight * (chances[index] as number));
      for (let index = 0; index < RATES.length; index++)
        (next[index] as number) += (count * (prior[index] as number) * (chances[index] as number)) / total;
    }
    prior = next;
  }
  const [posteriors, pasts] = [new Map<number, Posterior>(), new Map<string, Past>()];
  const believe = (tally: Tally): Posterior =>
    remember(posteriors, toKey(tally), () => new Posterior(update(prior, tally), level));
  return (attempts) =>
    remember(pasts, `${toKey(attempts.record)} ${attempts.recent}`, () => new Past(attempts, believe));
}

/** The odds that every rate fell by the same share, and what one more answer to a case is worth to that question. */
export function weighSuite(cases: Evidence[]): { odds: number; weighAnswer(of: Evidence): number } {
  const alike = new Map<Evidence, number>();
  for (const evidence of cases) alike.set(evidence, (alike.get(evidence) ?? 0) + 1);
  const logs: number[][] = [];
  for (const [{ byRelease }, count] of alike) {
    for (const [age, hypotheses] of byRelease.entries())
      logs[age] = hypotheses.map(({ logOdds }, index) => (logs[age]?.[index] ?? 0) + count * logOdds);
  }
  const odds = logs.map((row, age) =>
    DROPS.map(({ all }, index) => all * WINDOW.fade ** age * clamp(Math.exp(row[index] as number))),
  );
  const worths = new Map<Evidence, number>();
  return {
    odds: sum(odds.flat(), Number),
    weighAnswer: (evidence) =>
      remember(worths, evidence, () =>
        sum(evidence.byRelease, (row, age) =>
          sum(row, ({ information }, index) => information * (odds[age]?.[index] ?? 0)),
        ),
      ),
  };
}

/** Whether `attempts` look more like `near` than like `far`. */
export function resembles(attempts: Tally, near: Tally, far: Tally): boolean {
  const distance = (other: Tally): number => {
    const rate = (other.passes + 1) / (sizeTally(other) + 2);
    return -attempts.passes * Math.log(rate) - attempts.failures * Math.log(1 - rate);
  };
  return attempts.failures > 0 && distance(near) < distance(far);
}
