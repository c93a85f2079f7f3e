import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Environment } from '../config/settings/settings.js';
import type { Problem } from '../core/errors.js';
import { shownPath } from '../text/words.js';
import { connectGitHub, type GitHubApi } from './github.js';
import { createHandover, type Handover } from './handover.js';
import { type Inputs, readInputs } from './inputs.js';
import { createLog, type Log, type Runner } from './runner.js';

/** The step, with its inputs read. */
export interface Job extends Runner {
  log: Log;
  handover: Handover;
  inputs: Inputs;
  inputProblems: Problem[];
  token: string | undefined;
  github: GitHubApi;
  workspace: string;
  /** The top of the checkout that holds the settings. Annotations and links are relative to it. */
  root: string;
  /** Relative to `root`, with forward slashes on every system. */
  config: string;
  repositoryUrl: string;
  runUrl: string;
}

function findCheckoutRoot(folder: string, workspace: string): string {
  if (folder === workspace || folder === dirname(folder)) return workspace;
  return existsSync(join(folder, '.git')) ? folder : findCheckoutRoot(dirname(folder), workspace);
}

/** In a `container:` job the checkout is another user's, and actions/checkout tells only its own git to trust it. */
function trustCheckout(env: Environment, root: string): Environment {
  const count = Number(env.GIT_CONFIG_COUNT || 0);
  return {
    ...env,
    GIT_CONFIG_COUNT: `${count + 1}`,
    [`GIT_CONFIG_KEY_${count}`]: 'safe.directory',
    [`GIT_CONFIG_VALUE_${count}`]: root,
  };
}

export function readJob(runner: Runner): Job {
  const { env } = runner;
  const log = createLog(runner.toolkit);
  const handover = createHandover(runner, log);
  const signal = AbortSignal.any([runner.signal, handover.signal]);
  const { inputs, problems } = readInputs(env);
  const token = inputs['github-token'] ?? (env.GITHUB_TOKEN || undefined);
  const workspace = resolve(env.GITHUB_WORKSPACE ?? '.');
  const config = resolve(workspace, inputs.config);
  const root = findCheckoutRoot(dirname(config), workspace);
  const repositoryUrl = `${env.GITHUB_SERVER_URL || 'https://github.com'}/${env.GITHUB_REPOSITORY}`;
  return {
    ...runner,
    env: trustCheckout(env, root),
    signal,
    log,
    handover,
    inputs,
    inputProblems: problems,
    token,
    github: connectGitHub({ ...runner, signal }, token, log),
    workspace,
    root,
    config: shownPath(config, root),
    repositoryUrl,
    runUrl: `${repositoryUrl}/actions${env.GITHUB_RUN_ID ? `/runs/${env.GITHUB_RUN_ID}` : ''}`,
  };
}
