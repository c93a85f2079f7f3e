import { asObject, asString, isFilled, isObject, type JsonObject, parseJson } from '../../core/json.js';
import type { ProtocolCall, ToolResult, WaitingCall } from './protocol.js';

/** Arguments sent as JSON text are parsed; none at all are `{}`; other text stays text. */
export function readArguments(value: unknown): unknown {
  if (value === undefined || value === null || value === '') return {};
  return typeof value === 'string' ? (parseJson(value) ?? value) : value;
}

const NAME_KEYS = ['name', 'toolName', 'tool_name', 'tool'];
const ARGUMENT_KEYS = ['args', 'arguments', 'input', 'toolInput', 'tool_input', 'tool_args', 'parameters', 'params'];
const WRAPPER_KEYS = ['function', 'custom', 'functionCall', 'function_call', 'toolUse', 'payload', 'action'];

const ID_KEYS = ['call_id', 'tool_call_id', 'toolCallId', 'tool_use_id', 'id'];
const RESULT_KEYS = ['result', 'output', 'observation'];

const findValue = (object: JsonObject, keys: string[]): unknown =>
  keys.map((key) => object[key]).find((value) => value !== undefined);
const findWrapped = (object: JsonObject): JsonObject | undefined =>
  WRAPPER_KEYS.map((key) => object[key]).find(isObject);

/** Reads a call in any of the usual shapes. */
function knownCall(value: unknown): ProtocolCall | undefined {
  if (typeof value === 'string') return /^[^\s[{][^\n]*$/.test(value) ? { name: value, args: {} } : undefined;
  if (!isObject(value)) return undefined;
  const id = findValue(value, ID_KEYS);
  const name = NAME_KEYS.map((key) => value[key]).find((name) => typeof name === 'string' && name !== '');
  if (typeof name === 'string') return { id, name, args: readArguments(findValue(value, ARGUMENT_KEYS)) };
  const wrapped = knownCall(findWrapped(value));
  return wrapped && { ...wrapped, id: wrapped.id ?? id };
}

/** A call of no known shape has no name, which makes its reply an error, and keeps all of itself to be quoted. */
export const toolCallIn = (value: unknown): ProtocolCall => knownCall(value) ?? { name: '', args: value };

/** Whether a call says what its arguments were, if only that there were none. */
const hasArguments = (item: unknown): boolean =>
  isObject(item) &&
  (findValue(item, NAME_KEYS) ? findValue(item, ARGUMENT_KEYS) !== undefined : hasArguments(findWrapped(item)));

/** A call at `reply.tools`, where a team may list names alone. */
export function readListedCall(item: unknown): ProtocolCall {
  const call = toolCallIn(item);
  return hasArguments(item) ? call : { ...call, args_hidden: true };
}

const FAILED = /^(error|errored|failed|failure)$/i;
const UNFINISHED = /^(pending|queued|running|in.progress)$/i;

/** The result or the error that some agents put beside a call's name. */
function readOutcome(item: unknown): Pick<ToolResult, 'result' | 'failed'> | undefined {
  if (!isObject(item)) return undefined;
  const { error = item.errorText, status, role, content } = item;
  const result = role === 'tool' ? content : findValue(item, RESULT_KEYS);
  if (isFilled(error)) return { result: error === true ? result : error, failed: true };
  const flag = findValue(item, ['failed', 'is_error', 'isError']);
  const failed = flag === true || findValue(item, ['success', 'ok']) === false || FAILED.test(asString(status));
  // A typed reply holds `result: null` until the call has ended.
  if (!failed && result === null && UNFINISHED.test(asString(status))) return undefined;
  return result !== undefined || failed || flag === false ? { result, failed } : readOutcome(findWrapped(item));
}

/** The items at `reply.tools`: calls, with or without their results, and results that name only their call's id. */
export function readToolItems(items: unknown[]): { tools: ProtocolCall[]; toolResults: ToolResult[] } {
  const tools: ProtocolCall[] = [];
  const toolResults: ToolResult[] = [];
  for (const item of items) {
    const [call, outcome] = [readListedCall(item), readOutcome(item)];
    const callId = call.name === '' ? findValue(asObject(item), ID_KEYS.slice(0, -1)) : undefined;
    if (outcome === undefined) tools.push(call);
    else if (callId) toolResults.push({ id: callId, ...outcome });
    else {
      // The item itself stands for an id, since its own may be missing or used twice.
      tools.push({ ...call, id: item });
      toolResults.push({ id: item, ...outcome });
    }
  }
  return { tools, toolResults };
}

/** These two read Gemini's parts, which Google's ADK sends on its own server and over A2A. */
export const readFunctionCall = ({ id, name, args }: JsonObject): ProtocolCall => ({
  id,
  name: asString(name),
  args: readArguments(args),
});

export function readFunctionResponse({ id, name, response }: JsonObject): ToolResult {
  // ADK wraps a result that is no object in `{ result }`.
  const isWrapped = Object.keys(asObject(response)).join() === 'result';
  return { id, name: asString(name), result: isWrapped ? asObject(response).result : response };
}

/** A call whose result will be sent as `holder[key]`. */
export const leaveWaiting = (call: ProtocolCall, holder: JsonObject, key: string): WaitingCall => ({
  ...call,
  answer: (result) => void Object.assign(holder, { [key]: result }),
});

/** Sent back for a tool that the model asked its caller to run: the APIs refuse a next turn without a result. */
export const NOT_RUN = 'The tool was not run.';
