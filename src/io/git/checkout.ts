import { userInfo } from 'node:os';
import type { Environment } from '../../config/settings/settings.js';
import { localGit } from './git.js';

interface Checkout {
  head(): Promise<string | undefined>;
  /** Whether `commit` has `ancestor` in its past; undefined where this clone cannot tell. */
  contains(commit: string, ancestor: string): Promise<boolean | undefined>;
  findGitFolder(): Promise<string | undefined>;
  /** The git user's name, else the operating system's. */
  user(): Promise<string>;
}

function systemUser(env: Environment): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under an id that has no name.
    return env.USER || 'unknown';
  }
}

export function openCheckout(cwd: string, env: Environment): Checkout {
  const git = localGit(cwd, env);
  const ask = async (...args: string[]): Promise<string | undefined> => {
    const { code, stdout } = await git.run(args);
    return code === 0 ? stdout.toString().trim() : undefined;
  };

  async function contains(commit: string, ancestor: string): Promise<boolean | undefined> {
    const { code } = await git.run(['merge-base', '--is-ancestor', '--end-of-options', ancestor, commit]);
    if (code !== 1) return code === 0 ? true : undefined;
    if ((await ask('rev-parse', '--is-shallow-repository')) === 'false') return false;
    // The link between them may lie beyond the cut, unless they are linked the other way round.
    return (await ask('merge-base', '--is-ancestor', '--end-of-options', commit, ancestor)) === '' ? false : undefined;
  }

  return {
    head: () => ask('rev-parse', '--verify', '--quiet', 'HEAD'),
    contains,
    findGitFolder: () => ask('rev-parse', '--git-dir'),
    user: async () => (await ask('config', 'user.name')) || systemUser(env),
  };
}
