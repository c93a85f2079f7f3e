import type { AgentSettings } from '../config/settings/agent.js';
import { type ConnectionSettings, SIGN_IN_KEYS } from '../config/settings/connection.js';
import { isFilled, isObject, type JsonObject } from '../core/json.js';
import type { Service } from '../io/http/client.js';
import { namesSecret } from '../text/secrets.js';
import { asText, fillTemplate, lookUp, placeholdersIn } from '../text/template.js';
import type { Protocol } from './protocols/protocol.js';

type Keyed = ConnectionSettings & Pick<AgentSettings, 'url' | 'model'>;

/** Names in lower case, so that a configured header replaces ours; a pasted secret often ends in a line break. */
export const tidyHeaders = (headers: Record<string, string> = {}): Record<string, string> =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value.trim()]));

/** A cached answer would make every repeat look like new evidence. */
const NOT_FROM_A_CACHE = { 'cache-control': 'no-cache' };

export function describeService(
  role: 'agent' | 'judge' | 'simulator' | 'embeddings',
  settings: Keyed,
  protocol: Pick<Protocol, 'keyHeaders'>,
): Service {
  const { url, timeout, headers } = settings;
  const key = settings.api_key?.trim();
  const keyHeaders = key ? (protocol.keyHeaders?.(key, url) ?? { authorization: `Bearer ${key}` }) : {};
  const written = [
    ...SIGN_IN_KEYS.map((name) => settings[name] && `${role}.${name}`),
    Object.keys(headers).length > 0 && `${role}.headers`,
  ].filter(Boolean);
  return {
    name: `The ${role}`,
    setting: role,
    keySetting: written.join(' and ') || `${role}.api_key or ${role}.headers: neither is set`,
    timeoutSetting: `${role}.timeout`,
    timeout,
    url,
    model: settings.body?.model === undefined ? settings.model : undefined,
    headers: { ...(role === 'agent' && NOT_FROM_A_CACHE), ...keyHeaders, ...tidyHeaders(headers) },
  };
}

const HTTP_BODY = { input: '{{input}}', messages: '{{messages}}', conversation_id: '{{conversation_id}}' };
const HTTP_BODY_WITH_FILES = { ...HTTP_BODY, attachments: '{{attachments}}' };

/** Leaves out each key whose whole value is the conversation's id. */
function withoutId<T>(template: T): T {
  if (!isObject(template)) return template;
  const kept = Object.entries(template).filter(
    ([, value]) => typeof value !== 'string' || !/^\{\{\s*conversation_id\s*\}\}$/.test(value),
  );
  return Object.fromEntries(kept.map(([key, value]) => [key, withoutId(value)])) as T;
}

/** A header holds no line break and no letter outside ASCII, so those are percent-encoded. */
const headerText = (value: unknown): string =>
  asText(value).replace(/[^ -~]+/g, (run) => encodeURIComponent(Buffer.from(run).toString()));

/** A value stays within its segment or parameter, whatever it holds. */
export function fillUrl(url: string, values: JsonObject): string {
  const texts = placeholdersIn(url).map((name) => [
    name,
    encodeURIComponent(Buffer.from(asText(lookUp(name, values) ?? '')).toString()),
  ]);
  return fillTemplate(url, Object.fromEntries(texts));
}

/** A shorter value, or an e-mail address, is more likely a user's name, which answers and checks have to spell out. */
const SHORTEST_TOKEN = 16;

/** The fields that go into a header for credentials, whatever they are called, and each cookie's value in them. */
export function listSentSecrets(headers: Record<string, string>, fields: JsonObject | undefined): string[] {
  return Object.entries(headers)
    .flatMap(([name, template]) => placeholdersIn(template).filter(() => namesSecret(name)))
    .map((name) => asText(lookUp(name, { fields }) ?? ''))
    .flatMap((text) => text.split(/[\s;]+/).flatMap((part) => [part, part.replace(/^[\w.-]+=/, '')]))
    .filter((secret) => secret.length >= SHORTEST_TOKEN && !secret.includes('@'));
}

/** One turn's address, body and headers. Without a `conversation_id`, none is sent. */
export function fillRequest(
  settings: AgentSettings,
  headers: Record<string, string>,
  values: JsonObject,
): { url: string; body: JsonObject; headers: Record<string, string> } {
  const usual = isFilled(values.attachments) ? HTTP_BODY_WITH_FILES : HTTP_BODY;
  const written = { body: settings.body ?? (settings.protocol === 'http' ? usual : {}), headers };
  const filled =
    values.conversation_id === undefined
      ? fillTemplate(withoutId(written), { ...values, conversation_id: '' })
      : fillTemplate(written, values);
  const texts = Object.entries(filled.headers).map(([name, value]) => [
    name,
    value === headers[name] ? value : headerText(value),
  ]);
  return { url: fillUrl(settings.url, values), body: filled.body, headers: Object.fromEntries(texts) };
}
