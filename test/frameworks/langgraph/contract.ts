import { expect, test } from 'vitest';
import { ask, expectError, lenient } from '../../targets/protocols/asking.js';
import { testShop } from '../../targets/protocols/contract.js';

/** Holds for the real server and for its stand-in alike, which keeps the stand-in honest. */
export function testLangGraph(start) {
  const agentWith = async (more = {}) => ({ protocol: 'langgraph', url: await start(), ...more });

  testShop(agentWith);

  test.each([
    ['yes', '"yes"'],
    ['1042', '"1042"'],
    ['{"decisions": [{"type": "approve"}]}', '{"decisions":[{"type":"approve"}]}'],
  ])('shows an interrupt with the calls before it, and resumes it with %s', async (answer, received) => {
    const turns = ['Refund me', answer];
    const result = await ask(await agentWith({ assistant_id: 'approval' }), { turns, expected_tools: ['refund'] });
    expect(result.turns).toMatchObject([
      { actual_output: 'I can refund that.\n\nShall I?', tools_called: [{ name: 'refund' }] },
      { actual_output: `You said ${received}.`, tools_called: [] },
    ]);
  });

  test('shows the call that a breakpoint stopped at', async () => {
    const agent = await agentWith({ assistant_id: 'approval', body: { interrupt_before: ['approve'] } });
    expect((await ask(agent, { input: 'Refund me', expected_tools: ['refund'] })).code).toBe(0);
  });

  test('names agent.assistant_id when the server has no such assistant', async () => {
    expectError(await ask(await agentWith({ assistant_id: 'agnet' }), lenient()), /agent\.assistant_id/);
  });
}
