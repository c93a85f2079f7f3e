import { randomUUID } from 'node:crypto';
import { asObject, asObjects, asString, type JsonObject } from '../../core/json.js';
import { joinTexts } from './content.js';
import type { ProtocolReply, ToolResult, WaitingCall } from './protocol.js';
import { leaveWaiting, NOT_RUN, readArguments, toolCallIn } from './tool-calls.js';

export const listToolCalls = (messages: JsonObject[]): JsonObject[] =>
  messages.flatMap(({ toolCalls }) => asObjects(toolCalls));
export const readName = (toolCall: JsonObject): string => asString(asObject(toolCall.function).name);

/** The calls that no tool message follows. */
function unanswered(messages: JsonObject[]): JsonObject[] {
  const open = new Map<unknown, JsonObject>();
  for (const message of messages) {
    for (const toolCall of listToolCalls([message])) open.set(toolCall.id, toolCall);
    open.delete(message.toolCallId);
  }
  return [...open.values()];
}

/** Providers want a result directly after its call, although it may arrive after later text. */
function addResult(messages: JsonObject[], result: JsonObject): void {
  const owner = messages.findLastIndex((message) =>
    listToolCalls([message]).some(({ id }) => id === result.toolCallId),
  );
  if (owner < 0) return;
  const next = messages.findIndex(({ role }, index) => index > owner && role !== 'tool');
  messages.splice(next < 0 ? messages.length : next, 0, Object.assign(result, { role: 'tool' }));
}

/** The thread as one run's events leave it. */
export class AgUiRun {
  messages: JsonObject[];
  /** Every call that was streamed, even one that a later snapshot leaves out. */
  readonly #streamed: JsonObject[] = [];
  readonly #results: ToolResult[] = [];
  readonly #openTexts = new Set<unknown>();
  readonly #answered = new Set<unknown>();
  readonly #sent: Set<unknown>;
  readonly #sentCount: number;
  /** Some servers number their messages afresh in each run. */
  readonly #added = new Set<JsonObject>();
  readonly #waiting: JsonObject[];
  /** A chunk without an id goes on with the latest message or call of the same agent. */
  readonly #latestIds = new Map<string, unknown>();

  /** Undefined in a run that resumes another. */
  readonly #questionId: unknown;

  constructor(sent: JsonObject[]) {
    this.#questionId = sent.at(-1)?.role === 'user' ? sent.at(-1)?.id : undefined;
    this.messages = structuredClone(sent);
    this.#sent = new Set(sent.map(({ id }) => id));
    this.#sentCount = sent.length;
    this.#waiting = unanswered(sent);
  }

  add(event: JsonObject): void {
    const type = asString(event.type);
    if (type === 'TEXT_MESSAGE_START') this.#openTexts.add(event.messageId);
    if (type === 'TEXT_MESSAGE_END') this.#openTexts.delete(event.messageId);
    if (/^TEXT_MESSAGE_(START|CONTENT|CHUNK)$/.test(type)) this.#addText(event, asString(event.role) || 'assistant');
    else if (/^REASONING_MESSAGE_(START|CONTENT|CHUNK)$/.test(type)) this.#addText(event, 'reasoning');
    else if (/^TOOL_CALL_(START|ARGS|CHUNK)$/.test(type)) this.#addCall(event);
    else if (type === 'TOOL_CALL_RESULT') this.#addResult(event);
    else if (type === 'MESSAGES_SNAPSHOT') this.messages = structuredClone(asObjects(event.messages));
    else if (type === 'REASONING_ENCRYPTED_VALUE') {
      const owner = [...this.messages, ...listToolCalls(this.messages)].findLast(({ id }) => id === event.entityId);
      if (owner) owner.encryptedValue = event.encryptedValue;
    }
  }

