import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Billing } from '../credits/meter.js';
import { shownUrl } from './address.js';
import { MAX_REPLY_MIB, piecesOf, TooLarge } from './body.js';
import type { HttpClient, Incoming, Outgoing } from './client.js';
import { faultOfFailure, faultOfNetwork, isPage, QUOTE_LENGTH, quoteOf } from './failures.js';
import { cancelled, Fault } from './fault.js';
import { MAX_NESTING, objectOf, parseJson } from './json.js';
import type { Headers } from './meaning.js';
import { MAX_REDIRECTS, redirected, withCredentials } from './redirects.js';
import type { Service } from './service.js';

const MAX_EVENTS = 100_000;
/** How much of an error's body is read. */
const ERROR_LENGTH = 65_536;

export interface Request {
  url: string;
  /** Posted as JSON. Without one the request is a GET. */
  body?: unknown;
  /** The protocol's own headers, in lower case. Never a credential: these follow a redirect anywhere. */
  headers?: Record<string, string>;
  /** Marks a POST that does not put the turn to the agent, such as creating a thread or polling a task. */
  harmless?: boolean;
}

export interface ServerEvent {
  event?: string;
  /** Parsed where it is JSON, else its text, such as `[DONE]`. */
  data: unknown;
  text: string;
}

/** A 2xx reply, to be read once in one of three ways. An HTML page is a fault in each. */
export interface Response {
  isStream: boolean;
  text(): Promise<string>;
  json(): Promise<unknown>;
  events(): AsyncGenerator<ServerEvent>;
}

/** The requests of one turn or one question, under one deadline. Whatever goes wrong is thrown as a `Fault`. */
export class Call {
  /** The headers of the latest reply. */
  headers: Headers = {};
  /** The text of each body and event so far, for what a reply that breaks off has given away. */
  readonly received: string[] = [];
  readonly #http: HttpClient;
  readonly #service: Service;
  readonly #ending = new AbortController();
  #url: URL;
  #start = '';
  #sent = false;
  #accepted = false;

  private constructor(http: HttpClient, service: Service) {
    this.#http = http;
    this.#service = service;
    this.#url = new URL(service.url);
  }

