import { subscribe } from 'node:diagnostics_channel';
import type { SecureContext, TLSSocket } from 'node:tls';
import type { Dispatcher } from 'undici';
import type { Environment } from '../../config/settings/settings.js';
import type { Clock } from '../../core/clock.js';
import { namesSecret } from '../../text/secrets.js';
import type { Headers } from './meaning.js';
import { Patience } from './patience.js';

/** Whom a call is made to, and the words in which its faults name it. */
export interface Service {
  /** Starts a sentence: `The agent`. */
  name: string;
  /** Where its settings are: `agent`, `judge`, `credits.balance`. */
  setting: string;
  /** The setting that holds its address, where that is not `url` under `setting`. */
  urlSetting?: string;
  /** The setting that holds its key. */
  keySetting: string;
  /** The setting that holds `timeout`, where there is one. */
  timeoutSetting?: string;
  /** Milliseconds for all of one call. */
  timeout: number;
  url: string;
  /** The model that every request names, where the settings choose one. */
  model?: string;
  /** Any of these may be a credential, so they go only to the origin of `url`. */
  headers: Record<string, string>;
  /** Sent only with a request that puts the turn to the agent, so that no other looks like the whole of its trace. */
  traceparent?: string;
  /** Like `headers`, they go only to the origin of `url`. */
  credentials?: Credential[];
  /** What signing in has used so far, which no redirect may take to another origin. */
  secrets?: Iterable<string>;
}

/** A way of signing in that changes from request to request, or is no header. Its methods throw a `Fault`. */
export interface Credential {
  /** Does what takes time, before a call's deadline and latency start to count. */
  prepare?(signal: AbortSignal): Promise<unknown>;
  authorize(request: Outgoing, signal: AbortSignal): Promise<Outgoing>;
  /** Gives up the token of a request that got a 401. Absent where a second try would send the same. */
  discard?(refused: Outgoing): void;
}

export interface Outgoing {
  url: URL;
  method: 'GET' | 'POST';
  headers: Record<string, string>;
  body?: string | Buffer;
  /** Holds the client's certificate. */
  tls?: SecureContext;
}

/** The run's connections. Everything else about a request is `Call`'s. */
export interface HttpClient {
  clock: Clock;
  /** Shared by every service that the run calls. */
  patience: Patience;
  send(outgoing: Outgoing, signal: AbortSignal): Promise<Incoming>;
  usesProxy(url: URL): boolean;
  /** Whether a JSON body holds the value of an environment variable that is named like a secret. */
  holdsSecret(body: string): boolean;
  close(): Promise<void>;
}

export const MAX_REPLY_MIB = 16;
export const MAX_REPLY_BYTES = MAX_REPLY_MIB * 2 ** 20;

export class TooLarge extends Error {}

const SHORTEST_SECRET = 6;

// A call has one deadline of its own, which may be longer than undici's.
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

// TLS 1.3 refuses a client's certificate after the handshake, and undici would report only the closing that follows.
subscribe('undici:client:connected', (message) => {
  const { socket } = message as { socket: TLSSocket };
  socket.on('error', (error: NodeJS.ErrnoException) => error.code?.startsWith('ERR_SSL_') && socket.destroy(error));
});

async function createDispatcher(
  origin: string,
  proxy: string | undefined,
  secureContext?: SecureContext,
): Promise<Dispatcher> {
  const tls = secureContext && { secureContext };
  // Loading undici reserves memory for WebAssembly, which a command that sends nothing should not need.
  if (proxy === undefined)
    return new (await import('undici/lib/dispatcher/pool.js')).default(origin, { ...NO_TIMEOUTS, connect: tls });
  const { ProxyAgent } = await import('undici');
  return new ProxyAgent({ ...NO_TIMEOUTS, uri: proxy, proxyTunnel: false, requestTls: tls });
}

