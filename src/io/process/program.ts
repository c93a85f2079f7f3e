import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { platform } from 'node:os';
import { kill, pid } from 'node:process';
import type { Duplex } from 'node:stream';
import type { Environment } from '../../config/settings/settings.js';

const KEPT_LOG = 16_000;
/** How long a program may take to tidy up after SIGTERM. */
const STOP_GRACE_MS = 2000;
/** A program's last words are read for this long after it ends, where its children hold the pipes open. */
const DRAIN_MS = 200;
/** How often the programs' children are listed. Once their parent has died, nothing shows whose they were. */
const TRACKING_MS = 1000;
const IS_WINDOWS = platform() === 'win32';

/**
 * Leaves a watcher in the program's process group, then becomes the program. Descriptor 5 tells it the groups
 * to end, and closes when the gate is gone. So they end even after a SIGKILL, when no code of ours can run.
 */
const WATCHED = `( (trap '' TERM; while read line <&5; do others=$line; done; kill -s KILL -- $others 0) >/dev/null 2>&1 3>&- 4>&- & ); exec "$@" 5>&-`;

export interface Place {
  cwd: string;
  env: Environment;
}

/** A program of the team's, with everything that it starts. */
export class Program {
  /** Says how it ended, as in `exited with code 1`. Never rejects. */
  readonly ended: Promise<{ code: number | null; how: string }>;
  readonly #child: ChildProcess;
  readonly #released: Promise<unknown>;
  readonly #tracking: NodeJS.Timeout;
  /** The process groups that its descendants have moved to. */
  #groups: number[] = [];
  #log = '';
  #stopping: Promise<void> | undefined;

  /** A text is run by the shell, and a list as it is. With `keepsStdout`, standard output stays out of the log. */
  constructor(command: string | string[], place: Place, { keepsStdout = false } = {}) {
    const options = { ...place, stdio: Array(6).fill('pipe'), windowsHide: true };
    const isLine = typeof command === 'string';
    const [file = '', ...args] = isLine ? [command] : command;
    const child = IS_WINDOWS
      ? spawn(file, args, { ...options, shell: isLine })
      : spawn('/bin/sh', ['-c', WATCHED, 'sh', ...(isLine ? ['/bin/sh', '-c'] : []), file, ...args], {
          ...options,
          detached: true,
        });
    this.#child = child;
    this.#tracking = setInterval(() => void this.trackChildren(), TRACKING_MS).unref();
    // A program that stops reading says why when it ends.
    for (const stream of child.stdio) stream?.on('error', () => undefined);
    for (const stream of keepsStdout ? [2] : [1, 2]) {
      this.pipe(stream)
        .setEncoding('utf8')
        .on('data', (text: string) => {
          this.#log = (this.#log + text).slice(-KEPT_LOG);
        });
    }
    this.#released = Promise.all([1, 2].map((fd) => new Promise((resolve) => this.pipe(fd).on('close', resolve))));
    this.ended = new Promise<Awaited<Program['ended']>>((resolve) => {
      child.on('error', (error) => resolve({ code: null, how: `could not start (${error.message})` }));
      child.on('exit', (code, signal) =>
        resolve({ code, how: signal ? `was ended by ${signal}` : `exited with code ${code}` }),
      );
    }).then((ending) => waitAtMost(DRAIN_MS, this.#released).then(() => ending));
  }

  /** The end of what it has printed. A first line that was cut is left out, since it may hold half a secret. */
  get log(): string {
    return this.#log.length < KEPT_LOG ? this.#log : this.#log.replace(/^.*/, '');
  }

  /** Descriptors 3 and 4 are free for a conversation that the program's prints cannot disturb. */
  pipe(descriptor: number): Duplex {
    return this.#child.stdio[descriptor] as Duplex;
  }

  /** Notes the children that have left its process group. Call it before anything that may end the program. */
  async trackChildren(): Promise<void> {
    const { pid } = this.#child;
    if (pid === undefined || IS_WINDOWS) return;
    const table = await listProcesses();
    this.#groups = findGroups(table, [pid, ...this.#groups]).filter((group) => group !== pid);
    this.pipe(5).write(`${this.#groups.map((group) => -group).join(' ')}\n`);
  }

  /** Ends the whole process tree: SIGTERM, then SIGKILL for what is left. */
  stop(): Promise<void> {
    clearInterval(this.#tracking);
    this.#stopping ??= this.#stopTree().finally(() => {
      for (const stream of this.#child.stdio) stream?.destroy();
    });
    return this.#stopping;
  }

  async #stopTree(): Promise<void> {
    const { pid, exitCode, signalCode } = this.#child;
    if (pid === undefined) return;
    const isRunning = exitCode === null && signalCode === null;
    if (IS_WINDOWS) {
      if (isRunning) await readOutput('taskkill', ['/pid', String(pid), '/t', '/f']);
      return;
    }
    if (isRunning) await this.trackChildren();
    const groups = [pid, ...this.#groups];
    signalGroups(groups, 'SIGTERM');
    await waitAtMost(STOP_GRACE_MS, Promise.all([this.ended, this.#released]));
    signalGroups(groups, 'SIGKILL');
    await waitAtMost(STOP_GRACE_MS, this.ended);
  }
}

export function waitAtMost(milliseconds: number, event: Promise<unknown>): Promise<unknown> {
  let timer: NodeJS.Timeout;
  const late = new Promise((resolve) => {
    timer = setTimeout(resolve, milliseconds);
  });
  return Promise.race([event, late]).finally(() => clearTimeout(timer));
}

const readOutput = (file: string, args: string[]): Promise<string> =>
  new Promise((resolve) => execFile(file, args, (_, stdout) => resolve(stdout)));

let nextListing: Promise<number[][]> | undefined;
let lastListing: Promise<unknown> = Promise.resolve();

/** Each process's id, parent and group; none without `ps`. One reading runs at a time, for all who waited for it. */
function listProcesses(): Promise<number[][]> {
  nextListing ??= lastListing.then(async () => {
    nextListing = undefined;
    const table = await readOutput('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid=']).catch(() => '');
    return [...table.matchAll(/(\d+) +(\d+) +(\d+)/g)].map((row) => row.slice(1).map(Number));
  });
  lastListing = nextListing;
  return nextListing;
}

/** The known groups, and those that their descendants have moved to. An empty one is dropped, since ids are reused. */
function findGroups(rows: number[][], known: number[]): number[] {
  const groups = new Set(known.filter((group) => rows.some((row) => row[2] === group)));
  // A set is also walked over what is added meanwhile.
  for (const group of groups) {
    const members = rows.filter((row) => row[2] === group).map(([pid]) => pid);
    for (const [, parent, own = group] of rows) if (members.includes(parent)) groups.add(own);
  }
  return [...groups];
}

function signalGroups(groups: number[], signal: NodeJS.Signals): void {
  for (const group of groups) {
    try {
      kill(-group, signal);
    } catch {
      // It has ended already.
    }
  }
}

export function isRunning(pid: number): boolean {
  try {
    return kill(pid, 0);
  } catch (error) {
    // Another user's process refuses the signal.
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

export const OWN_PID = pid;
