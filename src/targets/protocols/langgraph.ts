import { randomUUID } from 'node:crypto';
import type { Usage } from '../../core/credits.js';
import { Fault } from '../../core/errors.js';
import { asObject, asObjects, asString, isObject, type JsonObject, parseJson } from '../../core/json.js';
import type { Call } from '../../io/http/call.js';
import { HIDDEN_ERROR } from '../../io/http/failures.js';
import { joinUrl } from '../../io/http/redirects.js';
import { readUsage, sumBilling } from './billing.js';
import { joinTexts, textOfContent } from './content.js';
import { readFinishReason, toCutOff } from './cut-off.js';
import { toLangChainPart, withFiles } from './files.js';
import type { Protocol, ProtocolReply, ToolResult } from './protocol.js';
import { toolCallIn } from './tool-calls.js';

// A graph that keeps plain dictionaries has `role` in place of `type`.
const isFromUser = ({ type, role }: JsonObject): boolean => type === 'human' || role === 'user';
const isFromModel = ({ type, role }: JsonObject): boolean =>
  type === 'ai' || type === 'AIMessageChunk' || role === 'assistant';

const textIn = ({ content }: JsonObject): string | undefined => textOfContent(content);

/** Calls that LangChain could not parse were asked for all the same. */
const readCalls = (message: JsonObject): JsonObject[] => [
  ...asObjects(message.tool_calls),
  ...asObjects(message.invalid_tool_calls),
];

/** A retriever tool gives the model one text, and keeps its documents apart in `artifact`. */
function readResult(message: JsonObject): ToolResult {
  const documents = asObjects(message.artifact).map((document) => asObject(document.kwargs ?? document));
  const pages = documents.map((document) => asString(document.page_content ?? document.pageContent)).filter(Boolean);
  return {
    id: message.tool_call_id,
    name: asString(message.name),
    result: textIn(message) || message.content,
    failed: message.status === 'error',
    documents: pages.length > 0 ? pages : undefined,
  };
}

function readStep(message: JsonObject): { usage: Usage | undefined; model: unknown } {
  const { input_tokens, output_tokens, total_tokens, input_token_details } = asObject(message.usage_metadata);
  const { cache_read: cache_read_tokens, cache_creation: cache_write_tokens } = asObject(input_token_details);
  const { model_name, model } = asObject(message.response_metadata);
  return {
    usage: readUsage({ input_tokens, output_tokens, total_tokens, cache_read_tokens, cache_write_tokens }),
    model: model_name ?? model,
  };
}

function readCutOff(last: JsonObject, interrupts: JsonObject[] | undefined): ProtocolReply['cutOff'] {
  // A breakpoint asks nothing, so unless the graph stopped at its tools there is no telling that it has answered.
  if (interrupts?.length === 0 && readCalls(last).length === 0) return 'pause';
  return toCutOff(readFinishReason({ ...asObject(last.additional_kwargs), ...asObject(last.response_metadata) }));
}

function toReply(state: JsonObject, fresh: JsonObject[], interrupts: JsonObject[] | undefined): ProtocolReply {
  const said = fresh.filter(isFromModel);
  const questions = (interrupts ?? []).map(({ value }) => (typeof value === 'string' ? value : JSON.stringify(value)));
  const calls = said.flatMap(readCalls).map(toolCallIn);
  return {
    text: joinTexts([...said.map(textIn), ...questions]),
    // Only LangChain's own model messages list their calls.
    tools: said.some(({ type, tool_calls }) => type === 'ai' || Array.isArray(tool_calls)) ? calls : null,
    toolResults: fresh.filter(({ type, role }) => (type ?? role) === 'tool').map(readResult),
    billing: sumBilling(said.map(readStep)),
    cutOff: readCutOff(said.at(-1) ?? {}, interrupts),
    raw: state,
  };
}

