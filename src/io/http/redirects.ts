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

/** Adds the service's own headers, but only on its own origin: a redirect or an agent's card may name any other. */
function withCredentials(outgoing: Outgoing, service: Service): Outgoing {
  const home = outgoing.url.href === service.url ? outgoing.url : new URL(service.url);
  if (outgoing.url.origin !== home.origin) return outgoing;
  const authorization = basicAuthorization(home);
  const { url, method, body } = outgoing;
  return {
    url,
    method,
    body,
    headers: Object.assign({}, outgoing.headers, authorization && { authorization }, service.headers),
  };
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

/** Sends a request through its redirects. Once one has left the first origin, no credential is sent again. */
export async function follow(
  first: Outgoing,
  service: Service,
  http: HttpClient,
  send: (outgoing: Outgoing) => Promise<Incoming>,
): Promise<Incoming> {
  const refused = (how: string): Fault =>
    new Fault('bad_reply', `${service.name} redirected ${how}. Set ${nameUrlSetting(service)} to the final address.`);
  let outgoing = first;
  let hasLeft = false;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const incoming = await send(hasLeft ? outgoing : withCredentials(outgoing, service));
    const next = redirected(outgoing, incoming);
    if (next === undefined) return incoming;
    incoming.discard();
    hasLeft ||= next.url.origin !== first.url.origin;
    if (
      hasLeft &&
      [next.body ?? '', decode(next.body ?? ''), decode(next.url.pathname + next.url.search)].some((text) =>
        http.holdsSecret(text),
      )
    )
      throw refused(`to ${shownUrl(next.url)}, another origin, and the address or the body holds a secret`);
    outgoing = next;
  }
  throw refused(`more than ${MAX_REDIRECTS} times`);
}
