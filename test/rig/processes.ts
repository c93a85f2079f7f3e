import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const TSX = pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href;
/** Node's arguments for the command line in a process of its own. */
export const CLI = process.env.THROUGH_BUNDLE
  ? [resolve('dist/cli/index.js')]
  : ['--import', TSX, resolve('src/cli/index.ts')];

/** A loopback port that was free a moment ago. */
export async function findFreePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** The lines that a project's code has appended to one of its files. */
export const readLines = ({ folder }, name) =>
  existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8').split('\n').filter(Boolean) : [];

/** Of the process ids in the project's file `pids`, those that still run, and anything else in their groups. */
export function listSurvivors(project) {
  const pids = readLines(project, 'pids');
  const table = execFileSync('ps', ['-A', '-o', 'pid=,pgid=,stat=,args='], { encoding: 'utf8' }).split('\n');
  return table.filter((row) => {
    const [pid, group, state] = row.trim().split(/\s+/);
    return (pids.includes(pid) || pids.includes(group)) && !state.startsWith('Z');
  });
}
