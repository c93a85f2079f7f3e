import { LLMock } from '@copilotkit/aimock';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { chatCompletion, reply, serve } from '../rig/servers.js';
import { ask } from './protocols/asking.js';
import { calls, finished, says, startAgUi } from './protocols/servers/ag-ui.js';
import { modelCall, modelFinish, modelText, startAiSdk } from './protocols/servers/ai-sdk.js';

const CASE = { input: 'Where am I?', tool_results: { ask_location: { city: 'Lisbon' } }, must_contain: 'Lisbon' };
const ANSWERED = {
  status: 'passed',
  tools_called: [{ name: 'ask_location', result: { city: 'Lisbon' }, failed: false }],
};

test.each(
  ['openai-chat', 'openai-responses', 'anthropic'].flatMap((protocol) =>
    [false, true].map((stream) => ({ protocol, stream })),
  ),
)('$protocol goes on with the result, stream: $stream', async (way) => {
  const mock = new LLMock({ port: 0, host: '127.0.0.1' }).on({ predicate: () => true }, ({ messages }) =>
    messages.at(-1).role === 'tool'
      ? { content: messages.at(-1).content }
      : { toolCalls: [{ name: 'ask_location', arguments: '{}' }] },
  );
  const url = `${await mock.start()}/v1`;
  onTestFinished(() => mock.stop());
  expect(await ask({ ...way, url, model: 'a-model' }, CASE)).toMatchObject(ANSWERED);
});

test('the AI SDK goes on with the result of a tool that its client runs', async () => {
  const model = (prompt) =>
    prompt.at(-1).role === 'tool'
      ? [...modelText(JSON.stringify(prompt.at(-1).content[0].output)), modelFinish('stop')]
      : [modelCall('ask_location'), modelFinish('tool-calls')];
  expect(await ask({ protocol: 'ai-sdk', url: (await startAiSdk({ model })).url }, CASE)).toMatchObject(ANSWERED);
});

test('AG-UI goes on with the result of a tool that its client runs', async () => {
  const { url } = await startAgUi(({ messages }) => [
    ...(messages.at(-1).role === 'tool' ? says('m', messages.at(-1).content) : calls('c', 'ask_location')),
    finished(),
  ]);
  expect(await ask({ protocol: 'ag-ui', url }, CASE)).toMatchObject(ANSWERED);
});

describe('with a scripted model', () => {
  const calling = (content, ...wanted) => {
    const tool_calls = wanted.map(([name, args = {}]) => ({
      id: crypto.randomUUID(),
      type: 'function',
      function: { name, arguments: JSON.stringify(args) },
    }));
    return { choices: [{ message: { content, tool_calls }, finish_reason: 'tool_calls' }] };
  };
  const listResults = ({ messages }) => messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
  /** Makes its calls, and then says what it heard. */
  const repeating =
    (content, ...wanted) =>
    ({ body }) =>
      listResults(body).length > 0 ? chatCompletion(listResults(body).join(' | ')) : calling(content, ...wanted);

  async function askModel(handle, testCase, more) {
    const { url, requests } = await serve(handle);
    const agent = { protocol: 'openai-chat', url, model: 'a-model', ...more };
    return {
      requests,
      ...(await ask(agent, { input: 'Hello', must_not_contain: 'zebra', ask_once: true, ...testCase })),
    };
  }

  test('the first result whose arguments fit is chosen, and a call with none hears that it was not run', async () => {
    const find = [
      { args: { order: 1042 }, result: 'shipped' },
      { args: { order: 7 }, result: 'for {{fields.name}}' },
      { result: 'unknown' },
    ];
    const wanted = [
      ['find', { order: 7, full: true }],
      ['find', { order: 1042 }],
      ['find', { order: 1 }],
      ['list'],
      ['refund'],
    ];
    const testCase = { fields: { name: 'Ann' }, tool_results: { find, list: [{ id: 1 }] } };
    const { actual_output } = await askModel(repeating(null, ...wanted), testCase);
    expect(actual_output.split(' | ')).toEqual([
      'for Ann',
      'shipped',
      'unknown',
      '[{"id":1}]',
      'The tool was not run.',
    ]);
  });

  test('the turn ends at a call that has no result', async () => {
    const result = await askModel(repeating(null, ['refund']), {
      tool_results: { find: 'shipped' },
      expected_tools: ['refund'],
      must_not_contain: undefined,
    });
    expect([result.status, result.requests.length]).toEqual(['passed', 1]);
  });

  test('each round is paid for, and a ban sees what was said on the way', async () => {
    const result = await askModel(repeating('Asking the zebra.', ['find']), { tool_results: { find: 'shipped' } });
    expect(result).toMatchObject({ status: 'failed', actual_output: 'shipped', run: { credits: { spent: 2 } } });
  });

  test.each([
    [undefined, 5],
    [2, 2],
  ])('a model that never stops is an error, with max_tool_rounds %s', async (max_tool_rounds, rounds) => {
    const result = await askModel(() => calling(null, ['find']), { tool_results: { find: 'no' } }, { max_tool_rounds });
    expect(result).toMatchObject({ status: 'error', reason: expect.stringContaining(`after ${rounds} rounds`) });
    expect([result.requests.length, result.run.credits.spent]).toEqual([rounds + 1, rounds + 1]);
  });

  test('a forbidden call counts though the round after it fails', async () => {
    const handle = ({ body }) => (listResults(body).length > 0 ? reply(400, {}) : calling(null, ['refund']));
    const result = await askModel(handle, { tool_results: { refund: 'done' }, forbidden_tools: ['refund'] });
    expect(result).toMatchObject({ code: 1, called_forbidden_tool: true, run: { credits: { spent: 1 } } });
  });

  test('after an outage between rounds, the conversation starts over', async () => {
    let count = 0;
    const handle = (request) => (++count === 2 ? reply(503, {}) : repeating(null, ['find'])(request));
    const result = await askModel(handle, { tool_results: { find: 'shipped' }, ask_once: false });
    expect(result).toMatchObject({ status: 'passed', actual_output: 'shipped', tools_called: [{ name: 'find' }] });
    expect(result.requests.slice(0, 4).map(({ body }) => body.messages.length)).toEqual([1, 3, 1, 3]);
  });

  test("a retrieval tool's result is the chunks", async () => {
    const testCase = { tool_results: { search: ['Returns take 14 days.'] }, context: 'Returns take 14 days.' };
    const result = await askModel(repeating(null, ['search']), testCase, { retrieval_tools: ['search'] });
    expect(result).toMatchObject({ status: 'passed', retrieval_context: ['Returns take 14 days.'] });
  });
});

test('validate refuses results for an agent that runs its tools itself', async () => {
  const { cli } = createProject({ settings: { agent: { url: 'http://127.0.0.1:1' } }, cases: [CASE] });
  expect(await cli('validate')).toMatchObject({ code: 2, output: expect.stringContaining('would never be used') });
});
