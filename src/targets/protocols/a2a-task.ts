import { asObject, asObjects, asString, type JsonObject } from '../../core/json.js';
import type { Call } from '../../io/http/call.js';
import type { ProtocolReply } from './protocol.js';
import { readFunctionCall, readFunctionResponse } from './tool-calls.js';

const UNANSWERED = new Map([
  ['rejected', 'rejected the task. See its logs.'],
  ['canceled', 'cancelled the task. See its logs.'],
  ['auth-required', 'needs further authorization for the task. Grant it beforehand, or send it in agent.headers.'],
]);

/** In 0.3's spelling, such as `input-required`. A message is a whole answer, and has no state. */
export function readState(result: JsonObject): string {
  if (Array.isArray(result.parts)) return 'completed';
  const state = asString(asObject(result.status).state);
  return state.replace('TASK_STATE_', '').replace('_', '-').toLowerCase();
}

const readParts = (holder: unknown): JsonObject[] => asObjects(asObject(holder).parts);
const readAdkType = (part: JsonObject): unknown => asObject(part.metadata).adk_type;

/** The text of some messages or artifacts, or where they have none, their data as JSON. */
function textIn(holders: unknown[]): string {
  const shown = holders.map((holder) =>
    readParts(holder).filter((part) => !readAdkType(part) && !asObject(part.metadata).adk_thought),
  );
  // A streamed artifact has a part for each piece of its text.
  const texts = shown.map((parts) => parts.map(({ text }) => asString(text)).join('')).filter(Boolean);
  const data = shown.flat().flatMap((part) => (part.data === undefined ? [] : JSON.stringify(part.data)));
  return (texts.length > 0 ? texts : data).join('\n\n');
}

/** A2A has no field for tool calls. Google's ADK sends them as marked data parts, some in more than one place. */
function adkData(holders: JsonObject[], type: string): JsonObject[] {
  const marked = holders.flatMap(readParts).filter((part) => readAdkType(part) === type);
  const all = marked.map((part) => asObject(part.data));
  return [...new Map(all.map((data) => [data.id ? JSON.stringify(data) : data, data])).values()];
}

export function requireAnswer(result: JsonObject, call: Call): void {
  const state = readState(result);
  if (state === 'completed' || state === 'input-required') return;
  const message = textIn([asObject(result.status).message]);
  // ADK says only that the task failed, and leaves the model's error in the history.
  const cause = textIn(
    asObjects(result.history)
      .slice(-1)
      .filter(({ metadata }) => asObject(metadata).adk_error_code),
  );
  if (state === 'failed') throw call.reportedError(cause || message || result.status);
  const problem = UNANSWERED.get(state) ?? 'sent neither a message nor a task in a known state. See its logs.';
  throw call.badReply(problem, message || result);
}

/** Outside a call, ADK for TypeScript marks nothing in a task. The card that every ADK writes has this skill. */
export const isAdkCard = ({ skills }: JsonObject): boolean =>
  asObjects(skills).some(({ name, tags }) => /(^|: )model$/.test(asString(name)) && [tags].flat().includes('llm'));

/** A task that goes on over several turns comes back whole each time. `seen` holds what earlier turns have read. */
export function toReply(result: JsonObject, questionId: string, seen: Set<string>, isAdk: boolean): ProtocolReply {
  const isNew = (key: unknown): boolean => !seen.has(JSON.stringify(key)) && Boolean(seen.add(JSON.stringify(key)));
  const history = asObjects(result.history);
  const asked = history.findLastIndex(({ messageId }) => messageId === questionId);
  const isFresh = (message: JsonObject): boolean =>
    !/user/i.test(asString(message.role)) && isNew([result.id, message.messageId, message.parts]);
  const closing = asObjects([Array.isArray(result.parts) ? result : asObject(result.status).message]);
  // The history may repeat the closing message, now or in a later turn.
  closing.forEach(isFresh);
  const steps = history.slice(asked + 1).filter(isFresh);
  const artifacts = asObjects(result.artifacts).map(({ artifactId, parts, metadata }) => ({
    metadata,
    parts: asObjects(parts).filter((part, index) => isNew([result.id, artifactId, index, part])),
  }));

  const holders = [...steps, ...artifacts, ...closing];
  const calls = adkData(holders, 'function_call');
  const text =
    readState(result) === 'input-required'
      ? textIn([...artifacts, ...closing])
      : textIn(artifacts) || textIn(closing) || textIn(steps.slice(-1));
  // No call in sight means none only from ADK, and only when the task's history reaches back to the question.
  const marks = [result, ...holders].flatMap(({ metadata }) => Object.keys(asObject(metadata)));
  const showsCalls = asked >= 0 && (isAdk || marks.some((key) => key.startsWith('adk_')));
  const hasReasoned = holders.flatMap(readParts).some(({ metadata }) => asObject(metadata).adk_thought);
  return {
    text: text === '' && calls.length === 0 && !hasReasoned ? undefined : text,
    tools: showsCalls || calls.length > 0 ? calls.map(readFunctionCall) : null,
    toolResults: adkData(holders, 'function_response').map(readFunctionResponse),
    billing: {},
    raw: result,
  };
}

export function toolNamesIn({ result }: JsonObject): unknown[] {
  const { history, artifacts, status } = asObject(asObject(result).task ?? result);
  const holders = [...asObjects(history), ...asObjects(artifacts), asObject(asObject(status).message)];
  return adkData(holders, 'function_call').map(({ name }) => name);
}
