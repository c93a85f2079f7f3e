import type { EmbeddingsSettings } from '../config/settings/models.js';
import { asNumber, asObject, asObjects, isFilled } from '../core/json.js';
import { Call } from '../io/http/call.js';
import { joinUrl } from '../io/http/redirects.js';
import { readBilling, readUsage } from '../targets/protocols/billing.js';
import { createRetrying, type ModelHost, openService, type PaidCall } from './service.js';

/** Models take 8,192 tokens of a text at the most, and refuse the whole request for one that is longer. */
const TEXT_BYTES = 8000;
/** OpenAI takes 300,000 tokens in a request. */
const BATCH_BYTES = 250_000;

/** One paid call. Gives a vector for each text of a batch, in order. Throws a `Fault`. */
type Embed = (batch: string[], call: PaidCall) => Promise<number[][]>;

/** Cuts long texts short, and groups the texts into requests. An empty one is sent as a space, since servers refuse it. */
export function splitIntoBatches(texts: string[], { batch_size }: Pick<EmbeddingsSettings, 'batch_size'>): string[][] {
  const batches: string[][] = [];
  const buffer = new Uint8Array(TEXT_BYTES);
  let bytes = 0;
  for (const text of texts) {
    const { read, written } = new TextEncoder().encodeInto(text, buffer);
    const last = batches.at(-1);
    const fits = last !== undefined && last.length < batch_size && bytes + written <= BATCH_BYTES;
    const sent = text.slice(0, read) || ' ';
    if (fits) last.push(sent);
    else batches.push([sent]);
    bytes = (fits ? bytes : 0) + written;
  }
  return batches;
}

const isVector = (value: unknown): value is number[] =>
  Array.isArray(value) && value.length > 0 && value.every(Number.isFinite);

/** A server with OpenAI's `/embeddings`. */
export async function connectEmbeddings(settings: EmbeddingsSettings, host: ModelHost): Promise<Embed> {
  const service = await openService('The embedding model', settings, host);
  const retry = createRetrying(host.http);
  const url = joinUrl(settings.url.replace(/\/chat\/completions\b/, ''), '/embeddings');
  let dimensions: number | undefined;

  async function send(input: string[], call: Call, { meter }: PaidCall): Promise<number[][]> {
    const reply = asObject(await call.json({ url, body: { model: settings.model, ...settings.body, input } }));
    if (isFilled(reply.error)) throw call.reportedError(reply.error);
    const { prompt_tokens, total_tokens } = asObject(reply.usage);
    meter.charge(
      readBilling(reply, readUsage({ input_tokens: prompt_tokens ?? total_tokens, output_tokens: 0 }), call),
    );
    // Gemini leaves out the index 0, or every index.
    const vectors = asObjects(reply.data)
      .sort((a, b) => (asNumber(a.index) ?? 0) - (asNumber(b.index) ?? 0))
      .map(({ embedding }) => embedding)
      .filter(isVector);
    dimensions ??= vectors[0]?.length;
    if (vectors.length === input.length && vectors.every(({ length }) => length === dimensions)) return vectors;
    throw call.wrongAddress('did not send a vector of the same length for each text');
  }

  return (batch, paid) =>
    retry(paid, () => Call.make(host.http, service, paid.signal, (call) => send(batch, call, paid)));
}
