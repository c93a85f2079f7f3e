import { expect, test } from 'vitest';
import { reply } from '../rig/servers.js';
import { askOne } from './asking.js';
import { chatChunk, chatEnding, stream } from './replies.js';

const KEY = 'sk-Zq81Xv72Wm63Yn54Up45To36';
const TOKENS = KEY.match(/.{1,6}/g);
const HALF = KEY.slice(0, 18);
const inTokens = (event) => () => stream(event('It is '), ...TOKENS.map(event));

test.each([
  ['http', 'in the tokens of a broken stream', inTokens((answer) => ({ answer }))],
  ['http', 'in the tokens of a stream with its text elsewhere', () => stream(...TOKENS.map((t) => ({ t })), '[DONE]')],
  ['openai-chat', 'in tokens', inTokens((content) => ({ choices: [{ delta: { content } }] }))],
  ['openai-responses', 'in tokens', inTokens((delta) => ({ type: 'response.output_text.delta', delta }))],
  ['anthropic', 'in tokens', inTokens((text) => ({ type: 'content_block_delta', delta: { text } }))],
  ['ai-sdk', 'in tokens', inTokens((delta) => ({ type: 'text-delta', delta }))],
  ['ag-ui', 'in tokens', inTokens((delta) => ({ type: 'TEXT_MESSAGE_CHUNK', delta }))],
  ['http', 'at the end of half a reply', () => reply(200, `{"answer": "It is ${HALF}`)],
  ['openai-chat', 'at the end of a broken stream', () => stream(chatChunk({ content: `It is ${HALF}` }))],
  ['openai-chat', 'cut by the token limit', () => chatEnding(`It is ${HALF}`, 'length')],
])('on %s, a key %s is not shown', async (protocol, _, handle) => {
  const { run, result } = await askOne(handle, {
    agent: { protocol, api_key: '${AGENT_KEY}', ask_once: true },
    env: { AGENT_KEY: KEY },
  });
  expect(result).toMatchObject({ status: 'error', reason: expect.stringContaining('What came back') });
  expect(TOKENS.slice(1).filter((token) => JSON.stringify(run).includes(token))).toEqual([]);
});
