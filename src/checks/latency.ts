import { optional } from '../schema/collections.js';
import { latency } from '../schema/values.js';
import { defineCheck, type Finding } from './check.js';

export const maxLatency = defineCheck({
  name: 'latency',
  keys: {
    max_latency: optional(latency, 'The slowest acceptable answer, such as 2s. A bare number is in milliseconds.'),
  },
  field: 'max_latency',
  scope: 'conversation',
  onlyForbids: () => true,
  readsTime: true,
  // A user waits for one answer at a time, so the limit holds for each and not for their sum.
  async run({ max_latency }, { turns }): Promise<Finding> {
    const slowest = turns.reduce((worst, turn) => (turn.latency_ms > worst.latency_ms ? turn : worst));
    const took = `the ${turns.length > 1 ? 'slowest ' : ''}answer took ${Math.ceil(slowest.latency_ms)} ms`;
    return slowest.latency_ms <= max_latency
      ? { status: 'passed', reason: `${took}, within the limit of ${max_latency} ms` }
      : { status: 'failed', reason: `${took}, over the limit of ${max_latency} ms`, turn: slowest.number };
  },
});
