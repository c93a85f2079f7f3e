import { setMaxListeners } from 'node:events';
import { type Calls, findLimit } from '../budget/estimate.js';
import { Ledger, type Reservation, Shortfall } from '../budget/ledger.js';
import type { Prices } from '../budget/prices.js';
import { type Credits, describeAmount, rounded } from '../core/credits.js';
import type { Fault } from '../core/errors.js';
import type { Reason } from '../core/run.js';
import type { Redaction } from './redaction.js';

const ERRORS_IN_A_ROW = 5;
/** After a provider's refusal, replies that are about to arrive are still taken, since they are paid for. */
const GRACE_MS = 400;

export const CANCELLED: Reason = { cause: 'cancelled', text: 'The run was cancelled.' };

interface LoopOptions {
  credits: Credits;
  concurrency: number;
  redaction: Redaction;
  signal: AbortSignal;
}

/** The one loop through which every command spends, and the one way in which it stops. */
export class PaidLoop {
  /** Fires when calls under way are to be given up. */
  readonly signal: AbortSignal;
  /** The estimate, the balance and the budget. */
  readonly planned: Credits;
  readonly #options: LoopOptions;
  readonly #ledger: Ledger;
  readonly #abandoning = new AbortController();
  #stop: Reason | undefined;
  #isAtLimit = false;
  #errorsInARow = 0;

  constructor(options: LoopOptions) {
    this.#options = options;
    this.planned = options.credits;
    this.#ledger = new Ledger(findLimit(options.credits)?.amount);
    this.signal = AbortSignal.any([options.signal, this.#abandoning.signal]);
    setMaxListeners(0, this.signal);
  }

  /** Why nothing more is bought. */
  get stop(): Reason | undefined {
    return this.#options.signal.aborted ? CANCELLED : this.#stop;
  }

  /** Whether it stopped at the budget or the balance, rather than for a service's trouble. */
  get isAtLimit(): boolean {
    return this.#isAtLimit;
  }

  get credits(): Credits {
    const { credits } = this.#options;
    const { spent, calls, perCall, booked } = this.#ledger;
    const over = rounded(booked - (findLimit(credits)?.amount ?? booked));
    return { ...credits, spent, calls, per_call: perCall, overrun: over > 0 ? over : undefined };
  }

  /** The first reason stands. */
  halt({ text, ...reason }: Reason): void {
    this.#stop ??= { ...reason, text: this.#options.redaction.mask(text) };
  }

  /** Works through the items, as many at once as the concurrency allows, until the loop stops. */
  async forEach<Item>(items: Item[], work: (item: Item) => Promise<unknown>): Promise<void> {
    await runInWorkers(items, this.#options.concurrency, async (item) => void (this.stop || (await work(item))));
  }

  /**
   * Sets the calls aside and has `work` make them. Undefined, with nothing done, once the loop has stopped. Work that
   * does not fit stops the loop, unless it `isOptional`.
   */
  async pay<Result>(
    { calls, prices, isOptional }: { calls: Calls; prices: Prices; isOptional?: boolean },
    work: (reservation: Reservation) => Promise<Result>,
  ): Promise<Result | undefined> {
    if (this.stop) return undefined;
    const reservation = await this.#ledger.reserve(calls, prices);
    try {
      this.#stopIfUnmeasured();
      if (!reservation && !isOptional) this.#stopAtLimit();
      return reservation && !this.stop ? await work(reservation) : undefined;
    } finally {
      reservation?.release();
    }
  }

  /** Stops on a fault that no other call can get past. */
  stopOnFatalFault(fault: Fault | undefined): void {
    if (fault?.kind === 'stopped') this.halt({ cause: 'stopped', text: this.#options.redaction.fault(fault) });
    if (fault?.kind !== 'no_credit' && fault?.kind !== 'auth') return;
    this.halt({ cause: fault.kind === 'auth' ? 'stopped' : 'no_credits', text: fault.message });
    if (fault instanceof Shortfall) this.#isAtLimit = true;
    else setTimeout(() => this.#abandoning.abort(), GRACE_MS).unref();
  }

  /** Stops on a row of errors. Quick errors arrive ahead of slow answers, so a row is at least as long as the concurrency. */
  countError(isError: boolean, fault?: Fault): void {
    this.#errorsInARow = isError ? this.#errorsInARow + 1 : 0;
    if (this.#errorsInARow < Math.max(ERRORS_IN_A_ROW, this.#options.concurrency)) return;
    const last = fault ? ` ${fault.message}` : '';
    this.halt({ cause: 'stopped', text: `Stopped after ${this.#errorsInARow} errors in a row.${last}` });
  }

  #stopAtLimit(): void {
    this.#isAtLimit ||= !this.#stop;
    const { unit, spent, estimate } = this.credits;
    const limit = findLimit(this.credits);
    const amount = (value: number | null | undefined): string => describeAmount(value ?? null, unit);
    this.halt({
      cause: 'no_credits',
      text: `The ${limit?.source} of ${amount(limit?.amount)} pays for no more: spent ${amount(spent)}, estimated ${amount(estimate.expected)}.`,
    });
  }

  #stopIfUnmeasured(): void {
    const kind = this.#options.credits.budget === null ? undefined : this.#ledger.unmeasured;
    if (kind === undefined) return;
    const service = kind === 'answer' ? 'agent' : kind === 'embedding' ? 'embeddings' : kind;
    this.halt({
      cause: 'stopped',
      text: `Stopped because the budget cannot be enforced: the ${service} reported no cost or usage for a call. Check its settings, or set ${service}.price.per_call.`,
    });
  }
}

async function runInWorkers<Item>(items: Item[], workers: number, work: (item: Item) => Promise<void>): Promise<void> {
  const queue = items.values();
  const worker = async (): Promise<void> => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: Math.min(workers, items.length) }, worker));
}
