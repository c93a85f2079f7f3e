import { basicAuthorization } from './address.js';
import type { Incoming, Outgoing } from './client.js';
import type { Service } from './service.js';

export const MAX_REDIRECTS = 5;

/** Adds the service's own headers, but only on its own origin: a redirect or an agent's card may name any other. */
export function withCredentials(outgoing: Outgoing, service: Service): Outgoing {
  const home = new URL(service.url);
  if (outgoing.url.origin !== home.origin) return outgoing;
  const authorization = basicAuthorization(home);
  return { ...outgoing, headers: { ...outgoing.headers, ...(authorization && { authorization }), ...service.headers } };
}

/** The request that a redirect asks for, by the rules of `fetch`; undefined for any other reply. */
export function redirected(outgoing: Outgoing, { statusCode, headers: { location } }: Incoming): Outgoing | undefined {
  if (![301, 302, 303, 307, 308].includes(statusCode)) return undefined;
  if (typeof location !== 'string' || !URL.canParse(location, outgoing.url.href)) return undefined;
  const url = new URL(location, outgoing.url);
  if (!/^https?:$/.test(url.protocol)) return undefined;
  if (statusCode >= 307) return { ...outgoing, url };
  const { 'content-type': _, ...headers } = outgoing.headers;
  return { url, method: 'GET', headers };
}
