import type { Dispatcher } from 'undici';
import Pool from 'undici/lib/dispatcher/pool.js';
import type { Environment } from '../input/environment.js';
import { namesSecret } from '../settings/secrets.js';
import { exchange, type Incoming } from './exchange.js';
import { proxyFor } from './proxy.js';

export interface Outgoing {
  url: URL;
  method: 'GET' | 'POST';
  headers: Record<string, string>;
  body?: string;
}

/** The run's connections. Everything else about a request is `Call`'s. */
export interface HttpClient {
  send(outgoing: Outgoing, signal: AbortSignal): Promise<Incoming>;
  usesProxy(url: URL): boolean;
  /** Whether a JSON body holds the value of an environment variable that is named like a secret. */
  holdsSecret(body: string): boolean;
  close(): Promise<void>;
}

const SHORTEST_SECRET = 6;

// A call has one deadline of its own, which may be longer than undici's.
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

async function dispatcherFor(origin: string, proxy: string | undefined): Promise<Dispatcher> {
  if (proxy === undefined) return new Pool(origin, NO_TIMEOUTS);
  const { ProxyAgent } = await import('undici');
  return new ProxyAgent({ ...NO_TIMEOUTS, uri: proxy, proxyTunnel: false });
}

export function createHttpClient(env: Environment): HttpClient {
  const dispatchers = new Map<string, Promise<Dispatcher>>();
  return {
    async send({ url, method, headers, body }, signal) {
      const { origin } = url;
      const dispatcher = dispatchers.get(origin) ?? dispatcherFor(origin, proxyFor(url, env));
      dispatchers.set(origin, dispatcher);
      return exchange(await dispatcher, { origin, path: url.pathname + url.search, method, headers, body }, signal);
    },
    usesProxy: (url) => proxyFor(url, env) !== undefined,
    holdsSecret: (body) =>
      Object.entries(env).some(([name, value = '']) => {
        const secret = JSON.stringify(value.trim()).slice(1, -1);
        return secret.length >= SHORTEST_SECRET && namesSecret(name) && body.includes(secret);
      }),
    async close() {
      await Promise.allSettled([...dispatchers.values()].map(async (dispatcher) => (await dispatcher).destroy()));
    },
  };
}
