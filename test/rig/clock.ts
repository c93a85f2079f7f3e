import { subscribe } from 'node:diagnostics_channel';
import { systemClock } from '../../src/core/clock.js';

/** How long, in real milliseconds, an unanswered request keeps time from jumping. */
const LONGEST_HOLD = 150;

let skipped = 0;
let sleepers = [];
let isTicking = false;
let heldSince: number | undefined;
const requests = new Set();
subscribe('undici:request:create', ({ request }) => requests.add(request));
for (const end of ['trailers', 'error']) subscribe(`undici:request:${end}`, ({ request }) => requests.delete(request));

/** Jumps to the next sleeper's time once every request is answered or waits in `clock.delay`. */
function tick() {
  isTicking = false;
  if (sleepers.length === 0) return;
  const isQuiet = requests.size <= sleepers.filter(({ holdsRequest }) => holdsRequest).length;
  heldSince ??= performance.now();
  if (isQuiet || performance.now() - heldSince > LONGEST_HOLD) {
    heldSince = undefined;
    skipped += Math.max(0, sleepers[0].due - clock.now());
  }
  const now = clock.now() + 0.01;
  for (const sleeper of sleepers.filter(({ due }) => due <= now)) sleeper.wake(true);
  tickSoon();
}

function tickSoon() {
  if (!isTicking) setTimeout(tick, 1);
  isTicking = true;
}

function sleep(milliseconds, signal, holdsRequest = false) {
  if (signal?.aborted) return Promise.resolve(false);
  return new Promise((resolve) => {
    const cancel = () => sleeper.wake(false);
    function wake(isDue) {
      signal?.removeEventListener('abort', cancel);
      sleepers = sleepers.filter((other) => other !== sleeper);
      if (sleepers.length === 0) heldSince = undefined;
      resolve(isDue);
    }
    const sleeper = { due: clock.now() + milliseconds, holdsRequest, wake };
    sleepers = [...sleepers, sleeper].sort((a, b) => a.due - b.due);
    signal?.addEventListener('abort', cancel);
    tickSoon();
  });
}

/** The clock of every command that a test runs in its own process. It runs like the real one, but skips the waits. */
export const clock = {
  now: () => systemClock.now() + skipped,
  sleep: (milliseconds, signal) => sleep(milliseconds, signal),
  /** For a scripted server that is slow to answer: `await clock.delay(3000)` in its handler. */
  delay: (milliseconds) => sleep(milliseconds, undefined, true).then(() => undefined),
  /** Lets time pass at once. */
  advance(milliseconds) {
    skipped += milliseconds;
  },
};

/** Back to the real time, for the next test. */
export function resetClock() {
  skipped = 0;
  sleepers = [];
  heldSince = undefined;
  requests.clear();
}
