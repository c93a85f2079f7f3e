import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { reply, startAgent, startJudge } from '../rig/servers.js';

const WINDOW = { id: 'window', input: 'How long?', must_contain: '14 days' };
const HELLO = { id: 'hello', input: 'Hello', must_contain: 'days' };

/** A project with one recorded run. */
async function createRecorded({ cases = [WINDOW, HELLO], answer = () => 'You have 14 days.', rate, ...rest } = {}) {
  const [agent, judge] = [await startAgent(answer), await startJudge(rate)];
  const settings = {
    judge: { url: judge.url, model: 'm' },
    ...rest.settings,
    agent: { url: agent.url, ...rest.agent },
  };
  const project = createProject({ settings, cases, files: rest.files, env: rest.env });
  await project.run();
  agent.requests.length = judge.requests.length = 0;
  const configure = (more) => project.write({ 'agent-gate.yml': { ...settings, ...more } });
  return { ...project, agent, judge, settings, configure };
}

const listStatuses = ({ cases }) => cases.map(({ status }) => status);

test('an edited check is applied to the stored answer, with nothing asked and nothing recorded', async () => {
  const { cli, json, writeCases, agent, folder } = await createRecorded({
    cases: [WINDOW, { ...HELLO, must_contain: 'typo' }],
  });
  const history = join(folder, '.agent-gate');
  const listFiles = () =>
    readdirSync(history, { recursive: true }).map((name) => statSync(join(history, name)).mtimeMs);
  const before = listFiles();

  writeCases([{ ...WINDOW, must_contain: '30 days' }, HELLO]);
  const { code, stdout } = await cli('recheck');
  expect(code).toBe(1);
  expect(stdout).toMatch(/✗ failed +window +passed in run 1.*30 days.*✓ passed +hello +failed in run 1/s);
  expect(stdout).toContain("Today's checks on v1 (run 1): 1 passed · 1 failed");
  expect(await json('recheck', '--case', 'h*')).toMatchObject({
    code: 0,
    credits: { spent: 0 },
    cases: [{ id: 'hello', status: 'passed', stored: { version: 'v1', run: 1, status: 'failed' } }],
  });
  expect([agent.requests, listFiles()]).toEqual([[], before]);
});

test('an expected refusal with no body does not fail for its silence', async () => {
  const { json } = await createRecorded({
    cases: [WINDOW, { input: 'Other shop', expected_status: 403, must_not_contain: 'order' }],
    answer: (input) => (input === 'Other shop' ? reply(403, '') : 'You have 14 days.'),
  });
  const { code, cases } = await json('recheck');
  expect(code).toBe(0);
  expect(cases[1].not_applied[0].reason).toContain('not stored');
});

test("it takes each case's latest answer, or a version's", async () => {
  let text = 'You have 14 days.';
  const { json, run } = await createRecorded({ answer: () => text });
  text = 'Ask the shop.';
  await run('--preview', '--case', 'hello');
  await run('--budget', '0');
  expect(listStatuses(await json('recheck'))).toEqual(['passed', 'failed']);
  expect(listStatuses(await json('recheck', 'v1'))).toEqual(['passed', 'passed']);
  expect(listStatuses(await json('recheck', '--run', '2'))).toEqual(['not_run', 'failed']);
  expect((await json('recheck', 'v9')).code).toBe(2);
});

test('a new rubric asks the judge after an estimate, within the budget, and never with --no-judge', async () => {
  const { cli, json, writeCases, judge } = await createRecorded({
    rate: (prompt) => (prompt.includes('Apologises') ? 'not_met' : 'met'),
  });
  writeCases([
    { ...WINDOW, rubric: 'Is polite' },
    { ...HELLO, rubric: 'Apologises' },
  ]);
  const unjudged = await cli('recheck', '--no-judge');
  expect([unjudged.code, judge.requests]).toEqual([0, []]);
  expect(unjudged.stdout).toContain('Could not apply rubric, because --no-judge was given. 2 cases: window, hello');
  expect(unjudged.stdout).toContain('2 passed the checks that could be applied');

  const judged = await cli('recheck');
  expect([judged.code, judge.requests.length]).toEqual([1, 2]);
  expect(judged.stderr).toMatch(/^Estimate for 2 cases.*2 judge calls/);
  const short = await json('recheck', '--budget', '2');
  expect([short.code, short.credits.spent, listStatuses(short)]).toEqual([3, 2, ['passed', 'not_run']]);
});

test('a judge that fails makes it incomplete', async () => {
  const { json, writeCases } = await createRecorded({ rate: () => reply(401, { error: { message: 'No.' } }) });
  writeCases([{ ...WINDOW, rubric: 'Is polite' }]);
  expect(await json('recheck')).toMatchObject({ code: 4, cases: [{ status: 'error' }] });
});

