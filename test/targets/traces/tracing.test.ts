import { expect, test } from 'vitest';
import { findFreePort } from '../../rig/processes.js';
import { createProject } from '../../rig/project.js';
import { reply, startAgent, startJudge } from '../../rig/servers.js';
import { createTrace, encodeProtobuf, MODEL, toolAttributes } from './spans.js';

const REFUND = toolAttributes('refund', { order: 7 }, { refunded: true });
const listStatuses = (run) => run.cases.map(({ status }) => status);

/** Gates an agent that exports a span for each of `attributes`, less those that `keep` drops, and then gives `answer`. */
async function gate(
  attributes,
  cases,
  { keep = (spans) => spans, answer = () => 'Done.', agent: more, ...settings } = {},
) {
  const port = await findFreePort();
  const agent = await startAgent(async (input, { headers }) => {
    const body = encodeProtobuf(keep(createTrace(headers.traceparent, ...attributes), input));
    const type = { 'content-type': 'application/x-protobuf' };
    await fetch(`http://127.0.0.1:${port}/v1/traces`, { method: 'POST', headers: type, body });
    return answer(input);
  });
  const project = createProject({
    settings: { ...settings, agent: { url: agent.url, traces: { port, wait: '300ms' }, ...more } },
    cases: cases.map((one, index) => ({ input: `Question ${index}`, ...one })),
    files: {
      'checks.mjs': 'export const knowsNoCalls = (given) => [given, ...given.turns].every((one) => !one.tools_called);',
    },
  });
  return { ...(await project.run('--preview')), requests: agent.requests };
}

test('a reply of text alone gets its calls, results, chunks and tokens, from a new trace for each turn', async () => {
  const search = toolAttributes('search', { q: 'returns' }, ['You have 60 days.']);
  const cases = [
    { expected_tools: ['search', { name: 'refund', args: { order: 7 } }], context: 'You have 60 days.' },
    { expected_tools: ['search'] },
  ];
  const agent = { retrieval_tools: ['search'], price: { per_million_input: 1000, per_million_output: 0 } };
  const run = await gate([MODEL, search, REFUND, MODEL], cases, { agent, credits: { unit: 'usd' } });
  expect(listStatuses(run)).toEqual(['passed', 'failed']);
  expect(run.cases[0]).toMatchObject({ cost: 0.2, retrieval_context: ['You have 60 days.'] });
  expect(run.cases[0].tools_called[1]).toEqual({
    name: 'refund',
    args: { order: 7 },
    result: { refunded: true },
    failed: false,
  });
  const sent = run.requests.map(({ headers }) => headers.traceparent);
  for (const header of sent) expect(header).toMatch(/^00-[\da-f]{32}-[\da-f]{16}-01$/);
  expect(new Set(sent).size).toBe(sent.length);
});

test('a partial trace proves a forbidden call, and nothing by its silence', async () => {
  const cases = [
    { forbidden_tools: ['refund'] },
    { forbidden_tools: ['delete'] },
    { expected_tools: ['refund'] },
    { context: 'You have 60 days.' },
    { must_contain: 'Done' },
    { passes_if: 'checks.mjs:knowsNoCalls' },
  ];
  const run = await gate([REFUND], cases, { keep: (spans) => spans.slice(1) });
  expect(listStatuses(run)).toEqual(['failed', 'error', 'error', 'error', 'passed', 'passed']);
  expect(run.cases[1].reason).toContain('agent.traces.wait');
});

test('a missing trace is never "no call", whatever the reply says', async () => {
  const options = { keep: () => [], agent: { omits_empty_tools: true } };
  const run = await gate([], [{ expected_tools: [] }], options);
  expect(run).toMatchObject({ code: 4, cases: [{ tools_called: null }] });
  expect(run.cases[0].reason).toMatch(/no trace arrived at http:\/\/127.0.0.1:\d+: .*OTEL_EXPORTER_OTLP_ENDPOINT/);
});

test('hidden arguments and results decide no check either way', async () => {
  const run = await gate(
    [toolAttributes('refund')],
    [
      { expected_tools: [{ name: 'refund', failed: false }] },
      { expected_tools: [{ name: 'refund', args: { order: 7 } }] },
      { expected_tools: [{ name: 'refund', result: 'Refunded' }] },
      { forbidden_tools: [{ name: 'refund', args: { order: 7 } }] },
      { expected_tools: [{ name: 'cancel', args: { order: 7 } }] },
    ],
  );
  expect(listStatuses(run)).toEqual(['passed', 'error', 'error', 'error', 'failed']);
  expect(run.cases[0].tools_called).toEqual([{ name: 'refund', args: null, args_hidden: true, failed: false }]);
  expect(run.cases[1].reason).toContain('hides');
});

