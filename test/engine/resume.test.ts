import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { casesNamed, scriptedProject } from '../rig/scripted.js';
import { serve, startAgent } from '../rig/servers.js';

const listAsked = ({ requests }) => requests.flatMap(({ body }) => body.input ?? []).join('');
const refusal = (text) => ({ code: 2, reasons: [expect.stringContaining(text)] });

/** v1 has passed, and v2 ran out of credits after `a` and `b`. */
async function stoppedProject(script = {}, ...flags) {
  const project = await scriptedProject({ settings: { concurrency: 1 } });
  await project.deploy();
  expect(await project.deploy(script, '--budget', '2', ...flags)).toMatchObject({ code: 3 });
  return project;
}

test('a resumed run asks only the rest, however often it stops, and counts each attempt once', async () => {
  const { deploy, agent, json, cli } = await stoppedProject();
  expect((await cli('show')).stdout).toContain('To pay only for the rest: run again with "--resume"');
  expect(await deploy({}, '--resume', '--budget', '0')).toMatchObject({ code: 3, score: { not_run: 5 } });
  expect(await deploy({}, '--resume', '--budget', '1')).toMatchObject({ code: 3, score: { passed: 3 } });
  expect(listAsked(agent)).toBe('c');

  const run = await deploy({}, '--resume');
  expect(listAsked(agent)).toBe('de');
  expect(run).toMatchObject({ code: 0, version: 'v2', resumes: [2, 4], score: { passed: 5 } });
  expect(run.credits).toMatchObject({ spent: 2, estimate: { expected: 2 } });
  expect(run.cases.map(({ record }) => record.passes)).toEqual([6, 6, 6, 6, 6]);
  expect(run.case('a').actual_output).toBe('right');
  expect(run.warnings).toEqual([expect.stringMatching(/from run 4.*3 of 5 cases.*Without agent.version/)]);
  expect((await json('history')).baseline).toBe('v2');
  expect(await deploy({}, '--resume')).toMatchObject(refusal('no stopped run'));
});

test('a tightened rule for tool calls is not resumed under the answers of the looser one', async () => {
  const tools = [{ name: 'refund', args: {}, error: 'denied' }];
  const agent = await startAgent(() => ({ answer: 'right', tools }));
  const settings = (ignore_failed_calls) => ({
    ...{ agent: { url: agent.url, reply: { tools: '$.tools' } }, concurrency: 1 },
    gate: { ignore_failed_calls },
  });
  const cases = casesNamed(['a', 'b'], { a: { expected_tools: [], critical: true } });
  const { run, write } = createProject({ settings: settings(true), cases });
  expect(await run('--budget', '1')).toMatchObject({ code: 3, score: { passed: 1 } });
  write({ 'agent-gate.yml': settings(false) });
  expect(await run('--resume')).toMatchObject(refusal('not as they were'));
  expect(await run()).toMatchObject({ code: 1 });
});

test('a failure from before the stop still counts', async () => {
  const { deploy, asked } = await stoppedProject({ a: 'f' });
  const run = await deploy({ a: 'f' }, '--resume');
  expect([run.code, run.case('a').attempts]).toEqual([1, asked('a') + 1]);
});

test('a critical failure is not asked away', async () => {
  const { deploy, agent } = await scriptedProject({ cases: { a: { critical: true } } });
  await deploy({ a: 'f', b: 'e' });
  expect(await deploy({}, '--resume')).toMatchObject({ code: 1 });
  expect(listAsked(agent)).toMatch(/^b+$/);
});

test('a run that stopped while confirming a regression goes on confirming it', async () => {
  const { deploy, agent } = await scriptedProject();
  await deploy();
  expect(await deploy({ a: 'f' }, '--budget', '6')).toMatchObject({ code: 3 });
  expect(await deploy({ a: 'f' }, '--resume')).toMatchObject({ code: 1, resumes: [2] });
  expect(listAsked(agent)).toMatch(/a/);
});

test('a cancelled run is finished', async () => {
  const agent = await startAgent((id) => (agent.requests.length === 2 ? first.cancel() : `right ${id}`));
  const files = { settings: { agent: { url: agent.url }, concurrency: 1 }, cases: casesNamed(['a', 'b', 'c']) };
  const first = createProject(files);
  expect(await first.run('--preview')).toMatchObject({ code: 4 });
  const run = await createProject(files).run('--resume', '--history', `${first.folder}/.agent-gate`);
  expect([run.code, listAsked(agent)]).toEqual([0, 'abbc']);
});

