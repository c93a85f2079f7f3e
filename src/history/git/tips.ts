import type { Environment } from '../../input/environment.js';
import { findOrigin } from './origin.js';
import { createScratch } from './scratch.js';

/** The branches, tags and pull request heads of `origin` that point at `commit`. Rejects when git cannot ask. */
export async function refsAt(commit: string, cwd: string, env: Environment, token?: string): Promise<string[]> {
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
