import { type Billing, type CallCounts, type Credits, type Meter, rounded, sumAmounts } from '../core/credits.js';
import { Fault } from '../core/errors.js';
import { type Calls, toCounts } from './estimate.js';
import { CALL_KINDS, type CallKind, type Prices, type Pricing } from './prices.js';

/** A call that costs this many times the dearest before it shows that prices are still rising. */
const RISE = 1.5;
/** Under a limit, each further attempt under way takes this many calls in a row with no such rise. */
const STEADY_CALLS_FOR_AN_ATTEMPT = 2;

/** The credits set aside for one attempt. */
export interface Reservation {
  meters: Record<CallKind, Meter>;
  /** Null when that is unknown. */
  getSpent(): number | null;
  /** Gives back what was not used. */
  release(): void;
}

/** The ledger's own refusal. Unlike a provider's, it leaves the attempts under way paid for. */
export class Shortfall extends Fault {}

/** The calls to one service. */
interface Account {
  kind: CallKind;
  pricing: Pricing;
  held: number;
  priced: number;
  unpriced: number;
  total: number;
  dearest: number | null;
  /** Calls since the price last rose. */
  steady: number;
}

const forEachKind = <Value>(make: (kind: CallKind) => Value): Record<CallKind, Value> =>
  Object.fromEntries(CALL_KINDS.map((kind) => [kind, make(kind)])) as Record<CallKind, Value>;

/** Where prices vary, a call is held at the dearest seen so far. */
const getPrice = ({ dearest, pricing }: Account): number => dearest ?? pricing.expected ?? 0;

/** Books what a command spends, and lets an attempt start only when all of it fits beside those under way. */
export class Ledger {
  readonly #limit: number;
  readonly #accounts: Account[] = [];
  #open = 0;
  #queue: Promise<unknown> = Promise.resolve();
  #onRelease: (() => void) | undefined;

  constructor(limit = Number.POSITIVE_INFINITY) {
    this.#limit = limit;
  }

  /** The sum of the costs that are known. */
  get booked(): number {
    return rounded(this.#sum(({ total }) => total));
  }

  get spent(): number | null {
    return this.#accounts.some(({ unpriced }) => unpriced > 0) ? null : this.booked;
  }

  get calls(): CallCounts {
    return toCounts(forEachKind((kind) => this.#sum(({ priced, unpriced }) => priced + unpriced, kind)));
  }

  get perCall(): NonNullable<Credits['per_call']> {
    const mean = (kind: CallKind): number | undefined => {
      const calls = this.#sum(({ priced }) => priced, kind);
      return calls > 0 ? rounded(this.#sum(({ total }) => total, kind) / calls) : undefined;
    };
    return { answer: mean('answer'), rating: mean('judge'), simulation: mean('simulator') };
  }

  /** The kind of call that has been made and never had a cost, if there is one. */
  get unmeasured(): CallKind | undefined {
    return this.#accounts.find(({ priced, unpriced }) => unpriced > 0 && priced === 0)?.kind;
  }

  /** Served in order. Waits while attempts under way may still give credits back; undefined when it can never fit. */
  reserve(given: Calls, prices: Prices): Promise<Reservation | undefined> {
    const calls = { embedding: 0, ...given };
    const accounts = forEachKind((kind) => this.#findAccount(kind, prices[kind]));
    const wanted = CALL_KINDS.filter((kind) => calls[kind] > 0).map((kind) => accounts[kind]);
    const fits = (): boolean => this.#fits(wanted.reduce((sum, one) => sum + calls[one.kind] * getPrice(one), 0));
    const reservation = this.#queue.then(async () => {
      while (this.#open > 0 && (!fits() || wanted.some((account) => this.#isUnsteady(account)))) {
        await new Promise<void>((resolve) => {
          this.#onRelease = resolve;
        });
      }
      return fits() ? this.#hold(calls, accounts) : undefined;
    });
    this.#queue = reservation;
    return reservation;
  }

  #sum(count: (account: Account) => number, kind?: CallKind): number {
    return this.#accounts.reduce(
      (sum, account) => sum + (account.kind === (kind ?? account.kind) ? count(account) : 0),
      0,
    );
  }

  #findAccount(kind: CallKind, pricing: Pricing): Account {
    const known = this.#accounts.find((account) => account.kind === kind && account.pricing === pricing);
    const account = known ?? { kind, pricing, held: 0, priced: 0, unpriced: 0, total: 0, dearest: null, steady: 0 };
    if (!known) this.#accounts.push(account);
    return account;
  }

  #fits(amount: number): boolean {
    const committed = this.#sum((account) => account.total + (account.held + account.unpriced) * getPrice(account));
    return rounded(committed + amount) <= this.#limit;
  }

  /** Any call under way may be far dearer than those seen, so few go at once while prices are unknown or rising. */
  #isUnsteady({ pricing, steady }: Account): boolean {
    return Number.isFinite(this.#limit) && !pricing.isFixed && this.#open > steady / STEADY_CALLS_FOR_AN_ATTEMPT;
  }

  #book(account: Account, billing: Billing): number | null {
    const cost = account.pricing.price(billing);
    account.steady = cost !== null && cost > RISE * (account.dearest ?? 0) ? 0 : account.steady + 1;
    if (cost === null) {
      account.unpriced += 1;
      return null;
    }
    account.priced += 1;
    account.total += cost;
    account.dearest = Math.max(account.dearest ?? 0, cost);
    return rounded(cost);
  }

  #hold(calls: Required<Calls>, accounts: Record<CallKind, Account>): Reservation {
    const left = forEachKind(() => 0);
    let spent: number | null = 0;
    const adjust = (kind: CallKind, by: number): void => {
      left[kind] += by;
      accounts[kind].held += by;
    };
    const meter = (kind: CallKind): Meter => ({
      charge: (billing) => {
        adjust(kind, -Math.min(1, left[kind]));
        const cost = this.#book(accounts[kind], billing);
        spent = sumAmounts([spent, cost]);
        return cost;
      },
      extend: (more) => {
        if (more > 0 && !this.#fits(more * getPrice(accounts[kind]))) {
          throw new Shortfall('no_credit', 'A call had to be made again, and the credits left do not cover it.');
        }
        adjust(kind, more);
      },
    });
    for (const kind of CALL_KINDS) adjust(kind, calls[kind]);
    this.#open += 1;
    return {
      meters: forEachKind(meter),
      getSpent: () => spent,
      release: () => {
        for (const kind of CALL_KINDS) adjust(kind, -left[kind]);
        this.#open -= 1;
        this.#onRelease?.();
      },
    };
  }
}
