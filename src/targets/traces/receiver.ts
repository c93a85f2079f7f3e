import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { decodeSpans, type Span } from './otlp.js';

const MAX_BODY_MIB = 16;
const MAX_BODY = MAX_BODY_MIB * 2 ** 20;

const REFUSALS = {
  400: 'could not be read as OTLP',
  404: 'went to another path than /v1/traces',
  413: `was larger than ${MAX_BODY_MIB} MiB. Lower OTEL_BSP_MAX_EXPORT_BATCH_SIZE`,
  415: 'was neither protobuf nor JSON, plain or gzipped',
};

type Refusal = keyof typeof REFUSALS;

export interface ReceiverEvents {
  onSpans(spans: Span[]): void;
  /** An export was turned away, so its spans are lost. `why` ends a sentence that starts with "an export". */
  onRefusal(why: string): void;
}

export interface Receiver {
  url: string;
  close(): Promise<void>;
}

/** Listens for OTLP over HTTP, on loopback alone. Port 0 takes a free one. */
export async function startReceiver(port: number, { onSpans, onRefusal }: ReceiverEvents): Promise<Receiver> {
  const server = createServer(async (request, response) => {
    const isJson = /json/i.test(request.headers['content-type'] ?? '');
    const result = await readExport(request, isJson).catch((): Refusal => 400);
    if (typeof result === 'number') onRefusal(REFUSALS[result]);
    else onSpans(result);
    response.statusCode = typeof result === 'number' ? result : 200;
    response.setHeader('content-type', isJson ? 'application/json' : 'application/x-protobuf');
    response.end(isJson ? '{}' : '');
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

async function readExport(request: IncomingMessage, isJson: boolean): Promise<Span[] | Refusal> {
  const { 'content-type': type = '', 'content-encoding': packing = 'identity' } = request.headers;
  // An SDK sends its other signals to the same address, and complains in the agent's log if they are refused.
  if (request.method !== 'POST' || /\/v1\/(metrics|logs)$/.test(request.url ?? '')) return [];
  if (!/\/v1\/traces\/?(\?|$)/.test(request.url ?? '')) return 404;
  if (!(isJson || /protobuf/i.test(type)) || !/^(identity|gzip)$/i.test(packing)) return 415;

  const chunks: Buffer[] = [];
  let size = 0;
  // The rest of a body past the cap is read and dropped, or its sender would see a reset and send it again.
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MAX_BODY) chunks.push(chunk);
  }
  if (size > MAX_BODY) return 413;
  try {
    const sent = Buffer.concat(chunks);
    const body = /gzip/i.test(packing) ? await promisify(gunzip)(sent, { maxOutputLength: MAX_BODY }) : sent;
    return decodeSpans(body, isJson ? 'json' : 'protobuf') ?? 400;
  } catch (error) {
    return error instanceof RangeError ? 413 : 400;
  }
}
