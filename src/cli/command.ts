import type { Command } from 'commander';
import type { Environment } from '../config/settings/settings.js';
import type { Clock } from '../core/clock.js';

export interface Output {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

/** The process, handed in so that tests and the demo can run commands as users do. */
export interface Terminal {
  cwd: string;
  env: Environment;
  clock: Clock;
  stdout: Output;
  stderr: Output;
  /** Fires on SIGINT, SIGTERM and SIGHUP. */
  signal: AbortSignal;
}

export interface CommonOptions {
  config?: string;
  json?: boolean;
}

/** What a command prints on standard output: `document` under `--json`, else `text`. */
export interface Printout {
  document: object;
  text(): string;
  exitCode?: number;
}

export interface CommandDefinition<Options extends CommonOptions = CommonOptions> {
  name: string;
  summary: string;
  examples: string[];
  /** Adds the command's own arguments and options; `--config`, `--env-file` and `--json` are added for it. */
  declare?(command: Command): void;
  subcommands?: CommandDefinition[];
  /** Throws `InvalidInput` for exit code 2. */
  execute(terminal: Terminal, options: Options, operands: string[]): Promise<Printout>;
}
