import { setMaxListeners } from 'node:events';
import type { Billing } from '../../core/credits.js';
import { cancelled, Fault } from '../../core/errors.js';
import { encodeBody } from './body.js';
import { type HttpClient, type Incoming, MAX_REPLY_MIB, type Outgoing, type Service, TooLarge } from './client.js';
import { toHttpFault, toNetworkFault, toQuote, withoutBrokenWord } from './failures.js';
import type { Headers } from './meaning.js';
import { follow, nameUrlSetting, shownUrl } from './redirects.js';
import { Response, type ServerEvent } from './response.js';

export interface Request {
  url: string;
  /** Posted as JSON, or as a form where the service's headers say so. Without one the request is a GET. */
  body?: unknown;
  /** The protocol's own headers, in lower case. Never a credential: these follow a redirect anywhere. */
  headers?: Record<string, string>;
  /** Marks a POST that does not put the turn to the agent, such as creating a thread or polling a task. */
  harmless?: boolean;
  /** The caller can wait for work that is only accepted. */
  mayDefer?: boolean;
}

/** The requests of one turn or one question, under one deadline. Whatever goes wrong is thrown as a `Fault`. */
export class Call {
  /** The headers and status of the latest reply. */
  headers: Headers = {};
  status: number | undefined;
  /** The text of each body and event so far, for what a reply that breaks off has given away. */
  readonly received: string[] = [];
  readonly service: Service;
  readonly #http: HttpClient;
  readonly #runSignal: AbortSignal;
  readonly #ending = new AbortController();
  readonly #deadline: number;
  #hop: Outgoing | undefined;
  #latest: Response | undefined;
  #sent = false;
  #accepted = false;

  private constructor(http: HttpClient, service: Service, signal: AbortSignal) {
    this.#http = http;
    this.#runSignal = signal;
    this.service = service;
    this.#deadline = http.clock.now() + service.timeout;
  }

