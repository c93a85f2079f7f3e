import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { platform } from 'node:os';
import { Readable } from 'node:stream';
import type { Environment } from '../../config/settings/settings.js';

const TIMEOUT_MS = 120_000;

/** The rest of git's variables point it at another repository, as inside a hook, or make it print its traffic. */
const INHERITED = /^GIT_(CONFIG_|SSH|SSL_|PROXY_|HTTP_|EXEC_PATH$|ALLOW_PROTOCOL$|CEILING_DIRECTORIES$)/;

const UNATTENDED = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  GCM_INTERACTIVE: 'never',
  SSH_ASKPASS_REQUIRE: 'never',
  // Some of git's answers exist only as messages.
  LC_ALL: 'C',
};

export interface GitResult {
  /** Null when git did not start or did not finish. */
  code: number | null;
  stdout: Buffer;
  stderr: string;
}

/** A text, or its pieces, which are taken as fast as git reads them. */
export type GitInput = string | Iterable<string>;

export interface Git {
  /** Never rejects. */
  run(args: string[], input?: GitInput): Promise<GitResult>;
  start(args: string[]): ChildProcessWithoutNullStreams;
}

export function gitIn(cwd: string, inherited: Environment, own: Environment = {}): Git {
  const kept = Object.entries(inherited).filter(([name]) => !name.startsWith('GIT_') || INHERITED.test(name));
  const env = { ...Object.fromEntries(kept), ...UNATTENDED, ...own };

  function start(args: string[]): ChildProcessWithoutNullStreams {
    // In a session of its own, ssh has no terminal to prompt on, and Ctrl-C does not cut a write short.
    const child = spawn('git', args, { cwd, env, detached: platform() !== 'win32', windowsHide: true });
    const timer = setTimeout(() => {
      child.emit('error', new Error(`no answer in ${TIMEOUT_MS / 1000} s`));
      child.kill();
      child.stdout.destroy();
      child.stderr.destroy();
    }, TIMEOUT_MS);
    child.on('close', () => clearTimeout(timer));
    // A git that stops reading says why in its exit code.
    child.stdin.on('error', () => undefined);
    return child;
  }

  function run(args: string[], input?: GitInput): Promise<GitResult> {
    return new Promise<GitResult>((resolve, reject) => {
      const child = start(args);
      const stdout: Buffer[] = [];
      const stderr: Buffer[] = [];
      child.stdout.on('data', (chunk) => stdout.push(chunk));
      child.stderr.on('data', (chunk) => stderr.push(chunk));
      child.on('error', reject);
      child.on('close', (code) => resolve({ code, stdout: Buffer.concat(stdout), stderr: `${Buffer.concat(stderr)}` }));
      Readable.from(input ?? '')
        .on('error', reject)
        .pipe(child.stdin);
    }).catch((error: Error) => ({
      code: null,
      stdout: Buffer.alloc(0),
      stderr: `git could not run: ${error.message}`,
    }));
  }

  return { run, start };
}

/** For questions about the user's checkout: a partial clone does not go to the network for what it lacks. */
export const localGit = (cwd: string, env: Environment): Git =>
  gitIn(cwd, env, { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' });

export interface ObjectReader {
  /** By id or as `COMMIT:PATH`. Undefined when it is not there; rejects when git has stopped. */
  read(name: string): Promise<Buffer | undefined>;
  close(): Promise<void>;
}

/** Reads any number of objects through one git process. */
export function objectReader(git: Git): ObjectReader {
  const child = git.start(['cat-file', '--batch']);
  const waiting: { resolve(content: Buffer | undefined): void; reject(error: Error): void }[] = [];
  let chunks: Buffer[] = [];
  let held = 0;
  let needed = 0;
  let stopped: Error | undefined;

  child.stdout.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    held += chunk.length;
    if (held < needed) return;
    let rest = Buffer.concat(chunks);
    needed = 0;
    while (rest.includes('\n')) {
      const start = rest.indexOf('\n') + 1;
      const size = /^[0-9a-f]+ \w+ (\d+)\n$/.exec(rest.toString('utf8', 0, start))?.[1];
      const end = size === undefined ? start : start + Number(size) + 1;
      if (rest.length < end) {
        needed = end;
        break;
      }
      waiting.shift()?.resolve(size === undefined ? undefined : rest.subarray(start, end - 1));
      rest = rest.subarray(end);
    }
    chunks = [rest];
    held = rest.length;
  });
  child.stderr.resume();

  const closed = new Promise<void>((resolve) => {
    const stop = (): void => {
      stopped = new Error('git cat-file stopped');
      for (const { reject } of waiting.splice(0)) reject(stopped);
      resolve();
    };
    child.on('error', stop).on('close', stop);
  });

  return {
    read: (name) =>
      new Promise((resolve, reject) => {
        if (stopped) return reject(stopped);
        if (name.includes('\n')) return resolve(undefined);
        waiting.push({ resolve, reject });
        child.stdin.write(`${name}\n`);
      }),
    close: () => {
      child.stdin.end();
      return closed;
    },
  };
}
