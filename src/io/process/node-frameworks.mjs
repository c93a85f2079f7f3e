// Lets agent.run name a LangGraph graph in JavaScript. python_frameworks.py does the same for Python.

/** A finished conversation is never announced, so only the latest are kept. */
const CONVERSATIONS_KEPT = 200;

const readText = (/** @type {any} */ content) =>
  typeof content === 'string' ? content : content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('');

function toPart(/** @type {{ name: string, media_type: string, data: string }} */ { name, media_type, data }) {
  return media_type.startsWith('image/')
    ? { type: 'image_url', image_url: { url: `data:${media_type};base64,${data}` } }
    : { type: 'file', source_type: 'base64', mime_type: media_type, data, metadata: { filename: name } };
}

export function adaptGraph(/** @type {any} */ graph) {
  const histories = new Map();
  return async ({ input, messages = [], conversation_id, attachments = [] }) => {
    const content = attachments.length > 0 ? [...attachments.map(toPart), { type: 'text', text: input }] : input;
    const known = histories.get(conversation_id);
    const earlier = known && graph.checkpointer ? [] : (known ?? messages.slice(0, -1));
    const state = await graph.invoke(
      { messages: [...earlier, { role: 'user', content }] },
      { configurable: { thread_id: conversation_id } },
    );
    histories.set(conversation_id, state.messages);
    if (histories.size > CONVERSATIONS_KEPT) histories.delete(histories.keys().next().value);

    const fresh = state.messages.slice(state.messages.findLastIndex((message) => message.getType() === 'human') + 1);
    const said = fresh.filter((message) => message.getType() === 'ai');
    const tools = said
      .flatMap((message) => message.tool_calls ?? [])
      .map(({ id, name, args }) => {
        const outcome = fresh.find((message) => message.tool_call_id === id);
        return { name, args, ...(outcome && { result: outcome.content, failed: outcome.status === 'error' }) };
      });
    const count = (/** @type {string} */ key) => said.reduce((sum, message) => sum + message.usage_metadata?.[key], 0);
    const asked = (state.__interrupt__ ?? []).map(({ value }) =>
      typeof value === 'string' ? value : JSON.stringify(value),
    );
    return {
      answer: [readText(said.at(-1)?.content ?? ''), ...asked].filter(Boolean).join('\n\n'),
      tools,
      usage: { input_tokens: count('input_tokens'), output_tokens: count('output_tokens') },
      finish_reason: said.at(-1)?.response_metadata?.finish_reason ?? said.at(-1)?.response_metadata?.stop_reason,
    };
  };
}
