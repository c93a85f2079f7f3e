import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findFreePort, listSurvivors, readLines } from '../rig/processes.js';
import { createProject } from '../rig/project.js';
import { startAgent } from '../rig/servers.js';

const SERVER = `import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const { PORT, MODE, GITHUB_TOKEN } = process.env;
const children = [false, MODE === 'stubborn' || MODE === 'hangs'].map((detached) => spawn('sleep', ['99'], { detached, stdio: 'ignore' }));
for (const { pid } of [process, ...children]) appendFileSync('pids', pid + '\\n');
if (MODE === 'stubborn') process.on('SIGTERM', () => {});
let probes = 0;

createServer(async (request, response) => {
  if (request.url === '/health') return response.writeHead(++probes < 3 ? 503 : 200).end();
  const { input } = await json(request);
  appendFileSync('asked', input + '\\n');
  if (MODE === 'dies') throw new Error('the boom');
  if (MODE !== 'hangs') response.end(JSON.stringify({ answer: 'Hello ' + probes + ' ' + GITHUB_TOKEN }));
}).listen(PORT, '127.0.0.1');
`;

async function createSuite(agent = {}, { MODE, settings } = {}) {
  const env = { PORT: `${await findFreePort()}`, MODE, GITHUB_TOKEN: 'ghs_0123456789', API_KEY: 'sesame-street' };
  const project = createProject({
    settings: {
      agent: { url: `http://127.0.0.1:${env.PORT}/chat`, start: 'cd . && node server.mjs', ...agent },
      gate: { confirm_new: false },
      ...settings,
    },
    cases: [{ input: 'Hi', must_contain: 'Hello' }],
    files: { 'server.mjs': SERVER, 'checks.py': 'import os\nopen("pids", "a").write(f"{os.getpid()}\\n")\nok = bool' },
    env,
  });
  return { ...project, env };
}

test.each([
  ['an open port', {}, 'Hello 0 undefined'],
  ['agent.ready', { ready: '/health' }, 'Hello 3 undefined'],
])('the run waits for %s, keeps the GitHub token back, and stops the whole tree', async (_, agent, actual_output) => {
  const project = await createSuite(agent);
  expect(await project.run()).toMatchObject({ code: 0, cases: [{ actual_output }] });
  expect(readLines(project, 'pids')).toHaveLength(3);
  expect(listSurvivors(project)).toEqual([]);
});

test('a server that ignores SIGTERM is killed, with a child that has left its group', async () => {
  const project = await createSuite({}, { MODE: 'stubborn' });
  expect((await project.run()).code).toBe(0);
  expect(listSurvivors(project)).toEqual([]);
});

test.each([
  [
    { start: 'seq 100; echo "bad key $API_KEY" >&2; exit 7', api_key: '${API_KEY}' },
    /code 7 before.*100[\s|]+bad key \*\*\*/s,
  ],
  [{ start: 'echo $$ >> pids; echo warming up; sleep 99', start_timeout: '500ms' }, /was not ready.*warming up/s],
])('a server that does not come up is shown with the end of its log: %j', async (agent, output) => {
  const project = await createSuite(agent);
  expect(await project.cli('run')).toMatchObject({ code: 4, output: expect.stringMatching(output) });
  expect(listSurvivors(project)).toEqual([]);
});

test('a server that dies stops the run with its log, and its children go too', async () => {
  const project = await createSuite({}, { MODE: 'dies' });
  const output = expect.stringMatching(/exited with code 1 during the run.*the boom/s);
  expect(await project.cli('run')).toMatchObject({ code: 4, output });
  expect(listSurvivors(project)).toEqual([]);
});

test('a server that is already on the port is not taken for the new version', async () => {
  const old = await startAgent(() => 'Hello');
  const project = await createSuite({ url: old.url });
  expect(await project.cli('run')).toMatchObject({ code: 4, output: expect.stringContaining('already answers') });
  expect([old.requests, readLines(project, 'pids')]).toEqual([[], []]);
});

test.each(['SIGINT', 'SIGKILL'])('the built command leaves no server and no worker after %s', async (signal) => {
  const settings = { checks: [{ name: 'ours', passes_if: 'checks.py:ok' }] };
  const project = await createSuite({}, { MODE: 'hangs', settings });
  const cli = resolve(process.env.AGENT_GATE_CLI ?? 'dist/cli/index.js');
  const env = { PATH: process.env.PATH, ...project.env };
  const gate = spawn(process.execPath, [cli, 'run'], { cwd: project.folder, env, stdio: 'ignore' });
  onTestFinished(() => gate.kill('SIGKILL'));
  await vi.waitUntil(() => readLines(project, 'asked').length > 0, { timeout: 20_000 });
  expect(readLines(project, 'pids')).toHaveLength(4);
  // A killed gate cannot look for the detached child any more, so it must have had time to note it.
  if (signal === 'SIGKILL') await sleep(4000);
  gate.kill(signal);
  await once(gate, 'exit');
  await vi.waitFor(() => expect(listSurvivors(project)).toEqual([]), { timeout: signal === 'SIGKILL' ? 5000 : 1 });
});
