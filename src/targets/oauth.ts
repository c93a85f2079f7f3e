import type { OAuthSettings } from '../config/settings/agent.js';
import { Fault } from '../core/errors.js';
import { asNumber, asObject, asString, parseJson } from '../core/json.js';
import { FORM } from '../io/http/body.js';
import { Call } from '../io/http/call.js';
import type { HttpClient, Service } from '../io/http/client.js';

interface Token {
  value: string;
  renewAt: number;
}

/** A token is renewed once this share of its life is over, so that it does not expire on its way to the agent. */
const USED_LIFE = 0.8;

/** OAuth 2.0's client credentials grant. All conversations share one token, and one request for the next. */
export class OAuthLogin {
  readonly #settings: OAuthSettings;
  readonly #http: HttpClient;
  readonly #timeout: number;
  readonly #learnSecret: (secret: string) => void;
  #token: Token | undefined;
  #pending: Promise<Token> | undefined;
  /** Servers take the secret in a Basic header or in the form, and many take only one of the two. */
  #sendsSecretInForm = false;

  constructor(settings: OAuthSettings, http: HttpClient, timeout: number, learnSecret: (secret: string) => void) {
    this.#settings = settings;
    this.#http = http;
    this.#timeout = timeout;
    this.#learnSecret = learnSecret;
  }

  /** `Call.make` with a token. If the agent turns that away with a 401, the call is made once more with a new one. */
  async make<T>(http: HttpClient, service: Service, signal: AbortSignal, work: (call: Call) => Promise<T>): Promise<T> {
    const makeWith = ({ value }: Token): Promise<T> =>
      Call.make(http, { ...service, headers: { ...service.headers, authorization: `Bearer ${value}` } }, signal, work);
    const token = await this.#getToken(signal);
    try {
      return await makeWith(token);
    } catch (fault) {
      if (!(fault instanceof Fault) || fault.details.status !== 401 || fault.details.mayHaveActed) throw fault;
      token.renewAt = 0;
      return makeWith(await this.#getToken(signal));
    }
  }

  async #getToken(signal: AbortSignal): Promise<Token> {
    if (this.#token && this.#http.clock.now() < this.#token.renewAt) return this.#token;
    this.#pending ??= this.#logIn(signal).finally(() => {
      this.#pending = undefined;
    });
    this.#token = await this.#pending;
    return this.#token;
  }

  async #logIn(signal: AbortSignal): Promise<Token> {
    try {
      return await this.#requestToken(signal).catch((fault: unknown) => {
        if (this.#token || this.#sendsSecretInForm || !isRefusal(fault)) throw fault;
        this.#sendsSecretInForm = true;
        return this.#requestToken(signal);
      });
    } catch (fault) {
      if (!(fault instanceof Fault)) throw fault;
      // Without its status, a refused login cannot pass for a refusal that some case expects of the agent.
      const { quote, retryAfterMs } = fault.details;
      const kind = fault.kind === 'transient' || fault.kind === 'cancelled' ? fault.kind : 'auth';
      throw new Fault(kind, fault.message, { quote, retryAfterMs, sent: false, mayHaveActed: false });
    }
  }

  #requestToken(signal: AbortSignal): Promise<Token> {
    const { token_url: url, client_id, client_secret, scope, audience } = this.#settings;
    const basic = Buffer.from([client_id, client_secret].map(encodeURIComponent).join(':')).toString('base64');
    this.#learnSecret(basic);
    const inForm = this.#sendsSecretInForm;
    const service: Service = {
      name: 'The OAuth server',
      setting: 'agent.oauth',
      urlSetting: 'agent.oauth.token_url',
      keySetting: 'agent.oauth.client_id and client_secret',
      timeout: this.#timeout,
      url,
      headers: { 'content-type': FORM, ...(!inForm && { authorization: `Basic ${basic}` }) },
    };
    const grant = { grant_type: 'client_credentials', scope: scope?.join(' '), audience };
    const body = inForm ? { ...grant, client_id, client_secret } : grant;
    const askedAt = this.#http.clock.now();
    return Call.make(this.#http, service, signal, async (call) => {
      const reply = asObject(parseJson(await (await call.send({ url, body, harmless: true })).text()));
      const value = asString(reply.access_token).trim();
      // Nothing else is quoted, since a token under another name would not be masked.
      if (!value) throw call.badReply('sent no access_token. Check agent.oauth.token_url.', asString(reply.error));
      this.#learnSecret(value);
      return { value, renewAt: askedAt + (asNumber(reply.expires_in) || Number.POSITIVE_INFINITY) * 1000 * USED_LIFE };
    });
  }
}

const isRefusal = (fault: unknown): boolean =>
  fault instanceof Fault && [400, 401, 403, 422].includes(fault.details.status ?? 0);
