import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { cancelled, Fault } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import { type Language, parseReference } from '../../schema/code.js';
import { type Place, Program, waitAtMost } from './program.js';
import { UnfitReturn } from './unfit-return.js';

/** The worker, and as its argument the file that it loads for a framework's object. */
const SCRIPTS: Record<Language, URL[]> = {
  python: [new URL('./python_worker.py', import.meta.url), new URL('./python_frameworks.py', import.meta.url)],
  node: [new URL('./node-worker.mjs', import.meta.url), new URL('./node-frameworks.mjs', import.meta.url)],
};

/** Importing a framework takes a while, however short the limit for one call is. */
const LOADING_MS = 120_000;
/** A worker that does not answer a `stop` in this time is stuck as a whole. */
const STUCK_MS = 1000;
/** How long a cancelled function is left to finish. */
const FINISHING_MS = 500;
/** A worker whose requests have ended gets this long to run its exit handlers. */
const EXIT_MS = 1000;

interface WorkerOptions extends Place {
  language: Language;
  /** The interpreter and its arguments. */
  command: string[];
  /** Every function that will be called. They are loaded first, so that a broken one is found before any spending. */
  references: string[];
}

export interface FunctionCall {
  reference: string;
  argument: JsonObject;
  /** In milliseconds, from when the function starts. */
  timeout: number;
  timeoutSetting: string;
  /** Runs a synchronous Python function on a thread of its own. Otherwise those take turns on the main thread. */
  threaded?: boolean;
  /** Runs the function in a span of this trace, if the team's code has set up OpenTelemetry. */
  traceparent?: string;
  /** A framework's agent need not keep the conversation after this call. */
  isLastTurn?: boolean;
  signal: AbortSignal;
}

/**
 * One JSON line each way. Descriptor 3 takes `{ load }`, then `{ id, reference, argument, threaded, traceparent,
 * isLastTurn }` and `{ stop: id }`. Descriptor 4 answers the load under id 0, and each call with `started` and then one of
 * the other keys.
 */
interface Message {
  id: number;
  started?: true;
  /** What the function returned, as JSON text. */
  returned?: string;
  /** Why what it returned cannot be written as JSON. */
  unfit?: string;
  /** How long the function ran. */
  milliseconds?: number;
  /** A traceback. */
  threw?: string;
  /** With `threw`: the message of an assertion that failed, or the status and text of a provider's error. */
  asserted?: string;
  status?: number;
  body?: string;
  /** The answer to `stop`: where the function was, if that is known. */
  stopped?: string;
  /** The function that could not be loaded. */
  reference?: string;
}

export interface Returned {
  json: string;
  milliseconds: number;
}

interface Pending {
  call: FunctionCall;
  hasStarted: boolean;
  isLate: boolean;
  timer: NodeJS.Timeout;
  /** Undefined when the worker ended before the function started, so that another worker can take the call. */
  settle(result: Returned | Fault | undefined): void;
}

/** One process that calls the team's functions of one language, any number at a time. */
export class Worker {
  /** Rejects with a `Fault` when the functions cannot be loaded. */
  readonly loaded: Promise<void>;
  isReady = false;
  hasEnded = false;
  readonly #program: Program;
  readonly #pending = new Map<number, Pending>();
  #lastId = 0;
  #hasWorked = false;

  constructor({ language, command, references, cwd, env }: WorkerOptions) {
    const program = new Program([...command, ...SCRIPTS[language].map((script) => fileURLToPath(script))], {
      cwd,
      env,
    });
    this.#program = program;
    program.pipe(0).end();
    const names = references.join(', ');
    this.loaded = new Promise((resolve, reject) => {
      const fail = (message: string, log?: string): void => {
        clearTimeout(timer);
        reject(new Fault('bad_reply', message, { log, sent: false }));
        void program.stop();
      };
      const timer = setTimeout(
        () => fail(`Loading ${names} took over ${LOADING_MS / 1000} s.`, program.log),
        LOADING_MS,
      );
      createInterface({ input: program.pipe(4) })
        .on('error', () => undefined)
        .on('line', (line) => {
          const message = readMessage(line);
          if (message?.id !== 0) return message && this.#receive(message);
          if (message.threw !== undefined) return fail(`${message.reference} could not be loaded.`, message.threw);
          clearTimeout(timer);
          this.isReady = true;
          resolve();
        });
      void program.ended.then(({ code, how }) => {
        const fix = code === 126 || code === 127 ? ` Install it, or name another program in code.${language}.` : '';
        fail(`${command[0]} ${how} while loading ${names}.${fix}`, program.log);
        this.#end(how);
      });
    });
    this.#send({ load: references.map((reference) => ({ reference, ...parseReference(reference) })) });
  }