  static async make<T>(
    http: HttpClient,
    service: Service,
    signal: AbortSignal,
    work: (call: Call) => Promise<T>,
  ): Promise<T> {
    for (const credential of service.credentials ?? []) if (!signal.aborted) await credential.prepare?.(signal);
    if (signal.aborted) throw cancelled();
    const call = new Call(http, service, signal);
    const cancel = (): void => call.#ending.abort(cancelled());
    const timer = setTimeout(() => call.#ending.abort(call.#timedOut()), Math.min(service.timeout, 2 ** 31 - 1));
    setMaxListeners(0, signal);
    signal.addEventListener('abort', cancel);
    try {
      return await work(call);
    } catch (error) {
      if (error instanceof Fault && call.#accepted) Object.assign(error.details, { sent: true, mayHaveActed: true });
      throw error;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', cancel);
    }
  }

  get #url(): URL {
    return this.#hop?.url ?? new URL(this.service.url);
  }

  get isStream(): boolean {
    return this.#latest?.isStream ?? false;
  }

  /** Where the latest request went, fit for a message. */
  get address(): string {
    return shownUrl(this.#url);
  }

  /** Any status but 2xx is a fault, with `details.status`. */
  async send({ url, body, headers, mayDefer, harmless = body === undefined }: Request): Promise<Response> {
    const encoded = body === undefined ? undefined : encodeBody(body, this.service.headers['content-type']);
    const posted = encoded && { 'content-type': encoded.contentType };
    const { traceparent } = this.service;
    const traced = !harmless && traceparent !== undefined && { traceparent };
    this.#sent ||= !harmless;
    const first: Outgoing = {
      url: new URL(url),
      method: posted ? 'POST' : 'GET',
      headers: { 'user-agent': 'agent-gate', accept: 'application/json, */*;q=0.5', ...posted, ...traced, ...headers },
      body: encoded?.body,
    };
    const incoming = await follow(first, this.service, this.#http, (hop, isHome) =>
      isHome ? this.#sendSignedIn(hop) : this.#sendHop(hop),
    );
    const status = incoming.statusCode;
    this.headers = incoming.headers;
    this.status = status;
    this.#latest = new Response(incoming, this);
    if (status >= 300) {
      const text = await this.#latest.errorText();
      throw toHttpFault(this.service, { url: this.#url, body: text, headers: this.headers, status });
    }
    this.#accepted ||= !harmless;
    if (status === 202 && !harmless && !mayDefer) {
      const fix = this.service.setting === 'agent' ? ' Set agent.poll to wait for the job.' : '';
      const text = await this.#latest.errorText();
      const fault = this.badReply(`only accepted the request (HTTP 202), which is no answer.${fix}`, text, {});
      throw Object.assign(fault, { details: { ...fault.details, status, body: text } });
    }
    return this.#latest.open();
  }

  /** Whatever the reply's content type says. An error inside it is the caller's to find: see `reportedError`. */
  async json(request: Request): Promise<unknown> {
    return (await this.send(request)).json();
  }

  async *events(request: Request): AsyncGenerator<ServerEvent> {
    yield* (await this.send({ ...request, headers: { accept: 'text/event-stream', ...request.headers } })).events();
  }

  /** Waits between polls, within the deadline. */
  async pause(milliseconds: number): Promise<void> {
    await this.#http.clock.sleep(milliseconds, this.#ending.signal);
    if (this.#http.clock.now() >= this.#deadline) this.#ending.abort(this.#timedOut());
    this.#ending.signal.throwIfAborted();
  }

  /** The fault for an error found inside a 200 or a stream. Pass the error, as object or text, and never an answer. */
  reportedError(error: unknown): Fault {
    const body = typeof error === 'string' ? error : (JSON.stringify(error) ?? '');
    return toHttpFault(this.service, { url: this.#url, body, headers: this.headers });
  }

  /** `problem` goes on from `The agent ` and quotes nothing: `sent no message. Check agent.url.` Not retried. */
  badReply(problem: string, quote: unknown = this.#latest?.quote, billing?: Billing): Fault {
    return new Fault('bad_reply', `${this.service.name} ${problem}`, { quote: toQuote(quote), billing });
  }

  /** The fault for a reply of the wrong kind altogether. `problem` is like `sent no event stream`. */
  wrongAddress(problem: string, quote?: string): Fault {
    const fix = `Check ${nameUrlSetting(this.service)} and the settings beside it.`;
    return this.badReply(`${problem} from ${this.address}. ${fix}`, quote);
  }

  /** The fault for a stream that ended without its closing event, having `said` so much. It is charged and retried. */
  cutShort(closingEvent: string, said: string | undefined, billing: Billing = {}): Fault {
    const message = `${this.service.name} ended its stream without ${closingEvent}, so the reply may be incomplete. See its logs.`;
    const quote = toQuote(said ? withoutBrokenWord(said) : this.#latest?.quote);
    return new Fault('transient', message, { quote, mayHaveActed: true, billing });
  }

  /** The fault for a body that could not be read to its end. */
  brokenOff(error: unknown): Fault {
    const fault = this.#toFault(error);
    if (this.#accepted) fault.details.billing ??= {};
    return fault;
  }

  /** A request whose token is refused is sent once more with a new one, so an expiry in the middle of a turn costs nothing. */
  async #sendSignedIn(outgoing: Outgoing, mayRenew = true): Promise<Incoming> {
    const { credentials = [] } = this.service;
    let request = outgoing;
    // Other calls may be waiting for the same token, so this call's deadline must not end the request for it.
    for (const credential of credentials) request = await credential.authorize(request, this.#runSignal);
    const incoming = await this.#sendHop(request);
    if (incoming.statusCode !== 401 || !mayRenew || !credentials.some(({ discard }) => discard)) return incoming;
    incoming.discard();
    for (const credential of credentials) credential.discard?.(request);
    return this.#sendSignedIn(outgoing, false);
  }

  #sendHop(outgoing: Outgoing): Promise<Incoming> {
    this.#hop = outgoing;
    return this.#http.send(outgoing, this.#ending.signal).catch((error) => {
      throw this.#toFault(error);
    });
  }

  #timedOut(): Fault {
    const { name, timeout, timeoutSetting } = this.service;
    const fix = timeoutSetting === undefined ? '' : ` Raise ${timeoutSetting} if it needs longer.`;
    const message = `${name} timed out: no whole reply from ${this.address} within ${timeout / 1000} s.${fix}`;
    return new Fault('transient', message, {
      cause: 'timeout',
      mayHaveActed: true,
      billing: this.#sent ? {} : undefined,
    });
  }

  #toFault(error: unknown): Fault {
    if (this.#ending.signal.aborted) return this.#ending.signal.reason;
    if (error instanceof Fault) return error;
    if (error instanceof TooLarge)
      return this.wrongAddress(`sent a reply larger than the limit of ${MAX_REPLY_MIB} MiB`);
    return toNetworkFault(this.service, this.#url, error, {
      viaProxy: this.#http.usesProxy(this.#url),
      hasCertificate: this.#hop?.tls !== undefined,
    });
  }
}
