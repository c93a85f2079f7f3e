import { randomUUID } from 'node:crypto';
import type { Billing } from '../../core/credits.js';
import { asObject, asString, type JsonObject } from '../../core/json.js';
import type { Call } from '../../io/http/call.js';
import { readAiSdkUsage } from './billing.js';
import { joinTexts } from './content.js';
import { isBrokenOff, toCutOff } from './cut-off.js';
import { toAiSdkPart } from './files.js';
import { withPreamble } from './preamble.js';
import type { Protocol, ProtocolReply, ToolResult } from './protocol.js';
import { NOT_RUN, readArguments } from './tool-calls.js';

/** The assistant's message as `useChat` builds it from the stream, which is how the route expects it back. */
class AssistantMessage {
  id: string = randomUUID();
  metadata: JsonObject | undefined;
  readonly parts: JsonObject[] = [];
  calls: { name: string; part: JsonObject }[] = [];
  readonly results = new Map<JsonObject, ToolResult>();
  finish: JsonObject | undefined;
  /** Providers reuse ids from step to step, so an id names the latest part that had it. */
  readonly #latest = new Map<string, JsonObject>();
  /** The step, texts and calls that have begun and not ended. */
  readonly #open = new Set<string>();

  get isWhole(): boolean {
    return this.#open.size === 0;
  }

  get text(): string | undefined {
    const said = this.parts.filter(({ type }) => type === 'text' || type === 'reasoning');
    return joinTexts(said.map(({ type, text }) => (type === 'text' ? asString(text) : '')));
  }

  add(chunk: JsonObject): void {
    const type = asString(chunk.type);
    if (chunk.messageMetadata) this.metadata = { ...this.metadata, ...asObject(chunk.messageMetadata) };
    if (type === 'start') this.id = asString(chunk.messageId) || this.id;
    else if (type === 'finish') this.finish = chunk;
    else if (type === 'start-step') this.#startStep();
    else if (type === 'finish-step') this.#open.delete('step');
    else if (type === 'reset-step') this.#resetStep();
    else if (/^(text|reasoning)-/.test(type)) this.#addText(type.startsWith('text') ? 'text' : 'reasoning', chunk);
    else if (/^tool-input-(start|available|error)$/.test(type)) this.#addCall(chunk);
    else if (type.startsWith('tool-output-')) this.#addOutput(chunk);
    else if (type.startsWith('data-') && !chunk.transient) this.#addData(chunk);
    else if (type.startsWith('source-') || type === 'file') this.parts.push(chunk);
  }

  #start(key: string, part: JsonObject): JsonObject {
    this.parts.push(part);
    this.#latest.set(key, part);
    return part;
  }

  #startStep(): void {
    // A route may merge several model streams, and an earlier one's `finish` does not vouch for this one.
    this.finish = undefined;
    this.parts.push({ type: 'step-start' });
    this.#open.add('step');
  }

  /** Discards the step so far. A call in it that has already run still counts. */
  #resetStep(): void {
    const discarded = new Set(this.parts.splice(this.parts.findLastIndex(({ type }) => type === 'step-start') + 1));
    this.calls = this.calls.filter(({ part }) => !discarded.has(part) || this.results.has(part));
    for (const [key, part] of this.#latest) {
      if (!discarded.has(part)) continue;
      this.#latest.delete(key);
      this.#open.delete(key);
    }
  }

  #addText(type: 'text' | 'reasoning', chunk: JsonObject): void {
    const key = `${type} ${asString(chunk.id)}`;
    const open = chunk.type === `${type}-start` ? undefined : this.#latest.get(key);
    const part = open ?? this.#start(key, { type, text: '', state: 'done' });
    if (chunk.type === `${type}-end`) this.#open.delete(key);
    else this.#open.add(key);
    part.text += asString(chunk.delta);
    part.providerMetadata = chunk.providerMetadata ?? part.providerMetadata;
  }

  #addCall(chunk: JsonObject): void {
    const { toolCallId, dynamic, providerExecuted, providerMetadata } = chunk;
    const name = asString(chunk.toolName);
    const key = `tool ${asString(toolCallId)}`;
    let part = this.#latest.get(key);
    if (part === undefined || 'input' in part) {
      const kind = dynamic ? { type: 'dynamic-tool', toolName: name } : { type: `tool-${name}` };
      // Until an output comes: the SDK refuses a conversation in which a call has none.
      part = this.#start(key, { ...kind, toolCallId, state: 'output-error', errorText: NOT_RUN });
      this.calls.push({ name, part });
    }
    if (chunk.type === 'tool-input-start') this.#open.add(key);
    else {
      this.#open.delete(key);
      part.input = chunk.input;
    }
    if (chunk.type === 'tool-input-error') this.results.set(part, { id: part, result: chunk.errorText, failed: true });
    part.errorText = chunk.errorText ?? part.errorText;
    part.providerExecuted = providerExecuted ?? part.providerExecuted;
    part.callProviderMetadata = providerMetadata ?? part.callProviderMetadata;
  }

  #addOutput({ type, toolCallId, output, errorText, providerMetadata }: JsonObject): void {
    const part = this.#latest.get(`tool ${asString(toolCallId)}`);
    if (part === undefined) return;
    const failed = type !== 'tool-output-available';
    this.results.set(part, { id: part, result: failed ? errorText : (output ?? null), failed });
    if (type === 'tool-output-denied') return;
    part.resultProviderMetadata = providerMetadata;
    if (type === 'tool-output-error')
      Object.assign(part, { state: 'output-error', output, errorText: asString(errorText) });
    else Object.assign(part, { state: 'output-available', output: output ?? null, errorText: undefined });
  }

  #addData(chunk: JsonObject): void {
    const key = `${chunk.type} ${asString(chunk.id)}`;
    const earlier = chunk.id === undefined ? undefined : this.#latest.get(key);
    (earlier ?? this.#start(key, { ...chunk })).data = chunk.data;
  }
}

