import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createProject } from '../../rig/project.js';
import { BROKE, CUT_OFF, FILES, startModel, testAttachments } from './model.js';
import { readExample, startExample } from './servers.js';

const REFUND_TOOL = `
from google.adk.tools import FunctionTool

def refund(order: str) -> str:
    """Refund an order."""
    return "Refunded"

root_agent.tools.append(FunctionTool(refund, require_confirmation=True))
`;

const model = await startModel();
afterAll(model.stop);

/** Serves an example's agent in another way, and tests what must hold for every way. Returns `gate(cases)`. */
function testServer(name, command, agentAt) {
  let server = { url: '' };
  beforeAll(async () => {
    server = await startExample(name, { env: model.env, command });
    return server.stop;
  });
  const gate = (cases) => createProject({ settings: { agent: agentAt(server.url) }, cases, files: FILES }).run();
  testAttachments(model, gate);

  test("passes the example's cases", async () => {
    const run = await gate(readExample(name, 'agent-tests/orders.yml'));
    expect(run).toMatchObject({ code: 0, verdict: 'passed' });
    expect(JSON.stringify(run.cases[0].turns[0].tools_called[0].result)).toContain('Parcelline');
    expect(run.cases[1].tools_called).toMatchObject([{ failed: true }]);
  });

  test('stops when the account behind the agent is empty', async () => {
    expect(await gate([{ input: BROKE, must_contain: 'cent' }])).toMatchObject({ code: 3, verdict: 'no_credits' });
  });
  return gate;
}

function testCutOff(gate) {
  test('reports a cut-off answer as an error', async () => {
    const run = await gate([{ input: CUT_OFF, must_not_contain: 'guarantee' }]);
    expect(run).toMatchObject({ code: 4, cases: [{ reason: expect.stringContaining('cut off') }] });
  });
}

/** The docs warn of this. Once it fails, the server marks the cut, and the warning can go. */
function testUnmarkedCutOff(gate) {
  test('cannot tell a cut-off answer from a whole one', async () => {
    const run = await gate([{ input: CUT_OFF, must_not_contain: 'guarantee' }]);
    expect(run.cases).toMatchObject([{ status: 'passed', actual_output: 'We guar' }]);
  });
}

const agUiAt = (url) => ({ protocol: 'ag-ui', url: `${url}/agent` });

describe('adk over A2A', () => {
  const gate = testServer('adk', 'PORT=8000 uvicorn a2a_server:app --port 8000', (url) => ({ protocol: 'a2a', url }));
  testUnmarkedCutOff(gate);
});

describe('pydantic-ai over AG-UI', () => {
  const gate = testServer('pydantic-ai', 'uvicorn ag_ui_server:app --port 8000', (url) => {
    return { ...agUiAt(url), tool_error: '^There is no order' };
  });
  testUnmarkedCutOff(gate);
});

describe('langgraph over AG-UI', () => {
  const gate = testServer('langgraph', 'uvicorn ag_ui_server:app --port 8000', agUiAt);
  testCutOff(gate);

  test('resumes an interrupt with the next turn', async () => {
    const run = await gate([{ turns: ['Refund order 1042.', 'yes'], expected_tools: ['refund'] }]);
    expect(run.cases[0].turns).toMatchObject([
      { actual_output: 'Refund order 1042?', tools_called: [{ name: 'refund', result: 'Refunded', failed: false }] },
      { actual_output: 'Order 1042 is refunded.', tools_called: [] },
    ]);
  });
});

test('adk asks before a tool runs, and takes the next turn as the answer', async () => {
  const edit = (folder) => appendFileSync(join(folder, 'shop/agent.py'), REFUND_TOOL);
  const server = await startExample('adk', { env: model.env, edit });
  onTestFinished(server.stop);
  const cases = [{ turns: ['Refund order 1042.', '{"confirmed": true}'], expected_tools: ['refund'] }];
  const run = await createProject({ settings: { agent: { protocol: 'adk', url: server.url } }, cases }).run();
  expect(run.cases[0].turns).toMatchObject([
    { actual_output: expect.stringContaining('approve'), tools_called: [{ result: 'Refunded', failed: false }] },
    { actual_output: 'Order 1042 is refunded.', tools_called: [] },
  ]);
});

describe('mastra over http', () => {
  let server = { url: '' };
  beforeAll(async () => {
    server = await startExample('mastra', { env: model.env });
    return server.stop;
  });
  testCutOff((cases) => {
    const url = `${server.url}/api/agents/shop/generate`;
    const agent = { url, body: { messages: '{{messages}}' }, reply: { answer: '$.text', tools: '$.toolCalls' } };
    return createProject({ settings: { agent }, cases }).run();
  });
});
