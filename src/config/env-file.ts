import { resolve } from 'node:path';
import { readTextFile } from './files/text-file.js';
import type { Environment } from './settings/settings.js';

/** As with Node's own `--env-file`, a later file overrules an earlier one, and the environment overrules them all. */
export async function addEnvFiles(env: Environment, files: string[], cwd: string): Promise<Environment> {
  if (files.length === 0) return env;
  // Node 20's `util.parseEnv` loses the variable that follows a line of spaces.
  const { parse } = await import('dotenv');
  return Object.assign({}, ...files.map((file) => parse(readTextFile(resolve(cwd, file), file))), env);
}