/** The Python server hides an error's text in the run's reply, and keeps it with the task in the thread's state. */
function explainError(error: unknown, { tasks }: JsonObject, call: Call): Fault {
  const { message } = asObject(error);
  const told = message === HIDDEN_ERROR && asObjects(tasks).find((task) => task.error)?.error;
  // The JavaScript server puts the graph's error, as JSON text, inside one of its own.
  return call.reportedError(told || (parseJson(asString(message)) ?? error));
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
  open({ url, assistant_id }, _id, prior = []) {
    const types = { user: 'human', assistant: 'ai', system: 'system' };
    let unsent = prior.map(({ role, content }) => ({ type: types[role], content, id: randomUUID() }));
    let thread: string | undefined;
    let questionId: string | undefined;
    let interrupts: JsonObject[] | undefined;
    const seen = new Set<unknown>();

    /** What follows the question, or the last human message in a graph that rewrites its thread, and is new. */
    function takeFresh(messages: JsonObject[], question: string | undefined): JsonObject[] {
      const byId = messages.findLastIndex((message) => message.id === questionId);
      const asked = byId < 0 ? messages.findLastIndex(isFromUser) : byId;
      // All that follows this turn's own question is new, even under an id that was used before.
      if (question !== undefined && (byId >= 0 || textIn(messages[asked] ?? {}) === question)) seen.clear();
      const after = messages.slice(asked + 1);
      const keys = after.map((message, index) => message.id ?? `${questionId} ${index}`);
      const fresh = after.filter((_, index) => !seen.has(keys[index]));
      for (const key of keys) seen.add(key);
      return fresh;
    }

    return {
      async ask({ input = '', files = [], body, call }) {
        if (thread === undefined) {
          const created = await call.json({ url: joinUrl(url, '/threads'), body: {}, harmless: true });
          const threadId = asString(asObject(created).thread_id);
          if (threadId === '') throw call.badReply("made no thread. Set agent.url to the LangGraph server's base URL.");
          thread = `/threads/${encodeURIComponent(threadId)}`;
        }
        const resumes = interrupts !== undefined && interrupts.length > 0;
        if (!resumes) questionId = randomUUID();
        const messages = [
          ...unsent,
          { type: 'human', content: withFiles(input, files, toLangChainPart), id: questionId },
        ];
        const turn = resumes
          ? { input: undefined, command: { resume: resumeWith(input, interrupts ?? []) } }
          : { input: { messages, ...asObject(body.input) } };
        // Without `on_disconnect`, a run that timed out would go on spending.
        const request = { assistant_id, on_disconnect: 'cancel', ...body, ...turn };
        const result = await call.json({ url: joinUrl(url, `${thread}/runs/wait`), body: request }).catch((fault) => {
          if (!(fault instanceof Fault && [404, 422].includes(fault.details.status ?? 0))) throw fault;
          const fix = "Check agent.assistant_id, which is a graph's name or an assistant's id, and agent.body.";
          throw call.badReply(`refused the run (HTTP ${fault.details.status}). ${fix}`);
        });
        unsent = [];
        if (!isObject(result)) throw call.badReply('ended its run with no state. See its logs.');
        const { __error__: error, __interrupt__: stops } = result;
        if (error) {
          // The run's error stands even if the thread cannot be read.
          const saved = asObject(await call.json({ url: joinUrl(url, `${thread}/state`) }).catch(() => undefined));
          const before = asObjects(asObject(saved.values).messages ?? result.messages);
          const { tools, billing } = toReply({}, takeFresh(before, resumes ? undefined : input), undefined);
          const fault = explainError(error, saved, call);
          const tools_called = (tools ?? []).map(({ name, args }) => ({ name, args }));
          fault.details.partial = { actual_output: '', tools_called, retrieval_context: null };
          if (billing.usage) fault.details.billing = billing;
          throw fault;
        }

        let state = result;
        interrupts = Array.isArray(stops) ? asObjects(stops) : undefined;
        if (interrupts && !('messages' in result)) {
          const saved = await call.json({ url: joinUrl(url, `${thread}/state`) });
          state = { ...asObject(asObject(saved).values), ...result };
        }
        return toReply(state, takeFresh(asObjects(state.messages), resumes ? undefined : input), interrupts);
      },
    };
  },
};
