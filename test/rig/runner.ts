import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { main } from '../../src/github/main.js';
import { post } from '../../src/github/post.js';
import { clock } from './clock.js';
import { scratchFolder } from './folder.js';

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const manifest = parse(readFileSync(inProject('action.yml'), 'utf8'));

/** `ACTION_BUNDLE` names one that was built outside `dist/`. */
export const BUNDLE = process.env.ACTION_BUNDLE ?? inProject(manifest.runs.main);
export const BUNDLED_CLI = join(BUNDLE, '../../cli/index.js');

function readPairs(file) {
  const entries = readFileSync(file, 'utf8').matchAll(/^(.+)<<(.+)\r?\n([\s\S]*?)\r?\n\2$/gm);
  return Object.fromEntries([...entries].map(([, name, , value]) => [name, value]));
}

function startInProcess(env, isPost) {
  const result = { log: '', masked: [], outputs: {}, state: {}, summary: '' };
  const info = (line) => (result.log += `${line}\n`);
  const annotate = (level) => (message, place) => {
    const at = place ? ` title=${place.title},file=${place.file},line=${place.startLine}` : '';
    info(`::${level}${at}::${message.replaceAll('\n', '%0A')}`);
  };
  const toolkit = {
    info,
    warning: annotate('warning'),
    error: annotate('error'),
    setSecret: (secret) => result.masked.push(secret),
    setOutput: (name, value) => (result.outputs[name] = `${value ?? ''}`),
    saveState: (name, value) => (result.state[name] = value),
    writeSummary: async (markdown) => (result.summary += markdown),
  };
  const cancelling = new AbortController();
  onTestFinished(() => cancelling.abort());
  const finished = (isPost ? post : main)({ env, clock, toolkit, signal: cancelling.signal }).then((code) => ({
    code,
    ...result,
  }));
  return { finished, cancel: () => cancelling.abort(), state: () => result.state };
}

function startBundle(env, isPost) {
  const folder = scratchFolder({ OUTPUT: '', STATE: '', STEP_SUMMARY: '' });
  const files = Object.fromEntries(
    ['OUTPUT', 'STATE', 'STEP_SUMMARY'].map((name) => [`GITHUB_${name}`, join(folder, name)]),
  );
  const child = spawn(process.execPath, [isPost ? join(BUNDLE, '../post.js') : BUNDLE], {
    cwd: env.GITHUB_WORKSPACE,
    env: { ...files, ...env },
  });
  onTestFinished(() => child.kill('SIGKILL'));
  const state = () => readPairs(files.GITHUB_STATE);
  const ended = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
  const finished = ended.then(([[code], stdout, stderr]) => ({
    code,
    // The runner keeps these lines to itself.
    log: stdout.replace(/^::add-mask::.*\n/gm, '') + stderr,
    masked: [...stdout.matchAll(/^::add-mask::(.*)$/gm)].map(([, secret]) => secret),
    outputs: readPairs(files.GITHUB_OUTPUT),
    state: state(),
    summary: readFileSync(files.GITHUB_STEP_SUMMARY, 'utf8'),
  }));
  return { finished, cancel: (signal = 'SIGINT') => child.kill(signal), state };
}

/** Starts the Action as the runner does: from the source, or with `bundle` and under `npm run test:bundle` as built. */
export const startStep = (env, { bundle = process.env.THROUGH_BUNDLE, isPost } = {}) =>
  (bundle ? startBundle : startInProcess)(env, isPost);
