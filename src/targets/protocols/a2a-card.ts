import { randomUUID } from 'node:crypto';
import { isIP } from 'node:net';
import { Fault } from '../../core/errors.js';
import { asObject, asObjects, asString, isObject, type JsonObject } from '../../core/json.js';
import type { Call, Request } from '../../io/http/call.js';

/** Where an A2A agent takes JSON-RPC, and in which version. */
export interface RpcEndpoint {
  url: string;
  version: '1.0' | '0.3';
  tenant?: string;
}

const CARD_PATH = '/.well-known/agent-card.json';

/** The card's JSON-RPC interfaces, 1.0 first. A card from before 1.0 has its main one at the top. */
function endpointsIn(card: JsonObject, base: string): RpcEndpoint[] {
  const old = [{ url: card.url, transport: card.preferredTransport }, ...asObjects(card.additionalInterfaces)];
  const offered: JsonObject[] = [
    ...asObjects(card.supportedInterfaces),
    ...old.map(({ url, transport }) => ({ url, protocolBinding: transport, protocolVersion: '0.3' })),
  ];
  const endpoints = offered
    .filter(({ protocolBinding }) => /^json-?rpc$/i.test(asString(protocolBinding) || 'JSONRPC'))
    .filter(({ url }) => typeof url === 'string' && URL.canParse(url, base))
    .map(({ url, protocolVersion, tenant }): RpcEndpoint => {
      const version = asString(protocolVersion).startsWith('0.') ? '0.3' : '1.0';
      return { url: new URL(asString(url), base).href, version, tenant: asString(tenant) || undefined };
    });
  return endpoints.filter(({ url }) => /^https?:/.test(url)).sort((a, b) => b.version.localeCompare(a.version));
}

const readPath = (url: string): string => new URL(url).pathname.replace(/\/+$/, '');

/** Another path on the origin of `url`, with its query, which may be what lets a request in. */
function withPath(url: string, pathname: string): string {
  return Object.assign(new URL(url), { pathname }).href;
}

/** `url` is the card itself, the base that it is served under, or the endpoint that the card at the root names. */
export async function fetchCard(url: string, call: Call): Promise<JsonObject> {
  const path = readPath(url);
  const nearby = path.endsWith('.json') ? [path] : [path + CARD_PATH, `${path}/.well-known/agent.json`];
  for (const place of new Set([...nearby, CARD_PATH])) {
    const headers = { 'a2a-version': '1.0', 'cache-control': 'no-cache' };
    const card = await call.json({ url: withPath(url, place), headers }).catch((error) => {
      if (!(error instanceof Fault && [404, 405].includes(error.details.status ?? 0))) throw error;
    });
    if (!isObject(card)) continue;
    // One host may serve several agents, and the root's card must not stand in for a mistyped one.
    if (nearby.includes(place) || endpointsIn(card, url).some((endpoint) => readPath(endpoint.url) === path))
      return card;
  }
  throw call.badReply(`has no agent card at ${nearby[0]}. Set agent.url to its base URL, or to the card itself.`, '');
}

export function rpcRequest(endpoint: RpcEndpoint, method: string, params: JsonObject): Request {
  return {
    url: endpoint.url,
    headers: { 'a2a-version': endpoint.version },
    body: { jsonrpc: '2.0', id: randomUUID(), method, params: { tenant: endpoint.tenant, ...params } },
  };
}

export function taskRequest(endpoint: RpcEndpoint, id: unknown): Request {
  return { ...rpcRequest(endpoint, endpoint.version === '1.0' ? 'GetTask' : 'tasks/get', { id }), harmless: true };
}

/** Asks for a task that does not exist, which costs nothing. Any reply in JSON-RPC will do. */
async function answersAt(endpoint: RpcEndpoint, call: Call): Promise<boolean> {
  try {
    return 'jsonrpc' in asObject(await call.json(taskRequest(endpoint, randomUUID())));
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    if (error.details.quote?.includes('"jsonrpc"')) return true;
    if (error.kind === 'bad_reply') return false;
    throw error;
  }
}

const isInternal = (host: string): boolean =>
  isIP(host) !== 0 || !host.includes('.') || /\.(localhost|local|internal|svc)$/.test(host);

/**
 * Deployed cards often name the address that the server listens on, or production's. The gate is there to test the
 * deployment at `url`, so the card's origin is used only when that deployment does not serve the endpoint itself.
 */
export async function findEndpoint(card: JsonObject, url: string, call: Call): Promise<RpcEndpoint> {
  const [offered] = endpointsIn(card, url);
  if (offered === undefined)
    throw call.badReply(
      'offers no JSON-RPC interface in its card. Serve one: gRPC and HTTP+JSON are not supported.',
      card,
    );
  const [home, named] = [new URL(url), new URL(offered.url)];
  if (named.origin === home.origin)
    return { ...offered, url: named.search ? named.href : withPath(url, named.pathname) };

  const base = readPath(url).replace(/(\/\.well-known)?\/[^/]*\.json$/, '');
  for (const path of new Set([base + named.pathname, named.pathname])) {
    const endpoint = { ...offered, url: withPath(url, path) };
    if (await answersAt(endpoint, call)) return endpoint;
  }
  if (named.hostname === home.hostname || !isInternal(named.hostname)) return offered;
  const fix = "Put the agent's public address in its card.";
  throw call.badReply(`names an internal address in its card, and agent.url does not serve it. ${fix}`, offered.url);
}
