import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { main } from '../../src/cli/main.js';
import { clock } from '../rig/clock.js';
import { createProject } from '../rig/project.js';
import { casesNamed, scriptedProject } from '../rig/scripted.js';
import { reply, startAgent, startJudge } from '../rig/servers.js';

const COMMANDS = [
  'init',
  'add',
  'import',
  'validate',
  'estimate',
  'run',
  'history',
  'show',
  'diff',
  'recheck',
  'audit',
  'demo',
];

test.each(COMMANDS)('%s --help has examples, and the manual has the command', async (command) => {
  const { code, stdout } = await createProject().cli(command, '--help');
  expect(code).toBe(0);
  expect(stdout).toMatch(new RegExp(`Examples:\\n +agent-gate ${command}`));
  expect(readFileSync('docs/cli.md', 'utf8')).toContain(`\`${command}`);
});

test("--version is the package's", async () => {
  expect((await createProject().cli('--version')).stdout.trim()).toBe(
    JSON.parse(readFileSync('package.json', 'utf8')).version,
  );
});

test.each([
  [['rnu'], 'Did you mean run'],
  [['run', '--budget', 'lots'], 'Give a number'],
  [['run', '--budget', '-1'], 'Give a number'],
  [['run', '--concurrency', '0'], 'whole number'],
  [['run', '--agent-version', ''], 'It is empty'],
  [['run', '--deployed-at', 'yesterday'], 'Give a time'],
  [['run', '--config', 'missing.yml'], 'missing.yml'],
  [['run', '--html', 'agent-gate.yml/report.html'], '--html: cannot write'],
  [['run', '--url', 'localhost:3000'], '--url needs a whole address'],
  [['show', 'v9'], 'No run is recorded'],
])('%j is invalid, and --json still prints one document', async (args, message) => {
  const { cli, agent } = await scriptedProject();
  const { code, stdout, stderr } = await cli(...args, '--json');
  expect(code).toBe(2);
  expect(stderr).toContain(message);
  expect(JSON.parse(stdout)).toMatchObject({ verdict: 'invalid', reasons: [expect.stringContaining(message)] });
  expect(agent.requests).toEqual([]);
});

test.each([
  [['add', '--input', 'a', '--must-contain', '14', 'days'], 'in quotes'],
  [['run', 'agent-tests/cases.yml'], '--case or --tag'],
  [['init', 'http://localhost:3000'], 'with --url'],
  [['run', '--version', 'v3'], '--agent-version'],
  [['--config', 'a.yml', 'run'], 'after the command'],
])('%j is told what was meant', async (args, hint) => {
  expect(await createProject().cli(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(hint) });
});

test.each(['run', 'estimate'])('%s warns of a --url that is not the address asked', async (command) => {
  const agent = await startAgent(() => 'right');
  const warned = async (url, flag) =>
    (await createProject({ settings: { agent: { url } }, cases: casesNamed(['a']) }).cli(command, '--url', flag))
      .stdout;
  expect(await warned(agent.url, `${agent.url}/new`)).toContain('--url changes nothing');
  expect(await warned('${DEPLOYMENT_URL}/chat', `${agent.url}/chat/`)).toContain('there twice');
  expect(await warned('${DEPLOYMENT_URL}/chat', `${agent.url}/preview`)).not.toContain('--url');
});

test('in a narrow terminal, validate puts the fields that would add a check under their case', async () => {
  const cases = [...casesNamed(['full']), { id: 'bare', input: 'a' }];
  const { folder } = createProject({ settings: { agent: { url: '${DEPLOYMENT_URL}' } }, cases });
  let printed = '';
  const stdout = { columns: 50, write: (text) => (printed += text) };
  await main(['validate'], { clock, cwd: folder, env: {}, stdout, stderr: stdout });
  expect(printed).toMatch(/bare +agent-tests\/cases.yml:4 +none\n {2}could add must_contain\n/);
});

