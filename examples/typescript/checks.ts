import type { PassesIf } from '../../types/agent-gate.js';

/** The price in the answer is the one that the tool gave, whatever that is. */
export const quotesTheTool: PassesIf = ({ actual_output, tools_called }) => {
  const result = tools_called?.findLast(({ name }) => name === 'quote')?.result as { euros: number } | undefined;
  if (!result) return { passed: false, reason: 'The agent asked for no quote.' };
  const price = result.euros.toFixed(2);
  return { passed: actual_output.includes(price), reason: `The tool's price was ${price}.` };
};
