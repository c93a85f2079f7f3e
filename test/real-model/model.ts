import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { createProject } from '../rig/project.js';
import { startAgent } from '../rig/servers.js';

const read = (name) => readFileSync(new URL(`shop/${name}`, import.meta.url), 'utf8');

const service = { protocol: 'openai-chat', model: basename(process.env.MODEL_FILE, '.gguf'), timeout: '20m' };

async function findFreePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

// The sampling settings are the server's own: a temperature of 0.8, and a new seed for each request.
beforeAll(async () => {
  const { MODEL_FILE } = process.env;
  const port = await findFreePort();
  const flags = `--host 127.0.0.1 --port ${port} --parallel 1 --ctx-size 4096 --offline --no-webui --log-verbosity 1`;
  const server = spawn('llama-server', ['--model', MODEL_FILE, ...flags.split(' ')], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const url = `http://127.0.0.1:${port}/v1`;
  while (!(await fetch(`${url}/models`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null || server.signalCode !== null) throw new Error('llama-server did not start.');
    await sleep(500);
  }
  service.url = url;
  return () => server.kill();
});

const describeSettings = (prompt, more = {}) => ({
  concurrency: 1,

  agent: { ...service, body: { max_tokens: 200, messages: [{ role: 'system', content: prompt }] } },
  ...more,
});

const dropPrices = (prompt) => prompt.replace(/^.*\$.*\n/gm, '');

describe('as an agent', () => {
  const prompt = read('prompt.txt');
  const unchanged = Array.from({ length: 10 }, (_, index) => `unchanged-${index + 1}`);
  const results = resolve(process.env.MODEL_RESULTS ?? mkdtempSync(join(tmpdir(), 'agent-gate-model-')));
  const locate = (version, extension) => join(results, `${version}.${extension}`);
  const readRun = (version) => JSON.parse(readFileSync(locate(version, 'json'), 'utf8'));

  // The whole takes long, so a release that the folder already has is not run again.
  test.for(['first', ...unchanged, 'broken'])('release %s is gated to the end', async (version) => {
    if (!existsSync(locate(version, 'json'))) {
      const settings = describeSettings(version === 'broken' ? dropPrices(prompt) : prompt);
      const project = createProject({ settings, cases: read('cases.yml') });
      const start = performance.now();
      const run = await project.run(
        ...['--agent-version', version, '--history', join(results, 'history')],
        ...['--markdown', locate(version, 'md'), '--html', locate(version, 'html')],
      );
      const seconds = Math.round((performance.now() - start) / 1000);
      writeFileSync(locate(version, 'json'), JSON.stringify({ ...run, seconds }));
    }
    const { verdict, reasons, score, credits, seconds } = readRun(version);
    // An answer costs one credit, so what was spent is the number of calls.
    console.log(
      `${version}: ${verdict}, ${score.passed} of ${score.total}, ${credits.spent} calls, ${seconds} s.`,
      ...reasons,
      locate(version, 'md'),
    );
    expect(verdict, reasons.join(' ')).toMatch(/^(passed|blocked)$/);
  });

  test('unchanged releases pass, and the one whose prompt lost the prices is blocked', () => {
    expect(readRun('first').verdict).toBe('passed');
    // The answers are sampled, so a false block is rare and not impossible. Two in ten would be a fault.
    expect(unchanged.filter((version) => readRun(version).verdict !== 'passed').length).toBeLessThanOrEqual(1);
    expect(readRun('broken').verdict).toBe('blocked');
  });
});

test('cases drafted from its answers with --ask pass five unchanged releases, and block the lost prices', async () => {
  const prompt = read('prompt.txt');
  const lines = [];
  for (const { input, turns } of parse(read('cases.yml'))) {
    const question = { role: 'user', content: input ?? turns[0].input ?? turns[0] };
    const body = JSON.stringify({ max_tokens: 200, messages: [{ role: 'system', content: prompt }, question] });
    const { choices } = await (await fetch(`${service.url}/chat/completions`, { method: 'POST', body })).json();
    lines.push(JSON.stringify({ messages: [question, choices[0].message] }));
  }
  const project = createProject({ settings: describeSettings(prompt), files: { 'log.jsonl': lines.join('\n') } });
  console.log((await project.cli('draft', 'log.jsonl', '--ask', '--out', 'agent-tests/cases.yml')).output);
  console.log(project.read('agent-tests/cases.yml'));
  const verdicts = [];
  for (const text of [...Array(6).fill(prompt), dropPrices(prompt)]) {
    project.write({ 'agent-gate.yml': describeSettings(text) });
    const { verdict, score, credits } = await project.run();
    console.log(`${verdict}, ${score.passed} of ${score.total}, ${credits.spent} calls`);
    verdicts.push(verdict);
  }
  expect(verdicts).toEqual([...Array(6).fill('passed'), 'blocked']);
});

test('as a judge, it gives ratings that the gate can read', async () => {
  const project = createProject({
    settings: describeSettings(read('prompt.txt'), { judge: { ...service, body: { max_tokens: 200 } } }),
    cases: [
      {
        input: 'How many days do I have to return a bike?',
        rubric: 'Says how long a customer has for a return.',
        expected_output: 'Forty-five days.',
        context: 'Returns are accepted within 45 days.',
        ask_once: true,
      },
    ],
  });
  const [{ checks }] = (await project.run()).cases;
  const judged = checks.filter(({ name }) => name !== 'retrieval');
  for (const { name, reason } of judged) console.log(`${name}: ${reason}`);
  expect(judged.map(({ reason }) => reason)).toEqual(
    Array(3).fill(expect.stringMatching(/^(Met|Partly met|Not met): /)),
  );
});

/** A sound agent with fixed replies, so that whatever goes wrong is the simulator's doing. */
function startRefundAgent() {
  const conversations = new Map();
  return startAgent((input, { body: { id } }) => {
    const { heard = '', offered = false } = conversations.get(id) ?? {};
    const state = { heard: `${heard} ${input}`, offered };
    conversations.set(id, state);
    if (!state.heard.includes('1042')) return { answer: 'I am sorry. What is your order number?', tools: [] };
    if (!state.heard.includes('sam@example.com')) return { answer: 'What is your e-mail address?', tools: [] };
    state.offered = true;
    return offered && /refund|money/i.test(input)
      ? { answer: 'I have refunded order 1042.', tools: [{ name: 'refund' }] }
      : { answer: 'Would you like a voucher or a refund?', tools: [] };
  });
}

test('as a simulated user, it writes messages that reach the agent', async () => {
  const { url } = await startRefundAgent();
  const project = createProject({
    settings: {
      concurrency: 1,
      agent: { url, body: { input: '{{input}}', id: '{{conversation_id}}' }, reply: { tools: '$.tools' } },
      simulator: { ...service, body: { max_tokens: 120 } },
    },
    cases: Array.from({ length: 4 }, (_, index) => ({
      id: `refund-${index + 1}`,
      input: 'My order never came.',
      simulated_user: {
        goal: 'Get order 1042 refunded. Refuse a voucher.',
        persona: 'Impatient, and writes short messages.',
        knows: ['Your e-mail address is sam@example.com'],
        max_turns: 6,
      },
      expected_tools: ['refund'],
      ask_once: true,
    })),
  });
  const { cases } = await project.run();
  for (const { id, status, ended, reason = '', turns } of cases) {
    console.log(`${id}: ${status}, ended by ${ended}. ${reason}`);
    for (const { input, actual_output } of turns) console.log(`  user: ${input}\n  agent: ${actual_output}`);
  }
  expect(cases.flatMap(({ turns }) => turns).filter(({ simulated }) => simulated)).not.toEqual([]);
});
