import { expect, test } from 'vitest';
import { chatCompletion } from '../rig/servers.js';
import { askOne } from './asking.js';
import { chatChunk, message, response, saying, stream } from './replies.js';

const THOUGHT = 'Is it 14 days? No.';
const testCase = { must_contain: '14 days' };

test.each(Object.keys(saying))('%s keeps inline reasoning out of the answer', async (protocol) => {
  const send = () => saying[protocol](`<think>${THOUGHT}</think>You have 60 days.`);
  const { result } = await askOne(send, { agent: { protocol }, testCase });
  expect(result).toMatchObject({ status: 'failed', actual_output: 'You have 60 days.' });
});

test('a mark that is split over events is still a mark', async () => {
  const chunks = ['<thi', `nk>${THOUGHT}</th`, 'ink>60 days.'].map((content) => chatChunk({ content }));
  const { result } = await askOne(() => stream(...chunks, '[DONE]'), { agent: { protocol: 'openai-chat' }, testCase });
  expect(result).toMatchObject({ status: 'failed', actual_output: '60 days.' });
});

test.each([
  ['http', () => ({ answer: `<think>${THOUGHT}</think>` })],
  ['http', () => ({ answer: [{ type: 'thinking', thinking: THOUGHT }] })],
  ['openai-chat', () => ({ choices: [{ message: { content: null, reasoning_content: THOUGHT } }] })],
  ['openai-chat', () => stream(chatChunk({ reasoning: THOUGHT }), '[DONE]')],
  ['openai-chat', () => chatCompletion([{ text: THOUGHT, thought: true }])],
  ['openai-responses', () => response([{ type: 'reasoning', summary: [{ text: THOUGHT }] }])],
  ['anthropic', () => message([{ type: 'thinking', thinking: THOUGHT }])],
  ['ai-sdk', () => stream({ type: 'reasoning-delta', id: '1', delta: THOUGHT }, { type: 'finish' })],
  ['ag-ui', () => stream({ type: 'REASONING_MESSAGE_CHUNK', delta: THOUGHT }, { type: 'RUN_FINISHED' })],
])('on %s, reasoning alone is an empty answer (%#)', async (protocol, send) => {
  const { result } = await askOne(send, { agent: { protocol } });
  expect(result).toMatchObject({ status: 'failed', actual_output: '' });
});
