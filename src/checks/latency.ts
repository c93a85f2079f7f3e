import type { Check } from './check.js';
import type { Finding } from './plan.js';

export const latency: Check<'max_latency'> = {
  name: 'latency',
  field: 'max_latency',
  scope: 'conversation',
  // A user waits for one answer at a time, so the limit holds for each and not for their sum.
  evaluate({ max_latency }, { turns }): Finding {
    const slowest = turns.reduce((worst, turn) => (turn.latency_ms > worst.latency_ms ? turn : worst));
    const took = `the ${turns.length > 1 ? 'slowest ' : ''}answer took ${Math.ceil(slowest.latency_ms)} ms`;
    return slowest.latency_ms <= max_latency
      ? { status: 'passed', reason: `${took}, within the limit of ${max_latency} ms` }
      : { status: 'failed', reason: `${took}, over the limit of ${max_latency} ms`, turn: slowest.number };
  },
};
