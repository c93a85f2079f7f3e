import { expect, test } from 'vitest';
import { casesOf } from '../reading.js';

// Histories hold these values. A change here marks every team's cases as edited.
test.each([
  ['024650ad', '54cbbc7b9fae71ad', '{ input: Hello }'],
  [
    '2aa4d625',
    '6f112612d3d6f669',
    '{ input: "How  long?\\n", must_contain: [14 days, [email, e-mail]], must_not_contain: guarantee }',
  ],
  [
    '20fb250f',
    '9a465b3f7290ce8e',
    '{ input: Café, rubric: Is polite., expected_output: Yes., match: exact, context: Open daily., agent_role: A waiter }',
  ],
  [
    '9ecc22c0',
    'cad579d5c76704e4',
    '{ input: Refund, expected_tools: [find, { name: refund, args: { order: 7 } }], tool_match: ordered }',
  ],
  [
    'ec40bc6e',
    '82e543e8a7b039c1',
    '{ input: Delete, forbidden_tools: drop_*, ignore_tools: log, max_latency: 2s, max_cost: 0.5 }',
  ],
  ['6fbc3b69', '0029fc134ea9a51d', '{ turns: [Hi, { input: Order 7, must_contain: sent, expected_tools: [] }] }'],
  [
    '9d006da8',
    '4591eb79f8c75759',
    '{ input: Plan, fields: { plan: pro }, skip: latency, critical: true, ask_once: true }',
  ],
])('the id %s and the fingerprint %s stay as released', async (id, fingerprint, written) => {
  expect(await casesOf(`- ${written}`)).toMatchObject([{ id, fingerprint }]);
});
