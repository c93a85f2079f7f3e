import type { AgentSettings } from '../config/settings/agent.js';
import type { SentFile } from '../core/attachment.js';
import type { Answer } from '../core/attempt.js';
import { Fault } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import type { Conversation, Reply, Target } from '../core/target.js';
import { hideFiles, readAttachment } from '../io/attachments.js';
import { withoutBrokenWord } from '../io/http/failures.js';
import { CallLog } from './call-log.js';
import { joinTexts } from './protocols/content.js';
import type { ProtocolReply } from './protocols/protocol.js';
import { type Reading, type ReplySource, readReply } from './reply.js';
import { answerCalls } from './tool-results.js';
import { addTraceToFault, type Trace } from './traces/trace.js';
import type { Tracing } from './traces/tracing.js';

export type About = Parameters<Target['open']>[0];

/** One request of a turn. */
export interface Sending {
  /** Undefined where the turn goes on after tool results. */
  input: string | undefined;
  files: SentFile[];
  /** What the request's placeholders stand for. */
  values: JsonObject;
  isLastTurn: boolean;
  traceparent?: string;
  signal: AbortSignal;
}

interface Received {
  reply: ProtocolReply;
  source: ReplySource;
  latency_ms: number;
  /** The calls that it shows, for a fault in reading it. */
  listCalls(): Answer['tools_called'];
}

/** One conversation's way to the agent: a server, a function or a command. Throws a `Fault`. */
export type Channel = (sending: Sending) => Promise<Received>;

interface ConversationOptions {
  settings: AgentSettings;
  /** Of the settings, where attachments are found. */
  folder: string;
  tracing?: Tracing;
}

const CUT_OFF: Record<NonNullable<ProtocolReply['cutOff']>, string> = {
  length: 'was cut off by its token limit, and half an answer is not checked. Raise that limit.',
  filter:
    'was stopped by its provider’s content filter, so there is no answer to check. Reword the case or the filter.',
  pause: 'paused before it had finished its turn, so there is no answer to check. See its logs.',
  malformed:
    'wrote a tool call or an answer that its provider could not parse, so there is nothing to check. See its logs.',
};

/** What is said in a reply that is whole. Otherwise it throws, with what the reply had shown and cost. */
function readWhole({ reply, source, listCalls }: Received, read: () => Reading, trace?: Trace): [Answer, Reading] {
  try {
    const reading = read();
    const { answer, otherText, tools, retrieved, billing } = reading;
    const said = {
      actual_output: typeof answer !== 'string' ? '' : reply.cutOff ? withoutBrokenWord(answer) : answer,
      tools_called: tools,
      retrieval_context: retrieved,
      ...(otherText && { other_text: otherText }),
      ...(trace?.gap && { trace_gap: trace.gap }),
    };
    const fault = reply.cutOff ? source.badReply(CUT_OFF[reply.cutOff], said.actual_output) : answer;
    if (!(fault instanceof Fault)) return [said, reading];
    Object.assign(fault.details, { billing, partial: said }, reply.cutOff === 'length' && { cause: 'token_limit' });
    throw fault;
  } catch (fault) {
    if (!(fault instanceof Fault)) throw fault;
    Object.assign(fault.details, { sent: true, mayHaveActed: true });
    fault.details.partial ??= { actual_output: '', tools_called: listCalls(), retrieval_context: null };
    throw fault;
  }
}

/** The answer is what was said last. What was said on the way to it is still seen by bans. */
function joinRounds<Last extends Answer>(earlier: Reply, last: Last): Last {
  const join = <Item>(a: Item[] | null, b: Item[] | null): Item[] | null => (a || b) && [...(a ?? []), ...(b ?? [])];
  return {
    ...last,
    other_text: joinTexts([earlier.other_text, earlier.actual_output, last.other_text]) || undefined,
    tools_called: join(earlier.tools_called, last.tools_called),
    retrieval_context: join(earlier.retrieval_context, last.retrieval_context),
  };
}

