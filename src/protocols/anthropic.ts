import { joinUrl } from '../http/address.js';
import type { Call } from '../http/call.js';
import { isFilled, type JsonObject, numberOf, objectOf, objectsOf, textOf } from '../http/json.js';
import type { Response } from '../http/response.js';
import { billingOf, usageOf } from './billing.js';
import { isTextPart, textOfContent } from './content.js';
import { withPreamble } from './preamble.js';
import type { Endpoint, Protocol, Reply } from './protocol.js';
import { argumentsOf, NOT_RUN } from './tool-calls.js';

const MAX_TOKENS = 4096;

const CUT_OFF = new Map<unknown, Reply['cutOff']>([
  ['max_tokens', 'length'],
  ['model_context_window_exceeded', 'length'],
  ['refusal', 'filter'],
  ['pause_turn', 'pause'],
  ['compaction', 'pause'],
  ['server_timeout', 'pause'],
  ['schema_enforcement_failed', 'filter'],
]);

const isToolUse = ({ type }: JsonObject): boolean => textOf(type).endsWith('tool_use');

function addDelta(block: JsonObject, delta: JsonObject): void {
  for (const key of ['text', 'thinking', 'signature', 'partial_json', 'content', 'encrypted_content']) {
    if (typeof delta[key] === 'string') block[key] = textOf(block[key]) + delta[key];
  }
  if (delta.citation) block.citations = [...objectsOf(block.citations), delta.citation];
}

/** Puts a stream together as the message that it stands for. */
async function assemble(response: Response, call: Call): Promise<JsonObject> {
  let message: JsonObject = {};
  const blocks = new Map<unknown, JsonObject>();
  for await (const { event, data } of response.events()) {
    const { type = event, index, delta, usage, error, ...rest } = objectOf(data);
    if (type === 'error' || isFilled(error)) throw call.reportedError(data);
    if (typeof data === 'string') throw call.badReply('sent an event that is not JSON. See its logs.', data, {});
    if (type === 'message_start') message = objectOf(rest.message);
    if (type === 'content_block_start') blocks.set(index, objectOf(rest.content_block));
    if (type === 'content_block_delta') {
      const block = blocks.get(index) ?? { type: 'text' };
      blocks.set(index, block);
      addDelta(block, objectOf(delta));
    }
    if (type === 'message_delta') {
      const counts = Object.entries(objectOf(usage)).filter(([, count]) => count !== null);
      message = {
        ...message,
        ...objectOf(delta),
        usage: { ...objectOf(message.usage), ...Object.fromEntries(counts) },
      };
    }
    if (type !== 'message_stop') continue;
    const content = [...blocks.values()].map(({ partial_json, ...block }) =>
      partial_json ? { ...block, input: argumentsOf(partial_json) } : block,
    );
    return { ...message, content };
  }
  throw call.cutShort('message_stop', textIn([...blocks.values()]));
}

const blocksOf = ({ content }: JsonObject): JsonObject[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : objectsOf(content);

/** Citations cut one sentence into several text blocks, so only a block of another kind starts a new paragraph. */
function textIn(blocks: JsonObject[]): string | undefined {
  if (textOfContent(blocks) === undefined) return undefined;
  return blocks.reduce((text, block, index) => {
    if (!isTextPart(block)) return text;
    return text + (text !== '' && !isTextPart(blocks[index - 1]) ? '\n\n' : '') + textOf(block.text);
  }, '');
}

function resultOf({ content, is_error }: JsonObject): unknown {
  if (is_error || objectOf(content).error_code) return [];
  const fetchedPage = objectOf(objectOf(objectOf(content).content).source);
  return fetchedPage.type === 'text' ? fetchedPage.data : content;
}

function read(message: JsonObject, call: Call): Reply {
  if (isFilled(message.error)) throw call.reportedError(message.error);
  const blocks = blocksOf(message);
  const uses = blocks.filter(isToolUse);
  const usage = objectOf(message.usage);
  const [fresh, cacheRead, cacheWrite] = [
    usage.input_tokens,
    usage.cache_read_input_tokens,
    usage.cache_creation_input_tokens,
  ].map(numberOf);
  const counts = usageOf({
    input_tokens: fresh === undefined ? undefined : fresh + (cacheRead ?? 0) + (cacheWrite ?? 0),
    output_tokens: usage.output_tokens,
    cache_read_tokens: cacheRead,
    cache_write_tokens: cacheWrite,
  });
  const isMessage = Array.isArray(message.content) || blocks.length > 0;
  return {
    text: isMessage ? textIn(blocks) : undefined,
    tools: isMessage ? uses.map(({ name, input }) => ({ name: textOf(name), args: argumentsOf(input) })) : null,
    toolResults: uses.flatMap(({ id, name }) =>
      blocks
        // What a web search found comes encrypted.
        .filter(({ type, tool_use_id }) => tool_use_id === id && type !== 'web_search_tool_result')
        .map((block) => ({ name: textOf(name), result: resultOf(block) })),
    ),
    billing: billingOf(message, counts, call),
    cutOff: CUT_OFF.get(message.stop_reason),
    raw: message,
  };
}

export const anthropic: Protocol<Endpoint> = {
  keyHeaders: (key) => ({ 'x-api-key': key }),
  toolNamesIn: ({ content_block, content }) =>
    [objectOf(content_block), ...objectsOf(content)].filter(isToolUse).map(({ name }) => name),
  open({ url, model, stream, body: written }) {
    const history: JsonObject[] = [];
    let owed: JsonObject[] = [];
    return {
      async ask({ input, body, call }) {
        const question = { role: 'user', content: owed.length > 0 ? [...owed, { type: 'text', text: input }] : input };
        const messages = withPreamble(written?.messages, body.messages, [...history, question]);
        const response = await call.send({
          url: joinUrl(url, '/v1/messages'),
          headers: { 'anthropic-version': '2023-06-01' },
          body: { model, max_tokens: MAX_TOKENS, ...(stream && { stream }), ...body, messages },
        });
        const message = response.isStream ? await assemble(response, call) : objectOf(await response.json());
        const reply = read(message, call);
        // The API refuses an empty text block, and a message with no blocks.
        const content = blocksOf(message).filter((block) => !isTextPart(block) || textOf(block.text).trim() !== '');
        history.push(question, ...(content.length > 0 ? [{ role: 'assistant', content }] : []));
        owed = content
          .filter(({ type }) => type === 'tool_use')
          .map(({ id }) => ({ type: 'tool_result', tool_use_id: id, content: NOT_RUN }));
        return reply;
      },
    };
  },
};
