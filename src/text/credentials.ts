import { unescape as decodeLeniently } from 'node:querystring';
import { isContainer } from '../core/json.js';
import { joinWords, namesSecret } from './secrets.js';

/** How surely a name says that its value is a credential: `password` does, and `key` or `session` only may. */
type Secrecy = 'none' | 'possible' | 'certain';

const CERTAIN = /(password|passwd|passphrase|secret|token|(api|access|private|secret)_?key|credential)s?($|_)/;
const POSSIBLE = /(^|_)(session|sid|keys|cookies|dsn|salt|otp)($|_)/;
/** These say something about a credential, or stand beside one. */
const ABOUT_CREDENTIAL =
  /^(old)?pwd$|^git_config_key|(^|_)(url|uri|endpoint|host|domain|address|sock|file|path|dir|name|user|username|email|type|mode|method|provider|region|scopes?|audience|issuer|header|algorithm|version|model|at|expires|expiry|ttl|limit|count)$|(^|_)(public|publishable|max|input|output|total)_/;

/** Stand-ins and switches. Masking `password` or `postgres` would garble every answer that uses the word. */
const COMMONPLACE =
  /^(password|postgres|secret|changeme|example|default|testing|placeholder|(dis|en)abled|required|optional|undefined|bearer|\d{1,5}|[1-9]\d?0+)$/i;
/** Words, a small number, a date or an e-mail address: nothing that a machine made up. */
const ORDINARY =
  /^((\p{L}[\p{Ll}\p{Lo}\p{M}]{0,13}( |$))+|[A-Z_]{1,14}|[\d.]{1,9}|\d{4}-\d\d-\d\d\S*|[^\s@]+@[^\s@]+\.[a-z]+)$/u;
const FILE_PATH = /^(~|\.{0,2})(\/[a-z\d_.-]+)+$/;
const LONGEST_ORDINARY = 80;

/** The credentials in an environment, or in data such as `setup` returns: by name at any depth, and inside URLs. */
export function listCredentials(value: unknown, secrecy: Secrecy = 'none'): string[] {
  if (isContainer(value)) {
    return Object.entries(value).flatMap(([key, inner]) =>
      listCredentials(inner, Array.isArray(value) ? secrecy : rateName(key, secrecy)),
    );
  }
  if (typeof value !== 'string' && typeof value !== 'number') return [];
  const text = String(value).trim();
  const inUrl = text.includes('://') ? listUrlCredentials(text).filter((part) => !COMMONPLACE.test(part)) : [];
  const bare = text.replace(/^(Bearer|Basic) +/i, '');
  if (secrecy === 'none' || COMMONPLACE.test(bare) || FILE_PATH.test(bare)) return inUrl;
  return secrecy === 'possible' && bare.length < LONGEST_ORDINARY && ORDINARY.test(bare) ? [] : [bare, ...inUrl];
}

/** A name that says nothing, such as `db` under `secrets`, is as secret as what holds it. */
function rateName(name: string, outer: Secrecy): Secrecy {
  const words = joinWords(name);
  if (ABOUT_CREDENTIAL.test(words)) return 'none';
  if (CERTAIN.test(words)) return 'certain';
  return outer === 'none' && (namesSecret(name) || POSSIBLE.test(words)) ? 'possible' : outer;
}

/** A URL's password, or the token that stands as its user, and the query's values that are named like a credential. */
export function listUrlCredentials(text: string): string[] {
  if (!URL.canParse(text)) return [];
  const { protocol, username, password, search } = new URL(text);
  const inQuery = search
    .slice(1)
    .split('&')
    .flatMap((pair) => {
      const [name = '', ...value] = pair.split('=');
      // Azure Functions takes its key as `code`.
      return (namesSecret(name) || name === 'code') && !pair.includes('{{') ? value.join('=') : [];
    });
  const basic = username && Buffer.from(decodeLeniently(`${username}:${password}`)).toString('base64');
  // A database's user is only a name.
  const own = protocol.startsWith('http') ? [password || username, basic] : [password];
  return [...own, ...inQuery].flatMap((part) => (part ? [part, decodeLeniently(part)] : []));
}
