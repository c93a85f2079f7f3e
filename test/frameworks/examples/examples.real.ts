import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../../rig/folder.js';
import { createProject } from '../../rig/project.js';
import { BROKE, BUSY, CUT_OFF, FILES, FILTERED, startModel, THINK, TOKENS, testAttachments } from './model.js';
import { listVariables, readExample, startExample } from './servers.js';

const EXAMPLES = [
  { name: 'adk', source: 'shop/agent.py' },
  { name: 'langgraph', source: 'agent.py' },
  { name: 'pydantic-ai', source: 'agent.py', hasTokens: false },
  { name: 'mastra', source: 'src/mastra/index.ts' },
  { name: 'openai-agents', source: 'agent.py', run: 'agent.py:agent' },
  { name: 'langgraph', source: 'agent.py', run: 'agent.py:graph' },
  { name: 'pydantic-ai', source: 'agent.py', run: 'agent.py:agent' },
];

const model = await startModel();
afterAll(model.stop);

describe.each(EXAMPLES.map((example) => [`${example.name} ${example.run ? 'in a worker' : 'as a server'}`, example]))(
  '%s',
  (_, { name, source, run: reference, hasTokens = true }) => {
    let flags = [];
    beforeAll(async () => {
      if (reference) return undefined;
      const server = await startExample(name, { env: model.env });
      flags = ['--url', server.url];
      return server.stop;
    });

    const written = readExample(name, 'agent-gate.yml');
    const settings = reference && !written.includes(reference) ? `agent:\n  run: ${reference}\n` : written;
    const files = { ...FILES, [source]: readExample(name, source) };
    const env = reference && { ...listVariables(name), ...model.env };
    const suite = readExample(name, 'agent-tests/orders.yml');
    const gate = (cases, more = '') => createProject({ settings: settings + more, cases, files, env }).run(...flags);

    testAttachments(model, gate);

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

    test.runIf(reference)('takes prior messages in their roles', async () => {
      const prior_messages = [
        { role: 'system', content: 'Parcelline carries all orders.' },
        { role: 'user', content: 'Any news?' },
        { role: 'assistant', content: 'It has shipped.' },
      ];
      const run = await gate([{ prior_messages, input: 'Which carrier has it?', must_contain: 'Parcelline' }]);
      expect(run.code).toBe(0);
      const { messages, input = messages } = JSON.parse(model.bodies.at(-1));
      expect(input.find(({ content }) => content === prior_messages[0].content).role).toBe('system');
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
      const project = createProject({ settings, cases: suite, files, env });
      expect((await project.run(...flags, '--agent-version', 'v1')).code).toBe(0);
      const changed = { [source]: files[source].replace(/(tools(=\[|: \{)) ?find_order/, '$1') };
      project.write(changed);
      const broken =
        !reference && (await startExample(name, { env: model.env, edit: (folder) => writeFiles(folder, changed) }));
      if (broken) onTestFinished(broken.stop);
      const run = await project.run(...(broken ? ['--url', broken.url] : []), '--agent-version', 'v2');
      expect(run).toMatchObject({ code: 1, verdict: 'blocked' });
      expect(run.cases.map(({ status }) => status)).toEqual(['failed', 'failed', 'passed']);
    });
  },
);

describe('a graph with a checkpointer, in a worker', () => {
  const files = {
    'agent.py': readExample('langgraph', 'agent.py'),
    'approval.py': readFileSync(join(import.meta.dirname, 'langgraph/ag_ui_server.py')),
  };
  const gate = (cases) =>
    createProject({
      settings: { agent: { run: 'approval.py:graph' } },
      cases,
      files,
      env: { ...listVariables('langgraph'), ...model.env },
    }).run();

  test('resumes an interrupt with the next turn', async () => {
    const run = await gate([{ turns: ['Refund order 1042.', 'yes'], expected_tools: ['refund'] }]);
    expect(run.cases[0].turns).toMatchObject([
      { actual_output: 'Refund order 1042?', tools_called: [{ name: 'refund', result: 'Refunded', failed: false }] },
      { actual_output: 'Order 1042 is refunded.', tools_called: [] },
    ]);
  });

  test('hears each message once when a turn is rate limited and sent again', async () => {
    const run = await gate([{ turns: ['Hello', BUSY], must_contain: 'Hello' }]);
    expect(run.code).toBe(0);
    const lengths = model.bodies.filter((body) => body.includes(BUSY)).map((body) => JSON.parse(body).messages.length);
    expect(new Set(lengths)).toEqual(new Set([3]));
  });
});
