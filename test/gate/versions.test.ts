import { expect, test } from 'vitest';
import { compareRelease } from '../../src/gate/baseline.js';
import { casesNamed, scriptedProject } from '../rig/scripted.js';

const [A, B, C] = ['a', 'b', 'c'].map((letter) => letter.repeat(40));

test('each version keeps its score, and a fix is confirmed', async () => {
  const { deploy } = await scriptedProject();
  expect(await deploy({ a: 'f' })).toMatchObject({ code: 0, version: 'v1', baseline: null, score_line: 'v1: 4/5' });
  const v2 = await deploy();
  expect(v2).toMatchObject({
    code: 0,
    verdict: 'passed',
    baseline: 'v1',
    score_line: 'v2: 5/5 · v1: 4/5',
    reasons: [],
  });
  expect(v2.case('a')).toMatchObject({
    status: 'passed',
    change: 'fixed',
    attempts: 5,
    previous_output: 'wrong',
    cost: 5,
  });
  expect(v2.case('b')).toMatchObject({ change: 'unchanged', attempts: 1, file: 'agent-tests/cases.yml', line: 4 });
});

test('the score line holds five versions at most', async () => {
  const { deploy } = await scriptedProject({ ids: ['a'] });
  for (let release = 0; release < 6; release++) await deploy();
  expect((await deploy()).score_line).toBe('v7: 1/1 · v6: 1/1 · v5: 1/1 · v4: 1/1 · v3: 1/1');
});

test('a regressed version run twice is blocked twice, and the report remembers', async () => {
  const { deploy } = await scriptedProject();
  await deploy();
  const first = await deploy({ a: 'f' }, '--agent-version', 'v2');
  expect(first).toMatchObject({ code: 1, verdict: 'blocked', reasons: ['1 case that passed on v1 now fails.'] });
  expect(first.rollback_to).toMatchObject({ version: 'v1', score: { passed: 5, total: 5 } });
  expect(await deploy({ a: 'f' }, '--agent-version', 'v2')).toMatchObject({ code: 1, baseline: 'v1' });
  const third = await deploy({}, '--agent-version', 'v2');
  expect(third).toMatchObject({ code: 0, rollback_to: null, warnings: ['2 earlier runs of v2 were blocked.'] });
});

test('one case fixed and one broken, at equal totals, is blocked; the fix then has to last', async () => {
  const { deploy } = await scriptedProject();
  await deploy({ a: 'f' });
  const v2 = await deploy({ b: 'f' });
  expect(v2).toMatchObject({ code: 1, score_line: 'v2: 4/5 · v1: 4/5', regressions: 1, fixes: 1 });
  const v3 = await deploy({ a: 'f' });
  expect(v3).toMatchObject({ code: 1, baseline: 'v1', reasons: ['1 case that passed on v2 now fails.'] });
});

test('a case that is edited and fails is still a regression', async () => {
  const { deploy, writeCases } = await scriptedProject();
  await deploy();
  writeCases(casesNamed(['a', 'b'], { a: { must_contain: 'something else' } }));
  const run = await deploy();
  expect(run).toMatchObject({ code: 1, removed: ['c', 'd', 'e'], removed_passing: ['c', 'd', 'e'] });
  expect(run.case('a')).toMatchObject({ change: 'regressed', edited: true });
  expect(run.case('b').edited).toBe(false);
});

test.each([
  [
    'gains a twin',
    [
      { input: 'a', must_contain: 'right' },
      { input: 'a', must_not_contain: 'never' },
    ],
  ],
  ['is given an id', [{ id: 'named', input: 'a', must_contain: 'right' }]],
])('a case that %s keeps its history', async (_, changed) => {
  const { deploy, writeCases } = await scriptedProject();
  writeCases([{ input: 'a', must_contain: 'right' }]);
  await deploy();
  writeCases(changed);
  expect(await deploy({ a: 'f' })).toMatchObject({ code: 1, regressions: 1, removed: [] });
});

test('a new failing case and a removed failing case do not block', async () => {
  const { deploy, writeCases } = await scriptedProject({ ids: ['a', 'b'] });
  await deploy({ b: 'f' });
  writeCases(casesNamed(['a', 'new']));
  const run = await deploy({ new: 'f' });
  expect(run).toMatchObject({ code: 0, removed: ['b'], removed_passing: [] });
  expect(run.case('new')).toMatchObject({ status: 'failed', change: 'new', attempts: 1 });
});

