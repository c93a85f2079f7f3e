import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findFreePort } from '../../rig/processes.js';

const TELEMETRY_OFF = {
  DO_NOT_TRACK: '1',
  LANGGRAPH_CLI_NO_ANALYTICS: '1',
  LANGSMITH_TRACING: 'false',
  MASTRA_TELEMETRY_DISABLED: '1',
  OPENAI_AGENTS_DISABLE_TRACING: '1',
  // `mastra dev` asks npm for its latest version, and would retry for a minute.
  npm_config_offline: 'true',
};

export const readExample = (name, file) => readFileSync(join('examples', name, file), 'utf8');

/** The variables that run a framework's programs, with its telemetry off. */
export const listVariables = (name) => ({
  ...TELEMETRY_OFF,
  PATH: `${join(process.env.FRAMEWORKS, name, 'bin')}:${process.env.PATH}`,
});

/** A scratch copy of an example, with the files that only its tests need, and the variables that run it there. */
export function copyExample(name) {
  const folder = mkdtempSync(join(tmpdir(), `agent-gate-${name}-`));
  for (const source of [join('examples', name), join(import.meta.dirname, name)].filter(existsSync))
    cpSync(source, folder, { recursive: true });
  const installed = join(process.env.FRAMEWORKS, name);
  if (existsSync(join(installed, 'node_modules')))
    symlinkSync(join(installed, 'node_modules'), join(folder, 'node_modules'));
  return { folder, env: { ...listVariables(name), HOME: folder } };
}

async function isListening(port) {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/**
 * Starts a copy of an example, by default with the command that its settings give. Port 8000 in a command becomes a
 * free one. `edit(folder)` changes the copy first.
 */
export async function startExample(name, { env: more, command, edit }) {
  const { folder, env } = copyExample(name);
  edit?.(folder);
  const port = await findFreePort();
  const written = command ?? /# Start the agent: (.*)/.exec(readExample(name, 'agent-gate.yml'))[1];
  const options = { cwd: folder, env: { ...env, ...more }, shell: true, detached: true };
  const server = spawn(written.replaceAll('8000', port), { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  let log = '';
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (text) => (log += text));
  const closed = once(server, 'close');
  while (!(await isListening(port))) {
    if (server.exitCode !== null) throw new Error(`${written} ended:\n${log}`);
    await sleep(200);
  }
  async function stop() {
    process.kill(-server.pid, 'SIGKILL');
    await closed;
    rmSync(folder, { recursive: true });
  }
  return { url: `http://127.0.0.1:${port}`, stop };
}
