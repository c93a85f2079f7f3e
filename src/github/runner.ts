import type * as core from '@actions/core';
import type { Environment } from '../config/settings/settings.js';
import type { Clock } from '../core/clock.js';
import { plainText } from '../report/plain.js';

/** The part of `@actions/core` that is used. It writes to the process, so it is handed in. */
interface Toolkit extends Pick<typeof core, 'info' | 'warning' | 'error' | 'setOutput' | 'setSecret' | 'saveState'> {
  writeSummary(markdown: string): Promise<unknown>;
}

/** What GitHub's runner gives a step. */
export interface Runner {
  env: Environment;
  clock: Clock;
  toolkit: Toolkit;
  /** Fires when the job is cancelled. */
  signal: AbortSignal;
}

/** The job's log. Text is cleaned first, since the runner obeys commands that it finds there. */
export interface Log {
  say(text: string): void;
  warn(text: string): void;
}

export const createLog = (toolkit: Toolkit): Log => ({
  say: (text) => toolkit.info(plainText(text)),
  warn: (text) => toolkit.warning(plainText(text)),
});
