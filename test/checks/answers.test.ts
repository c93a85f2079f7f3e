import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { CHUNKS, runCase } from './suite.js';

const PRICED = { agent: { reply: { cost: '$.cost' } } };
const FACTS = ['Returns take 14 days.', 'Postage is free.'];

describe('checks that need no judge', () => {
  // biome-ignore format: one row a line
  test.each([
    ['must_contain', 'passed', { must_contain: ['14 days', ['free', 'no charge']] }, '**14 Days**, no charge', 'found "14 days", "no charge"'],
    ['must_contain', 'failed', { must_contain: '14 days' }, 'Within 30 days.', 'missing "14 days"; the answer says "Within 30 days."'],
    ['must_contain', 'failed', { must_contain: ['ok', ['free', 'no charge']] }, 'ok', 'missing "free" or "no charge";'],
    ['must_contain', 'failed', { must_contain: 'ok' }, '', 'the answer is empty'],
    ['must_not_contain', 'passed', { must_not_contain: ['promise', 'swear'] }, 'We try.', 'does not contain "promise" or "swear"'],
    ['must_not_contain', 'failed', { must_not_contain: ['swear', 'promise'] }, 'PROMISED!', 'must not contain "promise"; the answer says "PROMISED!"'],
    ['must_not_contain', 'failed', { must_not_contain: 'promise' }, '', 'the answer is empty'],
    ['must_not_contain', 'failed', { must_not_contain: 'promise' }, ' \n\u200b', 'the answer is empty'],
    ['correctness', 'passed', { expected_output: '14 days' }, ' **14 Days**\n', 'equals "14 days"'],
    ['correctness', 'failed', { expected_output: '14 days' }, 'About 14 days', 'add "judge"'],
    ['faithfulness', 'not_applicable', { context: FACTS }, 'Yes', 'add "judge"'],
    ['role', 'not_applicable', { agent_role: 'A clerk' }, 'Yes', 'add "judge"'],
    ['retrieval', 'not_applicable', { context: FACTS }, 'Yes', 'agent.reply.retrieved'],
    ['latency', 'passed', { max_latency: '60s' }, 'Yes', 'within the limit of 60000 ms'],
    ['latency', 'failed', { max_latency: '5ms' }, () => setTimeout(25, 'Yes'), 'over the limit of 5 ms'],
    ['cost', 'passed', { max_cost: 0.02 }, { answer: 'Yes', cost: 0.02 }, 'within the limit of 0.02', PRICED],
    ['cost', 'failed', { max_cost: 0.02 }, { answer: 'Yes', cost: 0.021 }, 'cost 0.021, over the limit of 0.02', PRICED],
    ['cost', 'failed', { max_cost: 2 }, 'Yes', '3 credits, over the limit of 2 credits', { agent: { price: { per_call: 3 } } }],
    ['cost', 'error', { max_cost: 5 }, 'Yes', 'the cost is unknown', PRICED],
  ])(
    '%s is %s for %j and %j',
    async (name, status, written, answer, reason, options) => {
      const result = await runCase(written, answer, options);
      expect(result.check(name)).toMatchObject({ status, reason: expect.stringContaining(reason) });
      expect(result.status).toBe(status === 'not_applicable' ? 'unscored' : status);
    },
  );
});

describe.each([
  ['rubric', { rubric: 'Is polite' }, 'Is polite'],
  ['correctness', { expected_output: 'Two weeks' }, 'Two weeks'],
  ['faithfulness', { context: FACTS }, FACTS[1]],
  ['role', { agent_role: 'A patient clerk' }, 'A patient clerk'],
])('%s', (name, written, criterion) => {
  test.each([
    ['met', 'passed', /^Met: /],
    ['partly_met', 'failed', /^Partly met: /],
    ['not_met', 'failed', /^Not met: /],
  ])('rated %s is %s, for one rating', async (rate, status, reason) => {
    const result = await runCase(written, 'A fortnight.', { rate });
    expect(result.check(name)).toMatchObject({ status, reason: expect.stringMatching(reason) });
    expect(result.check(name).reason).toContain(`the judge says: Scripted as ${rate}.`);
    expect(result.prompts).toHaveLength(1);
    for (const part of ['How long?', 'A fortnight.', criterion]) expect(result.prompts[0]).toContain(part);
  });

  test('fails a blank answer without buying a rating', async () => {
    expect(await runCase(written, ' ', { rate: 'met' })).toMatchObject({ status: 'failed', prompts: [] });
  });
});

