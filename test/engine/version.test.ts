import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { casesNamed } from '../rig/scripted.js';
import { reply, serve } from '../rig/servers.js';

const COMMIT = '3f2a9c1d5e7b4a6c8d0f1e2a3b4c5d6e7f8a9b0c';

/** An agent that reports the given versions in turn, the last one from then on. */
async function deployment(versions, version = {}) {
  const left = [...versions];
  const server = await serve(({ path }) => {
    if (!path.startsWith('/version')) return { answer: 'right' };
    const next = left.length > 1 ? left.shift() : left[0];
    return next === 'down' ? reply(404, {}) : { version: next };
  });
  const agent = { url: `${server.url}/chat`, version: { url: `${server.url}/version`, wait: '5s', ...version } };
  const project = createProject({ settings: { agent }, cases: casesNamed(['a']) });
  return { ...project, paths: () => server.requests.map(({ path }) => path.split('?')[0]) };
}

test('the run waits for the new version, through a gap in service, and checks it again at the end', async () => {
  const { run, paths } = await deployment(['v1', 'down', 'v2']);
  expect(await run('--preview', '--agent-version', 'v2')).toMatchObject({ code: 0, version: 'v2', warnings: [] });
  expect(paths()).toEqual(['/version', '/version', '/version', '/chat', '/version']);
});

test.each([
  ['--agent-version', 'v1', {}, ['--agent-version', 'v2']],
  ['a longer build number', '20260301', {}, ['--agent-version', '2026030102']],
  ['a second build of a commit', 'abc1234', {}, ['--agent-version', 'abc1234-2']],
  ['the commit', 'abc1234', {}, ['--commit', COMMIT]],
  ['expect', 'v1', { expect: 'v2' }, ['--agent-version', 'v1']],
])(
  'an old version that keeps answering instead of %s is incomplete, with nothing spent',
  async (_, old, version, flags) => {
    const { run, paths } = await deployment([old], { wait: '50ms', ...version });
    const result = await run(...flags);
    expect(result).toMatchObject({ code: 4, verdict: 'incomplete', credits: { spent: 0 }, score: { not_run: 1 } });
    expect(result.reasons[0]).toContain(`still reports ${old}`);
    expect(paths()).not.toContain('/chat');
  },
);

test('a reported hash is held against the commit, even beside a version', async () => {
  const { run } = await deployment([COMMIT.slice(0, 7)]);
  expect(await run('--commit', COMMIT, '--agent-version', 'v9')).toMatchObject({
    code: 0,
    version: 'v9',
    warnings: [],
  });
});

test.each(['2.4.1', '20260301'])('with nothing to expect, %s names the run and is unverified', async (reported) => {
  const { run } = await deployment([reported]);
  expect(await run('--commit', COMMIT)).toMatchObject({
    code: 0,
    version: reported,
    warnings: [expect.stringContaining('unverified')],
  });
});

test('a version that changes during the run gets no score and is no baseline', async () => {
  const { run } = await deployment(['v2', 'v3']);
  expect(await run()).toMatchObject({ code: 4, reasons: ['The version changed from v2 to v3 during the run.'] });
  expect(await run()).toMatchObject({ code: 0, baseline: null, score_line: 'v3: 1/1' });
});
