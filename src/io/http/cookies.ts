import type { CookieJar } from 'tough-cookie';
import { namesSecret } from '../../text/secrets.js';
import type { HttpClient } from './client.js';

const SHORTEST_SESSION = 8;

/** The same connections with a cookie jar of their own. Like any credential, a cookie stays on the origin of `home`. */
export function withCookies(http: HttpClient, home: string, learnSecret: (secret: string) => void): HttpClient {
  let jar: CookieJar | undefined;
  const isHome = (url: URL): boolean => url.origin === new URL(home).origin;

  async function keep(url: URL, lines: string[]): Promise<void> {
    const { CookieJar, Cookie } = await import('tough-cookie');
    jar ??= new CookieJar();
    for (const cookie of lines.flatMap((line) => Cookie.parse(line) ?? [])) {
      // Masking a preference such as a language would garble answers.
      const isSession = cookie.httpOnly || namesSecret(cookie.key) || /sess|sid/i.test(cookie.key);
      if (isSession && cookie.value.length >= SHORTEST_SESSION) learnSecret(cookie.value.replace(/^"|"$/g, ''));
      jar.setCookieSync(cookie, url.href, { ignoreError: true });
    }
  }

  return {
    ...http,
    async send(outgoing, signal) {
      const { url, headers } = outgoing;
      const kept = jar && isHome(url) ? jar.getCookiesSync(url.href).map((cookie) => cookie.cookieString()) : [];
      const sent =
        kept.length > 0 ? { ...outgoing, headers: { ...headers, cookie: merge(headers.cookie, kept) } } : outgoing;
      const incoming = await http.send(sent, signal);
      const lines = incoming.headers['set-cookie'];
      if (lines !== undefined && isHome(url)) await keep(url, [lines].flat());
      return incoming;
    },
  };
}

const getName = (pair: string): string | undefined => pair.split('=', 1)[0]?.trim();

/** A cookie that the server set replaces a configured one of its name. */
function merge(configured = '', kept: string[]): string {
  const names = kept.map(getName);
  return [...configured.split(/;\s*/).filter((pair) => pair && !names.includes(getName(pair))), ...kept].join('; ');
}
