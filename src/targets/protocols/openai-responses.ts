import { asObject, asObjects, asString, isFilled, type JsonObject } from '../../core/json.js';
import type { Call } from '../../io/http/call.js';
import { joinUrl } from '../../io/http/redirects.js';
import type { Response } from '../../io/http/response.js';
import { readChunks } from '../reply.js';
import { readBilling, readUsage } from './billing.js';
import { isReasoningPart, joinTexts, textOfContent } from './content.js';
import { toResponsesPart, withFiles } from './files.js';
import { withPreamble } from './preamble.js';
import type { Endpoint, Protocol, ProtocolCall, ProtocolReply, ToolResult } from './protocol.js';
import { leaveWaiting, NOT_RUN, readArguments } from './tool-calls.js';

const CLOSING_EVENTS = ['response.completed', 'response.failed', 'response.incomplete'];

/** The response in a stream's closing event. Some servers do not repeat there what they have streamed. */
async function readLastResponse(response: Response, call: Call): Promise<JsonObject> {
  const done: JsonObject[] = [];
  const begun: JsonObject[] = [];
  let text: string | undefined;
  for await (const { event, data } of response.events()) {
    const { type = event, error, item, delta, response: whole } = asObject(data);
    if (type === 'error' || isFilled(error)) throw call.reportedError(data);
    if (type === 'response.output_text.delta' && typeof delta === 'string') text = (text ?? '') + delta;
    if (type === 'response.output_item.added') begun.push(asObject(item));
    if (type === 'response.output_item.done') done.push(asObject(item));
    if (!CLOSING_EVENTS.includes(asString(type))) continue;
    const { output } = asObject(whole);
    const streamed = [...done, ...begun.filter(isCall).slice(done.filter(isCall).length)];
    const status = asString(type).slice('response.'.length);
    return { status, output_text: text, ...asObject(whole), output: asObjects(output).length > 0 ? output : streamed };
  }
  throw call.cutShort('response.completed', text);
}

const isCall = ({ type }: JsonObject): boolean => asString(type).endsWith('_call') || type === 'mcp_approval_request';

/** A built-in tool has no name but its type's: `web_search_call` is `web_search`. */
function readToolCall(item: JsonObject): ProtocolCall {
  const { type, name, queries, code, action, operation } = item;
  const builtIn = action ?? operation ?? (queries ? { queries } : code ? { code } : undefined);
  return {
    id: item,
    name: asString(name) || asString(type).replace(/_call$/, ''),
    args: readArguments(item.arguments ?? item.input ?? builtIn),
  };
}

function readResults(item: JsonObject, output: JsonObject[]): ToolResult[] {
  const failed = isFilled(item.error) || item.status === 'failed';
  const own = (failed ? item.error : undefined) ?? item.output ?? item.results ?? item.outputs;
  const result = own ?? findResult(item, output)?.output ?? undefined;
  // A function's own status says only that the model has finished asking for it.
  const hasRun = item.status === 'completed' && item.call_id === undefined;
  return result !== undefined || failed || hasRun
    ? [{ id: item, result, failed, documents: result === undefined ? null : undefined }]
    : [];
}

const isMessage = ({ type = 'message' }: JsonObject): boolean => type === 'message';

/** Some servers give the answer only in `output_text`, which OpenAI's own SDKs fill in. */
function readOutput({ output, output_text }: JsonObject): JsonObject[] {
  const items = asObjects(output);
  if (items.some(isMessage) || asString(output_text) === '') return items;
  return [...items, { type: 'message', role: 'assistant', content: output_text }];
}

