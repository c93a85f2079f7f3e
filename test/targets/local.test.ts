import { expect, test, vi } from 'vitest';
import { listSurvivors, readLines } from '../rig/processes.js';
import { createProject } from '../rig/project.js';

const AGENT = `import json, os, subprocess, sys, threading, time
open("pids", "a").write(f"{os.getpid()}\\n")
together = threading.Barrier(3)

def answer(request):
    return {"answer": " / ".join(m["content"] for m in request["messages"]), "calls": [{"name": "look"}]}
def text(request): return "You said " + request["input"]
def meets(request):
    together.wait(20)
    return "You said Hi"
def nothing(request): pass
def throws(request): raise RuntimeError("the boom")
def hangs(request): time.sleep(99)
def unfit(request): return together
def detaches(request):
    open("pids", "a").write(f"{subprocess.Popen(['sleep', '99'], start_new_session=True).pid}\\n")
    return "You said Hi"
def detaches_and_hangs(request): detaches(request) and hangs(request)
def detaches_and_dies(request):
    detaches(request)
    time.sleep(4)
    os._exit(3)

if __name__ == "__main__":
    result = globals()[sys.argv[1]](json.load(sys.stdin))
    print("a log line", file=sys.stderr)
    print(result if isinstance(result, str) else json.dumps(result, indent=2))
`;

const createSuite = (agent, cases = [{ input: 'Hi', must_contain: 'You said Hi' }]) =>
  createProject({
    settings: { agent, gate: { confirm_new: false, max_attempts: 1 } },
    cases,
    files: { 'agent.py': AGENT },
  });

test.each(['agent.py:answer', 'python3 agent.py answer'])(
  '%s holds a conversation, read by the reply paths',
  async (run) => {
    const cases = [{ turns: ['één', 'two'], must_contain: 'één / één / two', expected_tools: ['look', 'look'] }];
    const project = createSuite({ run, reply: { tools: '$.calls' } }, cases);
    expect(await project.run()).toMatchObject({ code: 0 });
    expect(listSurvivors(project)).toEqual([]);
  },
);

test.each([
  { run: 'agent.py:text' },
  { run: 'agent.py:text', reply: '$' },
  { run: 'python3 agent.py text' },
  { run: `echo loading; echo '{"answer": "You said Hi"}'` },
  { run: 'sleep 99 & echo $! >> pids; echo You said Hi' },
])('the answer is found with %j', async (agent) => {
  const project = createSuite(agent);
  expect(await project.run()).toMatchObject({ code: 0, cases: [{ actual_output: 'You said Hi' }] });
  expect(listSurvivors(project)).toEqual([]);
});

test('a synchronous Python agent answers several cases at once, in one worker', async () => {
  const cases = ['a', 'b', 'c'].map((input) => ({ input, must_contain: 'Hi' }));
  const project = createSuite({ run: 'agent.py:meets' }, cases);
  expect(await project.run()).toMatchObject({ score: { passed: 3 } });
  expect(readLines(project, 'pids')).toHaveLength(1);
});

test.each([
  ['agent.py:nothing', /must return the answer/],
  ['agent.py:throws', /in throws.*RuntimeError: the boom/s],
  ['agent.py:hangs', /timed out.*agent\.timeout.*in hangs/s],
  ['python3 agent.py throws', /exited with code 1.*RuntimeError: the boom/s],
  ['python3 agent.py hangs', /timed out.*agent\.timeout/],
  ['echo You said Hi; exit 2', /exited with code 2/],
  ['true', /printed nothing/],
  ['yes', /more than the limit of 16 MiB/],
])('%s is an error, never an answer', async (run, reason) => {
  const project = createSuite({ run, timeout: run.endsWith('hangs') ? '700ms' : '30s' });
  const { code, stdout, stderr } = await project.cli('run', '--json');
  const [result] = JSON.parse(stdout).cases;
  expect([code, result.status]).toEqual([4, 'error']);
  expect(result.reason + stderr).toMatch(reason);
  expect(listSurvivors(project)).toEqual([]);
});

test.each(['agent.py:hangs', 'python3 agent.py hangs'])('cancelling ends %s', async (run) => {
  const project = createSuite({ run });
  const running = project.run();
  await vi.waitUntil(() => readLines(project, 'pids').length > 0, { timeout: 20_000 });
  project.cancel();
  expect((await running).code).toBe(4);
  expect(listSurvivors(project)).toEqual([]);
});

