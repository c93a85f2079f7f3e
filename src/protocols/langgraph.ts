import { randomUUID } from 'node:crypto';
import type { Billing } from '../credits/meter.js';
import { joinUrl } from '../http/address.js';
import { Fault } from '../http/fault.js';
import { isObject, type JsonObject, numberOf, objectOf, objectsOf, parseJson, textOf } from '../http/json.js';
import type { Protocol, Reply, ToolResult } from './protocol.js';
import { argumentsOf } from './tool-calls.js';

/** Each provider's own word, which LangChain passes on. */
const CUT_OFF: [RegExp, Reply['cutOff']][] = [
  [/^(length|max_tokens|max_output_tokens)$/i, 'length'],
  [/^(content_filter(ed)?|refusal|safety)$/i, 'filter'],
];

// A graph that keeps plain dictionaries has `role` in place of `type`.
const isFromUser = ({ type, role }: JsonObject): boolean => type === 'human' || role === 'user';
const isFromModel = ({ type, role }: JsonObject): boolean =>
  type === 'ai' || type === 'AIMessageChunk' || role === 'assistant';

function textIn({ content }: JsonObject): string {
  if (!Array.isArray(content)) return textOf(content);
  return content.map((block) => (objectOf(block).type === 'text' ? textOf(block.text) : textOf(block))).join('');
}

/** Calls that LangChain could not parse were asked for all the same. */
const callsOf = (message: JsonObject): JsonObject[] => [
  ...objectsOf(message.tool_calls),
  ...objectsOf(message.invalid_tool_calls),
];

/** A retriever tool gives the model one text, and keeps its documents apart in `artifact`. */
function resultOf(message: JsonObject, thread: JsonObject[]): ToolResult {
  const name = message.name ?? thread.flatMap(callsOf).findLast(({ id }) => id === message.tool_call_id)?.name;
  const documents = objectsOf(message.artifact).map((document) => objectOf(document.kwargs ?? document));
  const pages = documents.map((document) => textOf(document.page_content ?? document.pageContent)).filter(Boolean);
  return { name: textOf(name), result: pages.length > 0 ? pages : textIn(message) || message.content };
}

/** Unknown unless every model message gives its tokens: a part of the sum would pass for the whole. */
function billingOf(said: JsonObject[]): Billing {
  const usages = said.map((message) => objectOf(message.usage_metadata));
  if (usages.length === 0 || !usages.every((usage) => Number.isFinite(usage.input_tokens))) return {};
  const details = usages.map((usage) => objectOf(usage.input_token_details));
  const sum = (all: JsonObject[], field: string): number =>
    all.reduce((total, one) => total + (numberOf(one[field]) ?? 0), 0);
  const about = said.map((message) => objectOf(message.response_metadata));
  const models = new Set(about.map(({ model_name, model }) => textOf(model_name ?? model)));
  return {
    usage: {
      input_tokens: sum(usages, 'input_tokens'),
      output_tokens: sum(usages, 'output_tokens'),
      cache_read_tokens: sum(details, 'cache_read'),
      cache_write_tokens: sum(details, 'cache_creation'),
    },
    model: (models.size === 1 && [...models][0]) || undefined,
  };
}

function cutOffOf(last: JsonObject, interrupts: JsonObject[] | undefined): Reply['cutOff'] {
  // A breakpoint asks nothing, so unless the graph stopped at its tools there is no telling that it has answered.
  if (interrupts?.length === 0 && callsOf(last).length === 0) return 'pause';
  const about = { ...objectOf(last.additional_kwargs), ...objectOf(last.response_metadata) };
  const { finish_reason, stop_reason, finishReason, stopReason, incomplete_details } = about;
  const reason = finish_reason ?? stop_reason ?? finishReason ?? stopReason ?? objectOf(incomplete_details).reason;
  return CUT_OFF.find(([pattern]) => pattern.test(textOf(reason)))?.[1];
}

