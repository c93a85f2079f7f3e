import { findHostedClaude } from '../../config/settings/hosted-claude.js';
import { asNumber, asObject, asObjects, asString, isFilled, type JsonObject } from '../../core/json.js';
import type { Call } from '../../io/http/call.js';
import { joinUrl } from '../../io/http/redirects.js';
import type { Response } from '../../io/http/response.js';
import { readBilling, readUsage } from './billing.js';
import { isTextPart, textOfContent } from './content.js';
import { toAnthropicPart } from './files.js';
import { withPreamble } from './preamble.js';
import type { Endpoint, Protocol, ProtocolReply, ToolResult } from './protocol.js';
import { leaveWaiting, NOT_RUN, readArguments, toolCallIn } from './tool-calls.js';

const MAX_TOKENS = 4096;

const CUT_OFF = new Map<unknown, ProtocolReply['cutOff']>([
  ['max_tokens', 'length'],
  ['model_context_window_exceeded', 'length'],
  ['refusal', 'filter'],
  ['pause_turn', 'pause'],
  ['compaction', 'pause'],
  ['server_timeout', 'pause'],
  ['schema_enforcement_failed', 'malformed'],
]);

const isToolUse = ({ type }: JsonObject): boolean => asString(type).endsWith('tool_use');

function addDelta(block: JsonObject, delta: JsonObject): void {
  for (const key of ['text', 'thinking', 'signature', 'partial_json', 'content', 'encrypted_content']) {
    if (typeof delta[key] === 'string') block[key] = asString(block[key]) + delta[key];
  }
  if (delta.citation) block.citations = [...asObjects(block.citations), delta.citation];
}

/** Puts a stream together as the message that it stands for. */
async function assemble(response: Response, call: Call): Promise<JsonObject> {
  let message: JsonObject = {};
  const blocks = new Map<unknown, JsonObject>();
  for await (const { event, data } of response.events()) {
    const { type = event, index, delta, usage, error, ...rest } = asObject(data);
    if (type === 'error' || isFilled(error)) throw call.reportedError(data);
    if (typeof data === 'string') throw call.badReply('sent an event that is not JSON. See its logs.', data, {});
    if (type === 'message_start') message = asObject(rest.message);
    if (type === 'content_block_start') blocks.set(index, asObject(rest.content_block));
    if (type === 'content_block_delta') {
      const block = blocks.get(index) ?? { type: 'text' };
      blocks.set(index, block);
      addDelta(block, asObject(delta));
    }
    if (type === 'message_delta') {
      const counts = Object.entries(asObject(usage)).filter(([, count]) => count !== null);
      message = {
        ...message,
        ...asObject(delta),
        usage: { ...asObject(message.usage), ...Object.fromEntries(counts) },
      };
    }
    if (type !== 'message_stop') continue;
    const content = [...blocks.values()].map(({ partial_json, ...block }) =>
      partial_json ? { ...block, input: readArguments(partial_json) } : block,
    );
    return { ...message, content };
  }
  throw call.cutShort('message_stop', textIn([...blocks.values()]));
}

