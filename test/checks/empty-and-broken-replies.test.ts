import { expect, test } from 'vitest';
import { reply } from '../rig/servers.js';
import { runCase, suiteOf, TOOLS } from './suite.js';

test.each([{ max_latency: '1m' }, { forbidden_tools: ['delete_*'] }, { expected_tools: [] }])(
  'an empty reply does not pass on %j',
  async (written) => {
    expect(await runCase(written, { answer: ' ', tools: [] }, { agent: TOOLS })).toMatchObject({
      status: 'failed',
      reason: 'expected an answer or a tool call, but the reply is empty',
      run: { code: 0, score: { passed: 1, total: 2 } },
    });
  },
);

test('a reply that only calls a tool is not empty', async () => {
  const result = await runCase({ max_latency: '1m' }, { answer: '', tools: ['search'] }, { agent: TOOLS });
  expect(result.status).toBe('passed');
});

test.each([
  ['tools', { expected_tools: [] }, [], 1],
  ['a team check on tools', {}, [{ name: 'hands-off', expected_tools: [] }], 1],
  ['no tool check', {}, [], 0],
])('with %s and no call in any reply, the tool checks may be blind', async (_, written, checks, warnings) => {
  const cases = [{ input: 'Hello', must_contain: 'Hi', ...written }];
  const { run } = await suiteOf(cases, { answer: 'Hi', tools: [] }, { agent: TOOLS, checks });
  expect((await run()).warnings).toEqual(Array(warnings).fill(expect.stringContaining('may be blind')));
});

test('a call in a reply that broke off shows that the tool checks can see', async () => {
  const agent = { reply: { tools: '$.tools', error: '$.error' } };
  const { run } = await runCase({ forbidden_tools: ['wipe'] }, { error: 'Broke.', tools: ['wipe'] }, { agent });
  expect(run).toMatchObject({ causes: ['forbidden_tool'], warnings: [] });
});

test("a check that crashes is that case's error, and the other results are recorded", async () => {
  // Longer than the glob library takes.
  const { run, status } = await runCase(
    { forbidden_tools: ['x'.repeat(70_000)] },
    { answer: 'Hi', tools: ['search'] },
    { agent: TOOLS },
  );
  expect(status).toBe('error');
  expect(run).toMatchObject({ code: 4, run: 1, score: { passed: 1, errors: 1 }, credits: { spent: 2 } });
});

test('a judge out of credit ends the run as no_credits, even when that case has failed anyway', async () => {
  const cases = [
    { input: 'a', must_contain: 'Hi' },
    { input: 'b', must_contain: 'Bye', rubric: 'Polite' },
  ];
  const rate = () => reply(402, { error: { message: 'Insufficient credits' } });
  const { run } = await suiteOf(cases, 'Hi', { rate, concurrency: 1 });
  expect(await run()).toMatchObject({ code: 3, cases: [{ status: 'passed' }, { status: 'failed' }] });
});
