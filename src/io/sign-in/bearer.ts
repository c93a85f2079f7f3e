import { Fault } from '../../core/errors.js';
import { asNumber, asObject, parseJson } from '../../core/json.js';
import type { Credential } from '../http/client.js';
import type { SignInHost } from './sign-in.js';

export interface Token {
  value: string;
  /** Milliseconds since 1970. Without it, a JWT's own expiry counts. */
  expiresAt?: number;
}

interface TokenSource {
  /** In lower case. */
  header: string;
  /** How long to keep a token that does not say when it expires. */
  usualLife: number;
  /** Throws a `Fault`. `isRenewal` says that it has given a token before. */
  fetchToken(signal: AbortSignal, isRenewal: boolean): Promise<Token>;
}

/** A token is renewed once this share of its life is over, so that it does not expire on its way. */
const USED_LIFE = 0.8;

function readJwtExpiry(token: string): number | undefined {
  const claims = asObject(parseJson(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString()));
  const seconds = asNumber(claims.exp);
  return seconds && seconds * 1000;
}

/** A bearer token that all of a service's calls share, with one request for the next. */
export function useBearerToken(source: TokenSource, { http: { clock }, learnSecret }: SignInHost): Credential {
  const { header, usualLife } = source;
  let current: { bearer: string; renewAt: number } | undefined;
  let pending: Promise<string> | undefined;

  async function renew(signal: AbortSignal): Promise<string> {
    const { value, expiresAt = readJwtExpiry(value) ?? 0 } = await source
      .fetchToken(signal, current !== undefined)
      .catch((error) => {
        throw error instanceof Fault ? toSignInFault(error) : error;
      });
    learnSecret(value);
    const now = clock.now();
    // An expiry in the past shows a clock that is wrong, and must not have every request ask for a token.
    current = { bearer: `Bearer ${value}`, renewAt: now + (expiresAt > now ? expiresAt - now : usualLife) * USED_LIFE };
    return current.bearer;
  }

  async function getBearer(signal: AbortSignal): Promise<string> {
    if (current && clock.now() < current.renewAt) return current.bearer;
    pending ??= renew(signal).finally(() => {
      pending = undefined;
    });
    return pending;
  }

  return {
    prepare: getBearer,
    authorize: async (request, signal) => ({
      ...request,
      headers: { ...request.headers, [header]: await getBearer(signal) },
    }),
    discard(refused) {
      // Calls that were under way with an older token must not cost the new one.
      if (current && refused.headers[header] === current.bearer) current.renewAt = 0;
    },
  };
}

/** Without its status, a refused sign-in cannot pass for a refusal that some case expects of the agent. */
function toSignInFault({ kind, message, details: { quote, log, retryAfterMs } }: Fault): Fault {
  const details = { quote, log, retryAfterMs, sent: false, mayHaveActed: false };
  return new Fault(kind === 'transient' || kind === 'cancelled' ? kind : 'auth', message, details);
}
