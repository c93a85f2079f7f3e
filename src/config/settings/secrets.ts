import { unescape as decodeLeniently } from 'node:querystring';
import { namesSecret } from '../../model/text/secrets.js';

const PLAIN_HEADER = /^(accept.*|content-.*|user-agent|host|origin|referer|.*-version)$/i;

export interface Setting {
  /** The setting that the text belongs to, in its bare spelling. */
  under: 'url' | 'apikey' | 'headers' | 'body' | undefined;
  /** The nearest key, as written. */
  key: string;
  text: string;
  variables: [name: string, value: string][];
}

/** The parts of one value that must never be shown. Masking a plain word would garble answers, so those are left. */
export function secretsIn({ under, key, text, variables }: Setting): string[] {
  const carriesKeys = under === 'apikey' || (under === 'headers' && !PLAIN_HEADER.test(key));
  const isCredential = under === 'apikey' || ((under === 'headers' || under === 'body') && namesSecret(key));
  const fromVariables = variables
    .filter(([name, value]) => namesSecret(name) || isCredential || (carriesKeys && mayBeKey(name, value)))
    .map(([, value]) => value);
  const credentials = isCredential && !text.includes('{{') ? credentialsIn(text.trim(), key) : [];
  return [...fromVariables, ...credentials, ...(under === 'url' ? secretsOfUrl(text.trim()) : [])].filter(Boolean);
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

function secretsOfUrl(text: string): string[] {
  if (!URL.canParse(text)) return [];
  const { username, password, search } = new URL(text);
  const inQuery = search
    .slice(1)
    .split('&')
    .flatMap((pair) => {
      const [name = '', ...value] = pair.split('=');
      // Azure Functions takes its key as `code`.
      return namesSecret(name) || name === 'code' ? value.join('=') : [];
    });
  const basic = username && Buffer.from(decodeLeniently(`${username}:${password}`)).toString('base64');
  return [password || username, ...inQuery].flatMap((part) => [part, decodeLeniently(part)]).concat(basic);
}
