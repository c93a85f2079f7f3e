import { once, setMaxListeners } from 'node:events';
import { platform } from 'node:os';
import type { CodeSettings } from '../../config/settings/code.js';
import type { Environment } from '../../config/settings/settings.js';
import { cancelled, Fault } from '../../core/errors.js';
import { MAX_NESTING, parseJson } from '../../core/json.js';
import { type Language, parseReference } from '../../schema/code.js';
import { MAX_REPLY_MIB } from '../http/client.js';
import type { Place } from './program.js';
import type { FunctionCall, Worker } from './worker.js';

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
  readonly #workers: Partial<Record<Language, Worker>> = {};
  readonly #started: Worker[] = [];

  constructor(options: WorkersOptions) {
    this.#options = options;
    this.place = { cwd: options.cwd, env: withoutGitHubToken(options.env) };
  }

  /** Loads every function. Throws a `Fault`. */
  async start(signal: AbortSignal): Promise<void> {
    const languages = new Set(this.#options.references.map((reference) => parseReference(reference).language));
    await Promise.all([...languages].map((language) => this.#findWorker(language, signal)));
  }

  /** Gives what the function returned, null for nothing. Throws a `Fault`. */
  async call(call: FunctionCall): Promise<unknown> {
    const { reference, signal } = call;
    let text: string | undefined;
    while (text === undefined)
      text = await (await this.#findWorker(parseReference(reference).language, signal)).call(call);
    const value = text.length > MAX_REPLY_MIB * 2 ** 20 ? undefined : parseJson(text);
    if (value !== undefined) return value;
    const limits = `${MAX_REPLY_MIB} MiB or ${MAX_NESTING} levels`;
    throw new Fault('bad_reply', `${reference} returned a value past the limit of ${limits}. Return less.`);
  }

  async close(): Promise<void> {
    await Promise.all(this.#started.map((worker) => worker.close()));
  }

  async #findWorker(language: Language, signal: AbortSignal): Promise<Worker> {
    setMaxListeners(0, signal);
    const current = this.#workers[language];
    if (current?.isReady) return current;
    const { Worker } = await import('./worker.js');
    if (signal.aborted) throw cancelled();
    let worker = this.#workers[language];
    if (!worker || worker.hasEnded) {
      const { settings, references } = this.#options;
      worker = new Worker({
        ...this.place,
        language,
        command: settings?.[language] ?? PROGRAMS[language],
        references: references.filter((reference) => parseReference(reference).language === language),
      });
      this.#workers[language] = worker;
      this.#started.push(worker);
    }
    await Promise.race([worker.loaded, once(signal, 'abort')]);
    if (signal.aborted) throw cancelled();
    return worker;
  }
}
