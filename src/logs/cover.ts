import { IDENTICAL, type Matrix } from './likeness.js';

/** Once all are chosen, each choice is compared again this many times, with up to `RIVALS` of its neighbours. */
const REVISIONS = 2;
const RIVALS = 100;

/** Facility location: the texts to choose so that every text is as near as can be to a chosen one. */
export class Cover {
  readonly #likeness: Matrix;
  readonly #count: number;
  readonly #taken = new Set<number>();
  /** For each text, how alike the nearest that is taken is, and which that is. */
  readonly #nearest: Uint8Array;
  readonly #owners: Int32Array;

  /** The first `count` texts are to be covered. Any after them are taken already. */
  constructor(likeness: Matrix, count: number) {
    this.#likeness = likeness;
    this.#count = count;
    this.#nearest = new Uint8Array(count);
    this.#owners = new Int32Array(count).fill(-1);
    for (let row = count; row < likeness.size; row++) this.take(row);
  }

  getRow(row: number): Uint8ClampedArray {
    const { size, values } = this.#likeness;
    return values.subarray(row * size, row * size + this.#count);
  }

  getLikeness(text: number): number {
    return this.#nearest[text] as number;
  }

  listOwned(row: number): number[] {
    return [...this.#owners.keys()].filter((text) => this.#owners[text] === row);
  }

  take(row: number): number {
    this.#taken.add(row);
    this.getRow(row).forEach((likeness, text) => void this.#offer(row, text, likeness));
    return row;
  }

  /** Chooses greedily, and then tries a neighbour in place of each choice. None is too near to one that is taken. */
  choose(most: number, weights: number[], areTooNear: (row: number, other: number) => boolean): number[] {
    const measureGain = (row: number): number => {
      for (const other of this.#taken) if (areTooNear(row, other)) return 0;
      const [own, nearest] = [this.getRow(row), this.#nearest];
      let gain = 0;
      for (let text = 0; text < own.length; text++)
        gain += (weights[text] as number) * Math.max(0, (own[text] as number) - (nearest[text] as number));
      // A text that is like a taken one is probably of its topic, however much else it covers.
      return gain * (IDENTICAL - this.getLikeness(row));
    };
    const findBest = (gains: number[]): number =>
      gains.reduce((best, gain, place) => (gain > (gains[best] as number) ? place : best), 0);

    // A gain can only shrink, so one that is measured again and still leads is the best.
    const gains = weights.map((_, row) => measureGain(row));
    const chosen: number[] = [];
    for (let row = findBest(gains); chosen.length < most && (gains[row] as number) > 0; row = findBest(gains)) {
      gains[row] = measureGain(row);
      if (findBest(gains) !== row || gains[row] === 0) continue;
      chosen.push(this.take(row));
      gains[row] = 0;
    }
    for (let revision = 0; revision < REVISIONS; revision++) {
      for (const [place, row] of chosen.entries()) {
        const owned = this.listOwned(row).sort((a, b) => this.getLikeness(b) - this.getLikeness(a));
        this.#release(row, owned);
        const rivals = [row, ...owned.slice(0, RIVALS)];
        chosen[place] = this.take(rivals[findBest(rivals.map(measureGain))] as number);
      }
    }
    return chosen;
  }

  #offer(row: number, text: number, likeness: number): void {
    if (likeness <= this.getLikeness(text)) return;
    this.#nearest[text] = likeness;
    this.#owners[text] = row;
  }

  #release(row: number, owned: number[]): void {
    const { size, values } = this.#likeness;
    this.#taken.delete(row);
    for (const text of owned) {
      this.#nearest[text] = 0;
      this.#owners[text] = -1;
      for (const other of this.#taken) this.#offer(other, text, values[text * size + other] as number);
    }
  }
}