  static async make<T>(
    http: HttpClient,
    service: Service,
    signal: AbortSignal,
    work: (call: Call) => Promise<T>,
  ): Promise<T> {
    if (signal.aborted) throw cancelled();
    const call = new Call(http, service);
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

  get isStream(): boolean {
    return String(this.headers['content-type']).includes('text/event-stream');
  }

  /** Any status but 2xx is a fault, with `details.status`. */
  async send({ url, body, headers, harmless = body === undefined }: Request): Promise<Response> {
    const posted = body !== undefined && { 'content-type': 'application/json' };
    this.#sent ||= !harmless;
    const incoming = await this.#follow({
      url: new URL(url),
      method: posted ? 'POST' : 'GET',
      headers: { 'user-agent': 'agent-gate', accept: 'application/json, */*;q=0.5', ...posted, ...headers },
      body: JSON.stringify(body),
    });
    this.headers = incoming.headers;
    this.#start = '';
    if (incoming.statusCode >= 300) {
      // The status stands even when the error's body breaks off.
      const text = await this.#whole(incoming, ERROR_LENGTH).catch(() => this.#start);
      throw faultOfFailure(this.#service, {
        url: this.#url,
        body: text,
        headers: this.headers,
        status: incoming.statusCode,
      });
    }
    this.#accepted ||= !harmless;
    return {
      isStream: this.isStream,
      text: () => this.#text(incoming),
      json: async () => this.parse(await this.#text(incoming)),
      events: () => this.#events(incoming),
    };
  }

  /** Whatever the reply's content type says. An error inside it is the caller's to find: see `reportedError`. */
  async json(request: Request): Promise<unknown> {
    return (await this.send(request)).json();
  }

  /** Leaving the loop closes the stream. A missing closing event is the caller's to find: see `cutShort`. */
  async *events(request: Request): AsyncGenerator<ServerEvent> {
    yield* (await this.send({ ...request, headers: { accept: 'text/event-stream', ...request.headers } })).events();
  }

  /** Waits between polls, within the deadline. */
  async pause(milliseconds: number): Promise<void> {
    await sleep(milliseconds, undefined, { signal: this.#ending.signal }).catch((error) => {
      throw this.#faultOf(error);
    });
  }

  parse(text: string): unknown {
    const value = parseJson(text);
    if (value !== undefined) return value;
    const what = text.trim() === '' ? 'an empty reply' : `a reply that is not JSON, or nests over ${MAX_NESTING} deep,`;
    throw this.badReply(`sent ${what} from ${shownUrl(this.#url)}. ${this.#checkAddress()}`, text);
  }

  /** The fault for an error found inside a 200 or a stream. Pass the error, as object or text, and never an answer. */
  reportedError(error: unknown): Fault {
    const body = typeof error === 'string' ? error : (JSON.stringify(error) ?? '');
    return faultOfFailure(this.#service, { url: this.#url, body, headers: this.headers });
  }

  /** `problem` goes on from `The agent ` and quotes nothing: `sent no message. Check agent.url.` Not retried. */
  badReply(problem: string, quote: unknown = this.#start, billing?: Billing): Fault {
    return new Fault('bad_reply', `${this.#service.name} ${problem}`, { quote: quoteOf(quote), billing });
  }

  /** The fault for a stream that ended without its closing event. It is charged and retried. */
  cutShort(closingEvent: string, billing: Billing = {}): Fault {
    const message = `${this.#service.name} ended its stream without ${closingEvent}, so the reply may be incomplete. See its logs.`;
    return new Fault('passing', message, { quote: quoteOf(this.#start), mayHaveActed: true, billing });
  }

  async #follow(first: Outgoing): Promise<Incoming> {
    const fix = `Set ${this.#service.setting}.url to the final address.`;
    let outgoing = first;
    let hasLeft = false;
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      this.#url = outgoing.url;
      const sent = hasLeft ? outgoing : withCredentials(outgoing, this.#service);
      const incoming = await this.#http.send(sent, this.#ending.signal).catch((error) => {
        throw this.#faultOf(error);
      });
      const next = redirected(outgoing, incoming);
      if (next === undefined) return incoming;
      incoming.body.on('error', () => {}).destroy();
      hasLeft ||= next.url.origin !== first.url.origin;
      if (hasLeft && next.body !== undefined && this.#http.holdsSecret(next.body))
        throw this.badReply(
          `redirected to ${shownUrl(next.url)}, another origin, and the body holds a secret. ${fix}`,
          '',
        );
      outgoing = next;
    }
    throw this.badReply(`redirected more than ${MAX_REDIRECTS} times. ${fix}`, '');
  }

  async *#pieces(incoming: Incoming): AsyncGenerator<string> {
    try {
      for await (const piece of piecesOf(incoming)) {
        if (this.#start.length <= QUOTE_LENGTH) this.#start += piece;
        yield piece;
      }
    } catch (error) {
      const fault = this.#faultOf(error);
      if (this.#accepted) fault.details.billing ??= {};
      throw fault;
    }
  }

  async #whole(incoming: Incoming, enough = Number.POSITIVE_INFINITY): Promise<string> {
    let text = '';
    for await (const piece of this.#pieces(incoming)) {
      text += piece;
      if (text.length > enough) break;
    }
    this.received.push(text);
    return text;
  }

  async #text(incoming: Incoming): Promise<string> {
    const text = await this.#whole(incoming);
    this.#refusePage();
    return text;
  }

  async *#events(incoming: Incoming): AsyncGenerator<ServerEvent> {
    const { createParser } = await import('eventsource-parser');
    const ready: ServerEvent[] = [];
    let seen = 0;
    const parser = createParser({
      onEvent: ({ event, data }) => {
        seen += 1;
        this.received.push(data);
        ready.push({ event, data: parseJson(data) ?? data, text: data });
      },
    });
    for await (const piece of this.#pieces(incoming)) {
      parser.feed(piece);
      if (seen > MAX_EVENTS)
        throw this.badReply(
          `sent more than the limit of ${MAX_EVENTS} events in one stream. See its logs.`,
          undefined,
          {},
        );
      yield* ready.splice(0);
    }
    // Some servers leave out the blank line after the last event.
    parser.feed('\n\n');
    yield* ready;
    if (seen > 0 || this.isStream) return;
    this.#refusePage();
    const { error } = objectOf(parseJson(this.#start));
    if (error) throw this.reportedError(error);
    throw this.badReply(`sent no event stream from ${shownUrl(this.#url)}. ${this.#checkAddress()}`);
  }

  #refusePage(): void {
    // Express labels any plain string as HTML, so the label alone proves nothing.
    const isLabelled = String(this.headers['content-type']).includes('text/html') && /^\s*</.test(this.#start);
    if (!isLabelled && !isPage(this.#start)) return;
    const { setting } = this.#service;
    const fix = `Check ${setting}.url; if it is a login page, put a token that passes it in ${setting}.headers.`;
    throw this.badReply(`sent an HTML page from ${shownUrl(this.#url)}. ${fix}`);
  }

  #checkAddress(): string {
    return `Check ${this.#service.setting}.url and the settings beside it.`;
  }

  #timedOut(): Fault {
    const { name, timeout, timeoutSetting } = this.#service;
    const fix = timeoutSetting === undefined ? '' : ` Raise ${timeoutSetting} if it needs longer.`;
    const message = `${name} timed out: no whole reply from ${shownUrl(this.#url)} within ${timeout / 1000} s.${fix}`;
    return new Fault('passing', message, {
      cause: 'timeout',
      mayHaveActed: true,
      billing: this.#sent ? {} : undefined,
    });
  }

  #faultOf(error: unknown): Fault {
    if (this.#ending.signal.aborted) return this.#ending.signal.reason;
    if (error instanceof TooLarge)
      return this.badReply(`sent a reply larger than the limit of ${MAX_REPLY_MIB} MiB. ${this.#checkAddress()}`);
    return faultOfNetwork(this.#service, this.#url, error, this.#http.usesProxy(this.#url));
  }
}
