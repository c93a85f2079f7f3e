import { pipeline } from 'node:stream';
import type { Incoming } from './exchange.js';

export const MAX_REPLY_MIB = 16;
export const MAX_REPLY_BYTES = MAX_REPLY_MIB * 2 ** 20;

export class TooLarge extends Error {}

async function decompressed({ headers, body }: Incoming): Promise<AsyncIterable<Buffer>> {
  const encoding = String(headers['content-encoding']).toLowerCase();
  if (!['gzip', 'deflate', 'br'].includes(encoding)) return body;
  const { createBrotliDecompress, createUnzip } = await import('node:zlib');
  // An error reaches whoever reads the stream.
  return pipeline(body, encoding === 'br' ? createBrotliDecompress() : createUnzip(), () => {});
}

/** A reply's text, piece by piece. Throws `TooLarge` past the limit, counted after decompression. */
export async function* piecesOf(incoming: Incoming): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let bytes = 0;
  for await (const chunk of await decompressed(incoming)) {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_BYTES) throw new TooLarge();
    yield decoder.decode(chunk, { stream: true });
  }
  yield decoder.decode();
}
