import type { Billing } from '../../core/credits.js';
import { Fault } from '../../core/errors.js';
import { asNumber, asObject, asObjects, asString, isObject, type JsonObject, parseJson } from '../../core/json.js';
import type { Call } from '../../io/http/call.js';
import { joinUrl } from '../../io/http/redirects.js';
import { readUsage, sumBilling } from './billing.js';
import { joinTexts } from './content.js';
import { toCutOff } from './cut-off.js';
import { toAdkPart } from './files.js';
import type { Protocol, ProtocolReply } from './protocol.js';
import { readFunctionCall, readFunctionResponse } from './tool-calls.js';

const APP_PATH = /\/apps\/([^/]+)\/?$/;

const readParts = ({ content }: JsonObject): JsonObject[] => asObjects(asObject(content).parts);
const listParts = (events: JsonObject[], kind: 'functionCall' | 'functionResponse'): JsonObject[] =>
  asObjects(events.flatMap(readParts).map((part) => part[kind]));

/** ADK puts its questions to the user, such as whether a tool may run, as calls that the model never made. */
const isQuestion = ({ name }: JsonObject): boolean => asString(name).startsWith('adk_request_');

function readText(event: JsonObject): string | undefined {
  const parts = readParts(event).filter(({ text }) => typeof text === 'string');
  return parts.length === 0 ? undefined : parts.map(({ text, thought }) => (thought ? '' : text)).join('');
}

/** The stream has no closing event. This is how ADK's own clients tell that nothing need follow. */
function isFinal(event: JsonObject): boolean {
  if (asObject(event.actions).skipSummarization || listWaitingCalls([event]).length > 0) return true;
  return !event.partial && !readParts(event).some((part) => part.functionCall || part.functionResponse);
}

const listWaitingCalls = (events: JsonObject[]): JsonObject[] =>
  events.flatMap((event) =>
    listParts([event], 'functionCall').filter(
      ({ id }) => Array.isArray(event.longRunningToolIds) && event.longRunningToolIds.includes(id),
    ),
  );

function readBilling(events: JsonObject[]): Billing {
  const steps = events.filter(({ usageMetadata, finishReason }) => usageMetadata ?? finishReason);
  return sumBilling(
    steps.map(({ usageMetadata, modelVersion }) => {
      const counts = asObject(usageMetadata);
      const prompt = asNumber(counts.promptTokenCount);
      const usage = readUsage({
        input_tokens: prompt && prompt + (asNumber(counts.toolUsePromptTokenCount) ?? 0),
        // Gemini leaves out a count of zero.
        output_tokens: counts.candidatesTokenCount ?? 0,
        cache_read_tokens: counts.cachedContentTokenCount,
        total_tokens: counts.totalTokenCount,
      });
      return { usage, model: modelVersion };
    }),
  );
}

function toReply(raw: JsonObject[], call: Call): ProtocolReply {
  // With `streaming`, an event repeats the partial ones before it.
  const events = raw.filter(({ partial }) => !partial);
  const billing = readBilling(events);
  const calls = listParts(events, 'functionCall');
  const questions = calls.filter(isQuestion).map(({ args }) => {
    const { toolConfirmation, message } = asObject(args);
    return asString(asObject(toolConfirmation).hint ?? message) || JSON.stringify(args);
  });
  const text = joinTexts([...events.map(readText), ...questions]);
  const cutOff = events
    .map(({ finishReason, errorCode }) => toCutOff(finishReason) ?? toCutOff(errorCode))
    .find(Boolean);
  const last = raw.at(-1);
  // An error that more events follow is one that the agent got over.
  const failure = raw.slice(raw.findLastIndex(({ content, errorCode }) => content && !errorCode) + 1);
  const { errorMessage, errorCode, error } = failure.find((event) => event.errorCode || event.error) ?? {};
  if (error || (errorCode && !cutOff)) {
    const fault = call.reportedError(error ?? errorMessage ?? errorCode);
    if (billing.usage) fault.details.billing = billing;
    throw fault;
  }
  if (last === undefined || !(cutOff || isFinal(last))) throw call.cutShort('a final response', text, billing);
  return {
    text,
    tools: calls.filter((one) => !isQuestion(one)).map(readFunctionCall),
    toolResults: listParts(events, 'functionResponse').map(readFunctionResponse),
    billing,
    cutOff,
    raw,
  };
}

/** `url` is the server's base URL, or that and `/apps/NAME`. */
async function findApp(url: string, call: Call): Promise<{ base: string; appName: string }> {
  const base = new URL(url);
  const named = APP_PATH.exec(base.pathname)?.[1];
  base.pathname = base.pathname.replace(APP_PATH, '');
  if (named) return { base: base.href, appName: decodeURIComponent(named) };
  const apps = await call.json({ url: joinUrl(url, '/list-apps') });
  if (Array.isArray(apps) && apps.length === 1) return { base: url, appName: asString(apps[0]) };
  throw call.badReply('does not serve exactly one app. End agent.url in /apps/NAME.');
}

/** The server of Google's Agent Development Kit, which keeps the conversation in a session. */
export const adk: Protocol = {
  toolNamesIn: (event) => listParts([event], 'functionCall').map((one) => (isQuestion(one) ? '' : one.name)),
  open({ url }, id) {
    let session: { base: string; appName: string; userId: string; sessionId: string } | undefined;
    let waiting: JsonObject[] = [];
    return {
      async ask({ input = '', files = [], body, call }) {
        if (session === undefined) {
          const { base, appName } = await findApp(url, call);
          // State and memory can belong to a user, so by default no two conversations share one.
          const userId = String(body.userId ?? body.user_id ?? id);
          const path = `/apps/${encodeURIComponent(appName)}/users/${encodeURIComponent(userId)}/sessions`;
          const sessionId = asString(
            asObject(await call.json({ url: joinUrl(base, path), body: {}, harmless: true })).id,
          );
          if (sessionId === '') throw call.badReply("made no session. Set agent.url to the ADK server's base URL.");
          session = { base, appName, userId, sessionId };
        }
        const response = parseJson(input);
        const parts =
          waiting.length > 0 && isObject(response)
            ? waiting.map(({ id, name }) => ({ functionResponse: { id, name, response } }))
            : [...files.map(toAdkPart), { text: input }];
        const { base, ...ids } = session;
        const request = { ...body, ...ids, newMessage: { role: 'user', parts } };
        const events: JsonObject[] = [];
        try {
          for await (const { data } of call.events({ url: joinUrl(base, '/run_sse'), body: request }))
            events.push(asObject(data));
        } catch (fault) {
          if (!(fault instanceof Fault && fault.details.status === 404)) throw fault;
          throw call.badReply('knows no such app or session (HTTP 404). Check the name after /apps/ in agent.url.');
        }
        const reply = toReply(events, call);
        waiting = listWaitingCalls(events.filter(({ partial }) => !partial));
        return reply;
      },
    };
  },
};
