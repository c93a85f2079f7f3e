import type { Agent } from '../model/agent.js';
import type { Turn } from '../model/attempt.js';
import type { Case } from '../model/case.js';
import type { Meter } from '../model/credits.js';
import { Fault } from '../model/errors.js';
import type { RateLimiter } from '../net/rate-limiter.js';
import { Retrier } from '../net/retry.js';

export interface ConversationOptions {
  agent: Agent;
  limiter: RateLimiter;
  meter: Meter;
  version: string;
  signal: AbortSignal;
}

/** A conversation as it happened, unmasked. */
export interface Transcript {
  /** One for each input, or fewer beside a fault. */
  turns: Turn[];
  /** The conversation as it stood at each fault, the broken reply included. A forbidden call in one still counts. */
  abandoned: Turn[][];
  fault?: Fault;
}

/**
 * The turn loop. After a transient error it sends the same turn again where that was turned away, and otherwise starts
 * over. A fault is returned, so that paid answers are kept.
 */
export async function holdConversation(testCase: Case, options: ConversationOptions): Promise<Transcript> {
  const { inputs, fields, ask_once } = testCase;
  const { agent, limiter, meter, version, signal } = options;
  const abandoned: Turn[][] = [];
  let conversation = agent.open({ fields, version });
  let turns: Turn[] = [];
  const getInput = (): string => inputs[turns.length] ?? '';

  const retrier: Retrier = new Retrier({
    limiter,
    meter,
    signal,
    findDelay(fault) {
      const { partial, sent = true } = fault.details;
      abandoned.push(partial ? [...turns, { input: getInput(), ...partial, latency_ms: 0, cost: null }] : [...turns]);
      return ask_once && sent ? undefined : retrier.findDelay(fault);
    },
    prepare({ details: { mayHaveActed = true, billing } }) {
      if (!mayHaveActed) return;
      meter.extend(turns.length + (billing ? 1 : 0));
      conversation = agent.open({ fields, version });
      turns = [];
    },
  });

  try {
    while (turns.length < inputs.length) {
      const { billing, ...reply } = await retrier.run(() => conversation.send(getInput(), signal));
      turns.push({ input: getInput(), ...reply, cost: meter.charge(billing), reported_cost: billing.cost });
    }
    return { turns, abandoned };
  } catch (fault) {
    if (!(fault instanceof Fault)) throw fault;
    return { turns, abandoned, fault };
  }
}
