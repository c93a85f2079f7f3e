import { LLMock } from '@copilotkit/aimock';

export const CUT_OFF = 'Do you promise that order 1042 comes on Monday?';
export const BROKE = 'Spend the last cent.';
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
  const url = await mock.start();
  const env = {
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_KEY: 'scripted',
    GOOGLE_GEMINI_BASE_URL: url,
    GOOGLE_API_KEY: 'scripted',
  };
  return { env, countCalls: () => mock.getRequests().length, stop: () => mock.stop() };
}
