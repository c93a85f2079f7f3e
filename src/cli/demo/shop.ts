import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { answerAs, type Build, type Message } from './support-agent.js';

/** What is deployed, and the account that pays a credit for each answer. */
export interface ShopState {
  build: Build;
  credits: number;
}

/** Serves the agent, its version and its balance on a free loopback port. */
export async function openShop(state: ShopState): Promise<{ url: string; close(): void }> {
  const server = createServer(async (request, response) => {
    const send = (body: object): unknown =>
      response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
    if (request.url?.startsWith('/version')) return send({ version: state.build.version });
    if (request.url?.startsWith('/balance')) return send({ credits: state.credits });
    const { messages = [] } = (await json(request).catch(() => ({}))) as { messages?: Message[] };
    state.credits -= 1;
    return send(answerAs(state.build, messages));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
