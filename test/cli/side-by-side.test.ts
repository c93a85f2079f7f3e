import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { casesNamed } from '../rig/scripted.js';
import { startAgent } from '../rig/servers.js';

async function createShop(ids) {
  let answers = {};
  const agent = await startAgent((id) => answers[id] ?? 'right');
  const settings = { agent: { url: agent.url } };
  const project = createProject({ settings, cases: casesNamed(ids) });
  const deploy = (next, ...flags) => {
    answers = next;
    return project.run(...flags);
  };
  const hideAnswers = () => project.write({ 'agent-gate.yml': { ...settings, hide_answers: true } });
  return { ...project, agent, deploy, hideAnswers };
}

test('diff says how each case differs, and prints the answers where the outcome changed', async () => {
  const ids = ['same', 'reworded', 'breaks', 'mended', 'errs', 'old-name'];
  const { deploy, cli, json, writeCases, agent } = await createShop([...ids, 'gone']);
  await deploy({ mended: 'no idea' });
  writeCases(casesNamed([...ids, 'new'], { 'old-name': { id: 'new-name' } }));
  await deploy({ reworded: 'quite right', breaks: 'wrong \u001b[2J', errs: { unexpected: true } });
  const asked = agent.requests.length;

  const { cases, a, b, code } = await json('diff', 'v1', 'v2');
  expect([code, a.version, b.version]).toEqual([0, 'v1', 'v2']);
  expect(Object.fromEntries(cases.map(({ id, difference }) => [id, difference]))).toEqual({
    ...{ same: 'same', reworded: 'answer', breaks: 'broke', mended: 'fixed', errs: 'status' },
    ...{ 'new-name': 'same', new: 'added', gone: 'removed' },
  });
  expect(cases[1]).toMatchObject({
    a: { run: 1, actual_output: 'right' },
    b: { run: 2, actual_output: 'quite right' },
  });

  const { stdout } = await cli('diff', 'v1', 'v2');
  expect(stdout).toMatch(/^breaks\n +v1 \(run 1\) +✓ passed.*│ right\n +v2 \(run 2\) +✗ failed.*│ wrong ␛/s);
  expect(stdout).toMatch(/^reworded +passed +passed +answered differently$/m);
  expect(stdout).toMatch(/^Score +6\/7 +5\/7 \(1 in error\)$/m);
  expect(stdout).not.toContain('quite right');
  expect((await cli('diff', 'v1', 'v2', '--verbose')).stdout).toContain('quite right');
  expect((await cli('diff', 'v1', 'v2', '--case', 'rew*')).stdout).toMatch(/quite right.*1 case: 1 answered diff/s);
  expect(agent.requests.length).toBe(asked);
});

test('diff takes a number as a version first, and otherwise as a run', async () => {
  const { deploy, json } = await createShop(['a']);
  await deploy({}, '--agent-version', '2');
  await deploy({}, '--preview');
  const compare = async (...names) => json('diff', ...names).then(({ a, b }) => [a.run, b.run]);
  expect([await compare('1', '2'), await compare('2', 'run:2')]).toEqual([
    [1, 1],
    [1, 2],
  ]);
  expect(await json('diff', '2', 'v9')).toMatchObject({ code: 2, reasons: [expect.stringContaining('of v9')] });
  expect((await json('diff', '2')).code).toBe(2);
});

test('show --case follows a case through the versions, a rename and the latest preview', async () => {
  const { deploy, cli, json, writeCases } = await createShop(['a', 'b']);
  await deploy({ a: 'right at first' });
  await deploy({ a: 'wrong' });
  writeCases(casesNamed(['a', 'b'], { a: { id: 'window' } }));
  await deploy({ a: 'right at first' });
  await deploy({ a: 'right again' }, '--preview', '--case', 'window');

  const list = async (...args) =>
    (await json('show', ...args)).cases.map(({ id, versions }) => [id, ...versions.map((one) => one.actual_output)]);
  expect(await list('--case', 'win*')).toEqual([
    ['window', 'right at first', 'wrong', 'right at first', 'right again'],
  ]);
  expect(await list('v2', '--case', 'a')).toEqual([['a', 'wrong']]);
  expect((await cli('show', '--case', 'window')).stdout).toMatch(/v3 \(run 3\).*\n +Same answer as v1 \(run 1\)/);
  const short = (await cli('show', '--case', 'b', '--last', '1')).stdout;
  expect(short).toContain('For 2 older versions, add --last 3.');
  expect(short).not.toContain('v2');
  expect((await cli('show', '--case', 'windw')).stderr).toContain('The nearest is "window"');
});

test('neither shows an answer that was stored before hide_answers was set', async () => {
  const { deploy, cli, json, hideAnswers } = await createShop(['a', 'b']);
  await deploy({ a: 'right, Ms Haddad' });
  await deploy({ a: 'wrong, Ms Haddad' });
  hideAnswers();
  for (const args of [
    ['diff', 'v1', 'v2', '--verbose'],
    ['show', '--case', 'a'],
  ]) {
    const { stdout } = await cli(...args);
    expect(stdout).toContain('(hidden)');
    expect(stdout + (await cli(...args, '--json')).stdout).not.toContain('Haddad');
  }
  expect((await json('diff', 'v1', 'v2')).cases.map(({ difference }) => difference)).toEqual(['broke', 'unknown']);
});
