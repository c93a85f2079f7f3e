import { randomUUID } from 'node:crypto';
import type { Operation } from 'fast-json-patch';
import type { Billing } from '../credits/meter.js';
import type { Call } from '../http/call.js';
import { type JsonObject, numberOf, objectOf, objectsOf, parseJson, textOf } from '../http/json.js';
import type { Protocol, Reply, ToolResult } from './protocol.js';
import { argumentsOf } from './tool-calls.js';

const callsIn = (messages: JsonObject[]): JsonObject[] => messages.flatMap(({ toolCalls }) => objectsOf(toolCalls));
const nameOf = (toolCall: JsonObject): string => textOf(objectOf(toolCall.function).name);

/** The calls that no tool message follows. */
function unanswered(messages: JsonObject[]): JsonObject[] {
  const open = new Map<unknown, JsonObject>();
  for (const message of messages) {
    for (const toolCall of callsIn([message])) open.set(toolCall.id, toolCall);
    open.delete(message.toolCallId);
  }
  return [...open.values()];
}

/** Providers want a result directly after its call, although it may arrive after later text. */
function addResult(messages: JsonObject[], result: JsonObject): void {
  const owner = messages.findLastIndex((message) => callsIn([message]).some(({ id }) => id === result.toolCallId));
  if (owner < 0) return;
  const next = messages.findIndex(({ role }, index) => index > owner && role !== 'tool');
  messages.splice(next < 0 ? messages.length : next, 0, { ...result, role: 'tool' });
}

/** The thread as one run's events leave it. */
class Run {
  messages: JsonObject[];
  /** Every call that was streamed, even one that a later snapshot leaves out. */
  readonly #streamed: JsonObject[] = [];
  readonly #results: ToolResult[] = [];
  readonly #answered = new Set<unknown>();
  readonly #sent: Set<unknown>;
  /** Some servers number their messages afresh in each run. */
  readonly #added = new Set<JsonObject>();
  readonly #waiting: JsonObject[];
  /** A chunk without an id goes on with the latest message or call of the same agent. */
  readonly #latestIds = new Map<string, unknown>();

  constructor(sent: JsonObject[]) {
    this.messages = structuredClone(sent);
    this.#sent = new Set(sent.map(({ id }) => id));
    this.#waiting = unanswered(sent);
  }

  add(event: JsonObject): void {
    const type = textOf(event.type);
    if (/^TEXT_MESSAGE_(START|CONTENT|CHUNK)$/.test(type)) this.#addText(event, textOf(event.role) || 'assistant');
    else if (/^REASONING_MESSAGE_(START|CONTENT|CHUNK)$/.test(type)) this.#addText(event, 'reasoning');
    else if (/^TOOL_CALL_(START|ARGS|CHUNK)$/.test(type)) this.#addCall(event);
    else if (type === 'TOOL_CALL_RESULT') this.#addResult(event);
    else if (type === 'MESSAGES_SNAPSHOT') this.messages = structuredClone(objectsOf(event.messages));
    else if (type === 'REASONING_ENCRYPTED_VALUE') {
      const owner = [...this.messages, ...callsIn(this.messages)].findLast(({ id }) => id === event.entityId);
      if (owner) owner.encryptedValue = event.encryptedValue;
    }
  }

  /** What the agent added to the thread. A snapshot may give the earlier messages new ids. */
  #fresh(): JsonObject[] {
    const asked = this.messages.findLastIndex(({ id, role }) => role === 'user' && this.#sent.has(id));
    const start = asked < 0 ? this.messages.findLastIndex(({ role }) => role === 'user') : asked;
    return this.messages.slice(start + 1).filter((message) => this.#isFresh(message));
  }

  #isFresh(message: JsonObject): boolean {
    return this.#added.has(message) || !this.#sent.has(message.id);
  }

