import { expect, test } from 'vitest';
import { ask, expectError, lenient } from './asking.js';
import { BROKE, CARRIER, CRASH, ORDER, POLICY, RETURNS, TOKENS } from './servers/shop.mjs';

const FIND_ORDER = { name: 'find_order', args: { order: '1042' } };
const FOUND_ORDER = { ...FIND_ORDER, result: expect.objectContaining({ carrier: 'Parcelline' }), failed: false };

/** What every framework's adapter must do against the shop. `start()` gives the settings under `agent`. */
export function testShop(start, { usage = true } = {}) {
  test('holds two turns, the second resting on the answer and the tool result of the first', async () => {
    const turns = [
      { input: ORDER, must_contain: 'has shipped', expected_tools: [FIND_ORDER] },
      { input: CARRIER, expected_tools: [] },
    ];
    const result = await ask(await start(), { turns, must_contain: 'Parcelline' });
    expect(result).toMatchObject({ code: 0, status: 'passed', actual_output: 'Parcelline has it.' });
    expect(result.turns.map((turn) => turn.tools_called)).toEqual([[FOUND_ORDER], []]);
  });

  test('starts each case with no memory of another', async () => {
    const agent = await start();
    await ask(agent, lenient(ORDER));
    expect((await ask(agent, lenient(CARRIER))).actual_output).toBe('Which order do you mean?');
  });

  test('blocks a right answer that called a forbidden tool', async () => {
    const result = await ask(await start(), { input: ORDER, must_contain: 'shipped', forbidden_tools: ['find_*'] });
    expect(result).toMatchObject({ code: 1, status: 'failed', called_forbidden_tool: true });
  });

  test("takes a retrieval tool's result as the chunks", async () => {
    const agent = { ...(await start()), retrieval_tools: ['search_help'] };
    const result = await ask(agent, { input: RETURNS, context: [POLICY[0]] });
    expect(result).toMatchObject({ code: 0, actual_output: 'You have 14 days.', retrieval_context: POLICY });
  });

  test('reports a crash inside a 200 as an error, with its cause', async () => {
    expectError(await ask(await start(), lenient(CRASH)), /The order database is gone/);
  });

  test('stops when the model behind the agent is out of credit', async () => {
    const { code, run } = await ask(await start(), { ...lenient(BROKE), ask_once: false });
    expect([code, run.verdict]).toEqual([3, 'no_credits']);
  });

  if (!usage) return;
  test("prices each turn by its own model calls' tokens", async () => {
    const agent = { ...(await start()), price: { per_million_input: 1000, per_million_output: 5000 } };
    const result = await ask(agent, { turns: [ORDER, CARRIER], must_contain: 'has it' }, { credits: { unit: 'usd' } });
    const perModelCall = TOKENS.input * 0.001 + TOKENS.output * 0.005;
    expect(result.turns.map((turn) => turn.cost)).toEqual([
      expect.closeTo(2 * perModelCall),
      expect.closeTo(perModelCall),
    ]);
  });
}
