#!/usr/bin/env node
import '../io/process/exit-on-crash.js';
import { closeSync } from 'node:fs';
import { isatty } from 'node:tty';
import { systemClock } from '../core/clock.js';
import { tuneV8 } from '../io/process/tune-v8.js';
import { main } from './main.js';

tuneV8();

const cancelling = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => cancelling.abort());
// A reader that leaves early, such as `head`, must not end a run before it is recorded.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
// Node restores its terminal as it exits, and aborts if that terminal has been closed.
const terminals = [0, 1, 2].filter(isatty);
process.on('exit', () => {
  for (const descriptor of terminals) if (!isatty(descriptor)) closeSync(descriptor);
});

const { argv, env, stdout, stderr } = process;
// Opening standard input takes time, and only a person at a terminal is ever asked anything.
main(argv.slice(2), {
  cwd: process.cwd(),
  env,
  clock: systemClock,
  stdout,
  stderr,
  signal: cancelling.signal,
}).then((code) => {
  process.exitCode = code;
});
