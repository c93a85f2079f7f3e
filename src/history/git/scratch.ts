import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../../config/settings/settings.js';
import { InvalidInput } from '../../core/errors.js';
import { type Git, type GitInput, type GitResult, gitIn } from '../../io/git/git.js';
import { findOrigin, type GitSetting, type Origin } from './origin.js';

/** Set before the user's own settings, which may overrule them. */
const DEFAULTS: GitSetting[] = [
  ['http.lowSpeedLimit', '1'],
  ['http.lowSpeedTime', '30'],
];

const FIXED: GitSetting[] = [
  ['core.compression', '1'],
  ['core.fsync', 'none'],
  ['fastimport.unpackLimit', '0'],
  ['fetch.unpackLimit', '1'],
  ['gc.auto', '0'],
  ['maintenance.auto', 'false'],
  ['protocol.version', '2'],
  ['push.gpgSign', 'false'],
];

/** A bare repository in a temporary folder, with the checkout's `origin`. */
export interface Scratch {
  folder: string;
  git: Git;
  /** What git said, on one line and without credentials. */
  explain(result: GitResult): string;
  /** The output of a command that needs no network. */
  output(args: string[], input?: GitInput): Promise<string>;
  remove(): Promise<void>;
}

/** Settings travel in the environment, so that no credential is in an argument or on disk. */
function asVariables(settings: GitSetting[]): Environment {
  const pairs = settings.flatMap(([key, value], position) => [
    [`GIT_CONFIG_KEY_${position}`, key],
    [`GIT_CONFIG_VALUE_${position}`, value],
  ]);
  return { ...Object.fromEntries(pairs), GIT_CONFIG_COUNT: `${settings.length}`, GIT_CONFIG_PARAMETERS: undefined };
}

function unusable(cause: string): InvalidInput {
  return new InvalidInput(
    `The history's scratch repository failed (${cause}). It needs git 2.32 or later, and room in ${tmpdir()}.`,
  );
}

export async function createScratch(origin: Origin, env: Environment): Promise<Scratch> {
  const folder = await mkdtemp(join(tmpdir(), 'agent-gate-history-')).catch((error: Error) => {
    throw unusable(error.message);
  });
  const nothing = join(folder, 'nothing');
  const git = gitIn(folder, env, {
    GIT_DIR: folder,
    ...asVariables([...DEFAULTS, ...origin.settings, ...FIXED, ['core.hooksPath', nothing]]),
    // `origin.settings` has what counts from these files, and a header read twice is sent twice. A local remote is
    // served by a process of ours, which needs them for `safe.directory`.
    ...(!origin.isLocal && { GIT_CONFIG_GLOBAL: nothing, GIT_CONFIG_NOSYSTEM: '1' }),
  });

  function explain({ stdout, stderr }: GitResult): string {
    const refusals = stdout.toString().match(/\[(remote )?(rejected|failure)\].*/g) ?? [];
    const lines = stderr.split('\n').filter((line) => !/^(hint|warning):/.test(line));
    return origin
      .mask([...refusals, ...lines].join(' '))
      .replace(/\s+/g, ' ')
      .trim()
      .slice(0, 500);
  }

  async function output(args: string[], input?: GitInput): Promise<string> {
    const result = await git.run(args, input);
    if (result.code !== 0) throw unusable(explain(result));
    return result.stdout.toString();
  }

  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  await output(['init', '--quiet', '--bare', '--template=', `--object-format=${origin.objectFormat}`]).catch(
    async (error) => {
      await remove();
      throw error;
    },
  );
  return { folder, git, explain, output, remove };
}

/** The branches, tags and pull request heads of `origin` that point at `commit`. Rejects when git cannot ask. */
export async function listRefsAt(commit: string, cwd: string, env: Environment, token?: string): Promise<string[]> {
  const { git, explain, remove } = await createScratch(await findOrigin(cwd, env, token), env);
  try {
    const result = await git.run(['ls-remote', 'origin', 'refs/heads/*', 'refs/tags/*', 'refs/pull/*/head']);
    if (result.code !== 0) throw new Error(explain(result));
    const lines = result.stdout.toString().split('\n');
    return lines.filter((line) => line.startsWith(`${commit}\t`)).map((line) => line.slice(commit.length + 1));
  } finally {
    await remove();
  }
}