test.each([
  ['a preview', {}, ['--preview'], 'v2-preview', 'v2'],
  ['a selection', {}, ['--case', 'a'], 'v2-selection', 'v2'],
  ['a blocked run', { b: 'f' }, [], 'v2', 'v3'],
  ['an incomplete run', { b: 'e' }, [], 'v2', 'v3'],
])('%s is recorded and never becomes the baseline', async (_, script, flags, label, next) => {
  const { deploy, json } = await scriptedProject();
  await deploy();
  expect((await deploy(script, ...flags)).version).toBe(label);
  expect(await deploy()).toMatchObject({ version: next, baseline: 'v1', removed: [] });
  expect((await json('history')).runs.map(({ version }) => version)).toEqual(['v1', label, next]);
});

test('a commit keeps its label, and a previewed commit gets a number when it is released', async () => {
  const { deploy } = await scriptedProject({ ids: ['a'] });
  await deploy({}, '--commit', A);
  expect((await deploy({}, '--commit', A.slice(0, 7))).version).toBe('v1');
  expect((await deploy({}, '--commit', B, '--preview')).version).toBe('v2-preview');
  expect((await deploy({}, '--commit', B)).version).toBe('v2');
  await deploy({}, '--agent-version', 'v41');
  expect((await deploy({}, '--commit', C)).version).toBe('v42');
});

test('a run that stopped early never replaces a complete score', async () => {
  const { deploy } = await scriptedProject();
  await deploy({}, '--agent-version', 'v1');
  expect((await deploy({}, '--agent-version', 'v1', '--budget', '3')).score_line).toBe('v1: 3/5 (2 not run)');
  expect((await deploy({}, '--budget', '2')).score_line).toBe('v2: 2/5 (3 not run) · v1: 5/5');
  await deploy({}, '--budget', '0');
  expect((await deploy()).score_line).toBe('v3: 5/5 · v2: 2/5 (3 not run) · v1: 5/5');
});

test('a late finish is measured against its own past and displaces no newer release', async () => {
  const { deploy, agent } = await scriptedProject({ settings: { agent: { url: '${DEPLOYMENT_URL}' } } });
  const at = (version, day) => [
    ...['--agent-version', version, '--deployed-at', `2020-01-0${day}T00:00:00Z`],
    ...['--url', `${agent.url}/${version}`],
  ];
  await deploy({ a: 'f' }, ...at('v1', 1));
  await deploy({}, ...at('v3', 3));
  const late = await deploy({ a: 'f' }, ...at('v2', 2));
  expect(late).toMatchObject({ code: 0, baseline: 'v1', rollback: null });
  expect(late.warnings).toEqual(['v3 was deployed after v2, and stays the newest release.']);
  expect(await deploy({ b: 'f' }, ...at('v2', 2))).toMatchObject({ code: 1, rollback_to: null });
  expect(await deploy({ a: 'f' }, '--url', agent.url)).toMatchObject({
    code: 1,
    baseline: 'v3',
    score_line: 'v4: 4/5 · v3: 5/5 · v2: 4/5 · v1: 4/5',
  });
});

test('a rollback answers to its own last good run, and lists what it loses', async () => {
  const { deploy, writeCases } = await scriptedProject({ ids: ['a', 'b', 'c'] });
  await deploy({ a: 'f' }, '--commit', A);
  writeCases(casesNamed(['a', 'b', 'c', 'later'], { later: { critical: true }, c: { must_contain: 'righ' } }));
  await deploy({}, '--commit', B);

  const back = await deploy({ a: 'f', c: 'f', later: 'f' }, '--commit', A);
  expect(back).toMatchObject({
    code: 0,
    version: 'v1',
    baseline: 'v1',
    rollback: { from: 'v2', loses: ['a', 'c', 'later'] },
  });
  expect(back.case('later').newer).toBe(true);
  expect((await deploy({ a: 'f', c: 'f' }, '--preview')).reason_cases).toEqual([['c']]);
  expect(await deploy({ a: 'f' }, '--commit', C)).toMatchObject({ code: 0, version: 'v3', baseline: 'v1' });
});

test('a rollback that is worse than it once was is blocked, and an old label on a new commit is no rollback', async () => {
  const { deploy } = await scriptedProject();
  await deploy({ a: 'f' }, '--commit', A);
  await deploy({}, '--commit', B);
  expect(await deploy({ a: 'f' }, '--agent-version', 'v1', '--commit', C)).toMatchObject({
    code: 1,
    baseline: 'v2',
    rollback: null,
  });
  expect(await deploy({ b: 'f' }, '--commit', A)).toMatchObject({
    code: 1,
    baseline: 'v1',
    rollback_to: { version: 'v2' },
  });
});

