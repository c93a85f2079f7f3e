import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { main } from '../../src/cli/main.js';
import { scratchFolder, writeFiles } from './folder.js';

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
    const code = await main(args, {
      cwd: folder,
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
