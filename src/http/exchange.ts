import type { Dispatcher } from 'undici';
import { parseHeaders } from 'undici/lib/core/util.js';
import { MAX_REPLY_BYTES, TooLarge } from './body.js';
import type { Headers } from './meaning.js';

export interface Incoming {
  statusCode: number;
  headers: Headers;
  /** Leaving it early closes the connection. */
  body: AsyncIterable<Buffer>;
  discard(): void;
}

/**
 * One request and its reply. It takes undici's handler in place of `request`, whose stream for every reply was the
 * largest part of the time that a case takes. Chunks wait in memory, which the size limit bounds.
 */
export function exchange(
  dispatcher: Dispatcher,
  options: Dispatcher.DispatchOptions,
  signal: AbortSignal,
): Promise<Incoming> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    let ending: { error?: Error } | undefined;
    let wake: (() => void) | undefined;
    let abort: ((error?: Error) => void) | undefined;

    function end(error?: Error): void {
      if (ending) return;
      ending = { error };
      signal.removeEventListener('abort', cancel);
      wake?.();
      if (error === undefined) return;
      reject(error);
      abort?.(error);
    }
    const cancel = (): void => end(signal.reason);
    const discard = (): void => (ending ? undefined : end(new Error('The rest of the reply is not needed.')));

    async function* body(): AsyncGenerator<Buffer> {
      try {
        while (chunks.length > 0 || !ending) {
          if (chunks.length > 0) yield Buffer.concat(chunks.splice(0));
          else
            await new Promise<void>((arrived) => {
              wake = arrived;
            });
        }
        if (ending.error) throw ending.error;
      } finally {
        discard();
      }
    }

    signal.throwIfAborted();
    signal.addEventListener('abort', cancel);
    dispatcher.dispatch(options, {
      onConnect(abortRequest) {
        abort = abortRequest;
        if (ending) abort(ending.error);
      },
      onHeaders(statusCode, raw) {
        // A 1xx only announces the reply.
        if (statusCode >= 200) resolve({ statusCode, headers: parseHeaders(raw), body: body(), discard });
        return true;
      },
      onData(chunk) {
        bytes += chunk.length;
        if (bytes > MAX_REPLY_BYTES) end(new TooLarge());
        else chunks.push(chunk);
        wake?.();
        return true;
      },
      onComplete: () => end(),
      onError: end,
    });
  });
}