  reply(): Pick<Reply, 'text' | 'tools' | 'toolResults'> {
    const fresh = this.#fresh();
    const keyOf = (call: JsonObject): string => `${call.id} ${nameOf(call)}`;
    const streamed = new Set(this.#streamed.map(keyOf));
    const calls = [...this.#streamed, ...callsIn(fresh).filter((call) => !streamed.has(keyOf(call)))];
    const said = fresh.filter(({ role, content }) => role === 'assistant' && typeof content === 'string');
    const own = said.filter(({ subagentRunId, content }) => !subagentRunId && content);
    const texts = (own.length > 0 ? own : said).map(({ content }) => content).filter(Boolean);
    const inSnapshot = fresh.filter(({ role, toolCallId }) => role === 'tool' && !this.#answered.has(toolCallId));
    return {
      text: said.length + calls.length === 0 ? undefined : texts.join('\n\n'),
      tools: calls.map((call) => ({ name: nameOf(call), args: argumentsOf(objectOf(call.function).arguments) })),
      toolResults: [...this.#results, ...inSnapshot.map((message) => this.#resultOf(message))],
    };
  }

  #idOf(event: JsonObject, field: 'messageId' | 'toolCallId'): unknown {
    const key = `${field} ${textOf(event.subagentRunId)}`;
    const id = event[field] ?? this.#latestIds.get(key) ?? randomUUID();
    this.#latestIds.set(key, id);
    return id;
  }

  #message(id: unknown, role: string, { subagentRunId }: JsonObject): JsonObject {
    const known = this.messages.findLast((message) => message.id === id);
    if (known && this.#isFresh(known)) return known;
    const message = { id, role, subagentRunId: subagentRunId ?? undefined };
    this.messages.push(message);
    this.#added.add(message);
    return message;
  }

  #addText(event: JsonObject, role: string): void {
    const message = this.#message(this.#idOf(event, 'messageId'), role, event);
    message.content = textOf(message.content) + textOf(event.delta);
  }

  #addCall(event: JsonObject): void {
    const id = this.#idOf(event, 'toolCallId');
    const name = textOf(event.toolCallName);
    let toolCall = this.#streamed.findLast((streamed) => streamed.id === id);
    // Providers reuse ids, so an id names the same call only under the same name and until its result.
    const isSame = (other: JsonObject): boolean => other.id === id && nameOf(other) === name && !this.#answered.has(id);
    if (event.type === 'TOOL_CALL_START' || (name !== '' && !isSame(toolCall ?? {}))) {
      // A resumed run announces again the call that it had stopped at.
      if (this.#waiting.some(isSame)) return;
      this.#answered.delete(id);
      toolCall = { id, type: 'function', function: { name, arguments: '' } };
      this.#streamed.push(toolCall);
      const parent = this.#message(event.parentMessageId ?? randomUUID(), 'assistant', event);
      parent.toolCalls = [...objectsOf(parent.toolCalls), toolCall];
    }
    if (toolCall) objectOf(toolCall.function).arguments += textOf(event.delta);
  }

  #addResult(event: JsonObject): void {
    const { messageId, toolCallId, content } = event;
    this.#results.push(this.#resultOf(event));
    this.#answered.add(toolCallId);
    addResult(this.messages, { id: messageId ?? randomUUID(), toolCallId, content });
  }

  #resultOf({ toolCallId, content }: JsonObject): ToolResult {
    const toolCall = [...callsIn(this.messages), ...this.#streamed].findLast(({ id }) => id === toolCallId);
    const result = Array.isArray(content) ? objectsOf(content).flatMap(({ text }) => text ?? []) : content;
    return { name: nameOf(toolCall ?? {}), result };
  }
}

function billingOf({ usage }: JsonObject): Billing {
  const entries = objectsOf(usage);
  const isWhole = entries.every((entry) => [entry.inputTokens, entry.outputTokens].every(Number.isFinite));
  if (entries.length === 0 || !isWhole) return {};
  const sum = (field: string): number => entries.reduce((total, entry) => total + (numberOf(entry[field]) ?? 0), 0);
  const models = new Set(entries.map(({ model }) => textOf(model)));
  return {
    usage: {
      input_tokens: sum('inputTokens'),
      output_tokens: sum('outputTokens'),
      cache_read_tokens: sum('cachedInputTokens'),
      cache_write_tokens: sum('cacheWriteInputTokens'),
    },
    model: (models.size === 1 && [...models][0]) || undefined,
  };
}

async function nextState(state: unknown, { type, snapshot, delta }: JsonObject): Promise<unknown> {
  if (type === 'STATE_SNAPSHOT') return snapshot;
  if (type !== 'STATE_DELTA') return state;
  const { default: patches } = await import('fast-json-patch');
  try {
    return patches.applyPatch(state, structuredClone(delta) as Operation[], true, false).newDocument;
  } catch {
    // As in AG-UI's own client, a patch that does not fit is passed over.
    return state;
  }
}

async function eventsUntilFinished(call: Call, url: string, body: JsonObject): Promise<JsonObject[]> {
  const events: JsonObject[] = [];
  for await (const { data } of call.events({ url, body })) {
    const event = objectOf(data);
    events.push(event);
    if (event.type === 'RUN_FINISHED') return events;
    if (event.type !== 'RUN_ERROR') continue;
    const fault = call.reportedError({ message: event.message, code: event.code });
    if (billingOf(event).usage) fault.details.billing = billingOf(event);
    throw fault;
  }
  throw call.cutShort('RUN_FINISHED');
}

/** AG-UI over server-sent events. The client holds the thread's messages and state, and sends them with each run. */
export const agUi: Protocol = {
  toolNamesIn: ({ toolCallName, messages }) => [toolCallName, ...callsIn(objectsOf(messages)).map(nameOf)],
  open({ url }, threadId) {
    let messages: JsonObject[] | undefined;
    let state: unknown;
    let interrupts: JsonObject[] = [];
    return {
      async ask({ input, body, call }) {
        const payload = parseJson(input) ?? input;
        const resume = interrupts.map(({ id }) => ({ interruptId: id, status: 'resolved', payload }));
        const question = resume.length > 0 ? [] : [{ id: randomUUID(), role: 'user', content: input }];
        const sent = [
          ...(messages ?? objectsOf(body.messages).map((one) => ({ id: randomUUID(), ...one }))),
          ...question,
        ];
        let runState: unknown = state ?? body.state ?? {};
        const events = await eventsUntilFinished(call, url, {
          ...{ threadId, runId: randomUUID(), tools: [], context: [], forwardedProps: {} },
          ...body,
          ...{ messages: sent, state: runState, resume: resume.length > 0 ? resume : undefined },
        });
        const finished = objectOf(events.at(-1));
        const outcome = objectOf(finished.outcome);
        const billing = billingOf(finished);
        if (outcome.type === 'cancelled') throw call.badReply('cancelled its run. See its logs.', finished, billing);

        const run = new Run(sent);
        for (const event of events) {
          run.add(event);
          runState = await nextState(runState, event);
        }
        const reply = run.reply();
        state = runState;
        interrupts = objectsOf(outcome.interrupts);
        messages = run.messages.filter(({ role }) => role !== 'activity');
        // Providers refuse a conversation in which a call has no result, and the gate runs no tools.
        for (const { id } of interrupts.length > 0 ? [] : unanswered(messages))
          addResult(messages, { id: randomUUID(), toolCallId: id, content: 'The tool was not run.' });
        const questions = interrupts.map(({ message }) => textOf(message));
        const text = interrupts.length > 0 ? [reply.text, ...questions].filter(Boolean).join('\n\n') : reply.text;
        return { ...reply, text, billing, raw: events };
      },
    };
  },
};