const readBlocks = ({ content }: JsonObject): JsonObject[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : asObjects(content);

/** Citations cut one sentence into several text blocks, so only a block of another kind starts a new paragraph. */
function textIn(blocks: JsonObject[]): string | undefined {
  if (textOfContent(blocks) === undefined) return undefined;
  return blocks.reduce((text, block, index) => {
    if (!isTextPart(block)) return text;
    return text + (text !== '' && !isTextPart(blocks[index - 1]) ? '\n\n' : '') + asString(block.text);
  }, '');
}

function readResult({ type, tool_use_id: id, content, is_error }: JsonObject): ToolResult {
  const failed = Boolean(is_error || asObject(content).error_code);
  // The text of what a web search found comes encrypted.
  if (type === 'web_search_tool_result' && Array.isArray(content))
    return { id, result: asObjects(content).map(({ title, url }) => ({ title, url })), documents: null };
  const fetchedPage = asObject(asObject(asObject(content).content).source);
  return { id, result: fetchedPage.type === 'text' ? fetchedPage.data : content, failed };
}

function read(message: JsonObject, call: Call): ProtocolReply {
  if (isFilled(message.error)) throw call.reportedError(message.error);
  const blocks = readBlocks(message);
  const uses = blocks.filter(isToolUse);
  const usage = asObject(message.usage);
  const [fresh, cacheRead, cacheWrite] = [
    usage.input_tokens,
    usage.cache_read_input_tokens,
    usage.cache_creation_input_tokens,
  ].map(asNumber);
  const counts = readUsage({
    input_tokens: fresh === undefined ? undefined : fresh + (cacheRead ?? 0) + (cacheWrite ?? 0),
    output_tokens: usage.output_tokens,
    cache_read_tokens: cacheRead,
    cache_write_tokens: cacheWrite,
  });
  const isMessage = Array.isArray(message.content) || blocks.length > 0;
  return {
    text: isMessage ? textIn(blocks) : undefined,
    tools: isMessage
      ? uses.map(({ id, name, input }) => ({ id, name: asString(name), args: readArguments(input) }))
      : null,
    toolResults: blocks.filter(({ tool_use_id }) => tool_use_id).map(readResult),
    billing: readBilling(message, counts, call),
    cutOff: CUT_OFF.get(message.stop_reason),
    raw: message,
  };
}

export const anthropic: Protocol<Endpoint> = {
  keyHeaders: (key, url) => (findHostedClaude(url) ? undefined : { 'x-api-key': key }),
  toolNamesIn: ({ content_block, content }) =>
    [asObject(content_block), ...asObjects(content)].filter(isToolUse).map(({ name }) => name),
  open({ url, model, stream, body: written }, _id, prior = []) {
    // This API takes system messages apart from the others.
    const system = prior
      .filter(({ role }) => role === 'system')
      .map(({ content }) => ({ type: 'text', text: content }));
    const history: JsonObject[] = prior.filter(({ role }) => role !== 'system').map((message) => ({ ...message }));
    const hosted = findHostedClaude(url);
    const target = hosted
      ? { url }
      : { url: joinUrl(url, '/v1/messages'), headers: { 'anthropic-version': '2023-06-01' } };
    const usual = {
      ...(hosted ? { anthropic_version: hosted.version } : { model }),
      max_tokens: MAX_TOKENS,
      ...(stream && hosted?.takesStream !== false && { stream }),
    };
    let owed: JsonObject[] = [];
    return {
      async ask({ input, files = [], body, call }) {
        const parts = [
          ...owed,
          ...files.map(toAnthropicPart),
          ...(input === undefined ? [] : [{ type: 'text', text: input }]),
        ];
        const question = { role: 'user', content: owed.length + files.length > 0 ? parts : input };
        const messages = withPreamble(written?.messages, body.messages, [...history, question]);
        const own = typeof body.system === 'string' ? [{ type: 'text', text: body.system }] : asObjects(body.system);
        const instructed = system.length > 0 && { system: [...own, ...system] };
        const response = await call.send({ ...target, body: { ...usual, ...body, ...instructed, messages } });
        const message = response.isStream ? await assemble(response, call) : asObject(await response.json());
        const reply = read(message, call);
        // The API refuses an empty text block, and a message with no blocks.
        const content = readBlocks(message).filter((block) => !isTextPart(block) || asString(block.text).trim() !== '');
        history.push(question, ...(content.length > 0 ? [{ role: 'assistant', content }] : []));
        const uses = content.filter(({ type }) => type === 'tool_use');
        owed = uses.map(({ id }) => ({ type: 'tool_result', tool_use_id: id, content: NOT_RUN }));
        return {
          ...reply,
          waiting: uses.map((use, index) => leaveWaiting(toolCallIn(use), owed[index] ?? {}, 'content')),
        };
      },
    };
  },
};
