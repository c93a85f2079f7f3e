import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { createProject } from '../rig/project.js';
import { startAgent } from '../rig/servers.js';

async function createShop() {
  const agent = await startAgent(() => 'Summarised.');
  const project = createProject({
    settings: { agent: { url: agent.url } },
    cases: [{ input: 'Summarise policy.md and feed.xml', must_contain: 'Summarised' }],
    files: { '.env': 'A=1', 'check.py': '### Checks', 'policy.md': '# Returns', 'feed.xml': '<feed/>' },
  });
  symlinkSync('agent-gate.yml', join(project.folder, 'link.xml'));
  return { agent, ...project };
}

test.each([
  ['--junit', 'agent-tests/cases.yml'],
  ['--junit', 'link.xml'],
  ['--junit', 'feed.xml'],
  ['--html', 'agent-gate.yml'],
  ['--html', '.env'],
  ['--markdown', 'check.py'],
  ['--markdown', 'policy.md'],
])('run %s %s is refused before anything is asked, and the file stays', async (flag, file) => {
  const { agent, cli, read } = await createShop();
  const before = read(file);
  expect(await cli('run', flag, file)).toMatchObject({ code: 2, stderr: expect.stringContaining('is not a report') });
  expect([read(file), agent.requests]).toEqual([before, []]);
});

test('neither a refused command line nor show writes over the settings', async () => {
  const { cli, read } = await createShop();
  const before = read('agent-gate.yml');
  await cli('run');
  expect((await cli('run', '--junit', 'agent-gate.yml', '--no-such-flag')).code).toBe(2);
  expect((await cli('show', '--html', 'agent-gate.yml')).code).toBe(2);
  expect(read('agent-gate.yml')).toBe(before);
});

test('an earlier report is replaced whatever its name, and two reports cannot share a file', async () => {
  const { cli, read } = await createShop();
  const flags = ['--markdown', 'a.txt', '--html', 'b.txt', '--junit', 'c.txt'];
  await cli('run', ...flags);
  expect((await cli('run', '--agent-version', 'second', ...flags)).code).toBe(0);
  for (const file of ['a.txt', 'b.txt', 'c.txt']) expect(read(file)).toContain('second');
  expect((await cli('run', '--html', 'out', '--junit', './out')).stderr).toContain('both name');
});

test.runIf(process.platform === 'linux')(
  'with little address space validate works, and a crash is not "blocked"',
  async () => {
    const { folder } = await createShop();
    const { buildSync } = await import('esbuild');
    const outfile = join(folder, 'cli.cjs');
    // tsx needs WebAssembly itself.
    buildSync({
      entryPoints: [resolve('src/cli/index.ts')],
      bundle: true,
      platform: 'node',
      outfile,
      logLevel: 'silent',
      define: { 'import.meta.url': JSON.stringify(`file://${outfile}`) },
    });
    const start = (command) =>
      spawnSync('sh', ['-c', 'ulimit -v 8000000; exec "$@"', 'sh', process.execPath, outfile, command], {
        cwd: folder,
        encoding: 'utf8',
        timeout: 20_000,
      });
    expect(start('validate')).toMatchObject({ status: 0 });
    expect(start('run')).toMatchObject({ status: 4, stderr: expect.stringContaining('ulimit -v') });
  },
);
