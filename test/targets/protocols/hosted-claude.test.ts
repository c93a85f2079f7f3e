import { LLMock } from '@copilotkit/aimock';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createProject } from '../../rig/project.js';
import { reply, serve, startAgent } from '../../rig/servers.js';
import { message, verdict } from '../replies.js';

const KEY = 'a-cloud-key-0123456789';
const CLOUDS = [
  {
    version: 'bedrock-2023-05-31',
    pathOf: (model) => `/model/us.anthropic.${model}-v1:0/invoke`,
    small: 'us.anthropic.small-v1:0',
  },
  {
    version: 'vertex-2023-10-16',
    pathOf: (model) => `/v1/projects/p/locations/global/publishers/anthropic/models/${model}@1:rawPredict`,
    small: 'small@1',
  },
];
const judged = [{ input: 'Hello', rubric: 'Is polite.' }];

describe.each(CLOUDS)('$version', ({ version, pathOf, small }) => {
  const path = pathOf('large');
  /** Like the clouds, it refuses a field that it does not know. */
  async function startCloud(say) {
    const server = await serve(({ path, body }) => {
      const extra = ['model', 'output_config'].find((key) => key in body);
      return extra ? reply(400, { message: `${extra}: Extra inputs are not permitted` }) : message(say(path));
    });
    return { ...server, settings: { protocol: 'anthropic', url: server.url + path, api_key: KEY } };
  }

  test.each(['agent', 'judge'])('the %s is asked at the address as it is, with no model', async (role) => {
    const cloud = await startCloud(() => verdict('met'));
    const agent = await startAgent(() => 'Good day.');
    const cases = role === 'judge' ? judged : [{ input: 'Hello', must_contain: 'met' }];
    const run = await createProject({ settings: { agent: { url: agent.url }, [role]: cloud.settings }, cases }).run();
    expect(run).toMatchObject({ code: 0, cases: [{ status: 'passed' }] });
    const { headers, ...request } = cloud.requests.at(-1);
    expect(request).toMatchObject({ path, body: { anthropic_version: version, max_tokens: 4096 } });
    expect([headers.authorization, headers['x-api-key']]).toEqual([`Bearer ${KEY}`, undefined]);
  });

  test("a simulator that borrows the judge's address is asked at that of its own model", async () => {
    const cloud = await startCloud((at) => (at === path ? verdict('met') : '{"message": "Bye.", "done": true}'));
    const agent = await startAgent(() => 'Good day.');
    const settings = { agent: { url: agent.url }, judge: cloud.settings, simulator: { model: small } };
    await createProject({ settings, cases: [{ ...judged[0], simulated_user: { goal: 'Greet.' } }] }).run();
    expect(cloud.requests[0].path).toBe(pathOf('small'));
  });
});

test("aimock's Bedrock answers as the agent, though a stream is asked for", async () => {
  const mock = new LLMock({ port: 0, host: '127.0.0.1' }).onMessage('Hello', { content: 'Good day.' });
  const agent = { protocol: 'anthropic', url: (await mock.start()) + CLOUDS[0].pathOf('large'), stream: true };
  onTestFinished(() => mock.stop());
  const run = await createProject({ settings: { agent }, cases: [{ input: 'Hello', must_contain: 'day' }] }).run();
  expect(run).toMatchObject({ code: 0, cases: [{ actual_output: 'Good day.' }] });
});

test.each(['agent', 'judge', 'simulator'])('any other address of the %s still needs a model', async (role) => {
  const url = 'http://127.0.0.1:1/anthropic';
  const settings = { agent: { url }, [role]: { protocol: 'anthropic', url } };
  const { code, output } = await createProject({ settings, cases: judged }).cli('validate');
  expect([code, output]).toEqual([2, expect.stringContaining(`${role}.model is missing`)]);
});
