import type { Settings } from '../settings/schema.js';
import { counted } from '../text/count.js';
import type { Check } from './check.js';
import type { Finding } from './plan.js';

export const cost: Check<'max_cost'> = {
  name: 'cost',
  field: 'max_cost',
  scope: 'conversation',
  refusal({ settings: { agent, credits }, abilities }): string | undefined {
    const isInPriceTable = credits.unit === 'usd' && abilities.usage && agent.model !== undefined;
    if (abilities.cost || agent.price || isInPriceTable) return undefined;
    return 'needs the cost of an answer, which nothing measures: set "agent.reply.cost" or "agent.price"';
  },
  evaluate({ max_cost }, { turns }, { settings }): Finding {
    const isReported = settings.agent.reply.cost !== undefined;
    const limit = `the limit of ${exactly(max_cost, settings)}`;
    let sum = 0;
    for (const turn of turns) {
      const amount = (isReported ? turn.reported_cost : turn.cost) ?? null;
      if (amount === null) {
        const fix = isReported ? 'check "agent.reply.cost"' : 'the reply gave no usage, or "agent.price" is needed';
        return { status: 'error', reason: `the cost is unknown, so ${limit} is unchecked: ${fix}`, turn: turn.number };
      }
      sum += amount;
    }
    // Without binary noise, 0.1 and 0.2 fit a limit of 0.3.
    const total = Number(sum.toPrecision(12));
    const spent = `the ${turns.length > 1 ? 'conversation' : 'answer'} cost ${exactly(total, settings)}`;
    return total <= max_cost
      ? { status: 'passed', reason: `${spent}, within ${limit}` }
      : { status: 'failed', reason: `${spent}, over ${limit}` };
  },
};

/** Not rounded, or a narrow miss would read as two equal amounts. In `credits`, a reported cost has the agent's unit. */
function exactly(amount: number, { agent, credits }: Settings): string {
  if (credits.unit === 'usd') return `$${amount}`;
  return agent.reply.cost === undefined ? counted(amount, 'credit') : String(amount);
}
