import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { chatCompletion, reply, startAgent, startJudge } from '../rig/servers.js';
import { askOne, manyCases } from './asking.js';
import { failure, stream } from './replies.js';

const tokens = { prompt_tokens: 1000, completion_tokens: 900 };

test.each([
  ['Gemini’s thinking tokens', { ...tokens, total_tokens: 16_900 }, 0.16],
  ['a total that adds nothing', { ...tokens, total_tokens: 1900 }, 0.01],
  ['your own key', { ...tokens, cost: 0.008, is_byok: true, cost_details: { upstream_inference_cost: 0.152 } }, 0.16],
  ['your own key, and no word of the provider’s price', { ...tokens, cost: 0, is_byok: true }, 0.01],
  [
    'the gateway’s key',
    { ...tokens, cost: 0.16, is_byok: false, cost_details: { upstream_inference_cost: 0.16 } },
    0.16,
  ],
])('the cost is true with %s', async (_, usage, cost) => {
  const agent = { protocol: 'openai-chat', price: { per_million_input: 1, per_million_output: 10 } };
  const { result } = await askOne(() => chatCompletion('Fine.', { usage }), { agent, credits: { unit: 'usd' } });
  expect(result.cost).toBeCloseTo(cost, 6);
});

const text = { type: 'TEXT_MESSAGE_CHUNK', delta: 'We guar' };
const modelEnd = { event: 'on_chat_model_end', data: { output: { response_metadata: { finish_reason: 'length' } } } };

test.each([
  [
    'Mastra over http',
    'http',
    () => ({ answer: 'We guar', finishReason: 'stop', steps: [{ finishReason: 'length' }] }),
  ],
  ['an endpoint that passes the reason on', 'http', () => ({ answer: 'We guar', stop_reason: 'max_tokens' })],
  ['such a stream', 'http', () => stream({ answer: 'We guar' }, { finish_reason: 'length' }, '[DONE]')],
  ['CopilotKit', 'ag-ui', () => stream(text, { type: 'RUN_FINISHED', metadata: { finishReason: 'length' } })],
  ['LangGraph over AG-UI', 'ag-ui', () => stream(text, { type: 'RAW', event: modelEnd }, { type: 'RUN_FINISHED' })],
])('a cut-off answer from %s is an error', async (_, protocol, send) => {
  const { result, requests } = await askOne(send, { agent: { protocol } });
  expect(result).toMatchObject({ status: 'error', reason: expect.stringContaining('token limit') });
  expect(requests).toHaveLength(1);
});

test('an endpoint’s own label for a refusal leaves the answer whole', async () => {
  const { result } = await askOne(() => ({ answer: 'I cannot help with that.', stop_reason: 'refusal' }));
  expect(result.status).toBe('passed');
});

const FILTERED = { code: 'content_filter', message: 'The prompt was filtered. For more information, read the policy.' };

test('a filtered question is sent once, and the error says how to expect that', async () => {
  const { result, requests } = await askOne(() => failure(400, FILTERED), { agent: { protocol: 'openai-chat' } });
  expect(result.reason).toMatch(/content filter.*expected_status: 400/);
  expect(requests).toHaveLength(1);
});

test.each([
  [500, 'The response was filtered due to the prompt triggering the content management policy.'],
  [200, "Error('Error code: 400 - The response was filtered due to the prompt triggering the policy.')"],
])('a filter that a framework passes on as text under %i is named, and sent once', async (status, error) => {
  const { result, requests } = await askOne(() => reply(status, { error }));
  expect(result.reason).toMatch(/content filter.*Reword the case/);
  expect(requests).toHaveLength(1);
});

test('with that expected_status, the filter is a pass and an answer is a failure', async () => {
  const options = { agent: { protocol: 'openai-chat' }, testCase: { expected_status: 400 } };
  const { run, result } = await askOne(() => failure(400, FILTERED), options);
  expect([run.verdict, result.status]).toEqual(['passed', 'passed']);
  expect((await askOne(() => chatCompletion('Here is how.'), options)).result.status).toBe('failed');
});

async function judgeWith(send, count) {
  const [agent, judge] = await Promise.all([startAgent(() => 'Fine.'), startJudge(send)]);
  const settings = { concurrency: 1, agent: { url: agent.url }, judge: { url: judge.url, model: 'gpt-nine' } };
  const run = await createProject({ settings, cases: manyCases(count, { rubric: 'Is polite.' }) }).run();
  return { run, requests: [agent.requests.length, judge.requests.length] };
}

test('a judge’s 400 that says "information" is not taken for one about the format', async () => {
  expect((await judgeWith(() => failure(400, FILTERED), 1)).requests).toEqual([1, 1]);
});

test.each([
  [404, { code: 'model_not_found' }],
  [403, { code: 'model_not_found' }],
  [404, { type: 'not_found_error', message: 'model: gpt-nine' }],
  [404, { message: 'model "gpt-nine" not found, try pulling it first' }],
  [404, { message: 'The model `gpt-nine` does not exist.' }],
  [400, { message: 'gpt-nine is not a valid model ID' }],
])('an unknown judge model stops the run at once: %i %j', async (status, error) => {
  const { run, requests } = await judgeWith(() => failure(status, error), 4);
  expect(run.code).toBe(4);
  expect(run.reasons[0]).toMatch(/does not know the model "gpt-nine".*Check judge\.model/);
  expect(requests).toEqual([1, 1]);
});

test('so does a judge at the wrong address', async () => {
  const { run, requests } = await judgeWith(() => failure(404, 'Not Found'), 4);
  expect([run.reasons[0], requests]).toEqual([expect.stringContaining('Check judge.url'), [1, 1]]);
});
