import type { AgentSettings } from '../config/settings/agent.js';
import { Fault } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import type { Conversation, Reply, Target } from '../core/target.js';
import { Call } from '../io/http/call.js';
import type { HttpClient, Service } from '../io/http/client.js';
import { withCookies } from '../io/http/cookies.js';
import { withoutBrokenWord } from '../io/http/failures.js';
import { CallLog } from './call-log.js';
import type { OAuthLogin } from './oauth.js';
import type { Protocol, ProtocolReply } from './protocols/protocol.js';
import { callsBeforeFault, readReply } from './reply.js';
import { fillRequest, listSentSecrets } from './request.js';
import { addTraceToFault, type Trace } from './traces/trace.js';
import type { Tracing } from './traces/tracing.js';

export interface Connection {
  settings: AgentSettings;
  protocol: Protocol;
  service: Service;
  http: HttpClient;
  tracing?: Tracing;
  login?: OAuthLogin;
  learnSecret(secret: string): void;
}

const CUT_OFF: Record<NonNullable<ProtocolReply['cutOff']>, string> = {
  length: 'was cut off by its token limit, and half an answer is not checked. Raise that limit.',
  filter:
    'was stopped by its provider’s content filter, so there is no answer to check. Reword the case or the filter.',
  pause: 'paused before it had finished its turn, so there is no answer to check. See its logs.',
};

/** One conversation over HTTP, under one id. */
export function openConversation(connection: Connection, about: Parameters<Target['open']>[0]): Conversation {
  const { settings, protocol, service, tracing, login } = connection;
  const http = withCookies(connection.http, service.url, connection.learnSecret);
  for (const secret of listSentSecrets(service.headers, about.fields)) connection.learnSecret(secret);
  const ownId = about.id;
  let session: ReturnType<Protocol['open']> | undefined;
  const messages = [...(about.prior ?? [])];
  /** Undefined until an agent that makes its own ids has sent one. */
  let id: unknown = settings.reply.conversation_id === undefined ? ownId : undefined;
  const log = new CallLog(settings.tool_error);
  let latest: Call | undefined;

  async function ask(input: string, body: JsonObject, call: Call, collect?: () => Promise<Trace>): Promise<Reply> {
    const { url } = call.service;
    session ??= protocol.open(url === settings.url ? settings : { ...settings, url }, ownId, about.prior);
    const started = http.clock.now();
    const reply = await session.ask({ input, body, call });
    const latency_ms = Math.round(http.clock.now() - started);
    const trace = await collect?.();
    const { answer, tools, retrieved, billing, conversationId } = readReply(reply, settings, call, log, trace);
    const said = {
      actual_output: typeof answer !== 'string' ? '' : reply.cutOff ? withoutBrokenWord(answer) : answer,
      tools_called: tools,
      retrieval_context: retrieved,
      ...(trace?.gap && { trace_gap: trace.gap }),
    };
    const fault = reply.cutOff ? call.badReply(CUT_OFF[reply.cutOff], said.actual_output) : answer;
    if (fault instanceof Fault) {
      Object.assign(fault.details, { billing, partial: said }, reply.cutOff === 'length' && { cause: 'token_limit' });
      throw fault;
    }
    messages.push({ role: 'user', content: input }, { role: 'assistant', content: said.actual_output });
    id = conversationId ?? id;
    latest = call;
    return { ...said, response: { status: call.status, body: reply.raw }, latency_ms, billing };
  }

  return {
    get agentsId() {
      return id;
    },
    async send(input, signal) {
      if (latest && id === undefined) {
        throw latest.badReply(
          `sent no conversation id at ${settings.reply.conversation_id}, so the next turn cannot follow. Check agent.reply.conversation_id.`,
        );
      }
      const values = {
        ...about,
        input,
        messages: [...messages, { role: 'user', content: input }],
        conversation_id: id,
      };
      const { url, body, headers } = fillRequest(settings, service.headers, values);
      const expected = tracing?.expect(signal);
      return (login ?? Call)
        .make(http, { ...service, url, headers, traceparent: expected?.traceparent }, signal, (call) =>
          ask(input, body, call, expected?.collect).catch((fault) => {
            if (fault instanceof Fault) {
              const tools_called = callsBeforeFault(call, protocol, settings);
              fault.details.partial ??= { actual_output: '', tools_called, retrieval_context: null };
            }
            throw fault;
          }),
        )
        .catch(async (fault) => {
          if (expected && fault instanceof Fault) addTraceToFault(fault, await expected.collect(fault));
          throw fault;
        });
    },
  };
}
