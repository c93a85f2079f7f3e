import type { Environment } from '../../config/settings/settings.js';
import { backOff, type Clock } from '../../core/clock.js';
import type { Fault } from '../../core/errors.js';

const PAUSES = { first: 250, longest: 8000 };

/** The time that one run will wait for outages to end. Waits that overlap count once. */
export class Patience {
  readonly #clock: Clock;
  readonly #isCi: boolean;
  #left: number;
  #until = 0;

  constructor(milliseconds: number, clock: Clock, env: Environment = {}) {
    this.#clock = clock;
    this.#left = milliseconds;
    this.#isCi = Boolean(env.CI || env.GITHUB_ACTIONS) && env.CI !== 'false';
  }

  /** Whether the service may be starting up. On a laptop, one that cannot be reached was more likely never started. */
  covers({ kind, details: { status, sent, cause } }: Fault): boolean {
    return (
      kind === 'transient' &&
      cause !== 'rate_limit' &&
      (status === 502 || status === 503 || status === 504 || (sent === false && this.#isCi))
    );
  }

  /** Books the pause that follows `earlier` ones, each twice as long. Undefined once the time is used up. */
  take(earlier: number): number | undefined {
    const now = this.#clock.now();
    const paidUntil = Math.max(now, this.#until);
    const end = Math.min(now + backOff(earlier, PAUSES), paidUntil + this.#left);
    if (end <= now) return undefined;
    this.#left -= Math.max(0, end - paidUntil);
    this.#until = Math.max(this.#until, end);
    return end - now;
  }

  /** Takes that pause. False when there is none left, or the run is cancelled. */
  async wait(earlier: number, signal: AbortSignal): Promise<boolean> {
    const pause = this.take(earlier);
    return pause !== undefined && this.#clock.sleep(pause, signal);
  }
}
