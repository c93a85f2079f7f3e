import { randomUUID } from 'node:crypto';
import {
  closeSync,
  createReadStream,
  mkdirSync,
  openSync,
  readdirSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import type { Asking, Attempt } from '../core/attempt.js';
import type { Case } from '../core/case.js';
import { InvalidInput } from '../core/errors.js';
import { parseJson } from '../core/json.js';
import type { Deployment } from '../core/run.js';
import { splitLines } from '../history/store.js';
import { isRunning, OWN_PID as pid } from '../io/process/program.js';

// A run appends each attempt to a file of JSON lines as it arrives, and deletes the file once the history has the run.
// So a log whose process is gone is what a killed run had paid for.

export interface LogEntry extends Pick<Case, 'id' | 'fingerprint'> {
  attempt: Attempt;
}

/** The first line. */
export interface LogHead extends Deployment {
  version: string;
  /** False for a label that the history has yet to give. */
  isNamed?: boolean;
  conditions: string;
  resumes: number[];
  /** For a selection. */
  ids?: string[];
}

interface OrphanedLog {
  file: string;
  head: LogHead;
  /** In the order in which they began. */
  entries: LogEntry[];
}

/** A later line with the same number replaces the attempt, and leaves out its turns. */
type Line = Omit<LogEntry, 'attempt'> & { number: number; attempt: Partial<Attempt> };

const [LOG, CLAIM] = ['.jsonl', '.resuming'];

/** The files that this process holds. A process before it may have had its id, as is usual in a container. */
const held = new Set<string>();

/** Creates a file that is this process's until it is let go or the process dies. */
function hold(folder: string, ending: string): { file: string; descriptor: number } {
  mkdirSync(folder, { recursive: true });
  const file = join(folder, `${pid}-${randomUUID()}${ending}`);
  const descriptor = openSync(file, 'ax', 0o600);
  held.add(file);
  return { file, descriptor };
}

function listFiles(folder: string, ending: string): { file: string; isHeld: boolean }[] {
  let names: string[] = [];
  try {
    names = readdirSync(folder);
  } catch {
    // No run has left anything.
  }
  return names
    .filter((name) => name.endsWith(ending))
    .map((name) => {
      const [file, owner] = [join(folder, name), Number.parseInt(name, 10)];
      return { file, isHeld: owner === pid ? held.has(file) : isRunning(owner) };
    });
}

function removeLog(file: string): void {
  rmSync(file, { force: true });
  try {
    rmdirSync(join(file, '..'));
  } catch {
    // Another run's log is in the folder.
  }
}

/** One attempt's place in the log. */
interface OpenEntry {
  /** Writes the attempt as it stands. */
  save(unfinished: Attempt): void;
  finish(attempt: Attempt): void;
}

type Unrated = LogEntry & { entry: OpenEntry };

export class AttemptLog {
  readonly attempts: LogEntry[] = [];
  /** Resumed attempts that the judge has yet to finish. */
  readonly unrated: Unrated[] = [];
  /** When the last attempt that this run made began. */
  lastAskedAt = '';
  readonly #onFailure: (error: unknown) => void;
  #held: ReturnType<typeof hold> | undefined;
  #count = 0;
  #hasAttempts = false;
  #isWhole = true;

  /** `onFailure` hears of a line that could not be written, as on a full disk. */
  constructor(onFailure: (error: unknown) => void) {
    this.#onFailure = onFailure;
  }

  /** Throws when the file cannot be made. Until it is, nothing is written. */
  open(folder: string, head: LogHead): void {
    this.#held = hold(folder, LOG);
    this.#write(head);
  }

  /** Starts with what a stopped run had, whose own log is then no longer needed. */
  takeOver(entries: LogEntry[], file?: string): void {
    for (const resumed of entries) {
      const entry = this.begin(resumed);
      const isWaiting = resumed.attempt.unrated && !resumed.attempt.called_forbidden_tool;
      entry[isWaiting ? 'save' : 'finish'](resumed.attempt);
      if (isWaiting) this.unrated.push({ ...resumed, entry });
    }
    if (file !== undefined && this.#held && this.#isWhole) removeLog(file);
  }

  takeUnrated(id: string, target: Asking['target']): Unrated | undefined {
    const index = this.unrated.findIndex((one) => one.id === id && one.attempt.asked?.target === target);
    return index < 0 ? undefined : this.unrated.splice(index, 1)[0];
  }

  begin({ id, fingerprint }: Omit<LogEntry, 'attempt'>): OpenEntry {
    const number = this.#count++;
    let written: Attempt['turns'] | undefined;
    const save = (attempt: Attempt): void => {
      const news = attempt.turns === written ? { ...attempt, turns: undefined } : attempt;
      written = attempt.turns;
      this.#hasAttempts = true;
      if ((attempt.started_at ?? '') > this.lastAskedAt) this.lastAskedAt = attempt.started_at ?? '';
      this.#write({ number, id, fingerprint, attempt: news } satisfies Line);
    };
    const finish = (attempt: Attempt): void => {
      save(attempt);
      this.attempts.push({ id, fingerprint, attempt });
    };
    return { save, finish };
  }

  /** The log of a run that is not recorded stays, for a later run to resume. */
  close({ isRecorded }: { isRecorded: boolean }): void {
    if (!this.#held) return;
    closeSync(this.#held.descriptor);
    held.delete(this.#held.file);
    if (isRecorded || !this.#hasAttempts) removeLog(this.#held.file);
  }

  #write(line: object): void {
    try {
      // The line feed comes first, so that a line that was cut short spoils no other.
      if (this.#held) writeFileSync(this.#held.descriptor, `\n${JSON.stringify(line)}`);
    } catch (error) {
      this.#isWhole = false;
      this.#onFailure(error);
    }
  }
}

/** The logs of runs that were killed or could not be recorded, oldest first. */
export async function readOrphanedLogs(folder: string): Promise<OrphanedLog[]> {
  const logs: OrphanedLog[] = [];
  for (const { file, isHeld } of listFiles(folder, LOG)) {
    if (isHeld) continue;
    let head: LogHead | undefined;
    const entries: LogEntry[] = [];
    for await (const text of splitLines(createReadStream(file))) {
      const line = parseJson(text) as Line | LogHead | undefined;
      if (line === undefined) continue;
      if (!('attempt' in line)) head = line;
      else {
        const { number, attempt, ...entry } = line;
        const turns = attempt.turns ?? entries[number]?.attempt.turns;
        if (turns) entries[number] = { ...entry, attempt: { ...attempt, turns } as Attempt };
      }
    }
    if (head) logs.push({ file, head, entries: entries.filter(Boolean) });
    else removeLog(file);
  }
  return logs.sort((a, b) => a.head.started_at.localeCompare(b.head.started_at));
}

/** Once a whole run is on record, what was left by runs before it can no longer be resumed. */
export async function removeOutdatedLogs(folder: string, { kind, started_at }: Deployment): Promise<void> {
  for (const { file, head } of await readOrphanedLogs(folder)) {
    if (head.kind === kind && head.started_at < started_at) removeLog(file);
  }
}

export async function removeLogsWith(folder: string, isCase: (id: string) => boolean): Promise<void> {
  for (const { file, entries } of await readOrphanedLogs(folder))
    if (entries.some(({ id }) => isCase(id))) removeLog(file);
}

const CLAIM_TRIES = 5;

/** Lets one run at a time resume, so that two never both pay for the rest. */
export async function withResumeLock<Result>(
  folder: string,
  pause: (tries: number) => Promise<unknown>,
  resume: () => Promise<Result>,
): Promise<Result> {
  for (let tries = 1; ; tries++) {
    const { file, descriptor } = hold(folder, CLAIM);
    try {
      const others = listFiles(folder, CLAIM).filter((claim) => claim.file !== file);
      for (const stale of others.filter(({ isHeld }) => !isHeld)) removeLog(stale.file);
      if (!others.some(({ isHeld }) => isHeld)) return await resume();
    } finally {
      closeSync(descriptor);
      held.delete(file);
      removeLog(file);
    }
    if (tries === CLAIM_TRIES) {
      throw new InvalidInput('Another agent-gate is resuming this run, so nothing was asked. Wait for it to end.');
    }
    // Two that began in the same instant have both stepped back.
    await pause(tries);
  }
}
