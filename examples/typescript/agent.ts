// A shipping agent. Fixed rules stand in for a model, so that it runs with no key.
import type { Run } from '../../types/agent-gate.js';

const EUROS_PER_KILO = 2.5;

export const answer: Run = async ({ input, messages }) => {
  const said = messages.filter(({ role }) => role === 'user').map(({ content }) => content);
  const weight = said.map((text) => /(\d+) ?kg/.exec(text)?.[1]).findLast(Boolean);
  if (weight === undefined) return { answer: 'How much does the parcel weigh?', tool_calls: [] };

  const kilos = Number(weight);
  const euros = kilos * EUROS_PER_KILO * (/express/i.test(input) ? 2 : 1);
  return {
    answer: `Sending ${kilos} kg costs ${euros.toFixed(2)} euros.`,
    tool_calls: [{ name: 'quote', args: { kilos }, result: { euros } }],
  };
};
