import { AIMessage } from '@langchain/core/messages';
import { tool } from '@langchain/core/tools';
import { interrupt, MemorySaver, MessagesAnnotation, StateGraph } from '@langchain/langgraph';
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt';
import { z } from 'zod';
import { nextStep, TOKENS, TOOLS } from './shop.mjs';

function says(content, call) {
  const usage_metadata = { input_tokens: TOKENS.input, output_tokens: TOKENS.output };
  const tool_calls = call ? [{ id: crypto.randomUUID(), ...call }] : [];
  return { messages: [new AIMessage({ content, tool_calls, usage_metadata })] };
}

function model({ messages }) {
  const asked = messages.findLastIndex((message) => message.type === 'human');
  const earlier = messages.slice(0, asked).map((message) => message.content);
  const { text, call } = nextStep({
    question: messages[asked].content,
    earlier,
    hasCalled: messages.at(-1).type === 'tool',
  });
  return says(text, call);
}

const describeBlock = ({ type, mimeType, data, text }) => text ?? `${type} ${mimeType} of ${atob(data).length} bytes`;

const tools = [
  tool(TOOLS.find_order, { name: 'find_order', schema: z.object({ order: z.string() }) }),
  tool(() => [TOOLS.search_help().join(' '), TOOLS.search_help().map((pageContent) => ({ pageContent }))], {
    name: 'search_help',
    schema: z.object({ query: z.string() }),
    responseFormat: 'content_and_artifact',
  }),
];

export const agent = new StateGraph(MessagesAnnotation)
  .addNode('model', model)
  .addNode('tools', new ToolNode(tools))
  .addEdge('__start__', 'model')
  .addConditionalEdges('model', toolsCondition)
  .addEdge('tools', 'model')
  .compile();

export const approval = new StateGraph(MessagesAnnotation)
  .addNode('offer', () => says('I can refund that.', { name: 'refund', args: {} }))
  .addNode('approve', () => says(`You said ${JSON.stringify(interrupt('Shall I?'))}.`))
  .addEdge('__start__', 'offer')
  .addEdge('offer', 'approve')
  .compile();

/** A server brings its own checkpointer, and a worker does not. */
export const remembering = approval.builder.compile({ checkpointer: new MemorySaver() });

export const describing = new StateGraph(MessagesAnnotation)
  .addNode('describe', ({ messages }) => says(messages.at(-1).contentBlocks.map(describeBlock).join(', ')))
  .addEdge('__start__', 'describe')
  .compile();
