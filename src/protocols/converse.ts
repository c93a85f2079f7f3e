import { Fault } from '../http/fault.js';
import { Retries } from '../http/retries.js';
import type { ConversationRequest, Transcript } from './agent.js';
import { type Link, Thread } from './thread.js';

/** One case's conversation with its retries: the same turn again where it was turned away, else from the start. */
export async function converse(link: Link, request: ConversationRequest): Promise<Transcript> {
  const { inputs, askOnce, meter, signal } = request;
  const abandoned: Transcript['abandoned'] = [];
  const retries = new Retries(link.pace);
  let setAside = inputs.length;
  const charge: typeof meter.charge = (billing) => {
    setAside -= 1;
    return meter.charge(billing);
  };
  const start = (): Thread => new Thread(link, request, charge);
  let thread = start();
  let retryIn: number | undefined;

  function prepareRetry(fault: Fault): void {
    const { billing, sent = true, mayHaveActed = true } = fault.details;
    if (billing) charge(billing);
    abandoned.push(thread.unfinished ? [...thread.turns, thread.unfinished] : [...thread.turns]);
    retryIn = askOnce && sent ? undefined : retries.after(fault);
    if (retryIn === undefined) throw fault;
    if (!mayHaveActed) return;
    if (setAside < inputs.length) meter.extend(inputs.length - setAside);
    setAside = inputs.length;
    thread = start();
  }

  try {
    while (thread.turns.length < inputs.length) {
      const wait = retryIn;
      retryIn = undefined;
      await link.pace
        .run(() => thread.askNext(), signal, wait)
        .catch((error) => {
          if (!(error instanceof Fault)) throw error;
          prepareRetry(error);
        });
    }
    return { turns: thread.turns, abandoned };
  } catch (fault) {
    if (!(fault instanceof Fault)) throw fault;
    return { turns: thread.turns, abandoned, fault };
  }
}