/** The stream has no field for usage: routes that send it do so in `messageMetadata`. */
function readMetadataBilling(metadata: JsonObject = {}): Billing {
  return {
    usage: readAiSdkUsage(metadata.totalUsage ?? metadata.usage),
    model: asString(metadata.model) || undefined,
  };
}

function toReply(message: AssistantMessage, raw: unknown[], isDone: boolean, call: Call): ProtocolReply {
  const { finish, calls, text } = message;
  const billing = readMetadataBilling(message.metadata);
  // A route that writes its own stream need not send `finish`. One that was cut leaves a text or a step open.
  if (finish === undefined && !(isDone && message.isWhole)) throw call.cutShort('a finish event', text, billing);
  const reason = finish?.finishReason;
  if (reason === 'error') throw call.reportedError(finish);
  if (isBrokenOff(reason, billing)) throw call.cutShort("the model's finish reason", text, billing);
  return {
    text,
    tools: calls.map(({ name, part }) => ({ id: part, name, args: readArguments(part.input) })),
    toolResults: [...message.results.values()],
    billing,
    cutOff: toCutOff(reason),
    raw,
  };
}

/** The UI message stream of Vercel's AI SDK: the route that `useChat` posts to. */
export const aiSdk: Protocol = {
  toolNamesIn: ({ toolName }) => [toolName],
  open({ url, body: written }, id, prior = []) {
    const history: JsonObject[] = prior.map(({ role, content }) => ({
      id: randomUUID(),
      role,
      parts: [{ type: 'text', text: content }],
    }));
    return {
      async ask({ input, files = [], body, call }) {
        const parts = [...files.map(toAiSdkPart), { type: 'text', text: input }];
        const question = input === undefined ? [] : [{ id: randomUUID(), role: 'user', parts }];
        const messages = withPreamble(written?.messages, body.messages, [...history, ...question]);
        const request = { id, trigger: 'submit-message', ...body, messages };
        const message = new AssistantMessage();
        const raw: unknown[] = [];
        let isDone = false;
        for await (const { data } of call.events({ url, body: request })) {
          isDone = data === '[DONE]';
          if (isDone) break;
          const chunk = asObject(data);
          if (chunk.type === 'error') throw call.reportedError(chunk.errorText ?? chunk);
          if (chunk.type === 'abort')
            throw call.cutShort('a finish event', message.text, readMetadataBilling(message.metadata));
          if (chunk.type === 'text-delta' && typeof chunk.delta !== 'string')
            throw call.badReply('sent a text-delta with no delta. See its logs.', chunk, {});
          raw.push(data);
          message.add(chunk);
        }
        const reply = toReply(message, raw, isDone, call);
        history.push(...question, {
          id: message.id,
          role: 'assistant',
          metadata: message.metadata,
          parts: message.parts,
        });
        const waiting = (reply.tools ?? [])
          .filter(({ id }) => asObject(id).errorText === NOT_RUN)
          .map((asked) => {
            const answer = (output: string): void =>
              void Object.assign(asObject(asked.id), { state: 'output-available', output, errorText: undefined });
            return { ...asked, answer };
          });
        return { ...reply, waiting };
      },
    };
  },
};