test.each([
  [{ name: 'shop' }, /agent\.url is missing.*agent\.run/],
  [{ run: 'agent.py:text', url: 'http://127.0.0.1' }, /agent\.url is for a server/],
  [{ run: 'agent.py:text', protocol: 'a2a' }, /must be http/],
  [{ run: 'agent.py' }, /must be FILE:FUNCTION/],
  [{ run: 'agnet.py:text' }, /agent-gate\.yml:2: .*agnet\.py, which cannot be read/],
  [{ url: 'http://127.0.0.1', ready: '/health' }, /goes with agent\.start/],
])('the settings %j are refused', async (agent, message) => {
  expect(await createSuite(agent).cli('validate')).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});

test.each([
  ['loading\n{\n  "error": "no key"\n}', /no key/],
  ['{"error": "no key"}\nbye', /not JSON/],
  ['{"answer": "We guar', /not JSON/],
  ['loading\n{"answer": "We guar', /not JSON/],
  ["{'error': 'no key'}", /not JSON/],
  ['null', /printed nothing/],
])('a command that prints %j has not answered', async (output, reason) => {
  const project = createProject({
    settings: { agent: { run: 'cat output' } },
    cases: [{ input: 'Hi', must_not_contain: 'guarantee' }],
    files: { output },
  });
  expect(await project.run()).toMatchObject({ code: 4, cases: [{ reason: expect.stringMatching(reason) }] });
});

test('an object that is not JSON is no answer, and the error names its type', async () => {
  const [{ status, reason }] = (await createSuite({ run: 'agent.py:unfit' }).run()).cases;
  expect([status, reason]).toEqual(['error', expect.stringMatching(/not JSON.*type Barrier/s)]);
});

test.each([
  ['a pass', 'detaches', 0],
  ['a crash', 'detaches_and_dies', 4],
  ['cancelling', 'detaches_and_hangs', 4],
])('a child in a session of its own is ended after %s', async (ending, name, code) => {
  const project = createSuite({ run: `agent.py:${name}` });
  const running = project.run();
  await vi.waitUntil(() => readLines(project, 'pids').length > 1, { timeout: 20_000 });
  if (ending === 'cancelling') project.cancel();
  expect((await running).code).toBe(code);
  await vi.waitFor(() => expect(listSurvivors(project)).toEqual([]));
});

const VALUES = {
  'values.py': `import datetime, decimal, sqlite3, uuid
def setup(attempt):
    return {"id": 12345678901234567891, "more": [uuid.UUID(int=1), decimal.Decimal("1.50"), datetime.date(2020, 1, 2), 7]}
def teardown(attempt): return sqlite3.connect(":memory:").execute("select 1")
`,
  'values.mjs': `export const setup = () => ({ id: 12345678901234567891n, more: [] });
export const teardown = () => globalThis;`,
};

test.each([
  ['values.py', ['00000000-0000-0000-0000-000000000001', '1.50', '2020-01-02', 7]],
  ['values.mjs', []],
])('the hooks of %s may return what a database gives them', async (file, more) => {
  const project = createProject({
    settings: { agent: { run: 'cat', body: { answer: '{{fields}}' } } },
    cases: [{ input: 'Hi', must_contain: 'id', setup: `${file}:setup`, teardown: `${file}:teardown` }],
    files: VALUES,
  });
  const { code, cases } = await project.run();
  expect([code, JSON.parse(cases[0].actual_output)]).toEqual([0, { id: '12345678901234567891', more }]);
});

const GRAPH = `import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
setFlagsFromString('--expose-gc');
const states = [];
export const graph = {
  async invoke({ messages }) {
    runInNewContext('gc')();
    const content = \`\${messages.length} messages, \${states.filter((state) => state.deref()).length} kept\`;
    const state = { messages: [...messages, { id: \`ai-\${states.length}\`, content, getType: () => 'ai' }] };
    states.push(new WeakRef(state));
    return state;
  },
};
`;

test('a graph’s conversation is kept until its last turn, and no longer', async () => {
  const turns = [
    { input: 'One', must_contain: '1 messages, 0 kept' },
    { input: 'Two', must_contain: '3 messages, 1 kept' },
  ];
  const project = createProject({
    settings: { agent: { run: 'graph.mjs:graph' }, concurrency: 1 },
    cases: [{ turns }],
    files: { 'graph.mjs': GRAPH },
  });
  expect(await project.run()).toMatchObject({ code: 0, cases: [{ outcomes: Array(5).fill('passed') }] });
});
