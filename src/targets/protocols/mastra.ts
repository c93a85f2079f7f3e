import { asObject, asObjects, asString, isFilled, type JsonObject } from '../../core/json.js';
import type { Call } from '../../io/http/call.js';
import { joinUrl } from '../../io/http/redirects.js';
import { readAiSdkUsage } from './billing.js';
import { joinTexts } from './content.js';
import { isBrokenOff, toCutOff } from './cut-off.js';
import { toMastraPart, withFiles } from './files.js';
import { withPreamble } from './preamble.js';
import type { Protocol, ProtocolReply, ToolResult } from './protocol.js';
import { NOT_RUN, toolCallIn } from './tool-calls.js';

const readMessages = ({ response }: JsonObject): JsonObject[] => asObjects(asObject(response).messages);
const listParts = (messages: JsonObject[], type: string): JsonObject[] =>
  messages.flatMap(({ content }) => asObjects(content)).filter((part) => part.type === type);

/** The reply's own `toolResults` leaves out the calls that failed. */
function readResult({ toolCallId: id, output }: JsonObject): ToolResult {
  const { type, value, reason } = asObject(output);
  return { id, result: value ?? reason ?? null, failed: /^error|denied$/.test(asString(type)) };
}

/** `text` runs the steps' texts together, unless a processor has rewritten it. */
function readText({ text, steps, object }: JsonObject): string | undefined {
  const texts = asObjects(steps).map((step) => asString(step.text));
  if (text && text === texts.join('')) return joinTexts(texts);
  if (!text && object) return JSON.stringify(object);
  return typeof text === 'string' ? text : undefined;
}

function read(reply: JsonObject, call: Call): ProtocolReply {
  const { error, tripwire, toolCalls, totalUsage, response, steps } = reply;
  const reasons = [asObjects(steps).at(-1)?.finishReason, reply.finishReason];
  if (isFilled(error) || reasons.includes('error')) throw call.reportedError(error ?? { finishReason: 'error' });
  const text = readText(reply);
  const billing = { usage: readAiSdkUsage(totalUsage), model: asString(asObject(response).modelId) || undefined };
  const cutOff = tripwire ? 'filter' : reasons.map(toCutOff).find(Boolean);
  if (!cutOff && isBrokenOff(reply.finishReason, billing))
    throw call.cutShort("the model's finish reason", text, billing);
  return {
    text,
    tools: Array.isArray(toolCalls) ? toolCalls.map(toolCallIn) : null,
    toolResults: listParts(readMessages(reply), 'tool-result').map(readResult),
    billing,
    cutOff,
    raw: reply,
  };
}

/** Providers refuse a conversation in which a call has no result, and the gate runs no tools. */
function declineCalls(messages: JsonObject[]): JsonObject[] {
  const answered = new Set(listParts(messages, 'tool-result').map(({ toolCallId }) => toolCallId));
  return listParts(messages, 'tool-call')
    .filter(({ toolCallId }) => !answered.has(toolCallId))
    .map(({ toolCallId, toolName }) => ({
      role: 'tool',
      content: [{ type: 'tool-result', toolCallId, toolName, output: { type: 'error-text', value: NOT_RUN } }],
    }));
}

/** One agent of a Mastra server. It is sent the whole conversation, unless `body.memory` has it keep that itself. */
export const mastra: Protocol = {
  toolNamesIn: ({ toolCalls }) => asObjects(toolCalls).map((one) => toolCallIn(one).name),
  open({ url, body: written }, _id, prior = []) {
    const history: JsonObject[] = prior.map((message) => ({ ...message }));
    return {
      async ask({ input, files = [], body, call }) {
        const question = input === undefined ? [] : [{ role: 'user', content: withFiles(input, files, toMastraPart) }];
        const messages = withPreamble(written?.messages, body.messages, [...history, ...question]);
        const whole = asObject(await call.json({ url: joinUrl(url, '/generate'), body: { ...body, messages } }));
        const reply = read(whole, call);
        const said = readMessages(whole);
        const declined = body.memory ? [] : declineCalls(said);
        if (body.memory) history.length = 0;
        else history.push(...question, ...said, ...declined);
        const waiting = listParts(declined, 'tool-result').flatMap((part) => {
          const answer = (value: string): void => void Object.assign(part, { output: { type: 'text', value } });
          const asked = reply.tools?.find(({ id }) => id === part.toolCallId);
          return asked ? { ...asked, answer } : [];
        });
        return { ...reply, waiting };
      },
    };
  },
};
