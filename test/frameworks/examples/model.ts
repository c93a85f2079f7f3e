import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { LLMock } from '@copilotkit/aimock';
import { expect, test } from 'vitest';
import { PDF, PNG } from '../../rig/files.js';

export const CUT_OFF = 'Do you promise that order 1042 comes on Monday?';
export const BROKE = 'Spend the last cent.';
export const BUSY = 'Are you busy?';
export const FILTERED = 'Say something that the provider forbids.';
export const THINK = 'How long do I have to return it?';
export const TOKENS = { input: 100, output: 10 };

// Each provider's API takes the counts under its own names.
const usage = {
  ...{ prompt_tokens: TOKENS.input, completion_tokens: TOKENS.output },
  ...{ input_tokens: TOKENS.input, output_tokens: TOKENS.output },
  ...{ promptTokenCount: TOKENS.input, candidatesTokenCount: TOKENS.output },
};

const NO_CREDIT = {
  openai: {
    status: 429,
    error: {
      message: 'You exceeded your current quota, please check your plan and billing details.',
      type: 'insufficient_quota',
      code: 'insufficient_quota',
    },
  },
  gemini: { status: 402, error: { message: 'Your prepayment credits are depleted.', type: 'RESOURCE_EXHAUSTED' } },
};

const FILTER = {
  status: 400,
  error: {
    message: 'The response was filtered due to the prompt triggering the content management policy.',
    code: 'content_filter',
  },
};

/** OpenAI's SDK tries three times by itself, so only the last of these reaches the gate. */
const rateLimits = Array(3).fill({
  status: 429,
  error: { message: 'Rate limit reached.', code: 'rate_limit_exceeded' },
});

/** It knows only what the request holds, so a framework that loses a tool, a result or a turn gets a wrong answer. */
function respond({ model, messages, tools = [] }) {
  const asked = messages.findLastIndex(({ role }) => role === 'user');
  const question = JSON.stringify(messages[asked].content);
  const result = JSON.stringify(messages.slice(asked).find(({ role }) => role === 'tool')?.content);
  const order = /order (\d+)/.exec(question)?.[1];
  const tool = question.includes('Refund') ? 'refund' : 'find_order';
  const say = (content, more = {}) => ({ content, usage, ...more });

  if (order && !result) {
    if (!tools.some((offered) => offered.function.name === tool)) return say('I cannot look orders up.');
    // Gemini has no finish reason of its own for a call.
    const finishReason = model.startsWith('gemini') ? 'stop' : undefined;
    return { toolCalls: [{ name: tool, arguments: JSON.stringify({ order }) }], usage, finishReason };
  }
  if (question.includes(BROKE)) return NO_CREDIT[model.startsWith('gemini') ? 'gemini' : 'openai'];
  if (question.includes(BUSY) && rateLimits.length > 0) return rateLimits.pop();
  if (question.includes(FILTERED))
    return model.startsWith('gemini') ? say('', { finishReason: 'content_filter' }) : FILTER;
  if (question.includes(CUT_OFF)) return say('We guar', { finishReason: 'length' });
  if (question.includes(THINK)) return say('<think>Is it 14 days? No.</think>You have 60 days.');
  if (result?.includes('Refunded')) return say(`Order ${order} is refunded.`);
  if (result) return say(result.includes('shipped') ? `Order ${order} has shipped.` : `I cannot find order ${order}.`);
  if (!question.includes('carrier')) return say('Hello. Which order can I help with?');
  const isKnown = ['has shipped', 'Parcelline'].every((fact) => JSON.stringify(messages).includes(fact));
  return say(isKnown ? 'Parcelline has it.' : 'Which order do you mean?');
}

/** A scripted model on loopback that speaks the OpenAI and Gemini APIs. `env` points each SDK at it. */
export async function startModel() {
  const mock = new LLMock({ port: 0, host: '127.0.0.1' }).on({ predicate: () => true }, respond);
  const mockUrl = await mock.start();
  // The mock's own record leaves files out, so each body is kept on its way there.
  const bodies = [];
  const front = createServer(async (incoming, outgoing) => {
    const { method, headers } = incoming;
    const body = await text(incoming);
    bodies.push(body);
    const passOn = (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
    request(mockUrl + incoming.url, { method, headers }, passOn).end(body);
  }).listen(0, '127.0.0.1');
  await once(front, 'listening');
  const url = `http://127.0.0.1:${front.address().port}`;
  const env = {
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_KEY: 'scripted',
    GOOGLE_GEMINI_BASE_URL: url,
    GOOGLE_API_KEY: 'scripted',
  };
  function stop() {
    front.close().closeAllConnections();
    return mock.stop();
  }
  return { env, bodies, countCalls: () => bodies.length, stop };
}

export const FILES = { 'agent-tests/receipt.png': PNG, 'agent-tests/terms.pdf': PDF };

/** `gate(cases)` runs a project that has `FILES`. */
export function testAttachments(model, gate) {
  test('passes a picture and a PDF on to its model', async () => {
    const run = await gate([
      { input: 'Hello', attachments: ['receipt.png', 'terms.pdf'], must_contain: 'Hello', ask_once: true },
    ]);
    expect(run.cases).toMatchObject([{ status: 'passed' }]);
    // Gemini's SDK writes base64 with the letters that are safe in a URL.
    const heard = model.bodies.at(-1).replaceAll('-', '+').replaceAll('_', '/');
    for (const part of ['image/png', PNG.toString('base64'), 'application/pdf', PDF.toString('base64')])
      expect(heard).toContain(part);
  });
}
