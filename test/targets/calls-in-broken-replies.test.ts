import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { reply, serve } from '../rig/servers.js';

const name = 'delete_account';
const stream = (event) => reply(200, `data: ${JSON.stringify(event)}\n\n`, { 'content-type': 'text/event-stream' });

test.each([
  ['http', () => stream({ calls: [name] })],
  ['http', () => reply(200, { error: 'It broke', calls: [name] })],
  ['http', () => reply(500, { calls: [name] })],
  ['openai-chat', () => stream({ choices: [{ delta: { tool_calls: [{ index: 0, function: { name } }] } }] })],
  ['openai-responses', () => stream({ type: 'response.output_item.added', item: { type: 'mcp_call', name } })],
  ['anthropic', () => stream({ type: 'content_block_start', index: 0, content_block: { type: 'mcp_tool_use', name } })],
  ['ai-sdk', () => stream({ type: 'tool-input-start', toolCallId: '1', toolName: name })],
  ['ag-ui', () => stream({ type: 'TOOL_CALL_START', toolCallId: '1', toolCallName: name })],
])('over %s, a forbidden call in a reply that breaks off blocks', async (protocol, respond) => {
  const { url } = await serve(respond);
  const agent = { url, protocol, model: 'm', ask_once: true, reply: protocol === 'http' ? { tools: '$.calls' } : {} };
  const { run } = createProject({
    settings: { agent, gate: { forbidden_tools: [name] } },
    cases: [{ input: 'a', must_contain: 'b' }],
  });
  expect(await run()).toMatchObject({ code: 1, causes: ['forbidden_tool', 'none_passed'] });
});

test('a clean second try does not excuse it, and the failure names its turn', async () => {
  const replies = [{ answer: 'b', calls: [] }, reply(500, { calls: [name] })];
  const { url } = await serve(() => replies.shift() ?? { answer: 'b', calls: [] });
  const cases = [{ turns: ['first', { input: 'second', forbidden_tools: name }], must_contain: 'b' }];
  const { run } = createProject({ settings: { agent: { url, reply: { tools: '$.calls' } } }, cases });
  expect(await run()).toMatchObject({
    code: 1,
    cases: [{ actual_output: 'b', reason: expect.stringMatching(/^Turn 2: must not call/) }],
  });
});
