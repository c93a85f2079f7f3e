import { pipeline } from 'node:stream';
import type { Billing } from '../../core/credits.js';
import type { Fault } from '../../core/errors.js';
import { asObject, isObject, MAX_NESTING, parseJson } from '../../core/json.js';
import { type Incoming, MAX_REPLY_BYTES, type Service, TooLarge } from './client.js';
import { isPage, QUOTE_LENGTH, withoutBrokenWord } from './failures.js';

const MAX_EVENTS = 100_000;
const ERROR_LENGTH = 65_536;

const STARTS_DOCUMENT = /^\s*[{[<]/;
const STARTS_EVENTS = /^\s*(?:(?:event|id|retry)?:.*[\r\n]+)*data:(?: ?[{[]|.*\r?\n\r?\n)/;

export interface ServerEvent {
  event?: string;
  /** Parsed where it is JSON, else its text, such as `[DONE]`. */
  data: unknown;
  text: string;
}

/** The call that a reply belongs to, which words its faults. */
interface Caller {
  service: Service;
  address: string;
  received: string[];
  reportedError(error: unknown): Fault;
  badReply(problem: string, quote?: unknown, billing?: Billing): Fault;
  wrongAddress(problem: string, quote?: string): Fault;
  brokenOff(error: unknown): Fault;
}

/** One reply's body, to be read once: as text, as JSON or as events. An HTML page is a fault in each. */
export class Response {
  isStream = false;
  readonly #call: Caller;
  readonly #pieces: AsyncGenerator<string>;
  readonly #label: string;
  /** What was read ahead, and later the whole text. */
  #text = '';
  #firstEvent: string | undefined;

  constructor(incoming: Incoming, call: Caller) {
    this.#call = call;
    this.#pieces = readPieces(incoming);
    this.#label = String(incoming.headers['content-type']);
  }

  /** Of a stream only the first event, since a key that is spread over several would escape masking. */
  get quote(): string {
    return this.#firstEvent === undefined ? this.#text : withoutBrokenWord(this.#firstEvent);
  }

  /** Servers label streams and JSON carelessly, so the label decides only when the first bytes do not. */
  async open(): Promise<this> {
    while (this.#text.length <= QUOTE_LENGTH && (await this.#readOn())) {
      this.isStream = STARTS_EVENTS.test(this.#text.slice(0, QUOTE_LENGTH));
      if (this.isStream || STARTS_DOCUMENT.test(this.#text)) return this;
    }
    this.isStream = this.#label.includes('text/event-stream');
    return this;
  }

  /** As much of an error's body as there is use for. Its status stands even when that breaks off. */
  async errorText(): Promise<string> {
    try {
      while (this.#text.length <= ERROR_LENGTH && (await this.#readOn()));
      await this.#pieces.return(undefined);
    } catch {
      this.#text = withoutBrokenWord(this.#text);
    }
    this.#call.received.push(this.#text);
    return this.#text;
  }

  async text(): Promise<string> {
    while (await this.#readOn());
    this.#call.received.push(this.#text);
    // Express labels any plain string as HTML, so the label alone proves nothing.
    if (isPage(this.#text) || (this.#label.includes('text/html') && /^\s*</.test(this.#text))) throw this.#page();
    return this.#text;
  }

  async json(): Promise<unknown> {
    const value = parseJson(await this.text());
    if (value === undefined) throw this.notJson();
    return value;
  }

  /** After `text`: the events of a body that holds a JSON object on each line, or undefined for any other. */
  lines(): ServerEvent[] | undefined {
    const texts = this.#text.split('\n').filter((line) => line.trim() !== '');
    const events = texts.map((text) => ({ text, data: parseJson(text) }));
    if (events.length === 0 || !events.every(({ data }) => isObject(data))) return undefined;
    this.isStream = true;
    this.#firstEvent = texts[0];
    for (const text of texts) this.#call.received.push(text);
    return events;
  }

  notJson(): Fault {
    const text = this.#text;
    const what = text.trim() === '' ? 'an empty reply' : `a reply that is not JSON, or nests over ${MAX_NESTING} deep,`;
    const quote = this.isStream ? text.split(/\n\r?\n/, 1)[0] : text;
    return this.#call.wrongAddress(`sent ${what}`, STARTS_DOCUMENT.test(text) ? withoutBrokenWord(text) : quote);
  }

  /** Leaving the loop closes the stream. A missing closing event is the caller's to find: see `cutShort`. */
  async *events(): AsyncGenerator<ServerEvent> {
    if (!this.isStream) {
      const { error } = asObject(parseJson(await this.text()));
      throw error ? this.#call.reportedError(error) : this.#call.wrongAddress('sent no event stream');
    }
    const { createParser } = await import('eventsource-parser');
    const ready: ServerEvent[] = [];
    let seen = 0;
    const parser = createParser({
      onEvent: ({ event, data }) => {
        seen += 1;
        this.#firstEvent ??= data;
        this.#call.received.push(data);
        ready.push({ event, data: parseJson(data) ?? data, text: data });
      },
    });
    const tooMany = `sent more than the limit of ${MAX_EVENTS} events in one stream. See its logs.`;
    try {
      for (let piece: string | undefined = this.#text; piece !== undefined; piece = await this.#next()) {
        parser.feed(piece);
        if (seen > MAX_EVENTS) throw this.#call.badReply(tooMany, undefined, {});
        yield* ready.splice(0);
      }
    } finally {
      await this.#pieces.return(undefined);
    }
    // Some servers leave out the blank line after the last event.
    parser.feed('\n\n');
    yield* ready;
  }

  async #next(): Promise<string | undefined> {
    try {
      return (await this.#pieces.next()).value;
    } catch (error) {
      throw this.#call.brokenOff(error);
    }
  }

  async #readOn(): Promise<boolean> {
    const piece = await this.#next();
    this.#text += piece ?? '';
    return piece !== undefined;
  }

  #page(): Fault {
    const { setting } = this.#call.service;
    const fix = `Check ${setting}.url; if it is a login page, put a token that passes it in ${setting}.headers.`;
    return this.#call.badReply(`sent an HTML page from ${this.#call.address}. ${fix}`);
  }
}

async function decompressed({ headers, body }: Incoming): Promise<AsyncIterable<Buffer>> {
  const encoding = String(headers['content-encoding']).toLowerCase();
  if (!['gzip', 'deflate', 'br'].includes(encoding)) return body;
  const { createBrotliDecompress, createUnzip } = await import('node:zlib');
  // An error reaches whoever reads the stream.
  return pipeline(body, encoding === 'br' ? createBrotliDecompress() : createUnzip(), () => {});
}

/** A reply's text, piece by piece. Throws `TooLarge` past the limit, counted after decompression. */
async function* readPieces(incoming: Incoming): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let bytes = 0;
  for await (const chunk of await decompressed(incoming)) {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_BYTES) throw new TooLarge();
    yield decoder.decode(chunk, { stream: true });
  }
  yield decoder.decode();
}
