import { optional } from '../schema/collections.js';
import { amount } from '../schema/values.js';
import { counted } from '../text/words.js';
import { type CheckSettings, defineCheck, type Finding, type Need } from './check.js';

const MEASURED_COST: Need = {
  isMet: ({ settings: { agent, credits }, abilities }) =>
    abilities.cost ||
    agent.price !== undefined ||
    (credits.unit === 'usd' && abilities.usage && agent.model !== undefined),
  refusal: 'needs the cost of an answer, which nothing measures: set "agent.reply.cost" or "agent.price"',
};

const DOLLARS: Need = {
  isMet: ({ settings }) => settings.credits.unit === 'usd',
  advice: 'max_cost is in dollars. Set credits.unit to usd, with an agent whose cost is reported or priced.',
};

export const cost = defineCheck({
  name: 'cost',
  keys: {
    max_cost: optional(amount, 'The highest acceptable cost, in the unit of the settings.'),
  },
  field: 'max_cost',
  scope: 'conversation',
  onlyForbids: () => true,
  needs: () => [MEASURED_COST, DOLLARS],
  async run({ max_cost }, { turns, settings }): Promise<Finding> {
    const isReported = settings.agent.reply.cost !== undefined;
    const limit = `the limit of ${formatExactly(max_cost, settings)}`;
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
    const spent = `the ${turns.length > 1 ? 'conversation' : 'answer'} cost ${formatExactly(total, settings)}`;
    return total <= max_cost
      ? { status: 'passed', reason: `${spent}, within ${limit}` }
      : { status: 'failed', reason: `${spent}, over ${limit}` };
  },
});

/** Not rounded, or a narrow miss would read as two equal amounts. In `credits`, a reported cost has the agent's unit. */
function formatExactly(amount: number, { agent, credits }: CheckSettings): string {
  if (credits.unit === 'usd') return `$${amount}`;
  return agent.reply.cost === undefined ? counted(amount, 'credit') : String(amount);
}