  /** Undefined when the worker ended first and the function never started. */
  call(call: FunctionCall): Promise<Returned | undefined> {
    const { reference, argument, threaded, traceparent, isLastTurn, timeout, signal } = call;
    if (signal.aborted) return Promise.reject(cancelled());
    if (this.hasEnded && this.#hasWorked) return Promise.resolve(undefined);
    if (this.hasEnded) return Promise.reject(this.#describeEnd(reference, 'ended'));
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      const cancel = (): void => {
        reject(cancelled());
        void this.#program.trackChildren();
        // Interrupting can end the worker, and with it the state that a teardown needs. So it may finish first.
        clearTimeout(pending.timer);
        pending.timer = setTimeout(() => this.#interrupt(id, pending), FINISHING_MS);
      };
      const pending: Pending = {
        call,
        hasStarted: false,
        isLate: false,
        timer: setTimeout(() => this.#timeOut(id, pending), timeout),
        settle: (result) => {
          clearTimeout(pending.timer);
          signal.removeEventListener('abort', cancel);
          this.#pending.delete(id);
          if (result instanceof Fault) reject(result);
          else resolve(result);
        },
      };
      this.#pending.set(id, pending);
      signal.addEventListener('abort', cancel);
      this.#send({ id, reference, argument, threaded, traceparent, isLastTurn });
    });
  }

  async close(): Promise<void> {
    await this.#program.trackChildren();
    this.#program.pipe(3).end();
    await waitAtMost(EXIT_MS, this.#program.ended);
    await this.#program.stop();
  }

  #send(request: object): void {
    this.#program.pipe(3).write(`${JSON.stringify(request)}\n`);
  }

  #receive({ id, started, returned, milliseconds = 0, unfit, threw, stopped, asserted, status, body }: Message): void {
    const pending = this.#pending.get(id);
    if (!pending) return;
    const { call } = pending;
    if (started) {
      this.#hasWorked = pending.hasStarted = true;
      pending.timer.refresh();
    } else if (stopped !== undefined) pending.settle(describeHang(call, stopped));
    else if (unfit !== undefined) pending.settle(new UnfitReturn(call.reference, unfit));
    else if (returned !== undefined) pending.settle({ json: returned, milliseconds });
    else
      pending.settle(
        new Fault('bad_reply', `${call.reference} threw an error.`, { traceback: threw, asserted, status, body }),
      );
  }

  #timeOut(id: number, pending: Pending): void {
    const isQueued = !pending.hasStarted && [...this.#pending.values()].some(({ hasStarted }) => hasStarted);
    if (isQueued) pending.timer.refresh();
    else this.#interrupt(id, pending);
  }

  #interrupt(id: number, pending: Pending): void {
    pending.isLate = true;
    this.#send({ stop: id });
    clearTimeout(pending.timer);
    pending.timer = setTimeout(() => void this.#program.stop(), STUCK_MS);
  }

  #end(how: string): void {
    this.isReady = false;
    this.hasEnded = true;
    for (const { call, hasStarted, isLate, settle } of [...this.#pending.values()]) {
      if (isLate) settle(describeHang(call));
      // A worker that never started a call would only be replaced by one that does the same.
      else settle(hasStarted || !this.#hasWorked ? this.#describeEnd(call.reference, how) : undefined);
    }
  }

  #describeEnd(reference: string, how: string): Fault {
    return new Fault('bad_reply', `The worker ${how} before ${reference} returned.`, { log: this.#program.log });
  }
}

/** A worker that is killed can leave half a line. */
function readMessage(line: string): Message | undefined {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

function describeHang({ reference, timeout, timeoutSetting }: FunctionCall, log?: string): Fault {
  const message = `${reference} timed out: it did not return within ${timeout / 1000} s. Raise ${timeoutSetting} if it needs longer.`;
  return new Fault('bad_reply', message, { log });
}
