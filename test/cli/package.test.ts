import { execFile } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { scratchFolder } from '../rig/folder.js';
import { startAgent } from '../rig/servers.js';

const exec = promisify(execFile);
const npm = (cwd, ...args) => exec('npm', [...args, '--offline', '--cache', scratchFolder()], { cwd });

const SHIPPED = ['SKILL.md', 'dist', 'docs', 'package.json', 'schemas'];

/** What a clone has of the package, without node_modules. */
function clone() {
  const folder = scratchFolder();
  for (const name of SHIPPED) cpSync(name, join(folder, name), { recursive: true });
  return folder;
}

const SOURCES = {
  'a packed file': async (folder) => join(folder, (await npm(folder, 'pack', '--silent')).stdout.trim()),
  'a git URL': async (cwd) => {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
    for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'Copy']])
      await exec('git', args, { cwd });
    return `git+file://${cwd}`;
  },
};

test('npm run demo needs nothing installed, tells its story and leaves nothing behind', async () => {
  const [cwd, temporary] = [clone(), scratchFolder()];
  const [, ...script] = JSON.parse(readFileSync('package.json', 'utf8')).scripts.demo.split(' ');
  const { stdout } = await exec(process.execPath, script, { cwd, env: { TMPDIR: temporary } });
  expect(stdout).toMatch(
    /v3: 5\/5 · v2: 4\/5.*Blocked: 1 case that passed on v3 now fails.*the balance is 0 credits.*judge/s,
  );
  expect(stdout.match(/exit code \d/g).map((text) => text.at(-1))).toEqual([...'00130001']);
  expect(stdout).toMatch(/agent-gate draft.*person1@example.com.*Strength \d+%.*v4: 2\/3/s);
  expect(stdout).toContain('start_return({"order":"1042"})');
  expect([readdirSync(cwd), readdirSync(temporary)]).toEqual([SHIPPED, []]);
});

test.each(Object.keys(SOURCES))('installed from %s, the command takes a new user to a verdict', async (source) => {
  const cwd = scratchFolder({ 'package.json': '{}' });
  await npm(cwd, 'install', await SOURCES[source](clone()));
  const gate = async (...args) => (await exec(join(cwd, 'node_modules/.bin/agent-gate'), args, { cwd })).stdout;
  expect(await gate('demo')).toContain('v3: 5/5 · v2: 4/5');

  expect(readdirSync(join(cwd, 'node_modules/agent-gate'))).toEqual(SHIPPED);

  const agent = await startAgent(() => 'You have 14 days.');
  await gate('init', '--url', `${agent.url}/chat`);
  await gate('add', '--input', 'How long do I have to return an order?', '--must-contain', '14 days');
  expect(JSON.parse(await gate('run', '--json'))).toMatchObject({ verdict: 'passed', version: 'v1' });
});
