import { setMaxListeners } from 'node:events';
import { backOff, type Clock } from '../../core/clock.js';
import { cancelled, Fault } from '../../core/errors.js';
import { Patience } from './patience.js';

/** A service that asks for a longer wait than this is given up on, not asked early. */
export const MAX_WAIT = 60_000;

const MAX_BACKOFF = 16_000;
/** Pauses in a row, with no success between, before a rate limit counts as an outage. */
const PAUSES = { atStart: 4, afterSuccess: 8 };

interface Waiter {
  notBefore: number;
  admit(): void;
  refuse(fault: Fault): void;
}

/**
 * Admits all of a run's calls to one service. A rate limit pauses them all and halves how many go at
 * once; each success widens that again. No credit or a refused key refuses all that follow.
 */
export class RateLimiter {
  #waiters: Waiter[] = [];
  #alarm: AbortController | undefined;
  #active = 0;
  #width = Number.POSITIVE_INFINITY;
  #pausedAt = Number.NEGATIVE_INFINITY;
  #pausedUntil = 0;
  #pauses = 0;
  #hasSucceeded = false;
  #fatalFault: Fault | undefined;
  #lastSuccessStart = Number.NEGATIVE_INFINITY;
  readonly clock: Clock;
  readonly patience: Patience;

  constructor({ clock, patience = new Patience(0, clock) }: { clock: Clock; patience?: Patience }) {
    this.clock = clock;
    this.patience = patience;
  }

  /** Whether a call that began after that time has succeeded. */
  hasSucceededSince(time: number): boolean {
    return this.#lastSuccessStart > time;
  }

  /** Whether waiting out the rate limit may still help. */
  get mayRetry(): boolean {
    return this.#pauses <= (this.#hasSucceeded ? PAUSES.afterSuccess : PAUSES.atStart);
  }

  /** `retryIn` marks a retry, which goes ahead of first tries once that many milliseconds have passed. */
  async run<T>(work: () => Promise<T>, signal: AbortSignal, retryIn?: number): Promise<T> {
    await this.#enter(signal, retryIn);
    const started = this.clock.now();
    try {
      const result = await work();
      this.#hasSucceeded = true;
      this.#lastSuccessStart = Math.max(this.#lastSuccessStart, started);
      this.#pauses = 0;
      this.#width += 1 / this.#width;
      return result;
    } catch (error) {
      if (error instanceof Fault) this.#learn(error, started);
      throw error;
    } finally {
      this.#active -= 1;
      this.#admit();
    }
  }

  #enter(signal: AbortSignal, retryIn: number | undefined): Promise<void> {
    return new Promise((resolve, reject) => {
      if (signal.aborted) throw cancelled();
      const cancel = (): void => {
        this.#waiters = this.#waiters.filter((other) => other !== waiter);
        reject(cancelled());
        this.#admit();
      };
      const waiter: Waiter = {
        notBefore: this.clock.now() + (retryIn ?? 0),
        admit: () => resolve(signal.removeEventListener('abort', cancel)),
        refuse(fault) {
          signal.removeEventListener('abort', cancel);
          reject(fault);
        },
      };
      setMaxListeners(0, signal);
      signal.addEventListener('abort', cancel);
      this.#waiters.splice(retryIn === undefined ? this.#waiters.length : 0, 0, waiter);
      this.#admit();
    });
  }

  #admit(): void {
    this.#alarm?.abort();
    this.#alarm = undefined;
    const now = this.clock.now();
    let next = Number.POSITIVE_INFINITY;
    for (const waiter of this.#waiters.splice(0)) {
      const due = Math.max(waiter.notBefore, this.#pausedUntil);
      if (this.#fatalFault) {
        waiter.refuse(this.#fatalFault);
      } else if (due <= now && this.#active + 1 <= this.#width) {
        this.#active += 1;
        waiter.admit();
      } else {
        this.#waiters.push(waiter);
        if (due > now) next = Math.min(next, due);
      }
    }
    if (!Number.isFinite(next)) return;
    this.#alarm = new AbortController();
    void this.clock.sleep(next - now, this.#alarm.signal).then((isDue) => isDue && this.#admit());
  }

  #learn(fault: Fault, started: number): void {
    if (fault.kind === 'no_credit' || fault.kind === 'auth') this.#fatalFault ??= fault;
    const { cause, retryAfterMs } = fault.details;
    if (cause !== 'rate_limit' || (retryAfterMs ?? 0) > MAX_WAIT) return;
    const now = this.clock.now();
    // Calls that were already under way report the same limit, which counts once.
    if (started > this.#pausedAt) {
      this.#pausedAt = now;
      this.#pauses += 1;
      this.#width = Math.max(1, Math.min(this.#width, this.#active) / 2);
    }
    if (!this.mayRetry) return;
    const backoff = backOff(this.#pauses, { first: retryAfterMs === undefined ? 250 : 12.5, longest: MAX_BACKOFF });
    this.#pausedUntil = Math.max(this.#pausedUntil, now + Math.max(backoff, retryAfterMs ?? 0));
  }
}