test('history lists every run, and the reasons of the latest ten', async () => {
  const { deploy, cli } = await scriptedProject();
  for (let run = 1; run <= 12; run++) await deploy({}, '--budget', '0');
  const { stdout } = await cli('history');
  expect(stdout.match(/^\d+ /gm)).toHaveLength(12);
  expect(stdout.match(/^Run \d+/gm)).toEqual([12, 11, 10, 9, 8, 7, 6, 5, 4, 3].map((run) => `Run ${run}`));
  expect(stdout).toContain('2 earlier runs');
});

test('errors in the settings and in the cases are listed at once', async () => {
  const { run } = createProject({
    settings: 'agent:\n  url: http://127.0.0.1:1\nconcurency: 2\n',
    cases: '- input: a\n  must_contian: b\n',
  });
  expect((await run()).problems).toMatchObject([
    { file: 'agent-gate.yml', line: 3 },
    { file: 'agent-tests/cases.yml', line: 2 },
  ]);
});

test('each command asks only for the variables that it needs', async () => {
  const agent = await startAgent(() => 'right');
  const settings = {
    agent: { url: '${DEPLOYMENT_URL}/chat' },
    judge: { model: 'm', url: agent.url, api_key: '${JUDGE_KEY}' },
  };
  const { json, run, writeCases } = createProject({ settings, cases: casesNamed(['a']) });
  expect(await json('validate')).toMatchObject({ code: 0, unset_variables: ['DEPLOYMENT_URL', 'JUDGE_KEY'] });
  for (const command of ['estimate', 'history', 'audit']) expect((await json(command)).code).toBe(0);
  expect(await run()).toMatchObject({ code: 2, problems: [{ variable: 'DEPLOYMENT_URL' }] });
  expect((await run('--url', agent.url)).code).toBe(0);
  writeCases([{ input: 'a', rubric: 'Polite' }]);
  expect(await run('--url', agent.url)).toMatchObject({ code: 2, problems: [{ variable: 'JUDGE_KEY' }] });
});

test('validate lists what each case gets and what would add a check, and writes nothing', async () => {
  const { cli, writeCases, folder } = await scriptedProject();
  writeCases([...casesNamed(['full']), { id: 'bare', input: 'a' }]);
  const { code, stdout } = await cli('validate');
  expect(code).toBe(0);
  expect(stdout).toMatch(/full +agent-tests\/cases.yml:1 +must_contain\n/);
  expect(stdout).toMatch(/bare +agent-tests\/cases.yml:4 +none +must_contain\n/);
  expect(stdout).toMatch(/would add a check to any case: must_not_contain, .*rubric/);
  expect(stdout).toContain('Valid: 2 cases, 1 unscored.');
  expect(existsSync(join(folder, '.agent-gate'))).toBe(false);
});

test('history names the version to go back to, and show finds each run', async () => {
  const { deploy, cli, json } = await scriptedProject();
  await deploy({ a: 'f' });
  await deploy();
  await deploy({ b: 'f' });
  await deploy({}, '--agent-version', 'v3', '--budget', '1');
  expect(await json('history')).toMatchObject({
    baseline: 'v2',
    rollback_to: { version: 'v2' },
    score_line: 'v3: 4/5 · v2: 5/5 · v1: 4/5',
  });
  expect((await cli('history')).stdout).toContain('Best version to go back to: v2, which scored 5/5.');
  expect(await json('show')).toMatchObject({ code: 0, run: 4 });
  expect(await json('show', 'v3')).toMatchObject({ code: 0, run: 3 });
  expect(await json('show', '--run', '1')).toMatchObject({ version: 'v1' });
  expect((await cli('show', 'v1')).stdout).toContain('missing "right"; the answer says "wrong"');
  expect((await cli('show', '2')).stderr).toContain('use --run 2');
  expect((await cli('show', 'v9')).stderr).toContain('The latest versions are v3, v2, v1');
});

