import type { Attempt } from '../core/attempt.js';
import { sum } from '../core/lists.js';

// Attempts with the same number at one case form a pair. If two variants are the same, a pair that only one of them
// passes is a fair coin's toss, whichever cases are chosen for asking again. The odds against a fair coin then reach N
// with a chance of at most 1 in N, however long one goes on.

/** Identical variants are called different in at most this share of comparisons. */
const FALSE_ALARMS = 0.05;
/** A case is asked at most this often. It is the fewest attempts with which one case alone can show a difference. */
export const MOST_ATTEMPTS = 8;
/** Up to here, a case that differs is asked again to see whether that holds. */
const SECOND_LOOK = 3;

/** One case: for each variant, its attempts in order. */
export type Row = Pick<Attempt, 'status'>[][];

interface Duel {
  /** The places of two variants. */
  between: [number, number];
  /** The pairs that only the first passed, and only the second. */
  wins: [number, number];
  isShown: boolean;
}

function countWins(row: Row, [first, second]: Duel['between']): Duel['wins'] {
  const count = (one: number, other: number): number =>
    (row[one] ?? []).filter(({ status }, index) => status === 'passed' && row[other]?.[index]?.status === 'failed')
      .length;
  return [count(first, second), count(second, first)];
}

/** Whether a coin of unknown bias explains these tosses so much better than a fair one. */
function isBeyondLuck([heads, tails]: Duel['wins'], duels: number): boolean {
  let logOdds = (heads + tails) * Math.LN2 - Math.log(heads + tails + 1);
  for (let toss = 1; toss <= tails; toss++) logOdds -= Math.log((heads + toss) / toss);
  return logOdds >= Math.log(duels / FALSE_ALARMS);
}

const addWins = (all: Duel['wins'][]): Duel['wins'] => [sum(all, ([one]) => one), sum(all, ([, other]) => other)];

/** Every two of `count` variants. */
export function listDuels(rows: Row[], count: number): Duel[] {
  const places = Array.from({ length: count }, (_, index) => index);
  const pairs = places.flatMap((first) => places.slice(first + 1).map((second): Duel['between'] => [first, second]));
  return pairs.map((between) => {
    const wins = addWins(rows.map((row) => countWins(row, between)));
    return { between, wins, isShown: isBeyondLuck(wins, pairs.length) };
  });
}

/** One variant is ahead in at least half of the case's pairs. */
export function differs(row: Row, between: Duel['between']): boolean {
  const [one, other] = countWins(row, between);
  return one !== other && 2 * Math.abs(one - other) >= Math.min(...between.map((place) => row[place]?.length ?? 0));
}

/** The cases that differ between variants whose difference is not shown, and could yet be. */
export function chooseRows(rows: Row[], count: number, countLeft: (row: Row) => number): Set<Row> {
  const duels = listDuels(rows, count);
  const chosen = duels.flatMap(({ between, wins, isShown }) => {
    const open = isShown ? [] : rows.filter((row) => countLeft(row) > 0 && differs(row, between));
    const ifTheyHold = open.map((row): Duel['wins'] => {
      const [one, other] = countWins(row, between);
      return one > other ? [countLeft(row), 0] : [0, countLeft(row)];
    });
    const mayBeShown = isBeyondLuck(addWins([wins, ...ifTheyHold]), duels.length);
    return open.filter((row) => mayBeShown || (row[0]?.length ?? 0) < SECOND_LOOK);
  });
  return new Set(chosen);
}
