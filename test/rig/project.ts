import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { main } from '../../src/cli/main.js';
import { clock } from './clock.js';
import { scratchFolder, writeFiles } from './folder.js';

/** Stands in for `main` under `npm run test:bundle`, since a library can work in the source and break once bundled. */
async function bundledMain(args, { cwd, env, stdout, stderr, signal }) {
  const child = spawn(process.execPath, [resolve('dist/cli/index.js'), ...args], { cwd, env });
  child.stdout.setEncoding('utf8').on('data', stdout.write);
  child.stderr.setEncoding('utf8').on('data', stderr.write);
  signal.addEventListener('abort', () => child.kill('SIGINT'));
  const [code] = await once(child, 'close');
  return code;
}

/** A user's folder with `agent-gate.yml` and `agent-tests/cases.yml`, and the command line to run in it. */
export function createProject({ settings, cases, files = {}, env = {} } = {}) {
  const folder = scratchFolder({
    ...(settings && { 'agent-gate.yml': settings }),
    ...(cases && { 'agent-tests/cases.yml': cases }),
    ...files,
  });
  const cancelling = new AbortController();

  async function cli(...args) {
    const printed = { stdout: '', stderr: '' };
    const into = (stream) => ({ write: (text) => (printed[stream] += text) });
    const code = await (process.env.THROUGH_BUNDLE ? bundledMain : main)(args, {
      cwd: folder,
      clock,
      env: { PATH: process.env.PATH, HOME: folder, ...env },
      stdout: into('stdout'),
      stderr: into('stderr'),
      signal: cancelling.signal,
    });
    return { code, ...printed, output: printed.stdout + printed.stderr };
  }

  /** Runs a command with `--json`, and returns its document with the exit code as `code`. */
  async function json(...args) {
    const { code, stdout } = await cli(...args, '--json');
    return { code, ...JSON.parse(stdout) };
  }

  return {
    folder,
    cli,
    json,
    run: (...args) => json('run', ...args),
    cancel: () => cancelling.abort(),
    write: (changed) => writeFiles(folder, changed),
    writeCases: (changed) => writeFiles(folder, { 'agent-tests/cases.yml': changed }),
    read: (name) => readFileSync(join(folder, name), 'utf8'),
  };
}
