import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { startAgent } from '../rig/servers.js';

const UNCHANGED_RELEASES = 10;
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

test('as an agent, it passes unchanged releases and is blocked when its prompt loses the prices', async () => {
  const prompt = read('prompt.txt');
  const project = createProject({ settings: describeSettings(prompt), cases: read('cases.yml') });
  async function release(version) {
    const start = performance.now();
    const run = await project.run('--agent-version', version);
    const seconds = Math.round((performance.now() - start) / 1000);
    const name = (change) => run.cases.filter((one) => one.change === change).map(({ id }) => id);
    // An answer costs one credit, so what was spent is the number of calls.
    console.log(
      `${version}: ${run.verdict}, ${run.score.passed} of ${run.score.total}, ${run.credits.spent} calls, ${seconds} s;`,
      `regressed [${name('regressed')}], flaky [${name('flaky')}]`,
      ...run.reasons,
    );
    return run;
  }

  expect((await release('first')).verdict).toBe('passed');
  const verdicts = [];
  for (let count = 1; count <= UNCHANGED_RELEASES; count++)
    verdicts.push((await release(`unchanged-${count}`)).verdict);
  project.write({ 'agent-gate.yml': describeSettings(prompt.replace(/^.*\$.*\n/gm, '')) });
  const broken = await release('broken');

  // The answers are sampled, so a false block is rare and not impossible. Two in ten would be a fault.
  expect(verdicts.filter((verdict) => verdict !== 'passed').length).toBeLessThanOrEqual(1);
  expect(broken.verdict).toBe('blocked');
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
