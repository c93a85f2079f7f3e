import { expect, test } from 'vitest';
import { askOne } from './asking.js';
import { inTurn, message, response, stream } from './replies.js';

const args = { order: 7 };
const ASKED = { name: 'refund', args };
const DONE = { ...ASKED, result: { refunded: 50 }, failed: false };
const DECLINED = { ...ASKED, result: 'card_declined', failed: true };
const JSON_TEXT = '{"refunded": 50}';

const askHttp = (calls, agent = {}, more = {}) =>
  askOne(() => ({ answer: 'Refunded.', calls }), { agent: { reply: { tools: '$.calls' }, ...agent }, ...more });

test.each([
  ['no result', [ASKED], [ASKED]],
  ['a result and no error', [{ ...ASKED, result: { refunded: 50 }, error: null }], [DONE]],
  ['JSON text', [{ ...ASKED, output: JSON_TEXT }], [DONE]],
  ['a result of false', [{ ...ASKED, result: false }], [{ ...DONE, result: false }]],
  ['an error', [{ ...ASKED, result: null, error: 'card_declined' }], [DECLINED]],
  ['a flag', [{ ...ASKED, result: 'card_declined', is_error: true }], [DECLINED]],
  ['only a flag', [{ ...ASKED, failed: true }], [{ ...ASKED, failed: true }]],
  ['an error in the result', [{ ...ASKED, result: { error: 'no' } }], [{ ...DECLINED, result: { error: 'no' } }]],
  ['a wrapped result', [{ payload: { toolName: 'refund', args, result: JSON_TEXT } }], [DONE]],
  ['one of two calls answered', [ASKED, { ...ASKED, error: 'card_declined' }], [ASKED, DECLINED]],
  [
    'results as items of their own',
    [
      { ...ASKED, id: 'fc-1', call_id: 'a' },
      { id: 'b', function: { name: 'refund', arguments: JSON.stringify(args) } },
      { role: 'tool', tool_call_id: 'b', content: 'card_declined', status: 'error' },
      { call_id: 'a', output: JSON_TEXT },
    ],
    [DONE, DECLINED],
  ],
])('http reads %s', async (_, calls, expected) => {
  expect((await askHttp(calls)).result.tools_called).toEqual(expected);
});

test.each([
  ['^Error:', 'Error: card_declined', true],
  ['^Error:', 'No Error: refunded', false],
  ['/^error/i', [{ type: 'text', text: 'Error: card_declined' }], true],
  ['"ok":false', '{"ok": false}', true],
  ['"ok": false', '{"ok": false}', true],
  ['"ok":false', { ok: true }, false],
])('tool_error %s on the result %j gives failed: %s', async (tool_error, result, failed) => {
  expect((await askHttp([{ ...ASKED, result }], { tool_error })).result.tools_called).toMatchObject([{ failed }]);
});

test('a tool_error that is no pattern is refused, and one that runs away is an error that is paid for', async () => {
  expect((await askHttp([], { tool_error: '(' })).run.code).toBe(2);
  const { run, result } = await askHttp([{ ...ASKED, result: `${'a'.repeat(50)}!` }], { tool_error: '^(a+)+$' });
  expect([result.reason, run.credits.spent]).toEqual([expect.stringContaining('ran too long'), 1]);
});

const aiSdkCall = { type: 'tool-input-available', toolCallId: 'a', toolName: 'refund', input: args };
const agUiCall = { type: 'TOOL_CALL_CHUNK', toolCallId: 'a', toolCallName: 'refund', delta: JSON.stringify(args) };
const agUiResult = (content) => ({ type: 'TOOL_CALL_RESULT', toolCallId: 'a', content });
const mcpUse = (id) => ({ type: 'mcp_tool_use', id, name: 'refund', input: args });
const mcpCall = { type: 'mcp_call', name: 'refund', arguments: JSON.stringify(args) };
const graphCall = { type: 'ai', content: '', tool_calls: [{ id: 'a', ...ASKED }] };

test.each(
  Object.entries({
    'openai-responses': () =>
      response([
        { ...mcpCall, output: JSON_TEXT, error: null },
        { ...mcpCall, output: null, error: 'card_declined' },
      ]),
    anthropic: () =>
      message([
        ...[mcpUse('a'), mcpUse('b')],
        { type: 'mcp_tool_result', tool_use_id: 'b', content: 'card_declined', is_error: true },
        { type: 'mcp_tool_result', tool_use_id: 'a', content: JSON_TEXT },
      ]),
    'ai-sdk': () =>
      stream(
        ...[aiSdkCall, { type: 'tool-output-available', toolCallId: 'a', output: { refunded: 50 } }],
        ...[aiSdkCall, { type: 'tool-output-error', toolCallId: 'a', errorText: 'card_declined' }],
        { type: 'finish' },
      ),
    'ag-ui': ({ body }) =>
      stream(
        ...[agUiCall, agUiResult(JSON_TEXT), agUiCall, agUiResult('card_declined')],
        {
          type: 'MESSAGES_SNAPSHOT',
          messages: [
            ...body.messages,
            { id: 't', role: 'tool', toolCallId: 'a', content: 'card_declined', error: 'error' },
          ],
        },
        { type: 'RUN_FINISHED' },
      ),
    langgraph: () => ({
      thread_id: 'thread',
      messages: [
        ...[graphCall, { type: 'tool', tool_call_id: 'a', content: JSON_TEXT, status: 'success' }],
        ...[graphCall, { type: 'tool', tool_call_id: 'a', content: 'card_declined', status: 'error' }],
      ],
    }),
  }),
)('%s tells a call that worked from one that failed', async (protocol, send) => {
  expect((await askOne(send, { agent: { protocol } })).result.tools_called).toEqual([DONE, DECLINED]);
});

test('a call that waited for approval gets the result that the next turn brings', async () => {
  const send = inTurn(
    () => stream(agUiCall, { type: 'CUSTOM', name: 'on_interrupt', value: 'Refund?' }, { type: 'RUN_FINISHED' }),
    () =>
      stream(agUiCall, agUiResult(JSON_TEXT), { type: 'TEXT_MESSAGE_CHUNK', delta: 'Done.' }, { type: 'RUN_FINISHED' }),
  );
  const agent = { protocol: 'ag-ui', body: { forwardedProps: { plan: 'free' } } };
  const { result, requests } = await askOne(send, { agent, testCase: { turns: ['Refund it.', 'yes'] } });
  expect(result.turns).toMatchObject([
    { actual_output: 'Refund?', tools_called: [DONE] },
    { actual_output: 'Done.', tools_called: [] },
  ]);
  expect(requests[1].body.forwardedProps).toEqual({ plan: 'free', command: { resume: 'yes' } });
  expect(requests[1].body.messages.map(({ role }) => role)).toEqual(['user', 'assistant']);
});

test('a search that failed fetched nothing', async () => {
  const { result } = await askHttp([{ name: 'search', error: 'Timed out' }], { retrieval_tools: ['search'] });
  expect(result.retrieval_context).toEqual([]);
});

test('reports show results, with secrets masked', async () => {
  const calls = [DECLINED, { name: 'log_in', result: { token: 'secret-123456' } }];
  const more = { env: { AGENT_KEY: 'secret-123456' }, testCase: { must_contain: 'Sorry' } };
  const { project } = await askHttp(calls, { api_key: '${AGENT_KEY}' }, more);
  const { stdout } = await project.cli('show');
  expect(stdout).toContain('refund({"order":7}) → failed: card_declined');
  expect(stdout).toContain('log_in() → {"token":"***"}');
});