test('a preview inherits what the live release broke, and answers for the rest', async () => {
  const { deploy, asked } = await scriptedProject({ settings: { gate: { min_score: '100%' } } });
  await deploy();
  await deploy({ a: 'f' });
  const innocent = await deploy({ a: 'f' }, '--preview');
  expect(innocent).toMatchObject({ code: 0, regressions: 0 });
  expect(innocent.case('a')).toMatchObject({ status: 'failed', inherited_from: 'v2' });
  expect(asked('a')).toBe(1);
  expect(await deploy({ a: 'f', b: 'f' }, '--preview')).toMatchObject({ code: 1, regressions: 1, rollback_to: null });
  expect((await deploy({ a: 'f' })).code).toBe(1);

  await deploy({}, '--agent-version', 'v1');
  expect((await deploy({ a: 'f' }, '--preview')).code).toBe(1);
});

test('--accept lets one complete release through, on the record, as the baseline', async () => {
  const { deploy, cli } = await scriptedProject();
  await deploy();
  expect(await deploy({ a: 'f', b: 'e' }, '--accept', 'Meant')).toMatchObject({ code: 1, accepted: null });
  expect(await deploy({ a: 'f' }, '--accept', 'Meant')).toMatchObject({
    code: 0,
    verdict: 'passed',
    accepted: 'Meant',
    version: 'v3',
  });
  expect(await deploy({ a: 'f' })).toMatchObject({ code: 0, baseline: 'v3', accepted: null });
  expect((await deploy({ a: 'f', b: 'f' })).code).toBe(1);
  expect((await cli('audit')).stdout).toMatch(/v3 .*accepted +Meant/);
});

test.each([[['--preview']], [['--case', 'a']]])('--accept is refused with %s', async (flags) => {
  const { deploy, agent } = await scriptedProject();
  expect(await deploy({}, '--accept', 'Meant', ...flags)).toMatchObject({ code: 2, verdict: 'invalid' });
  expect(agent.requests).toEqual([]);
});

test('a release whose clock is behind the newest one is still measured against it', async () => {
  const { deploy } = await scriptedProject();
  await deploy({}, '--deployed-at', new Date(Date.now() + 60_000).toISOString());
  expect(await deploy({ a: 'f' })).toMatchObject({ code: 1, baseline: 'v1', rollback_to: { version: 'v1' } });
});

test.each([
  ['unscored', { must_contain: undefined }, 'p', [expect.stringContaining('1 case that passed before can no longer')]],
  ['excused its error', { known_failure: 'Ticket 7' }, 'e', []],
])('a case that passed, and then was %s in the baseline, can still regress', async (_, edit, a, warnings) => {
  const { deploy, writeCases } = await scriptedProject({ ids: ['a', 'b'] });
  await deploy();
  writeCases(casesNamed(['a', 'b'], { a: edit }));
  expect(await deploy({ a })).toMatchObject({ code: 0, warnings });
  expect(await deploy({ a })).toMatchObject({ code: 0, warnings });
  writeCases(casesNamed(['b']));
  expect((await deploy({}, '--preview')).removed_passing).toEqual(['a']);
  writeCases(casesNamed(['a', 'b']));
  expect(await deploy({ a: 'f' })).toMatchObject({
    code: 1,
    baseline: 'v3',
    reasons: ['1 case that passed on v1 now fails.'],
  });
});

test('a case that is newer than a version is only reported each time that it is gone back to', async () => {
  const { deploy, writeCases } = await scriptedProject({ ids: ['a'] });
  await deploy({}, '--commit', A);
  writeCases(casesNamed(['a', 'later'], { later: { critical: true } }));
  for (const commit of [B, C]) {
    await deploy({}, '--commit', commit);
    expect(await deploy({ later: 'f' }, '--commit', A)).toMatchObject({ code: 0, rollback: { loses: ['later'] } });
  }
});

test("a re-run of a rollback's job is still a rollback, and a new deployment of that version is not", () => {
  const score = { total: 1, not_run: 0, errors: 0 };
  const release = (version, deployment) => ({
    version,
    deployment,
    commit: null,
    verdict: 'passed',
    score,
    reasons: [],
  });
  const before = [release('v1', '1'), release('v2', '2'), release('v1', '3')];
  expect(compareRelease(release('v1', '3'), before)).toMatchObject({ baseline: before[2], replaces: before[1] });
  expect(compareRelease(release('v1', '4'), before).replaces).toBeUndefined();
});

test('an unreadable record of the release before is found before anything is spent', async () => {
  const { deploy, write, agent } = await scriptedProject();
  await deploy();
  await deploy({ a: 'f' });
  write({ '.agent-gate/agents/agent/runs/2.json': '{' });
  expect(await deploy()).toMatchObject({ code: 2, reasons: [expect.stringContaining('2.json')] });
  expect(agent.requests).toEqual([]);
});
