// One scripted shop assistant, which each framework's server puts on the wire in its own way.

export const ORDER = 'Where is order 1042?';
export const CARRIER = 'Which carrier has it?';
export const RETURNS = 'How long do I have to return it?';
export const CRASH = 'Crash now.';
export const BROKE = 'Spend the last cent.';
export const POLICY = ['Returns are accepted for 14 days.', 'Refunds take a week.'];
export const TOKENS = { input: 100, output: 10 };

export const TOOLS = {
  find_order: ({ order }) => ({ order, carrier: 'Parcelline' }),
  search_help: () => POLICY,
};

/**
 * The model's next step, `{ text, call? }`. `earlier` is all that the server knows of the turns before, and `hasCalled`
 * whether this turn's tool has run. The carrier is named only when the earlier answer and tool result both came back.
 */
export function nextStep({ question, earlier, hasCalled }) {
  if (question === CRASH) throw new Error('The order database is gone');
  if (question === BROKE) {
    const message = '429 You exceeded your current quota, please check your plan and billing details.';
    throw Object.assign(new Error(message), { name: 'InsufficientQuotaError' });
  }
  if (question === ORDER) {
    if (hasCalled) return { text: 'Order 1042 has shipped.' };
    return { text: 'Let me look.', call: { name: 'find_order', args: { order: '1042' } } };
  }
  if (question === RETURNS) {
    if (hasCalled) return { text: 'You have 14 days.' };
    return { text: '', call: { name: 'search_help', args: { query: 'returns' } } };
  }
  const known = JSON.stringify(earlier);
  const remembers = known.includes('has shipped') && known.includes('Parcelline');
  return { text: remembers ? 'Parcelline has it.' : 'Which order do you mean?' };
}

/** A whole turn, for servers with no agent loop of their own: its steps, each call with an id and its result. */
export function playTurn(question, earlier) {
  const first = nextStep({ question, earlier, hasCalled: false });
  if (!first.call) return [first];
  const call = { ...first.call, id: crypto.randomUUID(), result: TOOLS[first.call.name](first.call.args) };
  return [{ ...first, call }, nextStep({ question, earlier, hasCalled: true })];
}
