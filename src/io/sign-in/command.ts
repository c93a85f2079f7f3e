import type { SignInSettings } from '../../config/settings/connection.js';
import { Fault } from '../../core/errors.js';
import { asNumber, asObject, asString, isObject, parseJson } from '../../core/json.js';
import type { Credential, Service } from '../http/client.js';
import { runCommand } from '../process/command.js';
import { type Token, useBearerToken } from './bearer.js';
import type { SignInHost } from './sign-in.js';

/** `gcloud` prints a cached token with no word of how much of its life is left. */
const USUAL_LIFE_MS = 5 * 60_000;
/** A cloud's command line takes seconds to start, however short the service's own time-out is. */
const TIMEOUT_MS = 60_000;
const TOKEN = /^[\w.~+/=:|!-]{8,16384}$/;

/** A token alone, or in the JSON of OAuth, `az`, `gcloud`, GitHub or a Kubernetes credential plug-in. */
function readToken(output: string, now: number): Token {
  const parsed = parseJson(output);
  if (!isObject(parsed)) return { value: (asString(parsed) || output).replace(/^bearer +/i, '') };
  const fields = { ...asObject(parsed.status), ...parsed };
  const value = asString(fields.access_token ?? fields.accessToken ?? fields.token ?? fields.value);
  const [life, end] = [asNumber(fields.expires_in), asNumber(fields.expires_on)];
  const date = Date.parse(asString(fields.expireTime ?? fields.token_expiry ?? fields.expirationTimestamp));
  return { value, expiresAt: life ? now + life * 1000 : end ? end * 1000 : date || undefined };
}

export function useTokenCommand(
  { run, header }: NonNullable<SignInSettings['token_command']>,
  { setting }: Service,
  host: SignInHost,
): Credential {
  async function fetchToken(signal: AbortSignal, isRenewal: boolean): Promise<Token> {
    const { output, log, failure } = await runCommand(run, { place: host.place, timeout: TIMEOUT_MS, signal });
    const token = readToken(output, host.http.clock.now());
    const isToken = TOKEN.test(token.value);
    if (isToken && failure === undefined) return token;
    // Standard output is never quoted, and the log may repeat it.
    if (isToken) host.learnSecret(token.value);
    const problem = failure ?? 'printed no token. It must print the token alone, or JSON with access_token.';
    // A command that has worked is more likely to have met an outage than to be wrong.
    throw new Fault(isRenewal ? 'transient' : 'auth', `The command in ${setting}.token_command ${problem}`, { log });
  }
  return useBearerToken({ header: header.toLowerCase(), usualLife: USUAL_LIFE_MS, fetchToken }, host);
}
