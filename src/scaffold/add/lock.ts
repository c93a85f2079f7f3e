import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import { hashText } from '../../text/hash.js';

/** Takes turns with other `add` commands in this folder, since each rewrites a whole file. A killed one's turn lapses. */
export async function withFolderLock<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  const name = `agent-gate-add-${hashText(folder)}`;
  const retries = { retries: 1200, minTimeout: 20, maxTimeout: 100, randomize: true };
  const release = await lock(join(tmpdir(), name), { realpath: false, retries });
  try {
    return await work();
  } finally {
    await release();
  }
}
