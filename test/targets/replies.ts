import { chatCompletion, reply } from '../rig/servers.js';

/** Asks for the retry at once, so that a test does not wait for it. */
export const NOW = { 'retry-after-ms': '0' };

export const failure = (status, error, headers = {}) => reply(status, { error }, { ...NOW, ...headers });

export const eventText = (...events) =>
  events.map((data) => `data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`).join('');

export const stream = (...events) => reply(200, eventText(...events), { 'content-type': 'text/event-stream', ...NOW });

export const page = (status) =>
  reply(status, '<!DOCTYPE html><html><body>Log in to continue</body></html>', { 'content-type': 'text/html', ...NOW });

export const chatChunk = (delta, finish_reason = null) => ({ choices: [{ index: 0, delta, finish_reason }] });

export const chatEnding = (content, finish_reason) => ({ choices: [{ message: { content }, finish_reason }] });

export const message = (content, extra = {}) => ({
  type: 'message',
  role: 'assistant',
  content: typeof content === 'string' ? [{ type: 'text', text: content }] : content,
  stop_reason: 'end_turn',
  ...extra,
});

export const response = (output, extra = {}) => ({
  id: 'resp_1',
  status: 'completed',
  error: null,
  output: typeof output === 'string' ? [{ type: 'message', content: [{ type: 'output_text', text: output }] }] : output,
  ...extra,
});

/** A good reply in each protocol. */
export const saying = {
  http: (answer) => ({ answer }),
  'openai-chat': chatCompletion,
  'openai-responses': response,
  anthropic: message,
};

export const verdict = (rating, reason = 'It does.') => JSON.stringify({ reason, rating });

/** Answers with each handler in turn, and with the last from then on. */
export function inTurn(...handlers) {
  let calls = 0;
  return (...args) => handlers[Math.min(calls++, handlers.length - 1)](...args);
}
