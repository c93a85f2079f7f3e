import { cpSync, rmSync } from 'node:fs';
import { afterAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { findFreePort } from '../../rig/processes.js';
import { createProject } from '../../rig/project.js';
import { startModel, TOKENS } from './model.js';
import { copyExample, readExample } from './servers.js';

const PYTHON_SERVER = 'opentelemetry-instrument uvicorn text_server:app --port 8000';
const EXPORTERS = [
  { title: 'Pydantic AI', name: 'pydantic-ai', start: PYTHON_SERVER, hides: { HIDE_CONTENT: '1' } },
  {
    title: 'OpenInference on the OpenAI Agents SDK',
    name: 'openai-agents',
    start: 'opentelemetry-instrument uvicorn server:app --port 8000',
    // OpenInference takes the place of the SDK's own exporter.
    env: { OPENAI_AGENTS_DISABLE_TRACING: '0' },
    hides: { OPENINFERENCE_HIDE_INPUTS: 'true' },
  },
  {
    title: 'OpenInference on LangGraph, as a function',
    name: 'langgraph',
    run: 'text_function.py:answer',
    hides: { OPENINFERENCE_HIDE_INPUTS: 'true' },
  },
  { title: 'the AI SDK', name: 'ai-sdk', start: 'node server.mjs 8000' },
  {
    title: 'the AI SDK with its older names, as JSON and a function',
    name: 'ai-sdk',
    run: 'agent.mjs:answer',
    env: { LEGACY: '1' },
  },
];

const SUITE = parse(readExample('pydantic-ai', 'agent-tests/orders.yml'));
const ORDER = 'Where is order 1042?';
const PRICE = { per_million_input: 1000, per_million_output: 5000 };

const model = await startModel();
afterAll(model.stop);

async function gate({ name, start, run, env: own }, cases, more = {}) {
  const { folder, env } = copyExample(name);
  const port = await findFreePort();
  const where = run ? { run } : { start: start.replace('8000', port), url: `http://127.0.0.1:${port}/chat` };
  const project = createProject({
    settings: { concurrency: 1, credits: { unit: 'usd' }, agent: { ...where, traces: true, price: PRICE } },
    cases,
    env: { ...env, ...model.env, ...own, ...more },
  });
  cpSync(folder, project.folder, { recursive: true, filter: (file) => !file.endsWith('.yml') });
  rmSync(folder, { recursive: true });
  return project.run();
}

/** From the start of one attempt to that of the next, less the agent's own time: the wait, and all else that the gate does. */
function measureWaits({ cases }) {
  const attempts = cases.map(({ attempt_details: [first], latency_ms }) => ({
    at: Date.parse(first.started_at),
    latency_ms,
  }));
  attempts.sort((a, b) => a.at - b.at);
  return attempts.slice(1).map(({ at }, index) => at - attempts[index].at - attempts[index].latency_ms);
}

describe.each(EXPORTERS)('traces from $title', (exporter) => {
  test('pass the right calls with their results and tokens, and fail the wrong ones', async () => {
    const wrong = [
      { id: 'none', input: ORDER, expected_tools: [] },
      { id: 'missing', input: 'Hello', expected_tools: ['find_order'] },
      { id: 'other-order', input: ORDER, expected_tools: [{ name: 'find_order', args: { order: '7' } }] },
      { id: 'forbidden', input: ORDER, forbidden_tools: ['find_*'] },
    ];
    const run = await gate(exporter, [...SUITE, ...wrong]);
    expect(run.cases.map(({ status }) => status)).toEqual([...SUITE.map(() => 'passed'), ...wrong.map(() => 'failed')]);
    const [conversation, unknown] = run.cases;
    const [first, second] = conversation.turns;
    expect(first.tools_called).toMatchObject([{ name: 'find_order', args: { order: '1042' }, failed: false }]);
    expect(JSON.stringify(first.tools_called[0].result)).toContain('Parcelline');
    expect(second.tools_called).toEqual([]);
    expect(unknown.tools_called).toMatchObject([
      { result: expect.stringMatching(/no order 9999|An error/), failed: true },
    ]);
    expect(first.cost).toBeCloseTo(2 * (TOKENS.input * 0.001 + TOKENS.output * 0.005));
    console.log(`${exporter.title}: added to a case, in ms, the first of two turns: ${measureWaits(run).join(', ')}`);
  });

  test.runIf(exporter.hides)('leave hidden arguments unknown', async () => {
    const cases = [
      { id: 'name', input: ORDER, expected_tools: ['find_order'] },
      { id: 'args', input: ORDER, expected_tools: [{ name: 'find_order', args: { order: '1042' } }] },
    ];
    const run = await gate(exporter, cases, exporter.hides);
    expect(run.cases).toMatchObject([
      { status: 'passed' },
      { status: 'error', reason: expect.stringContaining('hides') },
    ]);
  });
});

test('a Python server without its own instrumentation is told to continue the trace', async () => {
  const cases = [{ input: ORDER, expected_tools: [] }];
  const run = await gate(EXPORTERS[0], cases, { OTEL_PYTHON_DISABLED_INSTRUMENTATIONS: 'starlette' });
  expect(run.cases).toMatchObject([{ status: 'error', reason: expect.stringContaining('another trace id') }]);
});
