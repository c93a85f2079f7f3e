import type { AgentSettings, ReplyPaths } from '../config/settings/agent.js';
import type { ToolCall } from '../core/attempt.js';
import type { Billing } from '../core/credits.js';
import { Fault } from '../core/errors.js';
import { asObject, asString, isFilled, isObject, type JsonObject, parseJson } from '../core/json.js';
import type { Call } from '../io/http/call.js';
import { itemsAt, pathsWithText, valuesAt } from '../io/http/json-path.js';
import { splitReasoning } from '../text/reasoning.js';
import type { CallLog } from './call-log.js';
import { costInHeader, readAmount, readUsage } from './protocols/billing.js';
import { isReasoningPart, joinTexts } from './protocols/content.js';
import type { Protocol, ProtocolReply, ToolResult } from './protocols/protocol.js';
import { readListedCall, readToolItems } from './protocols/tool-calls.js';
import { joinCalls, type Trace } from './traces/trace.js';

export const HTTP_ANSWER = '$.answer';

/** Where a reply came from, which words its faults. */
export type ReplySource = Pick<Call, 'isStream' | 'headers' | 'status' | 'received' | 'badReply' | 'reportedError'>;

export interface Reading {
  /** A fault is handed back, not thrown, so that the reply's cost and tool calls are still booked. */
  answer: string | Fault;
  otherText?: string;
  tools: ToolCall[] | null;
  retrieved: string[] | null;
  billing: Billing;
  conversationId: unknown;
}

/** A reply as its protocol read it, overridden by the `reply` paths of the settings and added to by its trace. */
export function readReply(
  reply: ProtocolReply,
  settings: AgentSettings,
  call: ReplySource,
  log: CallLog,
  trace?: Trace,
): Reading {
  const isEvents = call.isStream && Array.isArray(reply.raw);
  const written = settings.protocol === 'http' ? { answer: HTTP_ANSWER, ...settings.reply } : settings.reply;
  const paths = isEvents ? inEachEvent(written) : written;
  const at = (path: string | undefined): unknown[] => (path === undefined ? [] : valuesAt(reply.raw, path));

  const error = at(paths.error).find(isFilled);
  if (error !== undefined) throw call.reportedError(error);

  const billing = billingAt(reply.billing, paths, at, isEvents);
  billing.cost ??= paths.cost === undefined ? costInHeader(call) : undefined;
  if (!billing.usage) Object.assign(billing, trace?.billing);
  const mapped = paths.tools === undefined ? undefined : toolsAt(reply.raw, paths.tools);
  const own = {
    tools: (mapped ?? reply).tools ?? (settings.omits_empty_tools ? [] : null),
    toolResults: (mapped?.toolResults?.length ? mapped : reply).toolResults,
  };
  const { tools: sent, toolResults = [] } = trace ? joinCalls(own, trace, log) : own;
  const nameless = sent?.find(({ name }) => name === '');
  if (nameless) {
    const fix = mapped ? 'Point agent.reply.tools at the calls or their names.' : 'See its logs.';
    throw call.badReply(`sent a tool call with no name that can be read. ${fix}`, nameless.args, billing);
  }
  const { calls, results } = charging(billing, () => log.addTurn(sent ?? [], toolResults));
  const tools = sent && calls;
  const chunks = paths.retrieved === undefined ? undefined : itemsAt(reply.raw, paths.retrieved);
  const isMapped = paths.answer !== undefined && written.answer !== '$';
  const text = isMapped ? (textAt(at(paths.answer), isEvents ? '' : '\n') ?? dataAt(at(paths.answer))) : reply.text;
  // A reply that only asks for tools has no text, but a mistyped path must not pass for that.
  const asksOnlyForTools = (): boolean =>
    Boolean(tools?.length) && (!isMapped || at(paths.answer).includes(null) || !hasOtherText(reply, paths));
  const { answer, unpaired } = splitReasoning(text ?? '');
  return {
    answer: text === undefined && !asksOnlyForTools() ? noAnswer(reply.raw, written.answer, call) : answer,
    otherText: joinTexts([reply.otherText, unpaired]) || undefined,
    tools,
    retrieved:
      chunks === undefined
        ? retrievedBy(settings.retrieval_tools, tools, results, reply.retrieved ?? trace?.documents)
        : chunks && readChunks(chunks),
    billing,
    conversationId: at(paths.conversation_id).findLast(isFilled),
  };
}

/** A reply is paid for although `tool_error` ran away on it. */
function charging<Result>(billing: Billing, read: () => Result): Result {
  try {
    return read();
  } catch (fault) {
    if (fault instanceof Fault) fault.details.billing = billing;
    throw fault;
  }
}

/** The calls, if only by name, that a reply had shown when it failed. The agent may have made them all the same. */
export function callsBeforeFault(
  call: ReplySource,
  protocol: Pick<Protocol, 'toolNamesIn'>,
  { reply }: AgentSettings,
): ToolCall[] {
  const received = call.received.map(parseJson).filter((data) => data !== undefined);
  const path = call.isStream ? inEachEvent(reply).tools : reply.tools;
  const mapped = path === undefined ? [] : (itemsAt(call.isStream ? received : (received.at(-1) ?? {}), path) ?? []);
  const own = received.flatMap((data) => protocol.toolNamesIn?.(asObject(data)) ?? []);
  const whole = mapped.map(readListedCall).map(({ id: _, ...call }) => call);
  const named = [...new Set(own.map(asString))].map((name) => ({ name, args: {}, args_hidden: true as const }));
  return [...named.filter(({ name }) => !whole.some((call) => call.name === name)), ...whole].filter(
    ({ name }) => name,
  );
}