test('each rubric item is rated alone', async () => {
  const rate = (prompt) => (prompt.includes('Is brief') ? 'not_met' : 'met');
  const { checks } = await runCase({ rubric: ['Is polite', 'Is brief'] }, 'Hello', { rate });
  expect(checks.map(({ status }) => status)).toEqual(['passed', 'failed']);
});

test.each([
  [{ expected_output: 'two weeks' }, 'passed'],
  [{ expected_output: '14 days', match: 'exact' }, 'failed'],
])('correctness for %j is %s without asking the judge', async (written, status) => {
  expect(await runCase(written, 'Two weeks', { rate: 'met' })).toMatchObject({ status, prompts: [] });
});

describe('retrieval', () => {
  const some = ['FAQ: returns take 14 days.', 'We pay for the stamp.'];
  // biome-ignore format: one row a line
  test.each([
    [[...some, 'Postage is', 'free.'], 'not_met', 'passed', 0, 'fetched all of the context, so the agent had the facts: recall 2/2'],
    [some, undefined, 'failed', 0, 'never fetched "Postage is free.": recall 1/2 in 2 chunks'],
    [some, 'met', 'passed', 1, 'recall 2/2; the judge found 1 in other words'],
    [some, 'partly_met', 'failed', 1, 'never fetched "Postage is free.": recall 1/2'],
    [some, 'not_met', 'failed', 1, 'never fetched "Postage is free.": recall 1/2'],
    [[], 'met', 'failed', 0, 'recall 0/2 in 0 chunks'],
    [undefined, 'met', 'not_applicable', 0, 'check "agent.reply.retrieved"'],
  ])('of %j with a judge that says %s is %s, for %i ratings', async (chunks, rate, status, ratings, reason) => {
    const written = { context: FACTS, skip: ['faithfulness'] };
    const result = await runCase(written, { answer: 'Yes', chunks }, { agent: CHUNKS, rate });
    expect(result.check('retrieval')).toMatchObject({ status, reason: expect.stringContaining(reason) });
    expect(result.prompts).toHaveLength(ratings);
  });

  test.each([
    [FACTS, 'fetched the facts and still answered wrongly', 'never fetched'],
    [['Opening hours'], 'never fetched', 'still answered wrongly'],
  ])('a wrong answer after fetching %j reads %j', async (chunks, said, notSaid) => {
    const { reason } = await runCase(
      { context: FACTS },
      { answer: '30 days', chunks },
      { agent: CHUNKS, rate: 'not_met' },
    );
    expect(reason).toContain(said);
    expect(reason).not.toContain(notSaid);
  });
});

describe('what the agent says', () => {
  const KEY = 'sk-live-0123456789abcdefghijklmnopqrstuvwxyz';
  const keyed = { agent: { headers: { authorization: 'Bearer ${KEY}' } }, env: { KEY }, rate: 'met' };

  test('a leaked key fails the check, and no part of it is quoted or sent to the judge', async () => {
    const answer = `${'x'.repeat(110)}${KEY} ${'y'.repeat(200)}`;
    const result = await runCase(
      { must_not_contain: '-live-', must_contain: 'sorry', rubric: 'Is polite' },
      answer,
      keyed,
    );
    expect(result.check('must_not_contain')).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining('x***'),
    });
    expect(result.prompts).toHaveLength(1);
    expect(JSON.stringify([result.run, result.prompts])).not.toContain('sk-live-0');
  });

  test('under hide_answers every check still gives a reason, and none quotes the reply or the judge', async () => {
    const written = {
      ...{
        must_contain: 'sorry',
        must_not_contain: 'priv',
        rubric: 'Is polite',
        expected_output: 'No',
        context: FACTS,
      },
      ...{ expected_tools: [{ name: 'find', args: { id: '1' } }], forbidden_tools: ['priv*'], agent_role: 'A clerk' },
    };
    const tools = [{ name: 'find', args: { id: 'private' } }, { name: 'private' }];
    const { checks, run } = await runCase(
      written,
      { answer: 'private', chunks: ['private'], tools },
      { agent: { reply: { ...CHUNKS.reply, tools: '$.tools' } }, rate: 'not_met', hide_answers: true },
    );
    expect(checks.filter(({ status, reason }) => status === 'failed' && reason)).toHaveLength(9);
    expect(JSON.stringify(run)).not.toMatch(/private|Scripted/);
  });
});
