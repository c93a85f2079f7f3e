import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { onTestFinished } from 'vitest';
import { openHistory } from '../../src/history/open.js';
import { clock } from '../rig/clock.js';
import { scratchFolder, writeFiles } from '../rig/folder.js';
import { createRemote, createRepository, gitEnv } from '../rig/git.js';

export const REF = 'refs/agent-gate/history';

export async function open({ cwd, ...options }) {
  const history = await openHistory({ clock, cwd, folder: cwd, agent: 'support', env: gitEnv, ...options });
  onTestFinished(() => history.close());
  return history;
}

function filesIn(folder) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  const files = names.filter((name) => !name.startsWith('.git') && statSync(join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name.replaceAll(sep, '/'), readFileSync(join(folder, name), 'utf8')]));
}

/** A place for a history, with the user's way to read its files and to edit them (null deletes). */
function folderPlace() {
  const cwd = scratchFolder();
  const root = join(cwd, '.agent-gate');
  return {
    options: { cwd },
    isUntouched: () => readdirSync(cwd).length === 0,
    files: () => filesIn(root),
    edit(name, text) {
      if (text === null) rmSync(join(root, name));
      else writeFiles(root, { [name]: text });
    },
  };
}

function gitPlace() {
  const remote = createRemote({ 'README.md': 'Code' });
  function checkOutHistory() {
    const copy = createRepository();
    copy.git('fetch', '--quiet', remote.path, REF);
    copy.git('checkout', '--quiet', '--detach', 'FETCH_HEAD');
    return copy;
  }
  return {
    options: { cwd: remote.clone().folder, location: 'git' },
    isUntouched: () => remote.git('for-each-ref', '--format=%(refname)') === 'refs/heads/main',
    files: () => filesIn(checkOutHistory().folder),
    edit(name, text) {
      const copy = checkOutHistory();
      copy.commit({ [name]: text });
      copy.git('push', '--quiet', remote.path, `HEAD:${REF}`);
    },
  };
}

export const PLACES = [
  ['folder', folderPlace],
  ['git', gitPlace],
];
