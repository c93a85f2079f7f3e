import { listUrlCredentials } from '../../text/credentials.js';
import { namesSecret } from '../../text/secrets.js';

const PLAIN_HEADER = /^(accept.*|content-.*|user-agent|host|origin|referer|.*-version)$/i;

export interface SettingText {
  /** The setting that the text belongs to, in its bare spelling. */
  under: 'url' | 'apikey' | 'headers' | 'body' | undefined;
  /** The nearest key, as written. */
  key: string;
  text: string;
  variables: [name: string, value: string][];
}

/** The parts of one value that must never be shown. Masking a plain word would garble answers, so those are left. */
export function secretsIn({ under, key, text, variables }: SettingText): string[] {
  const carriesKeys = under === 'apikey' || (under === 'headers' && !PLAIN_HEADER.test(key));
  const isCredential = under === 'apikey' || ((under === 'headers' || under === 'body') && namesSecret(key));
  const fromVariables = variables
    .filter(([name, value]) => namesSecret(name) || isCredential || (carriesKeys && mayBeKey(name, value)))
    .map(([, value]) => value);
  const credentials = isCredential && !text.includes('{{') ? credentialsIn(text.trim(), key) : [];
  const inUrl =
    under === 'url'
      ? [...listUrlCredentials(text.trim()), ...variables.flatMap((one) => secretsOfPath(one, text))]
      : [];
  return [...fromVariables, ...credentials, ...inUrl].filter(Boolean);
}

function mayBeKey(name: string, value: string): boolean {
  return name !== 'DEPLOYMENT_URL' && value.length >= 8;
}

function credentialsIn(value: string, key: string): string[] {
  if (/^cookie$/i.test(key)) {
    const crumbs = value.split(';').map((pair) => pair.slice(pair.indexOf('=') + 1).trim());
    return [value, ...crumbs.filter((crumb) => crumb.length >= 8)];
  }
  if (/^(true|false|bearer|basic)$/i.test(value)) return [];
  const [, scheme = '', token = value] = /^(\w+) +(\S+)$/.exec(value) ?? [];
  if (!/^basic$/i.test(scheme)) return [token];
  const pair = Buffer.from(token, 'base64').toString();
  return pair.includes(':') ? [token, pair.slice(pair.indexOf(':') + 1)] : [token];
}

const COMMIT = /^([\da-f]{7,8}|[\da-f]{40})$/;
/** Eight or more letters and digits with a digit among them, or a long run in both cases. */
const RANDOM_LOOKING = /(?=[a-zA-Z]{0,64}\d)[a-zA-Z\d]{8}|(?=[a-zA-Z]{0,64}[a-z][A-Z])[a-zA-Z]{20}/;

/** A webhook's path is its key. Only a variable can hold one: what is written in the settings is public already. */
function secretsOfPath([name, value]: [string, string], url: string): string[] {
  if (!URL.canParse(url)) return [];
  const path = (URL.canParse(value) ? new URL(value).pathname : value).replace(/\/$/, '');
  const whole = new URL(url).pathname;
  if (!whole.includes(path) || /(^|_)(model|version)($|_)/i.test(name)) return [];
  // A server's error may quote one segment alone. A commit is no secret, and the agent may report it as its version.
  const random = path.split('/').filter((segment) => RANDOM_LOOKING.test(segment) && !COMMIT.test(segment));
  const isHook = /hook/i.test(name) || /hook[^/]*\/./i.test(whole);
  return random.length > 0 || isHook ? [path, ...random] : [];
}
