import { randomUUID } from 'node:crypto';
import type { Meter } from '../credits/meter.js';
import { Call } from '../http/call.js';
import type { HttpClient } from '../http/client.js';
import type { Pace } from '../http/pace.js';
import { withoutBrokenWord } from '../http/quote.js';
import type { Service } from '../http/service.js';
import type { AgentSettings } from '../settings/schema.js';
import type { ConversationRequest } from './agent.js';
import type { Observation } from './observation.js';
import type { Conversation, Protocol, Reply } from './protocol.js';
import { callsBeforeFault, readReply } from './reading.js';
import { fillRequest } from './request.js';

export interface Link {
  settings: AgentSettings;
  protocol: Protocol;
  service: Service;
  http: HttpClient;
  pace: Pace;
}

const CUT_OFF: Record<NonNullable<Reply['cutOff']>, string> = {
  length: 'was cut off by its token limit, and half an answer is not checked. Raise that limit.',
  filter:
    'was stopped by its provider’s content filter, so there is no answer to check. Reword the case or the filter.',
  pause: 'paused before it had finished its turn, so there is no answer to check. See its logs.',
};

/** One try at a conversation, under one id. */
export class Thread {
  readonly turns: Observation[] = [];
  /** What is known of the reply that last ended in a fault. */
  unfinished: Observation | undefined;
  readonly #link: Link;
  readonly #request: ConversationRequest;
  readonly #charge: Meter['charge'];
  readonly #conversation: Conversation;
  readonly #messages: { role: 'user' | 'assistant'; content: string }[] = [];
  /** Undefined until an agent that makes its own ids has sent one. */
  #id: unknown;

  constructor(link: Link, request: ConversationRequest, charge: Meter['charge']) {
    const id = randomUUID();
    this.#link = link;
    this.#request = request;
    this.#charge = charge;
    this.#conversation = link.protocol.open(link.settings, id);
    this.#id = link.settings.reply.conversation_id === undefined ? id : undefined;
  }

  askNext(): Promise<void> {
    const { settings, protocol, service, http } = this.#link;
    const { inputs, fields, version, signal } = this.#request;
    this.unfinished = undefined;
    const input = inputs[this.turns.length] ?? '';
    const messages = [...this.#messages, { role: 'user', content: input }];
    const values = { input, messages, conversation_id: this.#id, version, fields };
    const { body, headers } = fillRequest(settings, service.headers, values);
    return Call.make(http, { ...service, headers }, signal, async (call) => {
      const started = performance.now();
      const latency = (): number => Math.round(performance.now() - started);
      try {
        this.#record(input, await this.#conversation.ask({ input, body, call }), call, latency());
      } catch (fault) {
        const tools_called = callsBeforeFault(call, protocol, settings);
        this.unfinished ??= {
          actual_output: '',
          tools_called,
          retrieval_context: null,
          latency_ms: latency(),
          cost: null,
        };
        throw fault;
      }
    });
  }

  #record(input: string, reply: Reply, call: Call, latency_ms: number): void {
    const { settings } = this.#link;
    const { answer, tools, retrieved, billing, conversationId } = readReply(reply, settings, call);
    const observation: Observation = {
      actual_output: typeof answer !== 'string' ? '' : reply.cutOff ? withoutBrokenWord(answer) : answer,
      tools_called: tools,
      retrieval_context: retrieved,
      latency_ms,
      cost: this.#charge(billing),
      ...(billing.cost !== undefined && { reported_cost: billing.cost }),
    };
    if (reply.cutOff || typeof answer !== 'string') {
      this.unfinished = observation;
      throw reply.cutOff ? call.badReply(CUT_OFF[reply.cutOff], observation.actual_output) : answer;
    }
    this.turns.push(observation);
    this.#messages.push({ role: 'user', content: input }, { role: 'assistant', content: answer });
    this.#id = conversationId ?? this.#id;
    if (this.#id !== undefined || this.turns.length === this.#request.inputs.length) return;
    const path = settings.reply.conversation_id;
    throw call.badReply(
      `sent no conversation id at ${path}, so the next turn cannot follow. Check agent.reply.conversation_id.`,
    );
  }
}
