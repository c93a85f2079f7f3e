import { randomUUID } from 'node:crypto';
import type { AgentSettings } from '../../config/settings/agent.js';
import type { SentFile } from '../../core/attachment.js';
import { backOff } from '../../core/clock.js';
import { Fault } from '../../core/errors.js';
import { asObject, asString, isObject, type JsonObject } from '../../core/json.js';
import type { Call, Request } from '../../io/http/call.js';
import { fetchCard, findEndpoint, type RpcEndpoint, rpcRequest, taskRequest } from './a2a-card.js';
import { isAdkCard, readState, requireAnswer, toolNamesIn, toReply } from './a2a-task.js';
import { toA2aPart } from './files.js';
import type { Protocol } from './protocol.js';

const INVALID_REQUEST = -32600;
const INVALID_PARAMS = -32602;
const METHOD_NOT_FOUND = -32601;
const VERSION_NOT_SUPPORTED = -32009;

type Endpoint = RpcEndpoint & { isAdk: boolean };

const cards = new WeakMap<AgentSettings, JsonObject>();
const makesContexts = new WeakSet<AgentSettings>();
const endpoints = new WeakMap<AgentSettings, Promise<Endpoint>>();

/** Looked up once a run, however many cases start together; a failure is not kept. */
function lookUpEndpoint(settings: AgentSettings, call: Call): Promise<Endpoint> {
  async function lookUp(): Promise<Endpoint> {
    try {
      const card = cards.get(settings) ?? (await fetchCard(settings.url, call));
      return { ...(await findEndpoint(card, settings.url, call)), isAdk: isAdkCard(card) };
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

function messageRequest(endpoint: RpcEndpoint, text: string, files: SentFile[], params: JsonObject): Request {
  const attached = files.map((file) => toA2aPart(file, endpoint.version));
  const message = asObject(params.message);
  if (endpoint.version === '1.0')
    return rpcRequest(endpoint, 'SendMessage', {
      ...params,
      message: { role: 'ROLE_USER', parts: [...attached, { text }], ...message },
    });
  return rpcRequest(endpoint, 'message/send', {
    ...params,
    message: { kind: 'message', role: 'user', parts: [...attached, { kind: 'text', text }], ...message },
    configuration: { blocking: true, ...asObject(params.configuration) },
  });
}

function isWrongVersion(reply: unknown): boolean {
  const { code } = asObject(asObject(reply).error);
  return code === METHOD_NOT_FOUND || code === VERSION_NOT_SUPPORTED;
}

/** The specification lets a server refuse a context that it did not make. These errors come before any work. */
function refusesContext(reply: unknown): boolean {
  const { code, message } = asObject(asObject(reply).error);
  return (
    code === INVALID_PARAMS ||
    code === INVALID_REQUEST ||
    /context.?id|(unknown|invalid) context|context not found/i.test(asString(message))
  );
}

/** The task or the message in a JSON-RPC reply: 1.0 wraps it, and 0.3 does not. */
function readResult(reply: unknown, call: Call): JsonObject {
  const { result, error } = asObject(reply);
  if (isWrongVersion(reply))
    throw call.badReply('speaks neither A2A 1.0 nor 0.3 at the address in its card. Correct the card.', error);
  if (error) throw call.reportedError(error);
  if (!isObject(result)) throw call.badReply("sent no JSON-RPC result. Check the endpoint's address in its card.");
  return asObject(result.task ?? result.message ?? result);
}

async function settled(first: JsonObject, endpoint: RpcEndpoint, call: Call): Promise<JsonObject> {
  let task = first;
  for (let polls = 0; ['submitted', 'working'].includes(readState(task)); polls++) {
    await call.pause(backOff(polls, { first: 50, longest: 1000 }));
    const reply = await call.json(taskRequest(endpoint, task.id)).catch(async (error) => {
      // The task is being paid for, so one failed poll does not abandon it. The time-out ends the next pause.
      if (!(error instanceof Fault && error.kind === 'transient')) throw error;
      await call.pause(error.details.retryAfterMs ?? 0);
    });
    if (reply !== undefined) task = readResult(reply, call);
  }
  return task;
}

/** A2A 1.0 or 0.3 over JSON-RPC, as the agent's card says. */
export const a2a: Protocol = {
  toolNamesIn,
  open(settings, id) {
    const seen = new Set<string>();
    let contextId: unknown;
    let taskId: unknown;
    return {
      async ask({ input = '', files = [], body, call }) {
        const messageId = randomUUID();
        // The first context is ours, since many agents remember by context and yet name none in their reply.
        const { contextId: firstContext = id, ...written } = asObject(body.message);
        const message = {
          ...written,
          messageId,
          taskId,
          contextId: contextId ?? (makesContexts.has(settings) ? undefined : firstContext),
        };
        const send = (to: RpcEndpoint): Promise<unknown> =>
          call.json(messageRequest(to, input, files, { ...body, message }));
        let endpoint = await lookUpEndpoint(settings, call);
        let reply = await send(endpoint);
        if (isWrongVersion(reply)) {
          // A card may name the wrong version, and a method that was not found has cost nothing.
          endpoint = { ...endpoint, version: endpoint.version === '1.0' ? '0.3' : '1.0' };
          reply = await send(endpoint);
          if (!isWrongVersion(reply)) endpoints.set(settings, Promise.resolve(endpoint));
        }
        if (message.contextId === id && refusesContext(reply)) {
          message.contextId = undefined;
          reply = await send(endpoint);
          if (!asObject(reply).error) makesContexts.add(settings);
        }
        const result = await settled(readResult(reply, call), endpoint, call);
        requireAnswer(result, call);
        if (taskId === undefined) seen.clear();
        contextId = result.contextId || contextId;
        taskId = readState(result) === 'input-required' ? result.id : undefined;
        return toReply(result, messageId, seen, endpoint.isAdk);
      },
    };
  },

  async version(settings, call) {
    const card = await fetchCard(settings.url, call);
    // The cases are put to the deployment whose version was read, and its card may differ from the last one's.
    cards.set(settings, card);
    endpoints.delete(settings);
    if (asString(card.version) === '')
      throw call.badReply('gives no version in its card. Set agent.version.url.', card);
    return asString(card.version);
  },
};
