import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { reply } from '../rig/servers.js';
import { runCase, TOOLS } from './suite.js';

const REPLIES = {
  hello: { answer: 'Which order?', tools: [], chunks: ['Returns take 14 days.'], cost: 0.1 },
  order: { answer: '', tools: ['start_return'], chunks: [], cost: 0.2 },
  thanks: { answer: 'It is on its way.', tools: [], chunks: [], cost: 0 },
  silence: { answer: '', tools: [] },
  blind: { answer: 'Fine.' },
};
const turns = ['hello', 'order', 'thanks'];
const agent = { reply: { tools: '$.tools', retrieved: '$.chunks', cost: '$.cost' } };
const talk = (written, options) => runCase({ turns, ...written }, (input) => REPLIES[input], { agent, ...options });

// biome-ignore format: one row a line
test.each([
  [{ must_contain: 'on its way' }, 'passed', undefined],
  [{ must_contain: 'which order' }, 'failed', 3],
  [{ expected_output: 'Which order?' }, 'failed', 3],
  [{ must_not_contain: 'which order' }, 'failed', 1],
  [{ must_not_contain: 'sorry' }, 'passed', undefined],
  [{ must_not_contain: 'sorry', turns: ['hello', 'silence', 'thanks'] }, 'failed', 2],
  [{ must_not_contain: 'sorry', turns: ['order', 'order'] }, 'failed', 2],
  [{ expected_tools: ['start_return'] }, 'passed', undefined],
  [{ expected_tools: [] }, 'failed', 2],
  [{ expected_tools: [], turns: ['hello', 'blind'] }, 'error', 2],
  [{ forbidden_tools: ['start_*'], turns: ['blind', 'order'] }, 'failed', 2],
  [{ context: '14 days', skip: ['faithfulness'] }, 'passed', undefined],
  [{ max_cost: 0.3 }, 'passed', undefined],
  [{ max_cost: 0.25 }, 'failed', undefined],
  [{ turns: [{ input: 'hello', expected_tools: [] }, 'order'] }, 'passed', 1],
  [{ turns: ['hello', { input: 'thanks', must_contain: 'which order' }] }, 'failed', 2],
  [{ turns: ['hello', { input: 'thanks', must_not_contain: 'which order' }] }, 'passed', 2],
  [{ turns: ['hello', { input: 'order', expected_tools: [] }], ignore_tools: ['start_*'] }, 'passed', 2],
])('%j is %s, at turn %s', async (written, status, turn) => {
  const { checks } = await talk(written);
  expect(checks.map((check) => [check.status, check.turn])).toEqual([[status, turn]]);
});

test('max_latency names the slowest turn', async () => {
  const result = await runCase({ turns, max_latency: '5ms' }, (input) =>
    input === 'order' ? setTimeout(250, 'Yes') : 'Yes',
  );
  expect(result.check('latency')).toMatchObject({ status: 'failed', turn: 2 });
});

test.each([{ rubric: 'Is kind' }, { agent_role: 'A clerk' }])('%j is one rating of every turn', async (written) => {
  const { prompts } = await talk(written, { rate: 'met' });
  expect(prompts).toEqual([expect.stringMatching(/hello.*Which order\?.*thanks.*on its way/s)]);
});

test('for a check on a turn, the judge sees the conversation so far and no further', async () => {
  const { prompts } = await talk(
    { turns: ['hello', { input: 'blind', rubric: 'Is kind' }, 'thanks'] },
    { rate: 'met' },
  );
  expect(prompts).toEqual([expect.stringMatching(/Which order\?.*Fine\./s)]);
  expect(prompts[0]).not.toContain('on its way');
});

test('a forbidden call counts in a conversation that breaks off', async () => {
  const answer = (input) => (input === 'thanks' ? reply(400, { error: 'No.' }) : REPLIES[input]);
  const result = await runCase({ turns, forbidden_tools: ['start_return'] }, answer, { agent: TOOLS });
  expect(result).toMatchObject({ status: 'failed', called_forbidden_tool: true, run: { code: 1 } });
});
