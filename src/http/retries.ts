import type { Fault } from './fault.js';
import { MAX_WAIT, type Pace } from './pace.js';

const BACKOFF = [250, 500, 1000];
const MAX_RATE_LIMITS = 20;

/** Decides, for one conversation or one rating, whether a fault is worth another try. */
export class Retries {
  readonly #pace: Pace;
  #failures = 0;
  #rateLimits = 0;
  #timedOut = false;

  constructor(pace: Pace) {
    this.#pace = pace;
  }

  /** Milliseconds until the next try, or undefined to give up. */
  after({ kind, details: { cause, retryAfterMs, mayHaveActed } }: Fault): number | undefined {
    if (kind !== 'passing' || (retryAfterMs ?? 0) > MAX_WAIT) return undefined;
    // Being turned away costs nothing and is mostly the whole run's doing, so it uses up none of the few retries.
    if (cause === 'rate_limit' && !mayHaveActed)
      return this.#pace.isHopeful && ++this.#rateLimits <= MAX_RATE_LIMITS ? 0 : undefined;
    if (cause === 'timeout' && this.#timedOut) return undefined;
    this.#timedOut ||= cause === 'timeout';
    const backoff = BACKOFF[this.#failures++];
    return backoff === undefined ? undefined : (retryAfterMs ?? backoff * (0.75 + Math.random() / 2));
  }
}
