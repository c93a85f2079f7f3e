import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { BUNDLED_CLI } from '../rig/action.js';
import { createProject } from '../rig/project.js';
import { casesNamed } from '../rig/scripted.js';
import { startAgent } from '../rig/servers.js';

/** The bundled command in a process of its own, after one line of shell. */
function start({ folder }, args, first = ':') {
  const command = [process.execPath, BUNDLED_CLI, ...args];
  const child = spawn('sh', ['-c', `${first}; exec "$@"`, 'sh', ...command], {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder },
  });
  const ended = Promise.all([once(child, 'close'), text(child.stderr), text(child.stdout)]);
  return { child, ended: ended.then(([[code], stderr]) => ({ code, stderr })) };
}

test.each(['SIGHUP', 'SIGTERM'])('%s records the finished cases and exits 4', async (signal) => {
  const agent = await startAgent((id) => (id === 'a' ? 'right' : void child.kill(signal)));
  const project = createProject({
    settings: { agent: { url: agent.url }, concurrency: 1 },
    cases: casesNamed(['a', 'b']),
  });
  const { child, ended } = start(project, ['run']);
  expect((await ended).code).toBe(4);
  expect(await project.json('show')).toMatchObject({ causes: ['cancelled'], score: { passed: 1, not_run: 1 } });
});

// Node cannot open a terminal, so Python does. It closes it when told to, and exits as the command did.
const IN_A_TERMINAL = `import os, pty, sys
pid, terminal = pty.fork()
if pid == 0: os.execv(sys.argv[1], sys.argv[1:])
sys.stdin.read()
os.close(terminal)
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))`;

test('a closed terminal records the finished cases and exits 4', async () => {
  const agent = await startAgent((id) => (id === 'a' ? 'right' : new Promise(() => child.stdin.end())));
  const project = createProject({
    settings: { agent: { url: agent.url }, concurrency: 1 },
    cases: casesNamed(['a', 'b']),
  });
  const child = spawn('python3', ['-c', IN_A_TERMINAL, process.execPath, BUNDLED_CLI, 'run'], {
    cwd: project.folder,
    env: { PATH: process.env.PATH, HOME: project.folder },
  });
  expect((await once(child, 'close'))[0]).toBe(4);
  expect(await project.json('show')).toMatchObject({ causes: ['cancelled'], score: { passed: 1, not_run: 1 } });
});

// A limit on the size of files refuses writes as a full disk does, and needs no mount.
test.each([
  [[], '.agent-gate'],
  [['--preview'], '.agent-gate'],
  [['--html', 'out/report.html'], 'out/report.html'],
  [['--junit', 'out/junit.xml'], '--junit'],
])('run %j finds a full disk before it asks anything', async (flags, place) => {
  const agent = await startAgent(() => 'right');
  const project = createProject({ settings: { agent: { url: agent.url } }, cases: casesNamed(['a']) });
  const { code, stderr } = await start(project, ['run', ...flags], 'ulimit -f 0').ended;
  expect([code, agent.requests]).toEqual([2, []]);
  expect(stderr).toMatch(new RegExp(`^${place}.*The disk is full`));
});

test('--env-file works although Node looks at that flag too', async () => {
  const agent = await startAgent(() => 'right');
  const files = { '.env': `\ufeffSHOP_URL=${agent.url}\r\n` };
  const project = createProject({ settings: { agent: { url: '${SHOP_URL}' } }, cases: casesNamed(['a']), files });
  expect((await start(project, ['run', '--env-file', '.env']).ended).code).toBe(0);
  const missing = await start(project, ['run', '--env-file', 'missing.env']).ended;
  expect([missing.code === 0, missing.stderr]).toEqual([false, expect.stringContaining('missing.env')]);
});

test('under a limit on address space, a crash never reads as blocked', async () => {
  const agent = await startAgent(() => 'right');
  const project = createProject({ settings: { agent: { url: agent.url } }, cases: casesNamed(['a']) });
  const underLimit = (command) => start(project, [command], 'ulimit -v 8000000').ended;
  expect((await underLimit('validate')).code).toBe(0);
  expect((await underLimit('run')).code).not.toBe(1);
});