function read(response: JsonObject, call: Call, hasFileSearch: boolean): ProtocolReply {
  const { status, error } = response;
  if (isFilled(error) || status === 'failed' || status === 'cancelled') throw call.reportedError(error ?? { status });
  if (status === 'queued' || status === 'in_progress')
    throw call.badReply('has not finished its response. Remove background from agent.body.', { status }, {});
  const output = readOutput(response);
  const calls = output.filter(isCall);
  const usage = asObject(response.usage);
  const cache = asObject(usage.input_tokens_details);
  const counts = readUsage({
    input_tokens: usage.input_tokens,
    output_tokens: usage.output_tokens,
    total_tokens: usage.total_tokens,
    cache_read_tokens: cache.cached_tokens,
    cache_write_tokens: cache.cache_write_tokens,
  });
  const searches = calls.filter(({ type, results }) => type === 'file_search_call' && Array.isArray(results));
  const isFiltered = asObject(response.incomplete_details).reason === 'content_filter';
  const messages = output.filter(isMessage);
  const isCommentary = ({ phase }: JsonObject): boolean =>
    phase === 'commentary' && messages.some((message) => message.phase === 'final_answer');
  const join = (some: JsonObject[]): string | undefined => joinTexts(some.map(({ content }) => textOfContent(content)));
  const isOnlyReasoning = output.length > 0 && output.every(isReasoningPart);
  return {
    text: isOnlyReasoning ? '' : join(messages.filter((message) => !isCommentary(message))),
    otherText: join(messages.filter(isCommentary)),
    tools: Array.isArray(response.output) || output.length > 0 ? calls.map(readToolCall) : null,
    toolResults: calls.flatMap((item) => readResults(item, output)),
    retrieved: hasFileSearch || searches.length > 0 ? readChunks(searches.map(({ results }) => results)) : undefined,
    billing: readBilling(response, counts, call),
    cutOff: status === 'incomplete' ? (isFiltered ? 'filter' : 'length') : undefined,
    raw: response,
  };
}

/** An agent that runs its own functions lists their outputs beside the calls. */
const findResult = ({ call_id }: JsonObject, output: JsonObject[]): JsonObject | undefined =>
  output.find((item) => call_id !== undefined && item.call_id === call_id && asString(item.type).endsWith('_output'));

/** What the next turn must start with, for each call that was left to us. */
function answersTo(output: JsonObject[]): JsonObject[] {
  return output.flatMap((item): JsonObject[] => {
    const { type, id, call_id } = item;
    if (type === 'mcp_approval_request')
      return [{ type: 'mcp_approval_response', approval_request_id: id, approve: false }];
    const isOurs = (type === 'function_call' || type === 'custom_tool_call') && !findResult(item, output);
    return isOurs ? [{ type: `${type}_output`, call_id, output: NOT_RUN }] : [];
  });
}

export const openAiResponses: Protocol<Endpoint> = {
  toolNamesIn: ({ item, output, response }) =>
    [asObject(item), ...asObjects(output ?? asObject(response).output)]
      .filter(isCall)
      .map((one) => readToolCall(one).name),
  open({ url, model, stream, body: written }, _id, prior = []) {
    let previous: unknown;
    let unsent: JsonObject[] = prior.map((message) => ({ ...message }));
    return {
      async ask({ input, files = [], body, call }) {
        const content = input === undefined ? [] : [withFiles(input, files, toResponsesPart, 'input_text')];
        const items = [...unsent, ...content.map((parts) => ({ role: 'user', content: parts }))];
        const hasFileSearch = asObjects(body.tools).some(({ type }) => type === 'file_search');
        const request = {
          model,
          ...(stream && { stream }),
          ...body,
          ...(hasFileSearch && { include: [...new Set([body.include ?? [], 'file_search_call.results'].flat())] }),
          ...(previous === undefined
            ? { input: withPreamble(written?.input, body.input, items) }
            : { input: items, previous_response_id: body.conversation ? undefined : previous }),
        };
        const response = await call.send({ url: joinUrl(url, '/responses'), body: request });
        const whole = response.isStream ? await readLastResponse(response, call) : asObject(await response.json());
        const reply = read(whole, call, hasFileSearch);
        const output = readOutput(whole);
        // A server that stores nothing is sent the whole conversation again.
        previous = body.store === false || whole.store === false ? undefined : whole.id;
        const answers = answersTo(output);
        unsent = [...(previous === undefined ? [...items, ...output] : []), ...answers];
        const waiting = answers.flatMap((answer) => {
          const asked = reply.tools?.find(({ id }) => answer.call_id && asObject(id).call_id === answer.call_id);
          return asked ? leaveWaiting(asked, answer, 'output') : [];
        });
        return { ...reply, waiting };
      },
    };
  },
};
