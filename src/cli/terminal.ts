import type { Environment } from '../input/environment.js';

export interface Output {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

/** The process, handed in so that tests and the demo can run commands as users do. */
export interface Terminal {
  cwd: string;
  env: Environment;
  stdout: Output;
  stderr: Output;
  /** Fires on SIGINT and SIGTERM. */
  signal: AbortSignal;
}