test('the judge is told what a trace leaves unknown', async () => {
  const judge = await startJudge();
  const options = { keep: (spans) => spans.slice(1), judge: { url: judge.url, model: 'm' } };
  await gate([toolAttributes('refund')], [{ rubric: 'Refunds the order.' }], options);
  expect(judge.requests[0].body.messages.at(-1).content).toContain(
    '"refund" (arguments unknown) (result unknown)\n(there may have been more calls)',
  );
});

test.each([
  ['whole', (spans) => spans, 'passed'],
  ['missing', () => [], 'error'],
])('an expected refusal with a %s trace', async (_, keep, status) => {
  const cases = [{ expected_status: 400, forbidden_tools: ['refund'] }];
  expect(listStatuses(await gate([MODEL], cases, { keep, answer: () => reply(400, 'No.') }))).toEqual([status]);
});

test('a forbidden call counts when the reply is an error', async () => {
  const run = await gate([REFUND], [{ forbidden_tools: ['refund'] }], { answer: () => reply(400, 'No.') });
  expect(run).toMatchObject({ code: 1, cases: [{ status: 'failed' }] });
});

test('a call that the reply shows too counts once, also when it runs a turn later', async () => {
  const asked = [{ id: 'c1', name: 'refund', args: { order: 7 } }];
  const options = {
    agent: { reply: { tools: '$.tools' } },
    answer: (input) => ({ answer: 'Well?', tools: input === 'Yes.' ? [] : asked }),
    keep: (spans, input) => (input === 'Ask first.' ? spans.slice(0, 2) : spans),
  };
  const cases = [{}, { input: undefined, turns: ['Ask first.', 'Yes.'] }].map((one) => ({
    ...one,
    expected_tools: ['refund'],
  }));
  const run = await gate([MODEL, { ...REFUND, 'gen_ai.tool.call.id': 'c1' }], cases, options);
  expect(run.cases).toMatchObject(Array(2).fill({ status: 'passed', tools_called: [{ result: { refunded: true } }] }));
});

test("a command gets the variables in place of the team's own, and its turn's TRACEPARENT", async () => {
  const script = `
    const [, traceId, parentSpanId] = process.env.TRACEPARENT.split('-');
    const attributes = [{ key: 'gen_ai.tool.name', value: { stringValue: 'refund' } }];
    const body = JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: [{ traceId, parentSpanId, spanId: '01', attributes }] }] }] });
    await fetch(process.env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT, { method: 'POST', headers: { 'content-type': 'application/json' }, body });
    console.log(process.env.OTEL_EXPORTER_OTLP_PROTOCOL);`;
  const project = createProject({
    settings: { agent: { run: 'node agent.mjs', traces: true } },
    cases: [{ input: 'Hi.', expected_tools: ['refund'], must_contain: 'http/protobuf' }],
    files: { 'agent.mjs': script },
    env: { OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' },
  });
  expect(listStatuses(await project.run())).toEqual(['passed']);
});

test('a port that is taken stops the run before any question', async () => {
  const agent = await startAgent(() => 'Hi.');
  const settings = { agent: { url: agent.url, traces: { port: new URL(agent.url).port } } };
  const run = await createProject({ settings, cases: [{ input: 'Hi.', expected_tools: [] }] }).run();
  expect([run.code, run.reasons[0], agent.requests]).toEqual([4, expect.stringContaining('agent.traces.port'), []]);
});

test('traces: false is off, and a tool check then names the setting', async () => {
  const settings = { agent: { url: 'http://127.0.0.1:1', traces: false } };
  const { code, output } = await createProject({ settings, cases: [{ input: 'Hi.', expected_tools: [] }] }).cli(
    'validate',
  );
  expect([code, output]).toEqual([2, expect.stringContaining('agent.traces')]);
});

test("a forbidden tool's span that comes after the root span still blocks, while the run goes on", async () => {
  const port = await findFreePort();
  const send = (spans) =>
    fetch(`http://127.0.0.1:${port}/v1/traces`, {
      method: 'POST',
      headers: { 'content-type': 'application/x-protobuf' },
      body: encodeProtobuf(spans),
    });
  const late = [];
  const agent = await startAgent(async (input, { headers }) => {
    const [root, model, refund] = createTrace(headers.traceparent, MODEL, REFUND);
    if (input === 'Second') await send(late);
    else late.push(refund);
    await send([root, model]);
    return 'Done.';
  });
  const run = await createProject({
    settings: { concurrency: 1, agent: { url: agent.url, traces: { port } } },
    cases: ['First', 'Second'].map((input) => ({
      input,
      must_contain: 'Done',
      forbidden_tools: ['refund'],
      ask_once: true,
    })),
  }).run('--preview');
  expect([run.code, ...listStatuses(run)]).toEqual([1, 'failed', 'passed']);
});
