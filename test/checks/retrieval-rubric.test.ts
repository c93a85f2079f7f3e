import { expect, test } from 'vitest';
import { CHUNKS, runCase, suiteOf } from './suite.js';

const retrieval_rubric = 'The chunks are about returns.';

test.each([
  ['met', 'passed'],
  ['not_met', 'failed'],
])('the judge sees the criterion and the chunks, and %s is %s', async (rate, status) => {
  const reply = { answer: 'Two weeks.', chunks: ['Returns take 14 days.'] };
  const result = await runCase({ retrieval_rubric }, reply, { rate, agent: CHUNKS });
  expect(result.status).toBe(status);
  expect(result.prompts[0]).toMatch(/Returns take 14 days\..*The chunks are about returns\./s);
});

test('it is refused for an agent that reports no chunks', async () => {
  const suite = await suiteOf([{ input: 'Q', retrieval_rubric }], { answer: 'A' }, { rate: 'met' });
  expect(await suite.cli('validate')).toMatchObject({
    code: 2,
    output: expect.stringContaining('agent.reply.retrieved'),
  });
});
