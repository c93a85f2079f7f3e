import { join, relative, resolve, sep } from 'node:path';
import type { Environment } from '../model/settings/settings.js';
import { folderStore } from './folder-store.js';
import { createHistory, type History } from './history.js';
import { agentFolder } from './store.js';

export interface HistoryOptions {
  /** A folder relative to `cwd`, `git` or `git:REF`. By default `.agent-gate` in `folder`. */
  location?: string;
  /** The folder of the settings file. */
  folder: string;
  cwd: string;
  agent: string;
  env: Environment;
  /** For an `origin` reached over HTTP. Without it, git uses the credentials that the checkout has. */
  token?: string;
}

/** Reads nothing yet, and creates nothing before the first write. */
export async function openHistory({ location, folder, cwd, agent, env, token }: HistoryOptions): Promise<History> {
  if (location === 'git' || location?.startsWith('git:')) {
    const { gitStore } = await import('./git/store.js');
    return createHistory(gitStore({ location, folder: agentFolder(agent), cwd, env, token }));
  }
  const path = resolve(cwd, location || join(folder, '.agent-gate'), agentFolder(agent));
  return createHistory(folderStore(path, relative(cwd, path).replaceAll(sep, '/')));
}
