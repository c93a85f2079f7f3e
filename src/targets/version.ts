import type { VersionSettings } from '../config/settings/agent.js';
import { parseJson } from '../core/json.js';
import type { Call } from '../io/http/call.js';
import type { Service } from '../io/http/client.js';
import { pathsWithText, valuesAt } from '../io/http/json-path.js';
import { placeholdersIn } from '../text/template.js';
import { tidyHeaders } from './request.js';

const TIMEOUT = 15_000;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

export function describeVersionService(agent: Service, version: VersionSettings | undefined): Service {
  const url = version?.url ?? agent.url;
  const isHome = new URL(url).origin === new URL(agent.url).origin;
  const inherited = Object.entries(agent.headers).filter(([, value]) => isHome && placeholdersIn(value).length === 0);
  const headers = {
    'cache-control': 'no-cache',
    pragma: 'no-cache',
    ...Object.fromEntries(inherited),
    ...tidyHeaders(version?.headers),
  };
  const own = version?.url !== undefined && {
    name: 'The agent’s version address',
    setting: 'agent.version',
    keySetting: isHome && !version.headers ? agent.keySetting : 'agent.version.headers',
  };
  const credentials = isHome && !('authorization' in headers) ? agent.credentials : undefined;
  return {
    ...agent,
    ...own,
    url,
    headers,
    credentials,
    timeout: Math.min(agent.timeout, TIMEOUT),
    timeoutSetting: undefined,
  };
}

export async function readVersion(call: Call, url: string, path: string): Promise<string> {
  const response = await call.send({ url });
  const text = (await response.text()).trim();
  const isJson = parseJson(text) !== undefined;
  if (path !== '$' && !isJson) throw response.notJson();
  // Numbers are quoted before parsing, so that 1.10 does not become 1.1.
  const quoted = (): string => text.replace(STRING_OR_NUMBER, (token) => (token[0] === '"' ? token : `"${token}"`));
  const body = isJson ? parseJson(quoted()) : text;
  const [version] = valuesAt(body, path);
  if (typeof version === 'string' && /^.{1,200}$/.test(version.trim())) return version.trim();
  const paths = pathsWithText(body).filter((other) => other !== path);
  const fix = paths.length > 0 ? `Set agent.version.path to one of: ${paths.join(', ')}.` : 'Check agent.version.url.';
  throw call.badReply(`sent no version (one short line) at ${path}. ${fix}`);
}
