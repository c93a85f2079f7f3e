import { describe, expect, test } from 'vitest';
import { readCalls, readDocuments, sumTokens } from '../../../src/targets/traces/conventions.js';
import { createSpan, MODEL, toolAttributes } from './spans.js';

const ARGS = '{"order":"7"}';
const NAMED = toolAttributes('refund');
const INFERENCE = { 'openinference.span.kind': 'TOOL', 'tool.name': 'refund' };
const adk = (args, response) => ({
  ...NAMED,
  'gcp.vertex.agent.tool_call_args': args,
  'gcp.vertex.agent.tool_response': response,
});
const read = (...all) => readCalls(all.map((attributes) => createSpan(attributes)));

describe('calls', () => {
  test.each(
    Object.entries({
      GenAI: { ...NAMED, 'gen_ai.tool.call.arguments': ARGS, 'gen_ai.tool.call.result': 'Done' },
      'GenAI, structured': {
        ...NAMED,
        'gen_ai.tool.call.arguments': { order: '7' },
        'gen_ai.tool.call.result': 'Done',
      },
      OpenInference: {
        ...INFERENCE,
        'tool.parameters': '{"type":"object"}',
        'input.value': ARGS,
        'output.value': 'Done',
      },
      'AI SDK 6': { 'ai.toolCall.name': 'refund', 'ai.toolCall.args': ARGS, 'ai.toolCall.result': 'Done' },
      'Pydantic AI, format 2': { 'gen_ai.tool.name': 'refund', tool_arguments: ARGS, tool_response: 'Done' },
      ADK: adk(ARGS, 'Done'),
      OpenLLMetry: {
        ...{ 'traceloop.span.kind': 'tool', 'traceloop.entity.name': 'refund', 'traceloop.entity.output': 'Done' },
        'traceloop.entity.input': `{"args":[],"kwargs":${ARGS}}`,
      },
      'OpenLLMetry on LangChain': toolAttributes(
        'refund',
        { input_str: '', inputs: { order: '7' } },
        { output: 'Done', kwargs: {} },
      ),
    }),
  )('are read in the names of %s', (_, attributes) => {
    expect(read(MODEL, attributes)).toMatchObject([
      { name: 'refund', args: { order: '7' }, result: 'Done', failed: false },
    ]);
  });

  test("take a LangChain tool's only argument from the model's span, and its failure from its message", () => {
    const requested = 'llm.output_messages.0.message.tool_calls.0.tool_call.function';
    const model = { [`${requested}.name`]: 'refund', [`${requested}.arguments`]: ARGS };
    const message = JSON.stringify({ type: 'tool', data: { content: 'No.', tool_call_id: 'c1', status: 'error' } });
    expect(read(model, { ...INFERENCE, 'input.value': '7', 'output.value': message })).toEqual([
      { id: 'c1', name: 'refund', args: { order: '7' }, result: 'No.', failed: true },
    ]);
  });

  test.each(
    Object.entries({
      'left out': NAMED,
      redacted: { ...INFERENCE, 'input.value': '__REDACTED__' },
      scrubbed: toolAttributes('refund', { session: "[Scrubbed due to 'session']" }),
      'blanked by ADK': adk('{}', '{}'),
      'cut by a length limit': { ...INFERENCE, 'input.value': '{"order":"' },
      'without their names': toolAttributes('refund', { args: ['7'], kwargs: {} }),
    }),
  )('have unknown arguments when those are %s', (_, attributes) => {
    expect(read(attributes)).toMatchObject([{ name: 'refund', args: undefined, result: undefined }]);
  });

  test('fail by their status or error.type', () => {
    const spans = [createSpan(NAMED, { error: 'No such order.' }), createSpan({ ...NAMED, 'error.type': 'Timeout' })];
    expect(readCalls(spans)).toMatchObject([{ failed: true, result: 'No such order.' }, { failed: true }]);
  });

  test('count once when two instrumentations watch them, and twice when an id is reused', () => {
    const withId = { ...NAMED, 'gen_ai.tool.call.id': 'call_0' };
    const outer = createSpan(withId);
    const inner = createSpan({ ...INFERENCE, 'input.value': ARGS }, { parentId: outer.id });
    const beside = createSpan(withId, { start: outer.start });
    expect(readCalls([outer, inner, beside])).toMatchObject([{ args: { order: '7' } }]);
    expect(read(withId, withId, toolAttributes('(merged tools)'))).toHaveLength(2);
  });
});

describe('chunks', () => {
  const retrieval = (documents) => ({ 'gen_ai.operation.name': 'retrieval', 'gen_ai.retrieval.documents': documents });
  const retriever = (text) => ({
    'openinference.span.kind': 'RETRIEVER',
    'retrieval.documents.0.document.content': text,
  });

  test.each([
    ['OpenInference', retriever('60 days'), ['60 days']],
    ['GenAI with texts', retrieval('[{"id":"a","content":"60 days"}]'), ['60 days']],
    ['a search that found nothing', retrieval('[]'), []],
    ['GenAI with ids alone', retrieval('[{"id":"a","score":1}]'), null],
    ['hidden texts', retriever('__REDACTED__'), null],
    ['no retrieval', MODEL, null],
  ])('%s', (_, attributes, chunks) => {
    expect(readDocuments([createSpan(attributes)])).toEqual(chunks);
  });

  test('are unknown when the sender dropped attributes', () => {
    expect(readDocuments([createSpan(retriever('60 days'), { isCut: true })])).toBeNull();
  });
});

test("tokens are those of the model calls, without an agent's total or a wrapper's copy", () => {
  const agent = createSpan({ ...MODEL, 'gen_ai.operation.name': 'invoke_agent' });
  const wrapper = createSpan(MODEL);
  const other = createSpan({
    'openinference.span.kind': 'LLM',
    'llm.token_count.prompt': 5,
    'llm.token_count.completion': 1,
  });
  const { usage } = sumTokens([agent, wrapper, createSpan(MODEL, { parentId: wrapper.id }), other]);
  expect(usage).toMatchObject({ input_tokens: 105, output_tokens: 11 });
  expect(sumTokens([createSpan(NAMED)])).toEqual({});
});

test('the spans of a framework, an MCP client and an MCP server are one call', () => {
  const outer = createSpan({ ...NAMED, 'gen_ai.tool.call.id': 'c1', 'gen_ai.tool.call.arguments': ARGS });
  const client = createSpan(NAMED, { parentId: outer.id });
  const server = createSpan(NAMED, { parentId: client.id });
  expect(readCalls([outer, client, server])).toMatchObject([{ name: 'refund', args: { order: '7' } }]);
});
