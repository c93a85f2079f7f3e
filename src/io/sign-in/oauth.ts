import type { SignInSettings } from '../../config/settings/connection.js';
import { Fault } from '../../core/errors.js';
import { asNumber, asObject, asString, parseJson } from '../../core/json.js';
import { FORM } from '../http/body.js';
import { Call } from '../http/call.js';
import type { Credential, Service } from '../http/client.js';
import { type Token, useBearerToken } from './bearer.js';
import type { SignInHost } from './sign-in.js';

const isRefusal = (error: unknown): boolean =>
  error instanceof Fault && [400, 401, 403, 422].includes(error.details.status ?? 0);

/** OAuth 2.0's client credentials grant. The token server is shown the service's certificate, if there is one. */
export function useOAuth(
  settings: NonNullable<SignInSettings['oauth']>,
  { setting, timeout }: Service,
  host: SignInHost,
  certificates: Credential[],
): Credential {
  const { token_url: url, client_id, client_secret, scope, audience } = settings;
  const basic = Buffer.from([client_id, client_secret].map(encodeURIComponent).join(':')).toString('base64');
  host.learnSecret(basic);
  // Servers take the secret in a Basic header or in the form, and many take only one of the two.
  let isSecretInForm = false;

  function requestToken(signal: AbortSignal): Promise<Token> {
    const server: Service = {
      name: 'The OAuth server',
      setting: `${setting}.oauth`,
      urlSetting: `${setting}.oauth.token_url`,
      keySetting: `${setting}.oauth.client_id and client_secret`,
      timeout,
      url,
      headers: { 'content-type': FORM, ...(!isSecretInForm && { authorization: `Basic ${basic}` }) },
      credentials: certificates,
      secrets: [new URLSearchParams({ client_secret }).toString(), client_secret, basic],
    };
    const grant = { grant_type: 'client_credentials', scope: scope?.join(' '), audience };
    const body = isSecretInForm ? { ...grant, client_id, client_secret } : grant;
    const askedAt = host.http.clock.now();
    return Call.make(host.http, server, signal, async (call) => {
      const reply = asObject(parseJson(await (await call.send({ url, body, harmless: true })).text()));
      const value = asString(reply.access_token).trim();
      // Nothing else is quoted, since a token under another name would not be masked.
      if (!value) throw call.badReply(`sent no access_token. Check ${server.urlSetting}.`, asString(reply.error));
      const seconds = asNumber(reply.expires_in);
      return { value, expiresAt: seconds && askedAt + seconds * 1000 };
    });
  }

  const fetchToken = (signal: AbortSignal, isRenewal: boolean): Promise<Token> =>
    requestToken(signal).catch((error) => {
      if (isRenewal || isSecretInForm || !isRefusal(error)) throw error;
      isSecretInForm = true;
      return requestToken(signal);
    });
  return useBearerToken({ header: 'authorization', usualLife: Number.POSITIVE_INFINITY, fetchToken }, host);
}
