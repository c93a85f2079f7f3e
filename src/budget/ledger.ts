import { type Billing, type CallCounts, type Credits, type Meter, rounded, sumAmounts } from '../core/credits.js';
import { Fault } from '../core/errors.js';
import { type Calls, NO_CALLS, priceCalls, toCounts } from './estimate.js';
import { CALL_KINDS, type CallKind, type Prices } from './prices.js';

/** The credits set aside for one attempt. */
export interface Reservation {
  meters: Record<CallKind, Meter>;
  /** Gives back what was not used, and returns what was spent: null when that is unknown. */
  release(): number | null;
}

/** The ledger's own refusal. Unlike a provider's, it leaves the attempts under way paid for. */
export class Shortfall extends Fault {}

interface Account {
  held: number;
  priced: number;
  unpriced: number;
  total: number;
  dearest: number | null;
}

const newAccount = (): Account => ({ held: 0, priced: 0, unpriced: 0, total: 0, dearest: null });

const forEachKind = <Value>(make: (kind: CallKind) => Value): Record<CallKind, Value> =>
  Object.fromEntries(CALL_KINDS.map((kind) => [kind, make(kind)])) as Record<CallKind, Value>;

/** Books what a run spends, and lets an attempt start only when all of it fits beside those under way. */
export class Ledger {
  readonly #prices: Prices;
  readonly #limit: number;
  readonly #accounts: Record<CallKind, Account> = forEachKind(newAccount);
  #open = 0;
  #queue: Promise<unknown> = Promise.resolve();
  #onRelease: (() => void) | undefined;

  constructor(prices: Prices, limit = Number.POSITIVE_INFINITY) {
    this.#prices = prices;
    this.#limit = limit;
  }

  get spent(): number | null {
    return sumAmounts(Object.values(this.#accounts).map(({ unpriced, total }) => (unpriced > 0 ? null : total)));
  }

  get calls(): CallCounts {
    return toCounts(forEachKind((kind) => this.#accounts[kind].priced + this.#accounts[kind].unpriced));
  }

  get perCall(): NonNullable<Credits['per_call']> {
    const mean = ({ priced, total }: Account): number | undefined => (priced > 0 ? rounded(total / priced) : undefined);
    const { answer, judge, simulator } = this.#accounts;
    return { answer: mean(answer), rating: mean(judge), simulation: mean(simulator) };
  }

  /** The kind of call that has been made and never had a cost, if there is one. */
  get unmeasured(): CallKind | undefined {
    return CALL_KINDS.find((kind) => this.#accounts[kind].unpriced > 0 && this.#accounts[kind].priced === 0);
  }

  /** Served in order. Waits while attempts under way may still give credits back; undefined when it can never fit. */
  reserve(calls: Calls): Promise<Reservation | undefined> {
    const reservation = this.#queue.then(async () => {
      while (this.#open > 0 && (!this.#fits(calls) || this.#awaitsFirstCost(calls))) {
        await new Promise<void>((resolve) => {
          this.#onRelease = resolve;
        });
      }
      return this.#fits(calls) ? this.#hold(calls) : undefined;
    });
    this.#queue = reservation;
    return reservation;
  }

  /** Where prices vary, a call is held at the dearest seen so far. */
  #getPrice(kind: CallKind): number {
    return this.#accounts[kind].dearest ?? this.#prices[kind].expected ?? 0;
  }

  #fits(calls: Calls): boolean {
    const unbooked = forEachKind((kind) => calls[kind] + this.#accounts[kind].held + this.#accounts[kind].unpriced);
    const ahead = priceCalls(unbooked, (kind) => this.#getPrice(kind)) ?? 0;
    return rounded(CALL_KINDS.reduce((sum, kind) => sum + this.#accounts[kind].total, ahead)) <= this.#limit;
  }

  /** Under a limit, one attempt goes alone until a real cost has replaced the guess. */
  #awaitsFirstCost(calls: Calls): boolean {
    const isGuess = (kind: CallKind): boolean =>
      !this.#prices[kind].isFixed && this.#accounts[kind].priced + this.#accounts[kind].unpriced === 0;
    return Number.isFinite(this.#limit) && CALL_KINDS.some((kind) => calls[kind] > 0 && isGuess(kind));
  }

  #book(kind: CallKind, billing: Billing): number | null {
    const account = this.#accounts[kind];
    const cost = this.#prices[kind].price(billing);
    if (cost === null) {
      account.unpriced += 1;
      return null;
    }
    account.priced += 1;
    account.total += cost;
    account.dearest = Math.max(account.dearest ?? 0, cost);
    return rounded(cost);
  }

  #hold(calls: Calls): Reservation {
    const left: Calls = { ...NO_CALLS };
    let spent: number | null = 0;
    const adjust = (kind: CallKind, by: number): void => {
      left[kind] += by;
      this.#accounts[kind].held += by;
    };
    const meter = (kind: CallKind): Meter => ({
      charge: (billing) => {
        adjust(kind, -Math.min(1, left[kind]));
        const cost = this.#book(kind, billing);
        spent = sumAmounts([spent, cost]);
        return cost;
      },
      extend: (more) => {
        if (more > 0 && !this.#fits({ ...NO_CALLS, [kind]: more })) {
          throw new Shortfall('no_credit', 'A call had to be made again, and the credits left do not cover it.');
        }
        adjust(kind, more);
      },
    });
    for (const kind of CALL_KINDS) adjust(kind, calls[kind]);
    this.#open += 1;
    return {
      meters: forEachKind(meter),
      release: () => {
        for (const kind of CALL_KINDS) adjust(kind, -left[kind]);
        this.#open -= 1;
        this.#onRelease?.();
        return spent;
      },
    };
  }
}
