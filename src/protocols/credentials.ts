import type { Service } from '../http/service.js';
import type { AgentSettings } from '../settings/schema.js';
import type { Protocol } from './protocol.js';

type Keyed = Pick<AgentSettings, 'url' | 'headers' | 'api_key' | 'timeout'>;

/** Names in lower case, so that a configured header replaces ours; a pasted secret often ends in a line break. */
export const tidyHeaders = (headers: Record<string, string> = {}): Record<string, string> =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value.trim()]));

export function serviceOf(role: 'agent' | 'judge', settings: Keyed, protocol: Pick<Protocol, 'keyHeaders'>): Service {
  const { url, timeout, headers } = settings;
  const key = settings.api_key?.trim();
  const keyHeaders = key ? (protocol.keyHeaders?.(key) ?? { authorization: `Bearer ${key}` }) : {};
  const written = [key && `${role}.api_key`, Object.keys(headers).length > 0 && `${role}.headers`].filter(Boolean);
  return {
    name: `The ${role}`,
    setting: role,
    keySetting: written.join(' and ') || `${role}.api_key or ${role}.headers: neither is set`,
    timeoutSetting: `${role}.timeout`,
    timeout,
    url,
    headers: { ...keyHeaders, ...tidyHeaders(headers) },
  };
}
