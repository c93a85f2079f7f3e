import { setTimeout as sleep } from 'node:timers/promises';

/** What every wait and back-off goes by. The entries hand it in, so that tests need not wait. Time-outs use real timers. */
export interface Clock {
  /** Milliseconds since 1970. It never goes back. */
  now(): number;
  /** False when `signal` ended the wait early. */
  sleep(milliseconds: number, signal?: AbortSignal): Promise<boolean>;
}

export const systemClock: Clock = {
  now: () => performance.timeOrigin + performance.now(),
  sleep: (milliseconds, signal) => sleep(Math.max(0, milliseconds), true, { signal }).catch(() => false),
};

/** In milliseconds. */
interface Backoff {
  first: number;
  longest: number;
  /** Varies each pause by a quarter, so that callers who failed together do not come back together. */
  jitter?: boolean;
}

/** The pause that follows `earlier` ones, each twice as long as the last. */
export function backOff(earlier: number, { first, longest, jitter }: Backoff): number {
  return Math.min(first * 2 ** earlier, longest) * (jitter ? 0.75 + Math.random() / 2 : 1);
}
