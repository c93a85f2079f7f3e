import { reply, serve } from '../../../rig/servers.js';
import { playTurn, TOKENS } from './shop.mjs';

export const aiMessage = (content, fields = {}) => ({
  type: 'ai',
  id: crypto.randomUUID(),
  content,
  tool_calls: [],
  usage_metadata: { input_tokens: TOKENS.input, output_tokens: TOKENS.output },
  ...fields,
});

/** The graphs of `langgraph/graphs.mjs`, by what they add to the thread. */
const GRAPHS = {
  agent({ messages }) {
    for (const { text, call } of playTurn(messages.at(-1).content, messages.slice(0, -1))) {
      messages.push(aiMessage(text, { tool_calls: call ? [{ id: call.id, name: call.name, args: call.args }] : [] }));
      if (!call) continue;
      const artifact = Array.isArray(call.result) ? call.result.map((page_content) => ({ page_content })) : undefined;
      const content = artifact ? call.result.join(' ') : JSON.stringify(call.result);
      messages.push({ type: 'tool', id: crypto.randomUUID(), tool_call_id: call.id, content, artifact });
    }
    return { messages };
  },
  approval({ messages }, { command, interrupt_before }) {
    if (command) {
      messages.push(aiMessage(`You said ${JSON.stringify(command.resume)}.`));
      return { messages };
    }
    messages.push(aiMessage('I can refund that.', { tool_calls: [{ id: 'c', name: 'refund', args: {} }] }));
    return { __interrupt__: interrupt_before ? [] : [{ id: 'i', value: 'Shall I?' }] };
  },
};

/** A stand-in that replies as the real server does. `graph(state, request)` changes the state and returns the reply. */
export function startLangGraph(graph) {
  const threads = new Map();
  const asText = (body) => reply(200, body, { 'content-type': 'text/plain; charset=UTF-8' });
  return serve(({ path, body }) => {
    if (path === '/threads') {
      const thread_id = crypto.randomUUID();
      threads.set(thread_id, { messages: [] });
      return { thread_id };
    }
    const [, id, action] = /^\/threads\/([^/]+)\/(state|runs\/wait)$/.exec(path) ?? [];
    const state = threads.get(id);
    if (!state) return reply(404, 'Not found');
    if (action === 'state') return { values: state };
    const run = graph ?? GRAPHS[body.assistant_id];
    if (!run) return reply(404, `No assistant found for "${body.assistant_id}".`);
    state.messages.push(...(body.input?.messages ?? []));
    try {
      return asText(JSON.stringify(run(state, body)));
    } catch ({ name, message }) {
      return asText({ __error__: { error: 'Error', message: JSON.stringify({ error: name, message }) } });
    }
  });
}
