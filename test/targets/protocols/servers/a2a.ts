import { AgentCard, Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import * as server from '@a2a-js/sdk/server';
import * as routes from '@a2a-js/sdk/server/express';
import * as oldServer from 'a2a-sdk-0.3/server';
import * as oldRoutes from 'a2a-sdk-0.3/server/express';
import express from 'express';
import { listen } from '../../../rig/servers.js';
import { playTurn } from './shop.mjs';

const { AgentEvent } = server;

/** How each release of the SDK spells what an executor publishes, and its card. */
const RELEASES = {
  '1.0': {
    server,
    routes,
    question: ({ userMessage }) => userMessage.parts[0].content.value,
    role: 'ROLE_AGENT',
    state: (name) => `TASK_STATE_${name.toUpperCase().replace('-', '_')}`,
    part: (part) => part,
    message: (event) => AgentEvent.message(Message.fromJSON(event)),
    task: (event) => AgentEvent.task(Task.fromJSON(event)),
    status: (event) => AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON(event)),
    artifact: (event) => AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON(event)),
    card: (card, url) =>
      AgentCard.fromJSON({
        supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
        ...card,
      }),
  },
  '0.3': {
    server: oldServer,
    routes: oldRoutes,
    question: ({ userMessage }) => userMessage.parts[0].text,
    role: 'agent',
    state: (name) => name,
    part: (part) => ({ kind: 'text' in part ? 'text' : 'data', ...part }),
    message: (event) => event,
    task: (event) => ({ kind: 'task', ...event }),
    status: (event) => ({ kind: 'status-update', final: event.status.state !== 'working', ...event }),
    artifact: (event) => ({ kind: 'artifact-update', ...event }),
    card: (card, url) => ({ url, protocolVersion: '0.3.0', ...card }),
  },
};

/** What a script does in one turn: reply with a message, or move its task along. A part is text or `{ data }`. */
function turnOf(release, context, bus, metadata) {
  const { taskId, contextId } = context;
  const partsOf = (parts) => parts.map((part) => release.part(typeof part === 'string' ? { text: part } : part));
  const message = (parts, more) => {
    return {
      kind: 'message',
      messageId: crypto.randomUUID(),
      role: release.role,
      contextId,
      parts: partsOf(parts),
      ...more,
    };
  };
  let isOpen = false;
  function open() {
    if (isOpen) return;
    isOpen = true;
    const fresh = release.task({ id: taskId, contextId, metadata, status: { state: release.state('submitted') } });
    if (!context.task) bus.publish(fresh);
    else if (release.server === server) bus.publish(AgentEvent.task({ ...context.task, status: fresh.data.status }));
  }
  return {
    contextId,
    continues: context.task !== undefined,
    question: release.question(context),
    parts: context.userMessage.parts,
    reply: (...parts) => bus.publish(release.message(message(parts))),
    status(state, parts = []) {
      open();
      const status = { state: release.state(state), message: parts.length ? message(parts, { taskId }) : undefined };
      bus.publish(release.status({ taskId, contextId, status }));
    },
    artifact(...parts) {
      open();
      bus.publish(
        release.artifact({ taskId, contextId, artifact: { artifactId: crypto.randomUUID(), parts: partsOf(parts) } }),
      );
    },
  };
}

export const adkPart = (type, data) => ({ data, metadata: { adk_type: type } });

/** The shop, with its tool calls marked as Google's ADK marks them. */
function shopScript() {
  const contexts = new Map();
  const script = (turn) => {
    const steps = playTurn(turn.question, contexts.get(turn.contextId) ?? []);
    contexts.set(turn.contextId, steps);
    for (const { call } of steps.filter((step) => step.call)) {
      const { id, name, args, result } = call;
      turn.status('working', [adkPart('function_call', { id, name, args })]);
      turn.status('working', [
        adkPart('function_response', { id, name, response: Array.isArray(result) ? { result } : result }),
      ]);
    }
    turn.artifact(steps.at(-1).text);
    turn.status('completed');
  };
  return Object.assign(script, { taskMetadata: { adk_app_name: 'shop' } });
}

/**
 * The SDK's own server. `endpoint(url)` is the address that its card gives, `mount` the path that it is served under,
 * and `edit(request)` changes a JSON-RPC request on its way in.
 */
export async function startA2a(version, { script = shopScript(), card = {}, endpoint, mount = '', edit } = {}) {
  const release = RELEASES[version];
  const requests = [];
  const app = express().use(express.json(), (request, _response, next) => {
    requests.push({ path: request.path, headers: request.headers, body: structuredClone(request.body) });
    if (request.body) edit?.(request.body);
    next();
  });
  const url = (await listen(app)) + mount;
  const about = { name: 'Shop', description: 'Answers about orders.', version: '2.4.0', capabilities: {}, skills: [] };
  const agentCard = release.card({ ...about, ...card }, endpoint?.(url) ?? `${url}/rpc`);
  const executor = {
    async execute(context, bus) {
      await script(turnOf(release, context, bus, script.taskMetadata));
      bus.finished();
    },
  };
  const { DefaultRequestHandler, InMemoryTaskStore } = release.server;
  const { agentCardHandler, jsonRpcHandler, UserBuilder } = release.routes;
  const requestHandler = new DefaultRequestHandler(agentCard, new InMemoryTaskStore(), executor);
  app.use(`${mount}/.well-known/agent-card.json`, agentCardHandler({ agentCardProvider: requestHandler }));
  app.use(`${mount}/rpc`, jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
  return { url, requests, card: agentCard, calls: () => requests.filter((request) => request.body) };
}
