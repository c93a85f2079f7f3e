import { asObject, asObjects, asString, isFilled, isObject, type JsonObject, parseJson } from '../../core/json.js';
import type { Call } from '../../io/http/call.js';
import { joinUrl } from '../../io/http/redirects.js';
import type { Response } from '../../io/http/response.js';
import { readBilling, readUsage } from './billing.js';
import { textOfContent } from './content.js';
import { toCutOff } from './cut-off.js';
import { toChatPart, withFiles } from './files.js';
import { withPreamble } from './preamble.js';
import type { Endpoint, Protocol, ProtocolReply } from './protocol.js';
import { leaveWaiting, NOT_RUN, toolCallIn } from './tool-calls.js';

const firstChoice = (completion: JsonObject): JsonObject =>
  asObjects(completion.choices).find(({ index }) => !index) ?? {};
const withoutNulls = (object: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => value !== null));

function refuseError(completion: JsonObject, call: Call): void {
  const choice = firstChoice(completion);
  const error = [completion.error, choice.error].find(isFilled);
  if (error !== undefined) throw call.reportedError(error);
  if (choice.finish_reason === 'error' || choice.finish_reason === 'insufficient_system_resource')
    throw call.reportedError({ type: 'server_error', finish_reason: choice.finish_reason });
}

/** Gemini numbers all its calls alike and may give no id, so another id, or a name out of turn, also starts a call. */
function continues(open: JsonObject, piece: JsonObject): boolean {
  if (open.index !== piece.index || (piece.id && open.id && piece.id !== open.id)) return false;
  const [known, more] = [asObject(open.function), asObject(piece.function)];
  if (!known.name || !more.name) return true;
  return known.name === more.name && !(more.arguments && isObject(parseJson(asString(known.arguments))));
}

function addToolPiece(calls: JsonObject[], piece: JsonObject): void {
  const open = calls.findLast((other) => continues(other, piece));
  if (open === undefined) return void calls.push(piece);
  const [known, more] = [asObject(open.function), asObject(piece.function)];
  open.id ||= piece.id;
  open.function = { name: known.name || more.name, arguments: asString(known.arguments) + asString(more.arguments) };
}

/** Puts a stream together as the completion that it stands for, so that the same `reply` paths read both. */
async function assemble(response: Response, call: Call): Promise<JsonObject> {
  let completion: JsonObject = {};
  let message: JsonObject = {};
  let finish_reason: unknown;
  let done = false;
  const calls: JsonObject[] = [];
  for await (const { event, data } of response.events()) {
    done = data === '[DONE]';
    if (done) break;
    if (event === 'error') throw call.reportedError(data);
    if (!isObject(data)) throw call.badReply('sent an event that is not JSON. See its logs.', data, {});
    refuseError(data, call);
    const choice = firstChoice(data);
    const { content, refusal, tool_calls, function_call, ...rest } = withoutNulls(asObject(choice.delta));
    completion = { ...completion, ...withoutNulls(data) };
    message = { ...message, ...rest };
    if (content !== undefined) message.content = asString(message.content) + (textOfContent(content) ?? '');
    if (refusal !== undefined) message.refusal = asString(message.refusal) + asString(refusal);
    for (const piece of asObjects(tool_calls)) addToolPiece(calls, piece);
    if (function_call) addToolPiece(calls, { function: function_call });
    finish_reason = choice.finish_reason || finish_reason;
  }
  if (!done && !finish_reason) throw call.cutShort('a finish_reason or [DONE]', asString(message.content));
  const tool_calls = calls.map(({ index: _, ...rest }) => ({ type: 'function', ...rest }));
  return { ...completion, choices: [{ index: 0, message: { ...message, tool_calls }, finish_reason }] };
}

function read(completion: JsonObject, call: Call): ProtocolReply {
  refuseError(completion, call);
  const choice = firstChoice(completion);
  const message = asObject(choice.message);
  const usage = asObject(completion.usage);
  const cache = asObject(usage.prompt_tokens_details);
  const counts = readUsage({
    input_tokens: usage.prompt_tokens,
    output_tokens: usage.completion_tokens,
    total_tokens: usage.total_tokens,
    cache_read_tokens: cache.cached_tokens,
    cache_write_tokens: cache.cache_write_tokens,
  });
  const tools = [message.tool_calls ?? [], message.function_call ?? []].flat().map(toolCallIn);
  const hasReasoned = isFilled(message.reasoning_content ?? message.reasoning);
  const content = message.content ?? asObject(message.audio).transcript ?? (hasReasoned ? '' : undefined);
  return {
    text: asString(message.refusal) || textOfContent(content),
    tools: isObject(choice.message) ? tools : null,
    billing: readBilling(completion, counts, call),
    cutOff: toCutOff(choice.finish_reason),
    raw: completion,
  };
}

/** The reply as history. Thinking models want their reasoning back beside their tool calls. */
function toHistory(completion: JsonObject, text: string): JsonObject[] {
  const { tool_calls, reasoning_content, reasoning_details } = asObject(firstChoice(completion).message);
  const calls = asObjects(tool_calls).filter(({ id }) => id);
  if (calls.length === 0) return [{ role: 'assistant', content: text }];
  return [
    { role: 'assistant', content: text || null, tool_calls: calls, reasoning_content, reasoning_details },
    ...calls.map(({ id }) => ({ role: 'tool', tool_call_id: id, content: NOT_RUN })),
  ];
}

export const openAiChat: Protocol<Endpoint> = {
  toolNamesIn(data) {
    const { delta, message } = firstChoice(data);
    const { tool_calls, function_call } = asObject(delta ?? message);
    return [...asObjects(tool_calls), function_call].map((item) => toolCallIn(item).name);
  },
  open({ url, model, stream, body: written }, _id, prior = []) {
    const history: JsonObject[] = prior.map((message) => ({ ...message }));
    return {
      async ask({ input, files = [], body, call }) {
        const question = input === undefined ? [] : [{ role: 'user', content: withFiles(input, files, toChatPart) }];
        const messages = withPreamble(written?.messages, body.messages, [...history, ...question]);
        const streaming = (stream || body.stream === true) && { stream: true, stream_options: { include_usage: true } };
        const response = await call.send({
          url: joinUrl(url, '/chat/completions'),
          body: { model, ...streaming, ...body, messages },
        });
        const completion = response.isStream ? await assemble(response, call) : asObject(await response.json());
        const reply = read(completion, call);
        const [said = {}, ...results] = toHistory(completion, reply.text ?? '');
        history.push(...question, said, ...results);
        const calls = asObjects(said.tool_calls).map(toolCallIn);
        return { ...reply, waiting: calls.map((one, index) => leaveWaiting(one, results[index] ?? {}, 'content')) };
      },
    };
  },
};
