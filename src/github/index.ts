import '../io/process/exit-on-crash.js';
import { setFlagsFromString } from 'node:v8';
import * as core from '@actions/core';
import { systemClock } from '../core/clock.js';
import { EXIT_CODES } from '../core/run.js';
import { tuneV8 } from '../io/process/tune-v8.js';
import { main } from './main.js';
import { post } from './post.js';

// The runner sends SIGINT, then SIGTERM 7.5 s later.
const LAST_MOMENT_MS = 7000;
const FLUSHING_MS = 1000;

const exitWithin = (ms: number): unknown =>
  setTimeout(() => process.exit(process.exitCode ?? EXIT_CODES.incomplete), ms).unref();

/** Runs one of the Action's two steps as this process. */
export async function startStep(name: 'main' | 'post'): Promise<void> {
  tuneV8();
  // By default the heap may grow to four times what is in use before it is collected, which with long answers is most of the peak.
  setFlagsFromString('--heap-growing-percent=20');

  const cancelling = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      cancelling.abort();
      exitWithin(LAST_MOMENT_MS);
    });
  }
  // The runner stops reading when it cancels a `container:` job, and the run has yet to be recorded.
  process.stdout.on('error', () => undefined);

  const toolkit = { ...core, writeSummary: (markdown: string) => core.summary.addRaw(markdown).write() };
  process.exitCode = await { main, post }[name]({
    env: process.env,
    clock: systemClock,
    toolkit,
    signal: cancelling.signal,
  });
  // An upload that was given up would keep the process alive.
  exitWithin(FLUSHING_MS);
}
