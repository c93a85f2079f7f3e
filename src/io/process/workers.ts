import { once, setMaxListeners } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { platform } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { CodeSettings } from '../../config/settings/code.js';
import type { Environment } from '../../config/settings/settings.js';
import { cancelled, Fault } from '../../core/errors.js';
import { MAX_NESTING, parseJson } from '../../core/json.js';
import { type Language, parseReference } from '../../schema/code.js';
import { MAX_REPLY_MIB } from '../http/client.js';
import type { Place } from './program.js';
import type { FunctionCall, Returned, Worker } from './worker.js';

const PROGRAMS: Record<Language, string[]> = {
  python: [platform() === 'win32' ? 'python' : 'python3'],
  node: ['node'],
};
const TOKEN_VARIABLES = ['INPUT_GITHUB-TOKEN', 'GITHUB_TOKEN', 'GH_TOKEN'];
/** What the runner gives to an action alone, and to no `run` step. */
const ACTION_ONLY = /^(INPUT_|ACTIONS_RUNTIME_TOKEN$)/;

/** Also leaves out a variable of any other name that holds the token. */
function withoutGitHubToken(env: Environment): Environment {
  const tokens = TOKEN_VARIABLES.map((name) => env[name]?.trim() ?? '').filter((token) => token.length >= 8);
  const isWithheld = (name: string, value = ''): boolean =>
    TOKEN_VARIABLES.includes(name) ||
    (env.GITHUB_ACTIONS === 'true' && ACTION_ONLY.test(name)) ||
    tokens.some((token) => value.includes(token));
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => !isWithheld(name, value)));
}

/**
 * Functions of one language share a worker, and so their modules' state. Python knows a module by its name alone, so a
 * folder whose modules have namesakes in another gets a worker of its own.
 */
function assignWorkers(references: string[], cwd: string): Map<string, string> {
  const parsed = references.map((reference) => ({ reference, ...parseReference(reference) }));
  const files = new Set(parsed.map(({ file }) => resolve(cwd, file)));
  const folders = new Set([cwd, ...[...files].filter((file) => file.endsWith('.py')).map(dirname)]);
  const listModules = (folder: string): string[] =>
    folders.size === 1 || !existsSync(folder) || existsSync(join(folder, '__init__.py'))
      ? []
      : readdirSync(folder).filter((name) =>
          name.endsWith('.py') ? !files.has(join(folder, name)) : existsSync(join(folder, name, '__init__.py')),
        );
  const modules = new Map([...folders].map((folder) => [folder, listModules(folder)]));
  const clashes = (folder: string): boolean =>
    [...modules].some(
      ([other, names]) => other !== folder && names.some((name) => modules.get(folder)?.includes(name)),
    );
  return new Map(
    parsed.map(({ reference, file, language }) => {
      const folder = dirname(resolve(cwd, file));
      return [reference, language === 'python' && folder !== cwd && clashes(folder) ? folder : language];
    }),
  );
}

interface WorkersOptions extends Place {
  settings: CodeSettings | undefined;
  /** Every `FILE:FUNCTION` of the run. */
  references: string[];
}

/** The team's functions: one worker for each language, replaced only when it dies. Nothing runs before `start`. */
export class Workers {
  /** Where and with which variables all of the team's code runs, commands included. */
  readonly place: Place;
  readonly #options: WorkersOptions;
  readonly #workers = new Map<string, Worker>();
  /** By reference, the name of the worker that runs it. */
  readonly #homes: Map<string, string>;
  readonly #started: Worker[] = [];

  constructor(options: WorkersOptions) {
    this.#options = options;
    this.#homes = assignWorkers(options.references, options.cwd);
    this.place = { cwd: options.cwd, env: withoutGitHubToken(options.env) };
  }

  /** Loads every function. Throws a `Fault`. */
  async start(signal: AbortSignal): Promise<void> {
    await Promise.all(this.#options.references.map((reference) => this.#findWorker(reference, signal)));
  }

  /** Gives what the function returned, null for nothing. Throws a `Fault`. */
  async call(call: FunctionCall): Promise<unknown> {
    return (await this.time(call)).value;
  }

  /** The same, with the time that the function took once it had started. */
  async time(call: FunctionCall): Promise<{ value: unknown; milliseconds: number }> {
    const { reference, signal } = call;
    let returned: Returned | undefined;
    while (returned === undefined) returned = await (await this.#findWorker(reference, signal)).call(call);
    const { json, milliseconds } = returned;
    const value = json.length > MAX_REPLY_MIB * 2 ** 20 ? undefined : parseJson(json);
    if (value !== undefined) return { value, milliseconds };
    const limits = `${MAX_REPLY_MIB} MiB or ${MAX_NESTING} levels`;
    throw new Fault('bad_reply', `${reference} returned a value past the limit of ${limits}. Return less.`);
  }

  async close(): Promise<void> {
    await Promise.all(this.#started.map((worker) => worker.close()));
  }

  async #findWorker(wanted: string, signal: AbortSignal): Promise<Worker> {
    setMaxListeners(0, signal);
    const home = this.#homes.get(wanted) ?? '';
    const current = this.#workers.get(home);
    if (current?.isReady) return current;
    const { Worker } = await import('./worker.js');
    if (signal.aborted) throw cancelled();
    const { language } = parseReference(wanted);
    let worker = this.#workers.get(home);
    if (!worker || worker.hasEnded) {
      const { settings, references } = this.#options;
      worker = new Worker({
        ...this.place,
        language,
        command: settings?.[language] ?? PROGRAMS[language],
        references: references.filter((reference) => this.#homes.get(reference) === home),
      });
      this.#workers.set(home, worker);
      this.#started.push(worker);
    }
    await Promise.race([worker.loaded, once(signal, 'abort')]);
    if (signal.aborted) throw cancelled();
    return worker;
  }
}
