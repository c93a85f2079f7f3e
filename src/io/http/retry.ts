import { backOff } from '../../core/clock.js';
import type { Meter } from '../../core/credits.js';
import { Fault } from '../../core/errors.js';
import { MAX_WAIT, type RateLimiter } from './rate-limiter.js';

const RETRIES = 3;
const PAUSES = { first: 250, longest: 1000, jitter: true };
const MAX_RATE_LIMITS = 20;

interface RetryOptions {
  limiter: RateLimiter;
  meter: Meter;
  signal: AbortSignal;
  /** Milliseconds until the next try, or undefined to give up. By default `Retrier.findDelay`. */
  findDelay?(fault: Fault): number | undefined;
  /** Readies the next try, and sets aside the credits for it. */
  prepare(fault: Fault): void | Promise<void>;
}

/** The retries of one conversation or one judge call. */
export class Retrier {
  readonly #options: RetryOptions;
  #failures = 0;
  #rateLimits = 0;
  #ranOver = false;
  #failingSince: number | undefined;

  constructor(options: RetryOptions) {
    this.#options = options;
  }

  /** Makes a call until it gives a result or is not worth another try. A fault that was paid for is charged. */
  async run<Result>(call: () => Promise<Result>): Promise<Result> {
    const { limiter, meter, signal, prepare, findDelay = (fault) => this.findDelay(fault) } = this.#options;
    for (let delay: number | undefined; ; ) {
      try {
        return await limiter.run(call, signal, delay);
      } catch (fault) {
        if (!(fault instanceof Fault)) throw fault;
        const { earlierBillings = [], billing = [] } = fault.details;
        for (const paid of [earlierBillings, billing].flat()) meter.charge(paid);
        delay = findDelay(fault);
        if (delay === undefined) throw fault;
        await prepare(fault);
      }
    }
  }

  /** Uses up a retry. */
  findDelay(fault: Fault): number | undefined {
    const { kind, details } = fault;
    const { cause, retryAfterMs, mayHaveActed } = details;
    const isTransient = kind === 'transient' || cause === 'token_limit';
    if (!isTransient || (retryAfterMs ?? 0) > MAX_WAIT) return undefined;
    // Being turned away costs nothing and is mostly the whole run's doing, so it uses up none of the few retries.
    if (cause === 'rate_limit' && !mayHaveActed)
      return this.#options.limiter.mayRetry && ++this.#rateLimits <= MAX_RATE_LIMITS ? 0 : undefined;
    // These are the dearest calls there are, so they get one retry.
    if (cause === 'timeout' || cause === 'token_limit') {
      if (this.#ranOver) return undefined;
      this.#ranOver = true;
    }
    const { limiter } = this.#options;
    const earlier = this.#failures++;
    this.#failingSince ??= limiter.clock.now();
    if (earlier < RETRIES) return retryAfterMs ?? backOff(earlier, PAUSES);

    // A service that answers other calls meanwhile is not down: it fails on this one.
    if (!limiter.patience.covers(fault) || limiter.hasSucceededSince(this.#failingSince)) return undefined;
    const pause = limiter.patience.take(RETRIES);
    return pause && Math.max(pause, retryAfterMs ?? 0);
  }
}
