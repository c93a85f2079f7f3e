import { randomUUID } from 'node:crypto';
import type { Call } from '../http/call.js';
import { Fault } from '../http/fault.js';
import { isObject, type JsonObject, objectOf, objectsOf, textOf } from '../http/json.js';
import type { AgentSettings } from '../settings/schema.js';
import { fetchCard, findEndpoint, type RpcEndpoint, rpcRequest, taskRequest } from './a2a-card.js';
import type { Protocol, Reply } from './protocol.js';
import { argumentsOf } from './tool-calls.js';

const METHOD_NOT_FOUND = -32601;
const VERSION_NOT_SUPPORTED = -32009;

const UNANSWERED = new Map([
  ['rejected', 'rejected the task. See its logs.'],
  ['canceled', 'cancelled the task. See its logs.'],
  ['auth-required', 'needs further authorization for the task. Grant it beforehand, or send it in agent.headers.'],
]);

const cards = new WeakMap<AgentSettings, JsonObject>();
const endpoints = new WeakMap<AgentSettings, Promise<RpcEndpoint>>();

/** Looked up once a run, however many cases start together; a failure is not kept. */
function endpointOf(settings: AgentSettings, call: Call): Promise<RpcEndpoint> {
  async function lookUp(): Promise<RpcEndpoint> {
    try {
      return await findEndpoint(cards.get(settings) ?? (await fetchCard(settings.url, call)), settings.url, call);
    } finally {
      cards.delete(settings);
    }
  }
  const known = endpoints.get(settings);
  if (known) return known;
  const endpoint = lookUp();
  endpoints.set(settings, endpoint);
  endpoint.catch(() => endpoints.delete(settings));
  return endpoint;
}

/** The task or the message in a JSON-RPC reply: 1.0 wraps it, and 0.3 does not. */
function resultOf(reply: unknown, call: Call): JsonObject {
  const { result, error } = objectOf(reply);
  const { code } = objectOf(error);
  if (code === METHOD_NOT_FOUND || code === VERSION_NOT_SUPPORTED)
    throw call.badReply('does not speak the version of A2A that its card names. Correct the card.', error);
  if (error) throw call.reportedError(error);
  if (!isObject(result)) throw call.badReply("sent no JSON-RPC result. Check the endpoint's address in its card.");
  return objectOf(result.task ?? result.message ?? result);
}

/** In 0.3's spelling, such as `input-required`. A message is a whole answer, and has no state. */
function stateOf(result: JsonObject): string {
  if (Array.isArray(result.parts)) return 'completed';
  const state = textOf(objectOf(result.status).state);
  return state.replace('TASK_STATE_', '').replace('_', '-').toLowerCase();
}

async function settled(first: JsonObject, endpoint: RpcEndpoint, call: Call): Promise<JsonObject> {
  let task = first;
  for (let wait = 50; ['submitted', 'working'].includes(stateOf(task)); wait = Math.min(wait * 2, 1000)) {
    await call.pause(wait);
    const reply = await call.json(taskRequest(endpoint, task.id)).catch(async (error) => {
      // The task is being paid for, so one failed poll does not abandon it. The time-out ends the next pause.
      if (!(error instanceof Fault && error.kind === 'passing')) throw error;
      await call.pause(error.details.retryAfterMs ?? 0);
    });
    if (reply !== undefined) task = resultOf(reply, call);
  }
  return task;
}

const partsOf = (holder: unknown): JsonObject[] => objectsOf(objectOf(holder).parts);
const adkTypeOf = (part: JsonObject): unknown => objectOf(part.metadata).adk_type;

/** The text of some messages or artifacts, or where they have none, their data as JSON. */
function textIn(holders: unknown[]): string {
  const shown = holders.map((holder) =>
    partsOf(holder).filter((part) => !adkTypeOf(part) && !objectOf(part.metadata).adk_thought),
  );
  // A streamed artifact has a part for each piece of its text.
  const texts = shown.map((parts) => parts.map(({ text }) => textOf(text)).join('')).filter(Boolean);
  const data = shown.flat().flatMap((part) => (part.data === undefined ? [] : JSON.stringify(part.data)));
  return (texts.length > 0 ? texts : data).join('\n\n');
}

/** A2A has no field for tool calls. Google's ADK sends them as marked data parts, some in more than one place. */
function adkData(holders: JsonObject[], type: string): JsonObject[] {
  const marked = holders.flatMap(partsOf).filter((part) => adkTypeOf(part) === type);
  const all = marked.map((part) => objectOf(part.data));
  return [...new Map(all.map((data) => [data.id ? JSON.stringify(data) : data, data])).values()];
}