function replyOf(state: JsonObject, fresh: JsonObject[], interrupts: JsonObject[] | undefined): Reply {
  const said = fresh.filter(isFromModel);
  const questions = (interrupts ?? []).map(({ value }) => (typeof value === 'string' ? value : JSON.stringify(value)));
  const texts = [...said.map(textIn), ...questions];
  const calls = said.flatMap(callsOf).map(({ name, args }) => ({ name: textOf(name), args: argumentsOf(args) }));
  return {
    text: texts.length === 0 ? undefined : texts.filter(Boolean).join('\n\n'),
    // Only LangChain's own model messages list their calls.
    tools: said.some((message) => Array.isArray(message.tool_calls)) ? calls : null,
    toolResults: fresh
      .filter(({ type, status }) => type === 'tool' && status !== 'error')
      .map((message) => resultOf(message, objectsOf(state.messages))),
    billing: billingOf(said),
    cutOff: cutOffOf(said.at(-1) ?? {}, interrupts),
    raw: state,
  };
}

/** With several interrupts open, LangGraph wants an answer for each by its id. */
function resumeWith(input: string, interrupts: JsonObject[]): unknown {
  const parsed = parseJson(input);
  const answer = typeof parsed === 'object' || typeof parsed === 'boolean' ? (parsed ?? input) : input;
  return interrupts.length === 1 ? answer : Object.fromEntries(interrupts.map(({ id }) => [id, answer]));
}

/** A LangGraph server, which keeps the thread and replies with all of it. */
export const langgraph: Protocol = {
  keyHeaders: (key) => ({ 'x-api-key': key }),
  open({ url, assistant_id }) {
    let thread: string | undefined;
    let questionId: string | undefined;
    let interrupts: JsonObject[] | undefined;
    const seen = new Set<unknown>();

    /** What follows the question, or the last human message in a graph that rewrites its thread, and is new. */
    function takeFresh(messages: JsonObject[]): JsonObject[] {
      const asked = messages.findLastIndex((message) => message.id === questionId);
      const after = messages.slice((asked < 0 ? messages.findLastIndex(isFromUser) : asked) + 1);
      const keys = after.map((message, index) => message.id ?? `${questionId} ${index}`);
      const fresh = after.filter((_, index) => !seen.has(keys[index]));
      for (const key of keys) seen.add(key);
      return fresh;
    }

    return {
      async ask({ input, body, call }) {
        if (thread === undefined) {
          const created = await call.json({ url: joinUrl(url, '/threads'), body: {}, harmless: true });
          const threadId = textOf(objectOf(created).thread_id);
          if (threadId === '') throw call.badReply("made no thread. Set agent.url to the LangGraph server's base URL.");
          thread = `/threads/${encodeURIComponent(threadId)}`;
        }
        const resumes = interrupts !== undefined && interrupts.length > 0;
        if (!resumes) questionId = randomUUID();
        const messages = [{ type: 'human', content: input, id: questionId }];
        const turn = resumes
          ? { input: undefined, command: { resume: resumeWith(input, interrupts ?? []) } }
          : { input: { messages, ...objectOf(body.input) } };
        // Without `on_disconnect`, a run that timed out would go on spending.
        const request = { assistant_id, on_disconnect: 'cancel', ...body, ...turn };
        const result = await call.json({ url: joinUrl(url, `${thread}/runs/wait`), body: request }).catch((fault) => {
          if (!(fault instanceof Fault && [404, 422].includes(fault.details.status ?? 0))) throw fault;
          const fix = "Check agent.assistant_id, which is a graph's name or an assistant's id, and agent.body.";
          throw call.badReply(`refused the run (HTTP ${fault.details.status}). ${fix}`);
        });
        if (!isObject(result)) throw call.badReply('ended its run with no state. See its logs.');
        const { __error__: error, __interrupt__: stops } = result;
        // The JavaScript server puts the graph's error, as JSON text, inside one of its own.
        if (error) throw call.reportedError(parseJson(textOf(objectOf(error).message)) ?? error);

        let state = result;
        interrupts = Array.isArray(stops) ? objectsOf(stops) : undefined;
        if (interrupts && !('messages' in result)) {
          const saved = await call.json({ url: joinUrl(url, `${thread}/state`) });
          state = { ...objectOf(objectOf(saved).values), ...result };
        }
        return replyOf(state, takeFresh(objectsOf(state.messages)), interrupts);
      },
    };
  },
};