export function openConversation(
  channel: Channel,
  about: About,
  { settings, folder, tracing }: ConversationOptions,
): Conversation {
  const messages = [...(about.prior ?? [])];
  /** Undefined until an agent that makes its own ids has sent one. */
  let id: unknown = settings.reply.conversation_id === undefined ? about.id : undefined;
  const log = new CallLog(settings.tool_error);
  let answered = 0;
  const sentFiles: SentFile[] = [];

  /** `goesOn` says that calls in the reply were answered, and the model is to be asked again. */
  async function exchange(sending: Sending, mayGoOn: boolean): Promise<Reply & { goesOn: boolean }> {
    const expected = tracing?.expect(sending.signal);
    try {
      const received = await channel({ ...sending, traceparent: expected?.traceparent });
      const { reply, source, latency_ms } = received;
      const goesOn = about.toolResults !== undefined && answerCalls(reply, about.toolResults.byName);
      const trace = await expected?.collect();
      const [said, { billing, conversationId }] = readWhole(
        received,
        () => readReply(reply, settings, source, log, trace),
        trace,
      );
      if (goesOn && !mayGoOn) {
        const fault = source.badReply(
          `still asks for tools after ${about.toolResults?.rounds} rounds of results. Raise agent.max_tool_rounds if it needs more.`,
          '',
          billing,
        );
        throw Object.assign(fault, { details: { ...fault.details, partial: said } });
      }
      id = conversationId ?? id;
      const response = { status: source.status, body: reply.raw };
      return {
        ...hideFiles(said, sentFiles),
        response,
        latency_ms,
        billing,
        listLateCalls: expected?.listLateCalls,
        goesOn,
      };
    } catch (fault) {
      if (expected && fault instanceof Fault) addTraceToFault(fault, await expected.collect(fault));
      if (fault instanceof Fault) Object.assign(fault.details, hideFiles(fault.details, sentFiles));
      throw fault;
    }
  }

  /** The rounds of a turn after its first. A fault in one carries those before it, since the turn cannot be sent again. */
  async function goOn(first: Reply, sending: Sending): Promise<Reply> {
    let whole = first;
    for (let round = 1, goesOn = true; goesOn; round++) {
      const earlierBillings = [...(whole.earlierBillings ?? []), whole.billing];
      const next = await exchange(
        { ...sending, input: undefined, files: [] },
        round < (about.toolResults?.rounds ?? 0),
      ).catch((fault) => {
        if (fault instanceof Fault) {
          const { partial = { actual_output: '', tools_called: null, retrieval_context: null } } = fault.details;
          Object.assign(fault.details, {
            earlierBillings,
            mayHaveActed: true,
            sent: true,
            partial: joinRounds(whole, partial),
          });
        }
        throw fault;
      });
      const { goesOn: again, ...reply } = next;
      whole = { ...joinRounds(whole, reply), latency_ms: whole.latency_ms + reply.latency_ms, earlierBillings };
      goesOn = again;
    }
    return whole;
  }

  return {
    get agentsId() {
      return id;
    },
    async send({ input, attachments = [] }, signal) {
      if (answered > 0 && id === undefined) {
        const message = `The agent sent no conversation id at ${settings.reply.conversation_id}, so the next turn cannot follow. Check agent.reply.conversation_id.`;
        throw new Fault('bad_reply', message);
      }
      const files = await Promise.all(attachments.map((attachment) => readAttachment(attachment, folder)));
      sentFiles.push(...files);
      const question = { role: 'user', content: input } as const;
      const values = { ...about, input, messages: [...messages, question], conversation_id: id, attachments: files };
      const sending = { input, files, values, signal, isLastTurn: answered + 1 === about.turnCount };
      const { goesOn, ...first } = await exchange(sending, true);
      const reply = goesOn ? await goOn(first, sending) : first;
      messages.push(question, { role: 'assistant', content: reply.actual_output });
      answered += 1;
      return reply;
    },
  };
}