test('edited and new cases are asked, and a renamed one is not', async () => {
  const { deploy, agent, writeCases } = await stoppedProject();
  writeCases(casesNamed([...'abcdef'], { a: { must_contain: 'Right' }, b: { id: 'renamed' } }));
  expect(await deploy({}, '--resume')).toMatchObject({ code: 0, score: { passed: 6 } });
  expect(listAsked(agent)).toMatch(/^acdef[af]+$/);
});

test.each([
  [['--preview'], { kind: 'preview', whole_suite: true }, 'cde'],
  [['--case', '[abc]'], { kind: 'release', whole_suite: false }, 'c'],
])('a run with %j stays what it was', async (flags, what, asked) => {
  const { deploy, agent, json } = await stoppedProject({}, ...flags);
  expect(await deploy({}, '--resume')).toMatchObject({ code: 0, ...what });
  expect([listAsked(agent), (await json('history')).baseline]).toEqual([asked, 'v1']);
});

test('answers are never mixed with those of other settings or another deployment', async () => {
  const { deploy, agent, configure } = await stoppedProject({}, '--commit', 'aaaaaaa');
  const expectRefusal = async (text, ...flags) => {
    expect(await deploy({}, '--resume', ...flags)).toMatchObject(refusal(text));
    expect(agent.requests).toEqual([]);
  };
  for (const settings of [
    { agent: { url: `${agent.url}/other` } },
    { agent: { body: { input: '{{input}}', temperature: 0 } } },
    { gate: { forbidden_tools: ['refund'] }, agent: { reply: { tools: '$.tools' } } },
    { hide_answers: true },
  ]) {
    configure(settings);
    await expectRefusal('not as they were');
  }
  configure({});
  await expectRefusal('not as they were', '--repeat', '2');
  await expectRefusal('no stopped run', '--commit', 'bbbbbbb');
  await expectRefusal('no stopped run', '--agent-version', 'v3');
  await expectRefusal('no stopped run', '--preview');
  await expectRefusal('--case', '--case', 'a');
  await deploy();
  await expectRefusal('v3 was deployed to the same address after v2', '--agent-version', 'v2');
});

test('a new key, time limit and price are how a stop gets fixed', async () => {
  const settings = { concurrency: 1, agent: { api_key: '${KEY}' } };
  const env = { KEY: 'the-first-key', OTHER_KEY: 'the-second-key' };
  const { deploy, configure } = await scriptedProject({ settings, env });
  await deploy({ c: 'e' }, '--preview');
  configure({ agent: { api_key: '${OTHER_KEY}', timeout: '2m', price: 3 } });
  expect(await deploy({}, '--resume')).toMatchObject({ code: 0, credits: { spent: 3 } });
});

test('an agent that reports another version by now is asked nothing', async () => {
  let version = 'build-1';
  const agent = await serve(({ method }) => (method === 'GET' ? { version } : { answer: 'right' }));
  const settings = { agent: { url: agent.url, version: { url: agent.url, wait: '0s' } }, concurrency: 1 };
  const { run } = createProject({ settings, cases: casesNamed(['a', 'b']) });
  await run('--preview', '--budget', '1');
  version = 'build-2';
  expect(await run('--resume')).toMatchObject({ code: 4, causes: ['version_mismatch'] });
  version = 'build-1';
  expect(await run('--resume')).toMatchObject({ code: 0, version });
  expect(listAsked(agent)).toBe('ab');
});

test('an agent whose own file was edited is another agent', async () => {
  const { run, write } = createProject({
    settings: { agent: { run: 'agent.mjs:answer' }, concurrency: 1 },
    cases: casesNamed(['a', 'b']),
    files: { 'agent.mjs': "export const answer = () => 'right';" },
  });
  expect(await run('--budget', '1')).toMatchObject({ code: 3 });
  write({ 'agent.mjs': "export const answer = () => 'all right';" });
  expect(await run('--resume')).toMatchObject(refusal('not as they were'));
});
