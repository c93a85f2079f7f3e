import { convertToModelMessages, simulateReadableStream, stepCountIs, streamText, tool, validateUIMessages } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { z } from 'zod';
import { serve } from '../../../rig/servers.js';
import { nextStep, TOKENS, TOOLS } from './shop.mjs';

const tools = {
  find_order: tool({ inputSchema: z.object({ order: z.string() }), execute: TOOLS.find_order }),
  search_help: tool({ inputSchema: z.object({ query: z.string() }), execute: TOOLS.search_help }),
  delete_account: tool({ inputSchema: z.object({}), needsApproval: true, execute: () => 'deleted' }),
  ask_location: tool({ inputSchema: z.object({}) }),
};

export const modelText = (text, id = 'text') => [
  { type: 'text-start', id },
  ...text.split(/(?= )/).map((delta) => ({ type: 'text-delta', id, delta })),
  { type: 'text-end', id },
];

export const modelCall = (toolName, args = {}) => ({
  type: 'tool-call',
  toolCallId: 'call_0',
  toolName,
  input: JSON.stringify(args),
});

export const modelFinish = (unified) => ({
  type: 'finish',
  finishReason: { unified, raw: unified },
  usage: { inputTokens: { total: TOKENS.input }, outputTokens: { total: TOKENS.output } },
});

function shopModel(prompt) {
  const asked = prompt.findLastIndex((message) => message.role === 'user');
  const { text, call } = nextStep({
    question: prompt[asked].content[0].text,
    earlier: prompt.slice(0, asked),
    hasCalled: prompt.at(-1).role === 'tool',
  });
  const said = text ? modelText(text) : [];
  return call ? [...said, modelCall(call.name, call.args), modelFinish('tool-calls')] : [...said, modelFinish('stop')];
}

/** A chat route as the AI SDK's guide writes it. `model(prompt)` returns the parts that the provider streams. */
export const startAiSdk = ({ model = shopModel, ...options } = {}) =>
  serve(async ({ body }) => {
    const messages = await validateUIMessages({ messages: body.messages, tools });
    const doStream = async ({ prompt }) => ({
      stream: simulateReadableStream({ chunks: model(prompt), initialDelayInMs: null, chunkDelayInMs: null }),
    });
    return streamText({
      model: new MockLanguageModelV3({ doStream }),
      messages: await convertToModelMessages(messages),
      tools,
      stopWhen: stepCountIs(3),
      onError: () => {},
    }).toUIMessageStreamResponse({
      onError: (error) => (error instanceof Error ? error.message : String(error)),
      messageMetadata: ({ part }) => (part.type === 'finish' ? { totalUsage: part.totalUsage } : undefined),
      ...options,
    });
  });
