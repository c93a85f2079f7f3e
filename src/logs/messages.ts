import { asObject, asString, isContainer, isObject, type JsonObject, parseJson } from '../core/json.js';

// Chat messages as tools and frameworks save them. Any value may be missing or have another shape.

export interface LoggedCall {
  id?: string;
  name: string;
  args: JsonObject;
  result?: unknown;
}

export interface LoggedMessage {
  /** `user`, `assistant`, `system`, `tool`, `staff` for a person who answers, or whatever else is written. */
  role: string;
  text: string | undefined;
  calls: LoggedCall[];
  results: { id?: string; result: unknown }[];
  /** It held an image, a file or audio. */
  hasMedia: boolean;
}

const ROLES = new Map([
  ...['human', 'customer', 'client', 'contact', 'end-user', 'end_user', 'lead'].map((role) => [role, 'user'] as const),
  ...['ai', 'model', 'bot', 'agent', 'gpt', 'chatbot', 'function_call'].map((role) => [role, 'assistant'] as const),
  ...['function', 'function_call_output'].map((role) => [role, 'tool'] as const),
  ...['developer', 'reasoning'].map((role) => [role, 'system'] as const),
]);

export const isKnownRole = (role: string): boolean => /^(user|assistant|system|tool|staff)$/.test(role);

export function createMessage(role: string, text: string | undefined, hasMedia = false): LoggedMessage {
  return { role, text, hasMedia, calls: [], results: [] };
}

/** The list or mapping that a text holds as JSON, or else the value itself. */
export const decode = (value: unknown): unknown =>
  typeof value === 'string' && /^\s*[[{"]/.test(value) ? (parseJson(value) ?? value) : value;

export function toList(value: unknown): unknown[] {
  const list = decode(value);
  return Array.isArray(list) ? list : list === undefined || list === null || list === '' ? [] : [list];
}

function toText(value: unknown): string | undefined {
  const text = isContainer(value) ? JSON.stringify(value) : String(value ?? '');
  return text.trim() === '' ? undefined : text;
}

/** LangChain saves a message as a pair, inside `data`, or as a constructor's name and arguments. */
function unwrap(value: unknown): JsonObject {
  if (Array.isArray(value)) return { role: value[0], content: value[1] };
  const message = asObject(decode(value));
  if (isObject(message.kwargs))
    return { ...message.kwargs, role: String(toList(message.id).at(-1)).replace(/Message(Chunk)?$/, '') };
  const inner = isObject(message.data) ? message.data : message.message;
  if (isObject(inner)) return { ...inner, ...message };
  // OpenAI evals marks its few-shot examples by name.
  const example = /^example_(user|assistant)$/.exec(asString(message.name))?.[1];
  return example ? { ...message, role: example } : message;
}

function readCall(value: unknown): LoggedCall[] {
  if (typeof value === 'string') return [{ name: value.trim(), args: {} }];
  const outer = asObject(asObject(value).tool_call ?? value);
  const call = isObject(outer.function) ? outer.function : outer;
  const name = asString(call.name ?? call.tool_name ?? call.toolName ?? call.tool).trim();
  const args = asObject(decode(call.args ?? call.arguments ?? call.input));
  return name ? [{ id: toText(outer.call_id ?? outer.toolCallId ?? outer.id), name, args }] : [];
}

export const readCalls = (value: unknown): LoggedCall[] => toList(value).flatMap(readCall);

/** A message whose content is text or parts. */
export function readMessage(value: unknown): LoggedMessage {
  const message = unwrap(value);
  const written = String(message.role ?? message.Role ?? message.from ?? message.sender ?? message.type)
    .trim()
    .toLowerCase();
  const content =
    message.content ?? message.Content ?? message.parts ?? message.contents ?? message.text ?? message.value;
  const read = createMessage(ROLES.get(written) ?? written, undefined);
  read.calls = readCalls(message.tool_calls ?? message.toolCalls ?? message.function_call);
  if (written === 'function_call') read.calls.push(...readCall(message));
  const texts: string[] = [];
  for (const item of Array.isArray(content) ? content : [content]) {
    const part: JsonObject = isObject(item) ? asObject(item.message_content ?? item) : { text: item };
    const type = asString(part.type);
    if (/^tool[_-](use|call)$/.test(type)) read.calls.push(...readCall(part));
    else if (/^tool[_-](result|call_response)$/.test(type)) {
      const id = toText(part.tool_use_id ?? part.toolCallId ?? part.id);
      read.results.push({ id, result: decode(part.content ?? part.response ?? part.output ?? part.result) });
    } else if (/image|file|audio|document|video|blob|uri/.test(type)) read.hasMedia = true;
    else if (!/reasoning|thinking/.test(type)) texts.push(toText(part.text ?? part.content) ?? '');
  }
  read.text = texts.filter(Boolean).join('\n') || undefined;
  if (read.results.length > 0 && read.text === undefined) read.role = 'tool';
  else if (read.role === 'tool')
    read.results.push({
      id: toText(message.tool_call_id ?? message.call_id),
      result: decode(read.text ?? message.output),
    });
  return read;
}

const TEXT_KEYS = {
  user: ['input', 'question', 'query', 'prompt', 'message', 'user_input', 'user_message', 'text', 'content'],
  assistant: ['output', 'answer', 'response', 'reply', 'result', 'completion', 'message', 'text', 'content'],
};
/** Where a function's arguments, or a model's reply, hold the messages. */
const WRAPPERS = ['messages', 'choices', 'generations', 'kwargs', 'args', 'inputs', 'outputs'];

/** Whatever an application logged as its input or output: text, a message, messages, or those inside a mapping. */
export function findMessages(logged: unknown, role: 'user' | 'assistant', depth = 0): LoggedMessage[] {
  const value = decode(logged);
  if (typeof value === 'string') return value.trim() === '' ? [] : [createMessage(role, value)];
  if (depth > 6) return [];
  if (Array.isArray(value) && !(value.length === 2 && /^(user|human|ai|assistant|system)$/.test(asString(value[0]))))
    return value.flatMap((item) => findMessages(item, role, depth + 1));
  const message = readMessage(value);
  if (isKnownRole(message.role)) return [message];
  const mapping = asObject(value);
  // Where only one value is text, that is the text, under whatever name.
  const texts = Object.values(mapping).filter((item) => typeof item === 'string');
  const places = [...WRAPPERS, ...TEXT_KEYS[role]].map((key) => mapping[key]);
  for (const inner of texts.length === 1 ? [...places, ...texts] : places) {
    const found = inner ? findMessages(inner, role, depth + 1) : [];
    if (found.length > 0) return found;
  }
  return [];
}

/** The names in a request's `tools`, in any provider's shape. */
export const listToolNames = (tools: unknown): string[] =>
  readCalls(toList(tools).map(decode).filter(isObject)).map(({ name }) => name);