  /** What the agent added to the thread. A snapshot may give the earlier messages new ids. */
  #fresh(): JsonObject[] {
    const asked = this.messages.findLastIndex(({ id, role }) => role === 'user' && this.#sent.has(id));
    const start = asked < 0 ? this.messages.findLastIndex(({ role }) => role === 'user') : asked;
    const sentBefore = this.messages.slice(0, start + 1).filter(({ id }) => this.#sent.has(id)).length;
    // With the whole of what was sent before the question, all after it is new, even under an id used before.
    const isInOrder = this.messages[start]?.id === this.#questionId && sentBefore === this.#sentCount;
    return this.messages.slice(start + 1).filter((message) => isInOrder || this.#isFresh(message));
  }

  #isFresh(message: JsonObject): boolean {
    return this.#added.has(message) || !this.#sent.has(message.id);
  }

  reply(): Pick<ProtocolReply, 'text' | 'tools' | 'toolResults'> {
    const fresh = this.#fresh();
    const toKey = (call: JsonObject): string => `${call.id} ${readName(call)}`;
    const streamed = new Set(this.#streamed.map(toKey));
    const calls = [...this.#streamed, ...listToolCalls(fresh).filter((call) => !streamed.has(toKey(call)))];
    const said = fresh.filter(({ role, content }) => role === 'assistant' && typeof content === 'string');
    const own = said.filter(({ subagentRunId, content }) => !subagentRunId && content);
    // Only a snapshot can say that a call failed.
    const inSnapshot = fresh.filter(
      ({ role, toolCallId, error }) => role === 'tool' && (error || !this.#answered.has(toolCallId)),
    );
    const hasReasoned = fresh.some(({ role }) => role === 'reasoning');
    return {
      text:
        joinTexts((own.length > 0 ? own : said).map(({ content }) => asString(content))) ??
        (hasReasoned ? '' : undefined),
      tools: calls.map((call) => ({
        id: call.id,
        name: readName(call),
        args: readArguments(asObject(call.function).arguments),
      })),
      toolResults: [...this.#results, ...inSnapshot.map((message) => this.#readResult(message))],
    };
  }

  /** A message that was started and never ended may be half of one. */
  get hasOpenText(): boolean {
    return this.#openTexts.size > 0;
  }

  /** Providers refuse a conversation in which a call has no result, and the gate runs no tools. */
  declineCalls(): WaitingCall[] {
    return unanswered(this.messages).map((call) => {
      const result = { id: randomUUID(), toolCallId: call.id, content: NOT_RUN };
      addResult(this.messages, result);
      return leaveWaiting(toolCallIn(call), result, 'content');
    });
  }

  #readId(event: JsonObject, field: 'messageId' | 'toolCallId'): unknown {
    const key = `${field} ${asString(event.subagentRunId)}`;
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
    const message = this.#message(this.#readId(event, 'messageId'), role, event);
    message.content = asString(message.content) + asString(event.delta);
  }

  #addCall(event: JsonObject): void {
    const id = this.#readId(event, 'toolCallId');
    const name = asString(event.toolCallName);
    let toolCall = this.#streamed.findLast((streamed) => streamed.id === id);
    // Providers reuse ids, so an id names the same call only under the same name and until its result.
    const isSame = (other: JsonObject): boolean =>
      other.id === id && readName(other) === name && !this.#answered.has(id);
    if (event.type === 'TOOL_CALL_START' || (name !== '' && !isSame(toolCall ?? {}))) {
      // A resumed run announces again the call that it had stopped at.
      if (this.#waiting.some(isSame)) return;
      this.#answered.delete(id);
      toolCall = { id, type: 'function', function: { name, arguments: '' } };
      this.#streamed.push(toolCall);
      const parent = this.#message(event.parentMessageId ?? randomUUID(), 'assistant', event);
      parent.toolCalls = [...asObjects(parent.toolCalls), toolCall];
    }
    if (toolCall) asObject(toolCall.function).arguments += asString(event.delta);
  }

  #addResult(event: JsonObject): void {
    const { messageId, toolCallId, content } = event;
    this.#results.push(this.#readResult(event));
    this.#answered.add(toolCallId);
    addResult(this.messages, { id: messageId ?? randomUUID(), toolCallId, content });
  }

  #readResult({ toolCallId: id, content, error }: JsonObject): ToolResult {
    const texts = Array.isArray(content) ? asObjects(content).flatMap(({ text }) => text ?? []) : [content];
    return { id, result: (texts.length === 1 ? texts[0] : texts) || (error ?? ''), failed: Boolean(error) };
  }
}
