import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { createHostedProject } from '../rig/action.js';
import { TOKENS } from '../rig/github.js';
import { findFreePort } from '../rig/processes.js';
import { createProject } from '../rig/project.js';

const WORKFLOW = '.github/workflows/agent-gate.yml';

/** It fails the starter case if it can see the job's token. */
const AGENT = `import { createServer } from 'node:http';
const seesToken = Object.values(process.env).some((value) => value.includes('${TOKENS.workflow}'));
export const answer = () => (seesToken ? '' : 'Hello.');
const [port] = process.argv.slice(2);
if (port) createServer((_, response) => response.end(JSON.stringify({ answer: answer() }))).listen(port, '127.0.0.1');
`;

test.each([
  ['--run', () => ['agent.mjs:answer']],
  ['--start', (port) => [`node agent.mjs ${port}`, '--url', `http://127.0.0.1:${port}/chat`]],
])('after init %s, the Action compares a pull request with main', async (flag, listValues) => {
  const project = createProject({ files: { 'agent.mjs': AGENT } });
  const { wrote } = await project.json('init', flag, ...listValues(await findFreePort()));
  const { on, jobs } = parse(project.read(WORKFLOW));
  expect(on).toEqual({ pull_request: null, push: { branches: ['main'] } });
  expect(jobs.gate.steps).toMatchObject([
    { with: { 'persist-credentials': false } },
    { uses: 'OWNER/agent-gate@main' },
  ]);

  const files = Object.fromEntries(['agent.mjs', ...wrote].map((name) => [name, project.read(name)]));
  const { run, propose, review } = await createHostedProject({ files });
  expect(await run('push')).toMatchObject({ code: 0, outputs: { verdict: 'passed', version: 'v1' } });
  const { number } = await propose('worse', { files: { 'agent.mjs': AGENT.replace('Hello.', '[object Object]') } });
  expect(await review(number, { inputs: { url: '' } })).toMatchObject({
    code: 1,
    outputs: { verdict: 'blocked', baseline: 'v1', regressions: '1' },
  });
});

test.each([
  ['requirements.txt', 'actions/setup-python', { run: 'pip install -r requirements.txt' }],
  ['package-lock.json', 'actions/setup-node', { run: 'npm ci' }],
  ['bot/package.json', 'actions/setup-node', { run: 'npm install', 'working-directory': 'bot' }],
])('the workflow installs what %s lists', async (file, action, install) => {
  const project = createProject({ files: { [file]: '' } });
  await project.cli('init', '--config', 'bot/agent-gate.yml', '--start', 'make serve');
  const [, setup, step] = parse(project.read(WORKFLOW)).jobs.gate.steps;
  expect([setup.uses.split('@')[0], step]).toEqual([action, install]);
});

test('a command is written as it was typed, and its variables stay the shell’s', async () => {
  const project = createProject({ env: { NAME: 'Ann' } });
  await project.cli('init', '--run', 'echo "Hello: ${NAME} #1"');
  expect(await project.run()).toMatchObject({ code: 0, cases: [{ actual_output: 'Hello: Ann #1' }] });
  expect(project.read(WORKFLOW)).not.toContain('secrets.NAME');
});

test.each([
  [['--run', 'agent.py:answer', '--url', 'http://127.0.0.1'], /--run needs no server/],
  [['--run', 'agent.py'], /must be FILE:FUNCTION/],
  [['--start', ' '], /agent\.start is blank/],
  [['--start', 'make serve', '--platform', 'vercel'], /leave out --platform/],
])('init %j is refused', async (flags, message) => {
  expect(await createProject().cli('init', ...flags)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});

test.each([
  ['uvicorn app:app --port 8001', 8001],
  ['PORT=8002 npm start', 8002],
  ['next dev -p 8003', 8003],
  ['gunicorn --bind 0.0.0.0:8004 app:app', 8004],
  ['npm run build\nnpm run start:18', 3000],
])('without --url, %j is asked on port %d', async (start, port) => {
  const project = createProject();
  await project.cli('init', '--start', start);
  expect(parse(project.read('agent-gate.yml')).agent).toMatchObject({ start, url: `http://localhost:${port}/chat` });
});

test('settings that already run the agent get a job with no deployment, on GitLab too', async () => {
  const project = createProject({ settings: { agent: { run: 'echo Hello' } } });
  await project.cli('init');
  await project.cli('init', '--platform', 'gitlab');
  expect(parse(project.read(WORKFLOW)).on).toHaveProperty('pull_request');
  expect(project.read('.gitlab/agent-gate.yml')).not.toContain('DEPLOYMENT_URL');
});
