import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, renameSync, rmSync, unwatchFile, watchFile, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeError } from '../core/errors.js';
import type { RunRequest } from '../engine/request.js';
import { isRunning } from '../io/process/program.js';
import type { OpenChecks } from './commit-checks.js';
import type { Log, Runner } from './runner.js';

// The main step keeps a file of what it has begun, and the post step finishes whatever is left in it.
// In a `container:` job a cancellation never reaches the main step, which is then still asking when the post step starts.

const POLL_MS = 200;
const LONGEST_WAIT_MS = 20_000;

export interface Unfinished {
  checks?: OpenChecks;
  /** A run that is not recorded yet. `url` is the event's address. */
  run?: { request: RunRequest; url?: string };
}

export interface Handover {
  /** Fires when the post step has started. */
  signal: AbortSignal;
  update(changes: Unfinished): void;
  /** The main step will do nothing more. */
  finish(): void;
}

type Saved = Unfinished & { pid?: number };

const toStopFile = (file: string): string => `${file}.stop`;

export function createHandover({ env, toolkit }: Runner, log: Log): Handover {
  const file = join(env.RUNNER_TEMP || tmpdir(), `agent-gate-${randomUUID()}.json`);
  const stopping = new AbortController();
  const unfinished: Unfinished = {};
  let isSaved = false;

  function save(pid?: number): void {
    try {
      if (!isSaved) {
        toolkit.saveState('handover', file);
        watchFile(toStopFile(file), { interval: POLL_MS, persistent: false }, ({ nlink }) => nlink && stopping.abort());
      }
      isSaved = true;
      // The post step may be reading it.
      writeFileSync(`${file}.new`, JSON.stringify({ ...unfinished, pid }));
      renameSync(`${file}.new`, file);
    } catch (error) {
      log.warn(`Could not leave a note for the post step: ${describeError(error)}`);
    }
  }

  return {
    signal: stopping.signal,
    update(changes) {
      Object.assign(unfinished, changes);
      if (isSaved || unfinished.checks || unfinished.run) save(process.pid);
    },
    finish() {
      unwatchFile(toStopFile(file));
      if (unfinished.checks || unfinished.run) save();
      else if (isSaved) rmSync(file, { force: true });
    },
  };
}

/** Stops the main step if it is still running, and returns what it has left. */
export async function takeOver(file: string): Promise<Unfinished> {
  const read = (): Saved => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {});
  writeFileSync(toStopFile(file), '');
  for (let waited = 0; waited < LONGEST_WAIT_MS; waited += POLL_MS) {
    const { pid } = read();
    if (pid === undefined || !isRunning(pid)) break;
    await sleep(POLL_MS);
  }
  return read();
}
