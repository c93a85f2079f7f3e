import { describe, expect, test } from 'vitest';
import { listSurvivors, readLines } from '../rig/processes.js';
import { createProject } from '../rig/project.js';
import { startAgent } from '../rig/servers.js';

const PYTHON = `import asyncio, json, os, sqlite3, sys, time
open("pids", "a").write(f"{os.getpid()}\\n")
print("loading")
database = sqlite3.connect(":memory:")

def yes(given):
    print('{"id": 1, "returned": "false"}', "x" * 200_000)
    os.system("echo from a child; cat")
    asyncio.run(asyncio.sleep(0))
    return database.execute("SELECT 1").fetchone() == (1,)
async def later(given):
    await asyncio.sleep(0.01)
    return {"passed": database.execute("SELECT 1").fetchone() == (1,)}
def no(given): return {"passed": False, "reason": "no row for " + given["input"]}
def nothing(given): pass
def truthy(given): return "true"
def vague(given): return {"passed": 1}
def notJson(given): return {1, 2}
def throws(given): raise ValueError("the boom")
def exits(given):
    print("last words")
    os._exit(3)
def spins(given):
    while True: pass
async def waits(given): await asyncio.sleep(99)
def record(given):
    open("seen", "a").write(json.dumps(given) + "\\n")
    return True
def variables(given): return {"passed": False, "reason": " ".join(sorted(os.environ)) + os.environ["API_KEY"]}
`;

const JAVASCRIPT = `import { execSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
appendFileSync('pids', process.pid + '\\n');
console.log('loading');

export function yes() {
  console.log('{"id": 1, "returned": "false"}', 'x'.repeat(200_000));
  execSync('echo from a child; cat', { stdio: 'inherit' });
  return true;
}
export const later = () => new Promise((resolve) => setTimeout(resolve, 10, { passed: true }));
export const no = ({ input }) => ({ passed: false, reason: 'no row for ' + input });
export const nothing = () => {};
export const truthy = () => 'true';
export const vague = () => ({ passed: 1 });
export const notJson = () => globalThis;
export function throws() { throw new Error('the boom'); }
export function exits() { console.log('last words'); process.exit(3); }
export function spins() { for (;;); }
export const waits = () => new Promise(() => {});
export const record = (given) => appendFileSync('seen', JSON.stringify(given) + '\\n') ?? true;
export const variables = () => ({ passed: false, reason: Object.keys(process.env).join(' ') + process.env.API_KEY });
`;

const FILES = { 'checks.py': PYTHON, 'checks.mjs': JAVASCRIPT };

async function createSuite(cases, { settings = {}, files = {}, env } = {}) {
  const agent = await startAgent((input) => ({ answer: `Re: ${input}`, calls: [{ name: 'look', args: { input } }] }));
  const project = createProject({
    settings: {
      gate: { confirm_new: false, max_attempts: 1 },
      ...settings,
      agent: { url: agent.url, reply: { tools: '$.calls' }, ...settings.agent },
    },
    cases,
    files: { ...FILES, ...files },
    env,
  });
  return { ...project, agent };
}

const byId = ({ cases }) => Object.fromEntries(cases.map((one) => [one.id, one]));