export function createHttpClient(env: Environment, clock: Clock, patience = 0): HttpClient {
  // A connection keeps the certificate that it was opened with.
  const byCertificate = new Map<SecureContext | undefined, Map<string, Promise<Dispatcher>>>();
  return {
    clock,
    patience: new Patience(patience, clock, env),
    async send({ url, method, headers, body, tls }, signal) {
      const { origin } = url;
      const dispatchers = byCertificate.get(tls) ?? new Map<string, Promise<Dispatcher>>();
      const dispatcher = dispatchers.get(origin) ?? createDispatcher(origin, findProxy(url, env), tls);
      byCertificate.set(tls, dispatchers.set(origin, dispatcher));
      return sendRequest(await dispatcher, { origin, path: url.pathname + url.search, method, headers, body }, signal);
    },
    usesProxy: (url) => findProxy(url, env) !== undefined,
    holdsSecret: (body) =>
      Object.entries(env).some(([name, value = '']) => {
        const secret = JSON.stringify(value.trim()).slice(1, -1);
        return secret.length >= SHORTEST_SECRET && namesSecret(name) && body.includes(secret);
      }),
    async close() {
      const dispatchers = [...byCertificate.values()].flatMap((byOrigin) => [...byOrigin.values()]);
      await Promise.allSettled(dispatchers.map(async (dispatcher) => (await dispatcher).destroy()));
    },
  };
}

/** A proxy would ask its own machine. The URL parser has brought every spelling of an address to this one. */
const LOOPBACK = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f\w\w:\w+\])$/;

function isExempt(url: URL, noProxy: string): boolean {
  if (LOOPBACK.test(url.hostname)) return true;
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  const hosts = [url.hostname, url.hostname.replace(/^\[|\]$/g, ''), `${url.hostname}:${port}`];
  return noProxy
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => {
      const domain = entry.replace(/^\*?\./, '');
      return entry === '*' || (domain !== '' && hosts.some((host) => host === domain || host.endsWith(`.${domain}`)));
    });
}

/** The proxy for a URL. undici's own reader of these variables is not used: it ignores `env` and prints a warning. */
export function findProxy(url: URL, env: Environment): string | undefined {
  const plain = env.http_proxy || env.HTTP_PROXY;
  const proxy = url.protocol === 'https:' ? env.https_proxy || env.HTTPS_PROXY || plain : plain;
  if (!proxy || isExempt(url, env.no_proxy || env.NO_PROXY || '')) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

export interface Incoming {
  statusCode: number;
  headers: Headers;
  /** Leaving it early closes the connection. */
  body: AsyncIterable<Buffer>;
  discard(): void;
}

/**
 * One request and its reply. It takes undici's handler in place of `request`, whose stream for every reply was the
 * largest part of the time that a case takes. Chunks wait in memory, which the size limit bounds.
 */
function sendRequest(
  dispatcher: Dispatcher,
  options: Dispatcher.DispatchOptions,
  signal: AbortSignal,
): Promise<Incoming> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    let ending: { error?: Error } | undefined;
    let wake: (() => void) | undefined;
    let abort: ((error?: Error) => void) | undefined;

    function end(error?: Error): void {
      if (ending) return;
      ending = { error };
      signal.removeEventListener('abort', cancel);
      wake?.();
      if (error === undefined) return;
      reject(error);
      abort?.(error);
    }
    const cancel = (): void => end(signal.reason);
    const discard = (): void => (ending ? undefined : end(new Error('The rest of the reply is not needed.')));

    async function* body(): AsyncGenerator<Buffer> {
      try {
        while (chunks.length > 0 || !ending) {
          if (chunks.length > 0) yield Buffer.concat(chunks.splice(0));
          else
            await new Promise<void>((arrived) => {
              wake = arrived;
            });
        }
        if (ending.error) throw ending.error;
      } finally {
        discard();
      }
    }

    signal.throwIfAborted();
    signal.addEventListener('abort', cancel);
    dispatcher.dispatch(options, {
      onConnect(abortRequest) {
        abort = abortRequest;
        if (ending) abort(ending.error);
      },
      onHeaders(statusCode, raw) {
        // A 1xx only announces the reply.
        if (statusCode >= 200) resolve({ statusCode, headers: parseHeaders(raw), body: body(), discard });
        return true;
      },
      onData(chunk) {
        bytes += chunk.length;
        if (bytes > MAX_REPLY_BYTES) end(new TooLarge());
        else chunks.push(chunk);
        wake?.();
        return true;
      },
      onComplete: () => end(),
      onError: end,
    });
  });
}

/** Names and values come in turn. A name that is repeated has a list. */
function parseHeaders(raw: Buffer[]): Headers {
  const headers: Record<string, string | string[]> = Object.create(null);
  for (let at = 0; at < raw.length; at += 2) {
    const [name, value] = [String(raw[at]).toLowerCase(), String(raw[at + 1])];
    const earlier = headers[name];
    headers[name] = earlier === undefined ? value : [earlier, value].flat();
  }
  return headers;
}