test('report files are written into new folders, and a refused run leaves no old one standing', async () => {
  const { cli, read, writeCases } = await scriptedProject();
  const files = ['--markdown', 'out/r.md', '--html', 'out/r.html', '--junit', 'out/r.xml'];
  await cli('run', ...files);
  expect([read('out/r.md'), read('out/r.html'), read('out/r.xml')]).toEqual(
    Array(3).fill(expect.stringContaining('v1')),
  );
  writeCases('- input: [');
  expect((await cli('run', ...files)).code).toBe(2);
  expect([read('out/r.md'), read('out/r.html')]).toEqual(['', '']);
  expect(read('out/r.xml')).toMatch(/<error.*cases\.yml/s);
});

test('a cancelled run records its finished cases and exits 4', async () => {
  const agent = await startAgent((id) => (id === 'a' ? 'right' : project.cancel()));
  const project = createProject({
    settings: { agent: { url: agent.url }, concurrency: 1 },
    cases: casesNamed(['a', 'b', 'c']),
  });
  expect(await project.run()).toMatchObject({
    code: 4,
    reasons: ['The run was cancelled.'],
    score_line: 'v1: 1/3 (2 not run)',
  });
  expect((await project.json('show')).cases[0]).toMatchObject({ status: 'passed', actual_output: 'right' });
});

test('a release that cannot be recorded after all keeps its results and is incomplete', async () => {
  const agent = await startAgent(() => {
    rmSync(join(project.folder, 'store'), { recursive: true, force: true });
    project.write({ store: 'A file where the folder was.' });
    return 'right';
  });
  const project = createProject({ settings: { agent: { url: agent.url } }, cases: casesNamed(['a']) });
  expect(await project.run('--history', 'store')).toMatchObject({
    code: 4,
    run: 0,
    causes: ['not_recorded'],
    score: { passed: 1 },
  });
});

test('with hide_answers, nothing from a reply is shown or stored, nor carried over from earlier runs', async () => {
  let marker = 'EARLIER';
  const agent = await startAgent((input) =>
    input === 'broken'
      ? reply(400, { error: marker })
      : { answer: `${marker} answer`, calls: [{ name: `${marker}_tool`, args: { id: marker } }], chunks: [marker] },
  );
  const judge = await startJudge(() => ({
    choices: [{ message: { content: `{"reason":"${marker}","rating":"not_met"}` } }],
  }));
  const settings = {
    agent: { url: agent.url, reply: { tools: '$.calls', retrieved: '$.chunks' } },
    judge: { url: judge.url, model: 'm' },
  };
  const cases = [
    { id: 'changes', input: 'a', must_not_contain: 'pri' },
    {
      turns: ['b', 'c'],
      must_contain: 'right',
      rubric: 'Polite',
      context: 'Facts',
      expected_tools: [],
      expected_output: 'Other',
    },
  ];
  const { cli, write, read, folder } = createProject({ settings, cases });
  expect((await cli('run', '--json')).stdout).toContain(marker);
  const stored = () =>
    readdirSync(join(folder, '.agent-gate'), { recursive: true }).filter((name) => /\.jsonl?$/.test(name));

  marker = 'PRIVATE';
  write({
    'agent-gate.yml': { ...settings, hide_answers: true },
    'agent-tests/more.yml': [{ input: 'broken', must_contain: 'x' }],
  });
  const files = ['--markdown', 'r.md', '--html', 'r.html', '--junit', 'r.xml'];
  for (const args of [['run'], ['run', '--json'], ['show'], ['show', 'v1'], ['show', 'v1', '--json']]) {
    const { output } = await cli(...args, ...files);
    expect(output).toContain('v1');
    expect([output, read('r.md'), read('r.html'), read('r.xml')].join()).not.toMatch(/EARLIER|PRIVATE/);
  }
  expect(stored().length).toBeGreaterThan(3);
  expect(
    stored()
      .map((name) => read(`.agent-gate/${name}`))
      .join(),
  ).not.toContain('PRIVATE');
});
