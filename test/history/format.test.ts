import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { summarizeRun } from '../../src/core/run.js';
import { encodeRun } from '../../src/history/record.js';
import { workTree } from '../rig/git.js';
import { createProject } from '../rig/project.js';
import { startAgent, startJudge } from '../rig/servers.js';
import { open } from './places.js';

const FIXTURE = join(import.meta.dirname, '../../fixtures/history/format-1');

const returns = { id: 'returns', input: 'How long may I return an order?', must_contain: '14 days' };
const greeting = { id: 'greeting', input: 'مرحبا', rubric: 'Greets the customer.' };
const order = { id: 'order', turns: ['I need help.', { input: 'Order 1042.', expected_tools: ['find_order'] }] };

async function supportProject() {
  const live = { days: 14 };
  const agent = await startAgent((input) => ({
    answer: input === greeting.input ? 'أهلًا بك' : `You have ${live.days} days.`,
    tools: input.includes('1042') ? [{ name: 'find_order', args: { order: '1042' } }] : [],
  }));
  const settings = {
    agent: { name: 'support', url: agent.url, reply: { tools: '$.tools' } },
    judge: { protocol: 'openai-chat', url: (await startJudge()).url, model: 'scripted', api_key: 'test-key' },
  };
  return { live, project: createProject({ settings, cases: [returns, order] }) };
}

const AUDIT = [
  '1 first-author added returns',
  '1 first-author added greeting',
  '1 releaser ran passed',
  '2 releaser ran passed',
  '3 second-author added order',
  '3 second-author removed greeting',
  '3 releaser ran blocked',
  '4 releaser ran passed',
  '4 releaser accepted The window is now 30 days',
  '5 first-author changed returns',
  '5 releaser ran passed',
  '6 releaser ran no_credits',
];
const told = (entries) =>
  entries.map((entry) => `${entry.run} ${entry.actor} ${entry.action} ${entry.case ?? entry.verdict ?? entry.reason}`);

// WRITE_HISTORY_FIXTURE=1 makes the fixture from these runs. Once a format is released, its fixture must not change.
test('real runs leave an audit log of who did what', async () => {
  const { project, live } = await supportProject();
  const { git, commit } = workTree(project.folder);
  git('init', '--quiet');
  git('config', 'user.name', 'releaser');
  const by = (author, cases) => commit({ '.gitignore': '.agent-gate', 'agent-tests/cases.yml': cases }, { author });

  await project.run('--commit', by('first-author', [returns, greeting]));
  const second = by('second-author', [returns, order]);
  await project.run('--commit', second, '--preview');
  live.days = 30;
  await project.run('--commit', second);
  await project.run('--commit', second, '--accept', 'The window is now 30 days');
  await project.run('--commit', by('first-author', [{ ...returns, must_contain: '30 days' }, order]));
  await project.run('--agent-version', 'v4', '--budget', '0');

  expect(told((await project.json('audit')).entries)).toEqual(AUDIT);
  expect(project.read('.agent-gate/agents/support/audit.json')).not.toMatch(/How long|Greets|You have|1042\./);
  if (process.env.WRITE_HISTORY_FIXTURE) {
    rmSync(FIXTURE, { recursive: true, force: true });
    cpSync(join(project.folder, '.agent-gate'), FIXTURE, { recursive: true });
  }
});

test('a stored history of format 1 opens whole', async () => {
  const history = await open({ cwd: FIXTURE, location: '.' });
  const records = await history.load([1, 2, 3, 4, 5, 6]);
  expect(await history.runs()).toEqual(records.map(summarizeRun));
  expect(told(await history.audit())).toEqual(AUDIT);
  for (const record of records) {
    const { case_changes, ...stored } = JSON.parse(readFileSync(`${FIXTURE}/agents/support/runs/${record.run}.json`));
    expect(encodeRun(record)).toMatchObject(stored);
  }
});

test('a new run is compared with a stored history of format 1', async () => {
  const { project } = await supportProject();
  cpSync(FIXTURE, join(project.folder, '.agent-gate'), { recursive: true });
  project.writeCases([{ ...returns, must_contain: '30 days' }, order]);
  expect((await project.cli('show', 'v1')).stdout).toContain('أهلًا بك');
  expect(await project.run()).toMatchObject({
    run: 7,
    verdict: 'blocked',
    baseline: 'v3',
    cases: [
      { id: 'returns', change: 'regressed', edited: false, previous_output: 'You have 30 days.' },
      { id: 'order', change: 'unchanged', edited: false },
    ],
  });
});

// The bundle at df55796 wrote this history, of cases that between them use most keys.
test('a released history goes on with no case marked edited', async () => {
  const agent = await startAgent(() => ({
    answer: 'On pro you may return an order for 14 days.',
    tools: [{ name: 'find_order', args: { order: 1042 } }],
    chunks: ['Returns take 14 days.'],
  }));
  const project = createProject();
  cpSync(join(FIXTURE, '../released-cases'), project.folder, { recursive: true });
  const run = await project.run('--url', agent.url, '--history', 'history');
  expect(run).toMatchObject({ run: 3, verdict: 'passed', baseline: 'v2' });
  expect(run.cases.map(({ change, edited }) => [change, edited])).toEqual(Array(5).fill(['unchanged', false]));
  const { entries } = await project.json('audit', '--history', 'history');
  expect(entries.filter((entry) => entry.run === 3).map(({ action }) => action)).toEqual(['ran']);
});
