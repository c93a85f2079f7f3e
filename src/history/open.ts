import { join, resolve } from 'node:path';
import type { Environment } from '../config/settings/settings.js';
import type { Clock } from '../core/clock.js';
import { openCheckout } from '../io/git/checkout.js';
import { shownPath } from '../text/words.js';
import { createFolderStore } from './folder-store.js';
import { createHistory, type History } from './history.js';
import { nameAgentFolder } from './store.js';

interface HistoryPlace {
  /** A folder relative to `cwd`, `git` or `git:REF`. By default `.agent-gate` in `folder`. */
  location?: string;
  /** The folder of the settings file. */
  folder: string;
  cwd: string;
  agent: string;
  env: Environment;
  clock: Clock;
  /** For an `origin` reached over HTTP. Without it, git uses the credentials that the checkout has. */
  token?: string;
}

export const isInGit = (location: string): boolean => /^git(:|$)/.test(location);

/** Reads nothing yet, and creates nothing before the first write. */
export async function openHistory({ location, folder, cwd, agent, env, clock, token }: HistoryPlace): Promise<History> {
  if (location !== undefined && isInGit(location)) {
    const { createGitStore: gitStore } = await import('./git/store.js');
    // Inside .git, where no later step of a job commits or uploads it.
    const findLogFolder = async (): Promise<string> =>
      resolve(
        cwd,
        (await openCheckout(cwd, env).findGitFolder()) ?? folder,
        'agent-gate',
        encodeURIComponent(location),
        nameAgentFolder(agent),
      );
    return createHistory(
      gitStore({ location, folder: nameAgentFolder(agent), cwd, env, clock, token }),
      clock,
      findLogFolder,
    );
  }
  const path = resolve(cwd, location || join(folder, '.agent-gate'), nameAgentFolder(agent));
  return createHistory(createFolderStore(path, shownPath(path, cwd)), clock, async () => join(path, 'logs'));
}