/** In a stream, `$.name` is read from each event, and `$[…]` from the list of them. */
const inEvents = (path: string): string => path.replace(/^\$(?=\.\w)/, () => '$[*]');

const inEachEvent = (paths: ReplyPaths): ReplyPaths =>
  Object.fromEntries(Object.entries(paths).map(([key, path]) => [key, path && inEvents(path)]));

/** The answer that a list of events holds at a `reply` path. */
export const answerInEvents = (events: unknown[], path: string): string | undefined =>
  textAt(valuesAt(events, inEvents(path)), '');

function textAt(found: unknown[], separator: string): string | undefined {
  const parts = found
    .flat()
    .filter((part) => part !== null)
    .map((part) => (isReasoningPart(part) ? '' : part))
    .map((part) => (asObject(part).type === 'text' ? asObject(part).text : part));
  return parts.length > 0 && parts.every((part) => typeof part !== 'object') ? parts.join(separator) : undefined;
}

/** A structured answer, as JSON text. A chat message or its parts are no answer: the path has stopped short of it. */
function dataAt(found: unknown[]): string | undefined {
  const [value, ...more] = found.filter((one) => one !== null);
  const items = [value].flat();
  const isMessage = (item: JsonObject): boolean => 'role' in item && ('content' in item || 'parts' in item);
  const isPart = (item: JsonObject): boolean => Array.isArray(value) && PART_TYPE.test(asString(item.type));
  const isData = (item: unknown): boolean =>
    isObject(item) && Object.keys(item).length > 0 && !isMessage(item) && !isPart(item);
  return more.length === 0 && items.length > 0 && items.every(isData) ? JSON.stringify(value) : undefined;
}

const PART_TYPE = /text|tool|function|thinking|reasoning|image/;
const ANSWER_KEY = /\.(answer|text|content|message|output|reply|response|result)$/;

function hasOtherText({ raw }: ProtocolReply, paths: ReplyPaths): boolean {
  const toolsField = /^\$[\w.]*/.exec(paths.tools ?? '')?.[0] ?? '$.tool_calls';
  return pathsWithText(raw).some((path) => ANSWER_KEY.test(path) && !path.startsWith(toolsField));
}

function noAnswer(raw: unknown, path: string | undefined, call: ReplySource): Fault {
  const paths = pathsWithText(raw);
  const fix =
    paths.length > 0
      ? `Set agent.reply.answer to one of the paths that hold text: ${paths.join(', ')}.`
      : 'Its reply holds no text at all: check agent.url and agent.body.';
  return call.badReply(
    `sent no text ${path === undefined ? 'where its protocol has the answer' : `at ${path}`}. ${fix}`,
  );
}

function toolsAt(raw: unknown, path: string): Pick<ProtocolReply, 'tools' | 'toolResults'> {
  const items = itemsAt(raw, path);
  return items ? readToolItems(items) : { tools: null };
}

function retrievedBy(
  names: string[],
  tools: ToolCall[] | null,
  results: ToolResult[],
  reported: string[] | null | undefined,
): string[] | null {
  const fetched = results
    .filter(({ name = '', documents }) => names.includes(name) && documents !== null)
    .map(({ result, failed, documents }) => (failed ? [] : (documents ?? result)));
  if (fetched.length > 0) return [...(reported ?? []), ...fetched.flatMap(readResultChunks)];
  const fetchedNothing = names.length > 0 && tools !== null && !tools.some(({ name }) => names.includes(name));
  return reported ?? (fetchedNothing ? [] : null);
}

function billingAt(own: Billing, paths: ReplyPaths, at: (path: string) => unknown[], isEvents: boolean): Billing {
  // Steps add up, while a stream repeats its running total.
  function amountAt(path: string | undefined, otherwise: number | undefined): number | undefined {
    if (path === undefined) return otherwise;
    const amounts = at(path).flatMap((value) => readAmount(value) ?? []);
    return isEvents || amounts.length === 0 ? amounts.at(-1) : amounts.reduce((sum, amount) => sum + amount);
  }
  const usage = readUsage({
    ...(paths.input_tokens === undefined && own.usage),
    input_tokens: amountAt(paths.input_tokens, own.usage?.input_tokens),
    output_tokens: amountAt(paths.output_tokens, own.usage?.output_tokens),
  });
  return { model: own.model, cost: amountAt(paths.cost, own.cost), usage };
}

const TEXT_KEYS = ['text', 'content', 'page_content', 'pageContent', 'chunk', 'snippet'];
const LIST_KEYS = ['results', 'documents', 'chunks', 'sources', 'matches', 'content'];

/** The texts in a list of chunks or in a tool's result. An object of no known shape is one chunk, as JSON. */
export function readChunks(value: unknown): string[] {
  if (value === null || value === undefined || value === '') return [];
  if (Array.isArray(value)) return value.flatMap(readChunks);
  if (!isObject(value)) return [String(value)];
  const inner =
    TEXT_KEYS.map((key) => value[key]).find((text) => typeof text === 'string') ??
    LIST_KEYS.map((key) => value[key]).find(Array.isArray);
  return inner === undefined ? [JSON.stringify(value)] : readChunks(inner);
}

/** Most frameworks hand a tool's result on as JSON text. */
function readResultChunks(result: unknown): string[] {
  const parsed = typeof result === 'string' ? parseJson(result) : undefined;
  return readChunks(typeof parsed === 'object' || typeof parsed === 'string' ? parsed : result);
}
