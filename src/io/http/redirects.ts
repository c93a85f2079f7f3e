import { unescape as decode } from 'node:querystring';
import { Fault } from '../../core/errors.js';
import type { HttpClient, Incoming, Outgoing, Service } from './client.js';

/** Adds a path to a base URL, keeping its query. What the URL already has of the path, such as `/v1`, is not repeated. */
export function joinUrl(base: string, path: string): string {
  const url = new URL(base);
  const start = url.pathname.replace(/\/+$/, '');
  const steps = path.split(/(?=\/)/);
  const shared = steps.findLastIndex((_, last) => start.endsWith(steps.slice(0, last + 1).join('')));
  url.pathname = start + steps.slice(shared + 1).join('');
  return url.href;
}

/** A URL fit for a message: no credentials and no query. */
export const shownUrl = (url: URL): string => url.origin + url.pathname;

export const nameUrlSetting = ({ setting, urlSetting }: Service): string => urlSetting ?? `${setting}.url`;

/** The `Authorization` value for a URL that holds `user:password@`. */
function basicAuthorization({ username, password }: URL): string | undefined {
  if (username === '' && password === '') return undefined;
  return `Basic ${Buffer.from(`${decode(username)}:${decode(password)}`).toString('base64')}`;
}

const MAX_REDIRECTS = 5;

/** The content type stays that of the body as it was encoded. */
function withOwnHeaders(outgoing: Outgoing, { headers }: Service, home: URL): Outgoing {
  const authorization = basicAuthorization(home);
  const type = outgoing.headers['content-type'];
  const own = Object.assign({}, outgoing.headers, authorization && { authorization }, headers);
  if (type) own['content-type'] = type;
  return { ...outgoing, headers: own };
}

/** The request that a redirect asks for; undefined for any other reply. */
function redirected(outgoing: Outgoing, { statusCode, headers: { location } }: Incoming): Outgoing | undefined {
  if (![301, 302, 303, 307, 308].includes(statusCode)) return undefined;
  if (typeof location !== 'string' || !URL.canParse(location, outgoing.url.href)) return undefined;
  const url = new URL(location, outgoing.url);
  if (!/^https?:$/.test(url.protocol)) return undefined;
  // Only 302 and 303 can mean that the answer is there. After a move, a GET would fetch a reply to no question.
  if (statusCode !== 302 && statusCode !== 303) return { ...outgoing, url };
  const { 'content-type': _, ...headers } = outgoing.headers;
  return { url, method: 'GET', headers };
}

/**
 * Sends a request through its redirects. Credentials go only to the service's own origin, since a redirect or an agent's
 * card may name any other, and not after a redirect has left it.
 */
export async function follow(
  first: Outgoing,
  service: Service,
  http: HttpClient,
  send: (outgoing: Outgoing, isHome: boolean) => Promise<Incoming>,
): Promise<Incoming> {
  const refused = (how: string): Fault =>
    new Fault('bad_reply', `${service.name} redirected ${how}. Set ${nameUrlSetting(service)} to the final address.`);
  const home = first.url.href === service.url ? first.url : new URL(service.url);
  const holdsSecret = (text: string): boolean =>
    http.holdsSecret(text) || [...(service.secrets ?? [])].some((secret) => text.includes(secret));
  let outgoing = first;
  let hasLeft = false;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const isHome = !hasLeft && outgoing.url.origin === home.origin;
    const incoming = await send(isHome ? withOwnHeaders(outgoing, service, home) : outgoing, isHome);
    const next = redirected(outgoing, incoming);
    if (next === undefined) return incoming;
    incoming.discard();
    hasLeft ||= next.url.origin !== first.url.origin;
    const carried = [String(next.body ?? ''), next.url.pathname + next.url.search];
    if (hasLeft && carried.some((text) => holdsSecret(text) || holdsSecret(decode(text))))
      throw refused(`to ${shownUrl(next.url)}, another origin, and the address or the body holds a secret`);
    outgoing = next;
  }
  throw refused(`more than ${MAX_REDIRECTS} times`);
}
