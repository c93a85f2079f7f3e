import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** Serves a request listener, such as an Express app, on a free loopback port until the test ends. */
export async function listen(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/** A JSON reply with a status or headers of its own. */
export const reply = (status, body, headers = {}) =>
  new Response(typeof body === 'string' ? body : JSON.stringify(body), {
    status,
    headers: { 'content-type': 'application/json', ...headers },
  });

/**
 * Records every request and answers with what `handle({ method, path, headers, body }, response)` returns: a `Response`
 * or a value to send as JSON. A handler that returns nothing writes the raw response itself, or leaves it hanging.
 */
export async function serve(handle) {
  const requests = [];
  const url = await listen(async (incoming, response) => {
    const raw = await text(incoming).catch(() => '');
    const body = raw && incoming.headers['content-type']?.includes('json') ? JSON.parse(raw) : raw;
    const request = { method: incoming.method, path: incoming.url, headers: incoming.headers, body };
    requests.push(request);
    const result = await handle(request, response);
    if (result === undefined) return;
    const outgoing = result instanceof Response ? result : reply(200, result);
    response.writeHead(outgoing.status, Object.fromEntries(outgoing.headers)).end(await outgoing.text());
  });
  return { url, requests };
}

/** An `http` agent. `answer(input, request, response)` returns the answer's text, or anything that `serve` takes. */
export const startAgent = (answer) =>
  serve(async (request, response) => {
    const result = await answer(request.body.input, request, response);
    return typeof result === 'string' ? { answer: result } : result;
  });

export const chatCompletion = (content, extra = {}) => ({
  choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }],
  ...extra,
});

/** A scripted `openai-chat` judge. `rate(prompt, request)` returns a rating's name, or anything that `serve` takes. */
export const startJudge = (rate = () => 'met') =>
  serve(async (request, response) => {
    const result = await rate(request.body.messages.at(-1).content, request, response);
    if (typeof result !== 'string') return result;
    return chatCompletion(JSON.stringify({ reason: `Scripted as ${result}.`, rating: result }));
  });
