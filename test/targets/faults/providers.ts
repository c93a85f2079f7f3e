import { chatCompletion, reply } from '../../rig/servers.js';
import { chatChunk, failure, inTurn, NOW, stream, verdict } from '../replies.js';

const QUOTA = 'You exceeded your current quota, please check your plan and billing details.';

const anthropicError = (status, type, text, more) => () =>
  reply(status, { type: 'error', error: { type, message: text, ...more } }, NOW);

const chat = { protocol: 'openai-chat' };

/** What the provider sends, whether it speaks as the agent or as the judge. */
const NO_CREDIT = [
  [
    'OpenAI insufficient_quota',
    () => failure(429, { type: 'insufficient_quota', code: 'credit_balance_exhausted', message: QUOTA }),
  ],
  ['OpenAI spend limit', () => failure(429, { code: 'project_spend_limit_exceeded' }, { 'retry-after': '1' })],
  [
    'Anthropic low balance',
    anthropicError(400, 'invalid_request_error', 'Your credit balance is too low to access the API.'),
  ],
  ['Anthropic usage limits', anthropicError(400, 'invalid_request_error', 'You have reached your usage limits.')],
  ['Anthropic billing_error', anthropicError(402, 'billing_error', 'Payment failed.')],
  [
    'Anthropic spend limit',
    anthropicError(429, 'rate_limit_error', 'Stop.', { details: { error_code: 'enforced_spend_limit_reached' } }),
  ],
  ['a bare 402', () => reply(402, '')],
  ['Gemini 402', () => failure(402, { code: 402, status: 'RESOURCE_EXHAUSTED' })],
  ...[400, 422, 429].map((status) => [
    `LiteLLM budget under ${status}`,
    () => failure(status, { type: 'budget_exceeded' }),
  ]),
  ['Dify quota', () => reply(400, { code: 'provider_quota_exceeded', status: 400 })],
  ['a quota error inside a 200', () => ({ error: { type: 'insufficient_quota' } })],
  ['a 402 inside a 200', () => ({ error: { code: 402, message: 'Pay up.' } })],
  ['a quota error inside a stream', () => stream(chatChunk({ content: 'Fi' }), { error: { code: 402 } })],
  ['a 402 wrapped in a 500', () => reply(500, { detail: 'Error code: 402 - Insufficient Balance' })],
  ['a quota error wrapped in a 500', () => reply(500, { detail: "Error code: 429 - {'type': 'insufficient_quota'}" })],
];

const TRY_AGAIN = [
  ['OpenAI rate limit', () => failure(429, { code: 'rate_limit_exceeded' })],
  ['OpenAI slow_down', () => failure(429, { code: 'slow_down' })],
  ['Anthropic rate limit', anthropicError(429, 'rate_limit_error', 'See your usage limits.')],
  ['Anthropic 529', anthropicError(529, 'overloaded_error', 'Overloaded')],
  [
    'OpenRouter in-flight 402',
    () => failure(402, { code: 402, metadata: { limit_source: 'openrouter_in_flight_budget' } }),
  ],
  ['Gemini quota wording', () => reply(429, [{ error: { message: QUOTA, details: [{ retryDelay: '0.01s' }] } }])],
  ['LiteLLM throttling', () => failure(429, { type: 'throttling_error' })],
  ['Dify too many requests', () => reply(429, { code: 'too_many_requests' }, NOW)],
  ['overload inside a stream', () => stream({ error: { type: 'overloaded_error' } })],
];

const fine = () => chatCompletion('Fine.');
const met = () => chatCompletion(verdict('met'));

export const PROVIDER_FAULTS = [
  ...NO_CREDIT.flatMap(([name, send]) => [
    [`agent: ${name}`, { agent: send, set: chat }, 3, /The agent is out of credit/, 1, 0],
    [`judge: ${name}`, { judge: send }, 3, /The judge is out of credit/, 1, 0],
  ]),
  ...TRY_AGAIN.flatMap(([name, send]) => [
    [`agent: ${name}, once`, { agent: inTurn(send, fine), set: chat }, 0, null, 2, 1],
    [`judge: ${name}, once`, { judge: inTurn(send, met) }, 0, null, 2, 1],
  ]),
];
