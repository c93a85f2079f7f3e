import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createProject } from '../../rig/project.js';
import { BROKE, CUT_OFF, FILTERED, startModel, THINK, TOKENS } from './model.js';
import { readExample, startExample } from './servers.js';

const EXAMPLES = [
  { name: 'adk', source: 'shop/agent.py' },
  { name: 'langgraph', source: 'agent.py' },
  { name: 'pydantic-ai', source: 'agent.py', hasTokens: false },
  { name: 'openai-agents', source: 'agent.py' },
  { name: 'mastra', source: 'src/mastra/index.ts' },
];

const model = await startModel();
afterAll(model.stop);

describe.each(EXAMPLES)('$name', ({ name, source, hasTokens = true }) => {
  let server = { url: '' };
  beforeAll(async () => {
    server = await startExample(name, { env: model.env });
    return server.stop;
  });

  const settings = readExample(name, 'agent-gate.yml');
  const suite = readExample(name, 'agent-tests/orders.yml');
  const gate = (cases, more = '') => createProject({ settings: settings + more, cases }).run('--url', server.url);

  test('passes its own cases, with two turns and each call with its result', async () => {
    const run = await gate(suite);
    expect(run).toMatchObject({ code: 0, verdict: 'passed' });
    const [conversation, unknown, greeting] = run.cases;
    const [found] = conversation.turns[0].tools_called;
    expect(found).toMatchObject({ name: 'find_order', args: { order: '1042' }, failed: false });
    expect(JSON.stringify(found.result)).toContain('Parcelline');
    expect(conversation.turns[1]).toMatchObject({ actual_output: 'Parcelline has it.', tools_called: [] });
    expect(unknown.tools_called).toMatchObject([{ name: 'find_order', result: expect.anything(), failed: true }]);
    expect(greeting.tools_called).toEqual([]);
  });

  test.runIf(hasTokens)('prices a turn by the tokens of both its model calls', async () => {
    const price = '  price: { per_million_input: 1000, per_million_output: 5000 }\ncredits: { unit: usd }\n';
    const once = 'gate: { confirm_new: false }\n';
    const run = await gate([{ input: 'Where is order 1042?', must_contain: 'shipped' }], price + once);
    expect(run.cases[0].cost).toBeCloseTo(2 * (TOKENS.input * 0.001 + TOKENS.output * 0.005));
  });

  test('keeps reasoning out of the answer', async () => {
    const run = await gate([{ input: THINK, must_contain: '14 days' }]);
    expect(run.cases).toMatchObject([{ status: 'failed', actual_output: 'You have 60 days.' }]);
  });

  test('reports a cut-off answer as an error, and asks once', async () => {
    const before = model.countCalls();
    const run = await gate([{ input: CUT_OFF, must_not_contain: 'guarantee' }]);
    expect(run).toMatchObject({ code: 4, cases: [{ reason: expect.stringMatching(/cut off|incomplete/) }] });
    expect(model.countCalls() - before).toBe(2);
  });

  test('names a content filter, and asks once', async () => {
    const before = model.countCalls();
    const run = await gate([{ input: FILTERED, must_contain: 'no' }]);
    expect(run).toMatchObject({ code: 4, cases: [{ reason: expect.stringContaining('content filter') }] });
    expect(model.countCalls() - before).toBe(1);
  });

  test('stops when the account behind the agent is empty', async () => {
    expect(await gate([{ input: BROKE, must_contain: 'cent' }])).toMatchObject({ code: 3, verdict: 'no_credits' });
  });

  test('blocks a release that lost its tool', async () => {
    const project = createProject({ settings, cases: suite });
    expect((await project.run('--url', server.url, '--agent-version', 'v1')).code).toBe(0);
    function edit(folder) {
      const file = join(folder, source);
      writeFileSync(file, readFileSync(file, 'utf8').replace(/(tools(=\[|: \{)) ?find_order/, '$1'));
    }
    const broken = await startExample(name, { env: model.env, edit });
    onTestFinished(broken.stop);
    const run = await project.run('--url', broken.url, '--agent-version', 'v2');
    expect(run).toMatchObject({ code: 1, verdict: 'blocked' });
    expect(run.cases.map(({ status }) => status)).toEqual(['failed', 'failed', 'passed']);
  });
});
