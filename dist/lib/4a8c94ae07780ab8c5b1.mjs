// Lets agent.run name a LangGraph graph in JavaScript. python_frameworks.py does the same for Python.

import { createRequire } from 'node:module';

/** The end of a conversation that is simulated or breaks off is never announced, so only the latest are kept. */
const CONVERSATIONS_KEPT = 200;

const readText = (/** @type {any} */ content) =>
  typeof content === 'string' ? content : content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('');

function toPart(/** @type {{ name: string, media_type: string, data: string }} */ { name, media_type, data }) {
  if (media_type.startsWith('image/'))
    return { type: 'image_url', image_url: { url: `data:${media_type};base64,${data}` } };
  // Providers take few types as a file, so text goes as text.
  if (/^(text\/|application\/json)/.test(media_type))
    return { type: 'text', text: `${name}:\n${Buffer.from(data, 'base64')}` };
  const type = media_type.startsWith('audio/') ? 'audio' : 'file';
  return { type, source_type: 'base64', mime_type: media_type, data, metadata: { filename: name } };
}

/** A decision is written as JSON. */
function readDecision(/** @type {string} */ text) {
  try {
    return /^\s*([[{]|true|false)/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** `address` is that of the team's file, from which its own copy of LangGraph is found. */
export function adaptGraph(/** @type {any} */ graph, /** @type {string} */ address) {
  const histories = new Map();

  function toInput({ input, messages = [], conversation_id, attachments = [] }, history) {
    if (graph.checkpointer && history?.__interrupt__?.length) {
      const { Command } = createRequire(address)('@langchain/langgraph');
      return new Command({
        resume: Object.fromEntries(history.__interrupt__.map(({ id }) => [id, readDecision(input)])),
      });
    }
    const content = attachments.length > 0 ? [...attachments.map(toPart), { type: 'text', text: input }] : input;
    // With ids, a checkpointer takes a turn that is sent again in place of the first try.
    const written = [...messages.slice(0, -1), { role: 'user', content }].map((message, index) => ({
      ...message,
      id: `${conversation_id}-${index}`,
    }));
    return { messages: history ? [...(graph.checkpointer ? [] : history.messages), written.at(-1)] : written };
  }

  return async (/** @type {any} */ request, isLastTurn = false) => {
    const thread_id = request.conversation_id;
    const history = histories.get(thread_id);
    const given = toInput(request, history);
    const state = await graph.invoke(given, { configurable: { thread_id } });
    histories.delete(thread_id);
    if (!isLastTurn) histories.set(thread_id, state);
    if (histories.size > CONVERSATIONS_KEPT) histories.delete(histories.keys().next().value);

    // A graph may trim its messages, or write a user's message of its own, so ids tell what is new.
    const known = new Set([...(history?.messages ?? []), ...(given.messages ?? [])].map(({ id }) => id));
    const fresh = state.messages.filter((message) => !known.has(message.id));
    const said = fresh.filter((message) => message.getType?.() === 'ai');
    const calls = said.flatMap((message) => message.tool_calls ?? []).map(({ id, name, args }) => ({ id, name, args }));
    const results = fresh
      .filter(({ tool_call_id }) => tool_call_id)
      .map(({ tool_call_id, content, status }) => ({ tool_call_id, result: content, failed: status === 'error' }));
    const count = (/** @type {string} */ key) => said.reduce((sum, message) => sum + message.usage_metadata?.[key], 0);
    const asked = (state.__interrupt__ ?? []).map(({ value }) =>
      typeof value === 'string' ? value : JSON.stringify(value),
    );
    return {
      answer: [...said.map(({ content }) => readText(content)), ...asked].filter(Boolean).join('\n\n'),
      tools: [...calls, ...results],
      usage: { input_tokens: count('input_tokens'), output_tokens: count('output_tokens') },
      finish_reason: said.at(-1)?.response_metadata?.finish_reason ?? said.at(-1)?.response_metadata?.stop_reason,
    };
  };
}