describe.each(Object.keys(FILES))('%s', (file) => {
  const casesFor = (...names) => names.map((name) => ({ id: name, input: name, passes_if: `${file}:${name}` }));

  test('one worker answers every case, whatever the functions print', async () => {
    const project = await createSuite(casesFor('yes', 'later', 'no'));
    expect(byId(await project.run())).toMatchObject({
      yes: { status: 'passed' },
      later: { status: 'passed' },
      no: { status: 'failed', reason: `${file}:no failed; no row for no` },
    });
    expect(readLines(project, 'pids')).toHaveLength(1);
    expect(listSurvivors(project)).toEqual([]);
  });

  test.each([
    ['nothing', /must return true, false.*but returned nothing/],
    ['truthy', /must return true, false.*"true"/],
    ['vague', /must return true, false.*"passed":1/],
    ['notJson', /returned a value that is not JSON.*(type set|circular)/s],
    ['throws', /threw an error.*(checks\.py", line 19, in throws.*the boom|the boom.*checks\.mjs:17)/s],
    ['exits', /exited with code 3.*last words/s],
    ['spins', file === 'checks.py' ? /timed out.*code\.timeout.*in spins/s : /timed out/],
    ['waits', file === 'checks.py' ? /timed out.*in waits/s : /timed out/],
  ])('a function that goes wrong is an error of its case alone: %s', async (name, reason) => {
    const project = await createSuite(casesFor(name, 'record'), { settings: { code: { timeout: '500ms' } } });
    const { stdout, stderr, code } = await project.cli('run', '--json');
    const run = { ...JSON.parse(stdout), code };
    expect(byId(run)).toMatchObject({ [name]: { status: 'error' }, record: { status: 'passed' } });
    // What a child printed is in the log alone.
    expect(byId(run)[name].reason + stderr).toMatch(reason);
    expect(run.code).not.toBe(0);
    expect(listSurvivors(project)).toEqual([]);
  });

  test('on a turn it sees that turn, and on a case or under checks all of them', async () => {
    const passes_if = `${file}:record`;
    const project = await createSuite([{ turns: [{ input: 'Å 😀', passes_if }, 'two'], fields: { plan: 'pro' } }], {
      settings: { checks: [{ name: 'ours', passes_if }] },
    });
    await project.run();
    const [first, second] = ['Å 😀', 'two'].map((input) => ({
      input,
      actual_output: `Re: ${input}`,
      tools_called: [{ name: 'look', args: { input } }],
      retrieval_context: null,
    }));
    const common = {
      reply: expect.objectContaining({ answer: expect.stringMatching(/^Re: /) }),
      fields: { plan: 'pro' },
      conversation_id: project.agent.requests[0].body.conversation_id,
    };
    expect(readLines(project, 'seen').map((line) => JSON.parse(line))).toEqual([
      { ...first, turns: [first], ...common },
      { ...second, tools_called: [...first.tools_called, ...second.tools_called], turns: [first, second], ...common },
    ]);
  });

  test('a misspelt function stops the run before anything is asked', async () => {
    const project = await createSuite(casesFor('yess'));
    const { code, output } = await project.cli('run');
    expect(output).toMatch(/no function yess\. It (has|exports): .*yes/);
    expect([code, project.agent.requests.length]).toEqual([4, 0]);
  });

  test('it gets the environment without the GitHub token, and its reason is masked', async () => {
    const token = 'ghs_0123456789';
    const env = { GITHUB_TOKEN: token, GH_TOKEN: 'other', COPY: `x:${token}`, API_KEY: 'sesame-street', OWN: '1' };
    const project = await createSuite(casesFor('variables'), { env, settings: { agent: { api_key: '${API_KEY}' } } });
    const [{ reason }] = (await project.run()).cases;
    expect(reason).toMatch(/OWN.*\*\*\*/);
    expect(reason).not.toMatch(/TOKEN|COPY|sesame/);
  });
});

test.each([
  ['broken.py', 'def check(given)\n', /broken\.py", line 1.*SyntaxError/s],
  ['broken.py', 'import not_installed\n', /line 1.*No module named 'not_installed'/s],
  ['broken.mjs', '\nexport const check = (;\n', /broken\.mjs:2.*SyntaxError/s],
])('a file that does not load is shown with its line: %s %j', async (file, text, reason) => {
  const project = await createSuite([{ input: 'Hi', passes_if: `${file}:check` }], { files: { [file]: text } });
  expect(await project.cli('run')).toMatchObject({ code: 4, output: expect.stringMatching(reason) });
});

test('files load as teams lay them out and save them', async () => {
  const files = {
    'app/__init__.py': '',
    'app/rules.py': 'OK = True',
    'app/checks.py': 'from .rules import OK\ncheck = lambda given: OK',
    'my tests/helper.py': 'OK = True',
    'my tests/checks.py': '\uFEFFfrom helper import OK\r\nimport app.rules\r\ncheck = lambda given: OK',
    'other/checks.py': 'other = lambda given: True',
    'json.py': 'check = lambda given: True',
    'common.cjs': 'module.exports = { check: () => true };',
  };
  const passes_if = [
    ...['app/checks.py', 'my tests\\checks.py', 'json.py', './common.cjs'].map((file) => `${file}:check`),
    'other/checks.py:other',
  ];
  const project = await createSuite([{ input: 'Hi', passes_if }], { files });
  expect(await project.run()).toMatchObject({ code: 0, score: { passed: 1 } });
});

test('a missing interpreter is named with its setting', async () => {
  const settings = { code: { python: 'no-such-python' } };
  const project = await createSuite([{ input: 'Hi', passes_if: 'checks.py:yes' }], { settings });
  expect((await project.cli('run')).output).toMatch(/no-such-python.*code\.python/);
});

test.each([
  ['python3 checks.py', /cases\.yml:2: .*must be FILE:FUNCTION/],
  ['checks.py', /must be FILE:FUNCTION/],
  ['/checks.py:yes', /relative to the settings/],
  ['agent-tests/checks.py:yes', /cases\.yml:1: .*agent-tests\/checks\.py, which cannot be read/],
])('validate refuses %j', async (passes_if, message) => {
  const project = await createSuite([{ input: 'Hi', passes_if }]);
  expect(await project.cli('validate')).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});

test('validate, estimate, add and import run none of the team’s code', async () => {
  const settings = { setup: 'checks.mjs:nothing', agent: { start: 'echo $$ >> pids' } };
  const files = { 'log.csv': 'input,expected_output\nHello,Hi\n' };
  const project = await createSuite([{ input: 'Hi', passes_if: 'checks.py:yes' }], { settings, files });
  const add = ['add', '--input', 'More', '--passes-if', 'checks.py:no'];
  for (const command of [['validate'], ['estimate'], add, ['import', 'log.csv']]) {
    expect(await project.cli(...command)).toMatchObject({ code: 0 });
  }
  expect(readLines(project, 'pids')).toEqual([]);
});

test('an edit to a check’s file is a change to the gate, and new line ends are not', async () => {
  const project = await createSuite([{ input: 'Hi', passes_if: 'checks.py:later' }]);
  await project.run();
  project.write({ 'checks.py': PYTHON.replaceAll('\n', '\r\n') });
  expect((await project.cli('run', '--preview')).output).not.toContain('was changed');
  project.write({ 'checks.py': 'later = lambda given: True' });
  expect((await project.cli('run', '--preview')).output).toContain('the code in checks.py was changed');
});

test('so is another setup from the same file', async () => {
  const files = { 'hooks.mjs': 'export const strict = () => {}, lax = () => {};' };
  const project = await createSuite([{ input: 'Hi', must_not_contain: 'Oops' }], {
    settings: { setup: 'hooks.mjs:strict' },
    files,
  });
  await project.run();
  project.write({ 'agent-gate.yml': project.read('agent-gate.yml').replace(':strict', ':lax') });
  expect((await project.cli('run', '--preview')).output).toContain('setup went from hooks.mjs:strict to hooks.mjs:lax');
});

test('hide_answers hides a reason and a traceback, which may quote the answer', async () => {
  const cases = ['no', 'throws'].map((name) => ({ input: name, passes_if: `checks.py:${name}` }));
  const project = await createSuite(cases, { settings: { hide_answers: true } });
  expect((await project.run()).cases.map(({ reason }) => reason)).toEqual([
    'checks.py:no failed',
    'checks.py:throws threw an error.',
  ]);
});