function requireAnswer(result: JsonObject, call: Call): void {
  const state = stateOf(result);
  if (state === 'completed' || state === 'input-required') return;
  const message = textIn([objectOf(result.status).message]);
  if (state === 'failed') throw call.reportedError(message || result.status);
  const problem = UNANSWERED.get(state) ?? 'sent neither a message nor a task in a known state. See its logs.';
  throw call.badReply(problem, message || result);
}

/** A task that goes on over several turns comes back whole each time. `seen` holds what earlier turns have read. */
function replyOf(result: JsonObject, questionId: string, seen: Set<string>): Reply {
  const isNew = (key: unknown): boolean => !seen.has(JSON.stringify(key)) && Boolean(seen.add(JSON.stringify(key)));
  const history = objectsOf(result.history);
  const asked = history.findLastIndex(({ messageId }) => messageId === questionId);
  const isFresh = (message: JsonObject): boolean =>
    !/user/i.test(textOf(message.role)) && isNew([result.id, message.messageId, message.parts]);
  const closing = objectsOf([Array.isArray(result.parts) ? result : objectOf(result.status).message]).filter(
    (message) => message === result || isFresh(message),
  );
  const steps = history.slice(asked + 1).filter(isFresh);
  const artifacts = objectsOf(result.artifacts).map(({ artifactId, parts, metadata }) => ({
    metadata,
    parts: objectsOf(parts).filter((part, index) => isNew([result.id, artifactId, index, part])),
  }));

  const holders = [...steps, ...artifacts, ...closing];
  const calls = adkData(holders, 'function_call');
  const text =
    stateOf(result) === 'input-required'
      ? textIn([...artifacts, ...closing])
      : textIn(artifacts) || textIn(closing) || textIn(steps.slice(-1));
  // No call in sight means none only from ADK, and only when the task's history reaches back to the question.
  const marks = [result, ...holders].flatMap(({ metadata }) => Object.keys(objectOf(metadata)));
  const showsCalls = asked >= 0 && marks.some((key) => key.startsWith('adk_'));
  const tools = calls.map(({ name, args }) => ({ name: textOf(name), args: argumentsOf(args) }));
  return {
    text: text === '' && calls.length === 0 ? undefined : text,
    tools: showsCalls || calls.length > 0 ? tools : null,
    // ADK wraps a result that is no object in `{ result }`.
    toolResults: adkData(holders, 'function_response').map(({ name, response }) => ({
      name: textOf(name),
      result: objectOf(response).result ?? response,
    })),
    billing: {},
    raw: result,
  };
}

/** A2A 1.0 or 0.3 over JSON-RPC, as the agent's card says. */
export const a2a: Protocol = {
  toolNamesIn({ result }) {
    const { history, artifacts, status } = objectOf(objectOf(result).task ?? result);
    const holders = [...objectsOf(history), ...objectsOf(artifacts), objectOf(objectOf(status).message)];
    return adkData(holders, 'function_call').map(({ name }) => name);
  },
  open(settings, id) {
    const seen = new Set<string>();
    let contextId: unknown;
    let taskId: unknown;
    return {
      async ask({ input, body, call }) {
        const endpoint = await endpointOf(settings, call);
        const isOld = endpoint.version === '0.3';
        const messageId = randomUUID();
        const question = isOld
          ? { kind: 'message', role: 'user', parts: [{ kind: 'text', text: input }] }
          : { role: 'ROLE_USER', parts: [{ text: input }] };
        // The first context is ours, since many agents remember by context and yet name none in their reply.
        const message = { ...question, contextId: id, ...objectOf(body.message), messageId, taskId };
        const request = rpcRequest(endpoint, isOld ? 'message/send' : 'SendMessage', {
          ...body,
          message: { ...message, contextId: contextId ?? message.contextId },
          configuration: isOld ? { blocking: true, ...objectOf(body.configuration) } : body.configuration,
        });
        const result = await settled(resultOf(await call.json(request), call), endpoint, call);
        requireAnswer(result, call);
        contextId = result.contextId || contextId;
        taskId = stateOf(result) === 'input-required' ? result.id : undefined;
        return replyOf(result, messageId, seen);
      },
    };
  },

  async version(settings, call) {
    const card = await fetchCard(settings.url, call);
    // The cases are put to the deployment whose version was read, and its card may differ from the last one's.
    cards.set(settings, card);
    endpoints.delete(settings);
    if (textOf(card.version) === '') throw call.badReply('gives no version in its card. Set agent.version.url.', card);
    return textOf(card.version);
  },
};