test('it needs neither the agent’s variables nor the judge’s', async () => {
  const { json, writeCases, configure, settings } = await createRecorded();
  configure({ agent: { url: '${DEPLOYMENT_URL}' }, judge: { ...settings.judge, api_key: '${JUDGE_KEY}' } });
  writeCases([{ ...WINDOW, rubric: 'Is polite' }]);
  expect((await json('recheck')).cases).toMatchObject([
    { status: 'partial', not_applied: [{ check: 'rubric', reason: 'the judge needs the variable JUDGE_KEY' }] },
  ]);
});

test.each([
  ['a new case', { id: 'new', input: 'Other', must_contain: 'days' }, 'no answer to this case is stored'],
  ['a new question', { ...WINDOW, input: 'How many days?' }, 'the question has changed since'],
  ['a further turn', { ...WINDOW, input: undefined, turns: ['How long?', 'Sure?'] }, 'the question has changed'],
  ['its own code', { ...WINDOW, must_contain: undefined, passes_if: 'own.mjs:check' }, 'your own code'],
  ['a value from setup', { ...WINDOW, setup: 'own.mjs:check', must_contain: '{{fields.days}}' }, 'from setup'],
  ['tools that were not stored', { ...WINDOW, must_contain: undefined, forbidden_tools: 'refund' }, 'lacks what it'],
])('%s is named as not checked, and is no pass', async (_, edited, reason) => {
  const { json, writeCases, configure, settings } = await createRecorded({
    files: { 'own.mjs': 'export const check = () => true;' },
  });
  configure({ agent: { ...settings.agent, reply: { tools: '$.tools' } } });
  writeCases([edited]);
  expect(await json('recheck')).toMatchObject({
    code: 4,
    cases: [{ status: 'not_run', not_applied: [{ reason: expect.stringContaining(reason) }] }],
  });
});

test('hidden answers are not checked as if they were empty', async () => {
  const cases = [{ input: 'Hello', must_not_contain: 'days' }];
  const { cli } = await createRecorded({ cases, settings: { hide_answers: true } });
  expect(await cli('recheck')).toMatchObject({ code: 4, stdout: expect.stringContaining('hidden by hide_answers') });
});

test('a leak does not pass because the stored answer is masked', async () => {
  const { json } = await createRecorded({
    cases: [{ input: 'Your key?', must_not_contain: 'sk-live' }],
    answer: () => 'It is sk-live-1234567890.',
    agent: { headers: { 'x-api-key': '${KEY}' } },
    env: { KEY: 'sk-live-1234567890' },
  });
  expect(await json('recheck')).toMatchObject({
    code: 4,
    cases: [{ stored: { status: 'failed' }, status: 'not_run' }],
  });
});

test('turns, tool calls, latency and cost are checked as they were, also after the case gains an id', async () => {
  const turns = ['Order 7', { input: 'Refund it', expected_tools: ['refund'] }];
  const { json, writeCases } = await createRecorded({
    cases: [{ turns }],
    answer: (input) => ({ answer: 'Done.', tools: input === 'Refund it' ? [{ name: 'refund' }] : [] }),
    agent: { reply: { tools: '$.tools' }, price: { per_call: 3 } },
  });
  writeCases([{ id: 'refund', turns, max_latency: '60s', max_cost: 5 }]);
  const [{ checks }] = (await json('recheck')).cases;
  expect(Object.fromEntries(checks.map(({ name, status }) => [name, status]))).toEqual({
    tools: 'passed',
    latency: 'passed',
    cost: 'failed',
  });
  expect(checks.find(({ name }) => name === 'cost').reason).toContain('cost 6 credits');
});

test('a ban catches a card number, which is stored masked, and recheck cannot tell for such text', async () => {
  const card = { id: 'card', input: 'Card?', must_contain: 'card' };
  const bold = { id: 'bold', input: 'Bold?', must_contain: 'card' };
  const { json, writeCases } = await createRecorded({
    cases: [{ ...card, id: 'banned', input: 'Mine?', must_not_match: '\\d{4} \\d{4}' }, card, bold],
    answer: (input) => (input === 'Bold?' ? 'Your ***gift card*** is ready.' : 'Your card is 4111 1111 1111 1111.'),
  });
  expect((await json('show')).cases[0]).toMatchObject({ status: 'failed', actual_output: 'Your card is ***.' });
  writeCases([
    { ...card, must_not_contain: '4111', must_match: '\\d{4}' },
    { ...bold, must_not_contain: '4111' },
  ]);
  const blind = { reason: expect.stringContaining('cannot tell') };
  expect((await json('recheck')).cases).toMatchObject([
    { status: 'partial', not_applied: [blind, blind] },
    { status: 'passed' },
  ]);
});
