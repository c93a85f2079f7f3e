import type { Billing, Usage } from '../../core/credits.js';
import {
  asNumber,
  asObject,
  asObjects,
  asString,
  isFilled,
  isObject,
  type JsonObject,
  parseJson,
} from '../../core/json.js';
import type { Span } from './otlp.js';

// The names that the GenAI conventions, OpenInference, the AI SDK and a few frameworks give to the same things.

const TOOL_NAME = ['gen_ai.tool.name', 'ai.toolCall.name', 'tool.name', 'traceloop.entity.name'];
const CALL_ID = ['gen_ai.tool.call.id', 'ai.toolCall.id', 'tool.id', 'tool_call.id'];
const ARGUMENTS = [
  ...['gen_ai.tool.call.arguments', 'ai.toolCall.args', 'input.value', 'tool_arguments'],
  ...['gcp.vertex.agent.tool_call_args', 'traceloop.entity.input'],
];
const RESULT = [
  ...['gen_ai.tool.call.result', 'ai.toolCall.result', 'output.value', 'tool_response'],
  ...['gcp.vertex.agent.tool_response', 'traceloop.entity.output'],
];
const MODEL = ['gen_ai.response.model', 'gen_ai.request.model', 'llm.model_name'];
const TOKENS: Record<keyof Usage, string[]> = {
  input_tokens: ['gen_ai.usage.input_tokens', 'gen_ai.usage.prompt_tokens', 'llm.token_count.prompt'],
  output_tokens: ['gen_ai.usage.output_tokens', 'gen_ai.usage.completion_tokens', 'llm.token_count.completion'],
  cache_read_tokens: ['gen_ai.usage.cache_read.input_tokens', 'llm.token_count.prompt_details.cache_read'],
  cache_write_tokens: [
    'gen_ai.usage.cache_creation.input_tokens',
    'gen_ai.usage.cache_write.input_tokens',
    'llm.token_count.prompt_details.cache_write',
  ],
};
const DOCUMENT = /^retrieval\.documents\.\d+\.document\.content$/;
const REQUESTED_ARGUMENTS = /^llm\.output_messages\..*\.tool_call\.function\.arguments$/;
/** What OpenInference and Logfire put in the place of a value, or of a part of one. */
const HIDDEN = /__REDACTED__|\[Scrubbed due to /;

export interface TracedCall {
  id: string;
  name: string;
  /** Undefined when they are hidden, and so is `result`. */
  args: unknown;
  result: unknown;
  failed: boolean;
}

const pick = ({ attributes }: Span, keys: string[]): unknown =>
  keys.map((key) => attributes[key]).find((value) => value !== undefined && value !== null);

/** What the span stands for, in the lower-case word of whichever convention it follows. */
const readKind = (span: Span): string =>
  asString(pick(span, ['gen_ai.operation.name', 'openinference.span.kind', 'traceloop.span.kind'])).toLowerCase();

const isHidden = (value: unknown): boolean => value === undefined || HIDDEN.test(JSON.stringify(value));
const parseText = (value: unknown): unknown => (typeof value === 'string' ? (parseJson(value) ?? value) : value);

/** Whether it comes from the instrumentation of an agent or a model. */
export const isAgentSpan = ({ attributes }: Span): boolean =>
  Object.keys(attributes).some((key) => /^(gen_ai|openinference|ai|llm|traceloop)\./.test(key));

/** Whether it comes from a web server, or from the worker that calls `agent.run`. */
export const isEntrySpan = (span: Span): boolean =>
  pick(span, ['http.request.method', 'http.method', 'agent_gate.function']) !== undefined;

export function isToolSpan(span: Span): boolean {
  const kind = readKind(span);
  const isNamed = pick(span, ['gen_ai.tool.name', 'ai.toolCall.name']) !== undefined;
  return kind === 'execute_tool' || kind === 'tool' || (kind === '' && isNamed);
}

/** The calls in the order of the spans. */
export function readCalls(spans: Span[]): TracedCall[] {
  const calls: TracedCall[] = [];
  const seen = new Map<string, { span: Span; call: TracedCall }>();
  const loneArguments = indexLoneArguments(spans);
  for (const span of spans.filter(isToolSpan)) {
    const call = readCall(span, loneArguments);
    // ADK adds this span for calls that ran side by side.
    if (call.name === '(merged tools)') continue;
    // Two instrumentations may watch one call. An id alone does not tell, since some providers reuse theirs.
    const [outer, namesake] = [seen.get(span.parentId), seen.get(call.id)];
    const isWrapped = outer && (call.id === span.id || outer.call.id === outer.span.id || outer.call.id === call.id);
    const first = isWrapped ? outer : namesake && span.start <= namesake.span.end ? namesake : undefined;
    if (first?.call.name === call.name) {
      first.call.args ??= call.args;
      first.call.result ??= call.result;
      first.call.failed ||= call.failed;
      // An MCP call has a third span, the server's, inside this one.
      seen.set(span.id, first);
    } else {
      calls.push(call);
      seen.set(span.id, { span, call }).set(call.id, { span, call });
    }
  }
  return calls;
}

/**
 * OpenInference records a LangChain tool's only argument without its name, if it is text. The model's span has the name,
 * so this gives the arguments that the model asked for by tool and text.
 */
function indexLoneArguments(spans: Span[]): Map<string, unknown> {
  const entries = spans.flatMap(({ attributes }) =>
    Object.keys(attributes)
      .filter((key) => REQUESTED_ARGUMENTS.test(key))
      .map((key): [string, unknown] => {
        const args = asObject(parseText(attributes[key]));
        return [JSON.stringify([attributes[key.replace(/arguments$/, 'name')], ...Object.values(args)]), args];
      }),
  );
  return new Map(entries);
}

function readCall(span: Span, loneArguments: Map<string, unknown>): TracedCall {
  const [sent, returned] = [pick(span, ARGUMENTS), pick(span, RESULT)];
  // With content capture off, ADK writes an empty object for both.
  const isBlanked = sent === '{}' && span.attributes['gcp.vertex.agent.tool_response'] === '{}';
  const name = asString(pick(span, TOOL_NAME)) || span.name.replace(/^execute_tool /, '');
  const args = loneArguments.get(JSON.stringify([name, sent])) ?? unwrapArguments(parseText(sent));
  const { content, tool_call_id, status } = unwrapResult(returned);
  return {
    id: asString(pick(span, CALL_ID) ?? tool_call_id) || span.id,
    name,
    // What is no object was cut by a length limit, or written without the names of the arguments.
    args: isBlanked || isHidden(sent) || !isObject(args) ? undefined : args,
    result: isBlanked || isHidden(returned) ? span.error || undefined : content,
    failed: span.error !== undefined || isFilled(span.attributes['error.type']) || status === 'error',
  };
}

/** OpenLLMetry records the whole Python call, or LangChain's callback, around the arguments. */
function unwrapArguments(args: unknown): unknown {
  const wrapper = asObject(args);
  if ('input_str' in wrapper) return wrapper.inputs ?? parseText(wrapper.input_str);
  if (!Array.isArray(wrapper.args) || !('kwargs' in wrapper)) return args;
  return wrapper.args.length === 0 ? wrapper.kwargs : undefined;
}

/** LangChain's instrumentations record its tool message around the result. */
function unwrapResult(result: unknown): JsonObject {
  const wrapper = asObject(parseText(result));
  if ('output' in wrapper && 'kwargs' in wrapper) return unwrapResult(wrapper.output);
  const message = [wrapper.data, wrapper.kwargs, wrapper]
    .map(asObject)
    .find((one) => 'tool_call_id' in one && 'content' in one);
  return message ?? { content: result };
}

/** The documents of the retriever spans. Null when there is no such span, or when one does not show its texts. */
export function readDocuments(spans: Span[]): string[] | null {
  const retrievals = spans.filter((span) => /^(retriever|retrieval|vector_db_retrieve)$/.test(readKind(span)));
  const texts = retrievals.flatMap(listTexts);
  const isWhole = retrievals.length > 0 && !retrievals.some(({ isCut }) => isCut) && !texts.some(isHidden);
  return isWhole ? texts.map(asString) : null;
}

function listTexts(span: Span): unknown[] {
  const { attributes } = span;
  if ('openinference.span.kind' in attributes)
    return Object.entries(attributes).flatMap(([key, text]) => (DOCUMENT.test(key) ? [text] : []));
  const output = parseText(pick(span, ['gen_ai.retrieval.documents', 'traceloop.entity.output']));
  const documents = Array.isArray(output) ? output : asObject(output).documents;
  const readText = ({ content, text, page_content }: JsonObject): unknown => content ?? text ?? page_content;
  return Array.isArray(documents) ? asObjects(documents).map(readText) : [undefined];
}

/** The tokens of the model calls. An agent's span, or a wrapper around a call, would count them a second time. */
export function sumTokens(spans: Span[]): Billing {
  const counted = spans.filter(
    (span) => pick(span, TOKENS.input_tokens) !== undefined && !/agent|chain|workflow|embedding/.test(readKind(span)),
  );
  const wrappers = new Set(counted.map(({ parentId }) => parentId));
  const calls = counted.filter(({ id }) => !wrappers.has(id));
  if (calls.length === 0) return {};
  const sum = (keys: string[]): number =>
    calls.reduce((total, span) => total + Math.max(0, asNumber(pick(span, keys)) ?? 0), 0);
  const [model, ...others] = new Set(calls.map((span) => asString(pick(span, MODEL))));
  return {
    usage: {
      input_tokens: sum(TOKENS.input_tokens),
      output_tokens: sum(TOKENS.output_tokens),
      cache_read_tokens: sum(TOKENS.cache_read_tokens),
      cache_write_tokens: sum(TOKENS.cache_write_tokens),
    },
    // One model's price would be wrong for another's tokens.
    model: others.length === 0 ? model || undefined : undefined,
  };
}
