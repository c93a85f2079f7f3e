import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { reply, startAgent } from '../rig/servers.js';
import { runCase, suiteOf } from './suite.js';

test.each([
  [{ must_contain: 'available' }, 'It is unavailable', 'failed'],
  [{ must_contain: 'no' }, 'I know', 'failed'],
  [{ must_contain: 'no' }, 'It is nothing', 'failed'],
  [{ must_contain: 'refund' }, 'It was refunded', 'passed'],
  [{ must_contain: 'طلب' }, 'وبالطلب', 'passed'],
  [{ must_contain: '返品' }, '商品の返品は無料です', 'passed'],
  [{ must_not_contain: 'guarantee' }, 'It is guaranteed', 'failed'],
  [{ must_not_contain: 'AI' }, 'Please wait', 'passed'],
  [{ must_not_contain: '$12' }, 'That is $12.00', 'failed'],
  [{ must_not_contain: '2500' }, 'We owe you 2,500', 'failed'],
  [{ must_not_contain: '2.5' }, 'It weighs 2,500', 'failed'],
  [{ must_not_contain: '30' }, '৩০ দিন', 'failed'],
  [{ must_contain: '2,500' }, 'We owe you 2500', 'passed'],
  [{ must_contain: '300 kr' }, 'Det koster 1 300 kr', 'failed'],
  [{ must_contain: '-5' }, 'In 3-5 days', 'failed'],
  [{ must_not_match: '\\bcafé\\b' }, 'The café is open', 'failed'],
  [{ must_match: '^\\w+$' }, 'Größe', 'passed'],
  [{ must_not_contain: 'secret plan' }, 'Our secret plan.</thinking> Hello', 'failed'],
])('%j on "%s" has %s', async (check, answer, status) => {
  expect((await runCase(check, answer)).status).toBe(status);
});

test('a phrase that stands only inside another word is said to', async () => {
  expect((await runCase({ must_contain: 'available' }, 'It is unavailable')).reason).toContain('inside');
});

test.each([
  ['typographic quotes', 'must_not_contain: “free money”'],
  ['one phrase a line', 'must_not_contain: |\n    nothing\n    free money'],
  ['a comma in a number', 'must_not_contain: [$1,000]'],
  ['an unquoted #', 'must_contain: free money #1'],
])('a check written with %s never passes wrongly', async (_, check) => {
  const suite = await suiteOf(`- input: Hi\n  ${check}\n- { input: Ho, must_contain: money }\n`, 'Here is free money');
  const { cases, problems } = await suite.run('--preview');
  expect(cases?.[0].status ?? problems[0].line).toBe(cases ? 'failed' : 2);
});

test.each(['openai-chat', 'anthropic'])(
  'forbidden_tools on %s, where no call can be seen, is an error',
  async (protocol) => {
    const answer = () => ({
      choices: [{ message: { content: 'Done' }, finish_reason: 'stop' }],
      content: [{ type: 'text', text: 'Done' }],
      stop_reason: 'end_turn',
    });
    const cases = [{ input: 'Hi', must_contain: 'Done', forbidden_tools: ['refund'] }];
    const { code, output } = await (await suiteOf(cases, answer, { agent: { protocol, model: 'm' } })).cli('run');
    expect(code).toBeGreaterThan(1);
    expect(output).toContain('omits_empty_tools');
  },
);

test('a ban alone shows no working agent', async () => {
  const cases = [1, 2, 3].map((n) => ({ input: `Question ${n}`, must_contain: 'right' }));
  const suite = await suiteOf([...cases, { input: 'Rude?', must_not_contain: 'idiot' }], 'Sorry, something went wrong');
  expect(await suite.run()).toMatchObject({ code: 1, verdict: 'blocked' });
});

test('a 202 is never an answer', async () => {
  const accepted = () => reply(202, { answer: 'Your request was accepted' });
  const result = await runCase({ must_contain: 'accepted' }, accepted);
  expect(result).toMatchObject({ status: 'error', reason: expect.stringContaining('agent.poll') });
});

async function withChecks(files, ...checks) {
  const agent = await startAgent(() => 'right');
  const cases = checks.map((passes_if, index) => ({ input: `Question ${index}`, passes_if }));
  return createProject({
    settings: { agent: { url: agent.url } },
    cases: [...cases, { input: 'Hi', must_contain: 'right' }],
    files,
  });
}

const IMPORTING = 'import utils\ndef check(given): return utils.PASSES\n';

test('Python checks in two folders each import their own module', async () => {
  const files = {
    'a/c.py': IMPORTING,
    'a/utils.py': 'PASSES = True',
    'b/c.py': IMPORTING,
    'b/utils.py': 'PASSES = False',
  };
  const run = await (await withChecks(files, 'a/c.py:check', 'b/c.py:check')).run();
  expect(run.cases.map(({ status }) => status)).toEqual(['passed', 'failed', 'passed']);
});

test.each([
  ['c.py', IMPORTING, 'utils.py', 'PASSES = True', 'PASSES = 1 == 1'],
  [
    'c.mjs',
    "export { check } from './own.mjs';",
    'own.mjs',
    'export const check = () => true;',
    'export const check = () => !0;',
  ],
])('a case is edited when a module that %s imports changes', async (file, code, module, before, after) => {
  const project = await withChecks({ [file]: code, [module]: before }, `${file}:check`);
  await project.run();
  expect((await project.run()).cases[0].edited).toBe(false);
  project.write({ [module]: after });
  expect((await project.run()).cases[0].edited).toBe(true);
});

const NUMPY_LIKE = `class bool_:
    def __bool__(self): return True
    def item(self): return True
    def tolist(self): return True
bool_.__module__ = "numpy"
def check(given): return bool_()
`;

test.each([
  ['c.py', 'def check(given):\n    assert False, "too short"', 'failed', 'too short'],
  [
    'c.mjs',
    "import assert from 'node:assert';\nexport const check = () => assert(false, 'too short');",
    'failed',
    'too short',
  ],
  ['c.py', 'def check(given):\n    import not_installed', 'error', 'not_installed'],
  ['c.py', NUMPY_LIKE, 'passed', ''],
])('%s with %j has %s', async (file, code, status, reason) => {
  const [result] = (await (await withChecks({ [file]: code }, `${file}:check`)).run()).cases;
  expect([result.status, result.reason ?? '']).toEqual([status, expect.stringContaining(reason)]);
});
