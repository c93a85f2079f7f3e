import { expectsFault } from '../checks/assertion.js';
import type { ConversationEnd, ToolCall, Turn } from '../core/attempt.js';
import type { Case } from '../core/case.js';
import type { Meter } from '../core/credits.js';
import { sumAmounts } from '../core/credits.js';
import { Fault } from '../core/errors.js';
import { parseJson } from '../core/json.js';
import type { Conversation, Reply, Target } from '../core/target.js';
import type { RateLimiter } from '../io/http/rate-limiter.js';
import { Retrier } from '../io/http/retry.js';
import { asText } from '../text/template.js';
import type { Fixture } from './fixture.js';
import type { User, UserMessage } from './user.js';

export interface ConversationOptions {
  agent: Target;
  limiter: RateLimiter;
  user: User;
  fixture: Fixture;
  meter: Meter;
  version: string;
  /** From 1, among the case's attempts in this run. */
  attempt: number;
  /** Whether an earlier release gave this case a whole answer. */
  wasAnswered: boolean;
  signal: AbortSignal;
}

/** A conversation as it happened, unmasked. */
interface Transcript {
  /** The turns that were answered. */
  turns: Turn[];
  /** The conversation as it stood at each fault, the broken reply included. A forbidden call in one still counts. */
  abandoned: Turn[][];
  fault?: Fault;
  /** The replies of HTTP 500 and above. */
  serverErrors: number;
  /** For each turn of a traced agent, the calls whose spans came after it. */
  late: (() => ToolCall[])[];
  /** Only with a simulated user. */
  ended?: ConversationEnd;
}

/**
 * The turn loop, for scripted and simulated users alike. After a transient error it sends the same turn again where that
 * was turned away, and otherwise starts over. A fault is returned, so that paid answers are kept.
 */
export async function holdConversation(testCase: Case, options: ConversationOptions): Promise<Transcript> {
  const { simulated_user, ask_once } = testCase;
  const { agent, user, fixture, limiter, meter, version, signal } = options;
  const abandoned: Turn[][] = [];
  let conversation: Conversation;
  let turns: Turn[] = [];
  let serverErrors = 0;
  const late: Transcript['late'] = [];
  const getMessage = (): UserMessage => user.getMessage(turns.length);

  async function open(): Promise<void> {
    await fixture.setUp();
    user.adopt(fixture.testCase);
    const { fields, prior_messages: prior, tool_results: toolResults } = fixture.testCase;
    conversation = agent.open({
      id: fixture.conversationId,
      fields,
      version,
      prior,
      toolResults,
      attempt: options.attempt,
      turnCount: simulated_user ? undefined : fixture.testCase.inputs.length,
    });
  }

  async function send(): Promise<Reply> {
    const started = performance.now();
    try {
      return await conversation.send(getMessage(), signal);
    } catch (fault) {
      const { assertions } = fixture.testCase;
      if (!(fault instanceof Fault && assertions.some((one) => expectsFault(one, fault, turns.length + 1))))
        throw fault;
      return toReply(fault, Math.round(performance.now() - started));
    }
  }

  const retrier: Retrier = new Retrier({
    limiter,
    meter,
    signal,
    findDelay(fault) {
      const { partial, cause, sent = true, status = 0 } = fault.details;
      if (status >= 500 && cause !== 'rate_limit') serverErrors += 1;
      abandoned.push(partial ? [...turns, { ...getMessage(), ...partial, latency_ms: 0, cost: null }] : [...turns]);
      // A model rambles now and then. Where no answer has ever fitted its limit, another try would not either.
      if (cause === 'token_limit' && !options.wasAnswered) return undefined;
      return ask_once && sent ? undefined : retrier.findDelay(fault);
    },
    async prepare({ details: { mayHaveActed = true, billing, earlierBillings = [] } }) {
      if (!mayHaveActed) return;
      meter.extend(turns.length + earlierBillings.length + (billing ? 1 : 0));
      user.startOver();
      turns = [];
      await open();
      await user.goesOn(turns);
    },
  });

  let endOnFault: ConversationEnd = 'interrupted';
  try {
    await open();
    endOnFault = 'simulator_error';
    while (await user.goesOn(turns)) {
      endOnFault = 'agent_error';
      const {
        billing,
        earlierBillings = [],
        listLateCalls,
        ...reply
      } = await retrier.run(async () => {
        const sent = await send();
        fixture.conversationId = asText(conversation.agentsId ?? fixture.conversationId);
        return sent;
      });
      const billings = [...earlierBillings, billing];
      const cost = sumAmounts(billings.map((paid) => meter.charge(paid)));
      if (listLateCalls) late[turns.length] = listLateCalls;
      turns.push({
        ...getMessage(),
        ...reply,
        cost,
        reported_cost: sumAmounts(billings.map((paid) => paid.cost ?? null)) ?? undefined,
      });
      endOnFault = 'simulator_error';
    }
    return { turns, abandoned, serverErrors, late, ended: user.ended };
  } catch (fault) {
    if (!(fault instanceof Fault)) throw fault;
    // No retry saw the simulator's fault, so the turns before it are not on the list yet.
    if (endOnFault === 'simulator_error') abandoned.push(turns);
    const isInterrupted = fault.kind === 'cancelled' || fault.kind === 'no_credit';
    return {
      turns,
      abandoned,
      serverErrors,
      late,
      fault,
      ended: simulated_user && (isInterrupted ? 'interrupted' : endOnFault),
    };
  }
}

/** A refusal that the case expects, with its body as the answer. */
function toReply({ details: { status, body = '', partial, billing = {} } }: Fault, latency_ms: number): Reply {
  const response = { status, body: parseJson(body) ?? body };
  const tools_called = partial?.tools_called ?? [];
  const gap = partial?.trace_gap && { trace_gap: partial.trace_gap };
  return { actual_output: body, tools_called, retrieval_context: null, ...gap, response, latency_ms, billing };
}
