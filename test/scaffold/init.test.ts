import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { createProject } from '../rig/project.js';
import { startAgent } from '../rig/servers.js';

const WORKFLOW = '.github/workflows/agent-gate.yml';
const gateStep = (project) => parse(project.read(WORKFLOW)).jobs.gate.steps.at(-1);

test.each(['http', 'openai-chat', 'openai-responses', 'anthropic', 'ai-sdk', 'ag-ui', 'a2a', 'langgraph'])(
  'the starter for %s is valid',
  async (protocol) => {
    const project = createProject();
    const { wrote } = await project.json('init', '--protocol', protocol);
    expect(wrote).toEqual(['agent-gate.yml', 'agent-tests/cases.yml', WORKFLOW, '.gitignore']);
    expect(parse(project.read('agent-gate.yml'))).toMatchObject({ agent: { protocol } });
    expect((await project.cli('validate')).code).toBe(0);
  },
);

test('the starter sets no limit that a real suite would exceed', async () => {
  const project = createProject();
  await project.cli('init');
  project.writeCases(JSON.stringify(Array.from({ length: 600 }, (_, n) => ({ input: `Q${n}`, must_contain: 'yes' }))));
  expect(parse(project.read('agent-gate.yml'))).not.toHaveProperty('max_cases');
  expect((await project.cli('validate')).code).toBe(0);
});

test('init, add and run give a verdict, and a deployment replaces only the origin', async () => {
  const local = await startAgent(() => 'Returns are free for 14 days.');
  const deployed = await startAgent(() => 'Returns are free for 30 days.');
  const project = createProject();
  await project.cli('init', '--url', `${local.url}/api/chat?lang=en`);
  await project.cli('add', '--input', 'How long may I return?', '--must-contain', '14 days');

  expect(await project.run()).toMatchObject({ code: 0, score: { passed: 2, total: 2 } });
  expect(await project.run('--url', `${deployed.url}/`)).toMatchObject({ verdict: 'blocked', score: { passed: 1 } });
  const paths = [...local.requests, ...deployed.requests].map(({ path }) => path);
  expect(new Set(paths)).toEqual(new Set(['/api/chat?lang=en']));
});

test.each(['', 'Hello [object Object]'])('the starter case does not pass the answer %j', async (answer) => {
  const project = createProject();
  await project.cli('init', '--url', (await startAgent(() => answer)).url);
  expect(await project.run()).toMatchObject({ verdict: 'blocked' });
});

test('credentials in the URL become variables, which the workflow passes and the agent gets', async () => {
  const agent = await startAgent(() => 'Hello.');
  const project = createProject({ env: { AGENT_BASIC_AUTH: 'YW5uOmh1bnRlcjI=', AGENT_TOKEN: 'sesame' } });
  const { output } = await project.cli('init', '--url', `${agent.url.replace('//', '//ann:hunter2@')}/?token=sesame`);

  expect(output + project.read('agent-gate.yml') + project.read(WORKFLOW)).not.toMatch(/hunter2|sesame/);
  expect(gateStep(project).env).toEqual({
    AGENT_TOKEN: '${{ secrets.AGENT_TOKEN }}',
    AGENT_BASIC_AUTH: '${{ secrets.AGENT_BASIC_AUTH }}',
  });
  await project.run();
  expect(agent.requests[0]).toMatchObject({
    path: '/?token=sesame',
    headers: { authorization: 'Basic YW5uOmh1bnRlcjI=' },
  });
});

test("a provider's key is never sent to a deployment", async () => {
  const project = createProject();
  await project.cli('init', '--url', 'https://api.openai.com/v1', '--protocol', 'openai-chat', '--model', 'ft:a #1');
  expect(parse(project.read('agent-gate.yml')).agent).toMatchObject({
    url: 'https://api.openai.com/v1',
    model: 'ft:a #1',
    api_key: '${OPENAI_API_KEY}',
  });
});

test('nothing is overwritten', async () => {
  const files = {
    'agent-gate.yaml': 'agent: { url: "http://127.0.0.1:1" } # mine\n',
    'agent-tests/mine.yml': '- input: Hi\n',
    [WORKFLOW]: 'name: mine\n',
    '.gitignore': '/.agent-gate\r\n',
  };
  const project = createProject({ files });
  const result = await project.json('init', '--name', 'other');
  expect(result).toMatchObject({
    wrote: [],
    kept: Object.keys(files),
    notes: [expect.stringContaining('changed nothing')],
  });
  for (const [name, text] of Object.entries(files)) expect(project.read(name)).toBe(text);
});

test.each([
  ['dist', 'dist\n.agent-gate/\n'],
  ['dist\r\n', 'dist\r\n.agent-gate/\r\n'],
  ['# .agent-gate/\n', '# .agent-gate/\n.agent-gate/\n'],
])('the ignore line is added once to %j', async (before, after) => {
  const project = createProject({ files: { '.gitignore': before } });
  await project.cli('init');
  await project.cli('init');
  expect(project.read('.gitignore')).toBe(after);
});

test('with --config the cases go beside the settings, and the workflow at the root names them', async () => {
  const project = createProject({ files: { '.git/HEAD': '' } });
  const { output } = await project.cli('init', '--config', 'agents/support/gate.yml');
  expect(output).toContain('--out agents/support/agent-tests/drafted.yml');
  expect(gateStep(project).with).toEqual({ config: 'agents/support/gate.yml' });
  expect(existsSync(join(project.folder, 'agents/support/agent-tests/cases.yml'))).toBe(true);
  expect((await project.cli('validate', '--config', 'agents/support/gate.yml')).code).toBe(0);
});

test.each([
  [['--url', 'localhost:3000/chat'], 'starts with http://'],
  [['--protocol', 'constructor'], 'Use one of: http'],
  [['--model', 'big'], '--model goes with'],
  [['--name', 'two\nlines'], 'agent.name'],
])('%j is refused with nothing written', async (flags, message) => {
  const project = createProject();
  expect(await project.cli('init', ...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(readdirSync(project.folder)).toEqual([]);
});
