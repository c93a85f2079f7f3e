import { readFileSync } from 'node:fs';
import type { Environment } from './settings.js';

export const HIDDEN_AS_PUBLIC =
  'Answers are hidden because this repository is public. To publish them, set hide_answers: false.';

/** Whether the CI service says that anyone can read the repository, and with it the history, the comment and the log. */
export function isInPublicRepository(env: Environment): boolean {
  if (env.CI_PROJECT_VISIBILITY === 'public' || env.BITBUCKET_REPO_IS_PRIVATE === 'false') return true;
  if (!env.GITHUB_EVENT_PATH) return false;
  try {
    return JSON.parse(readFileSync(env.GITHUB_EVENT_PATH, 'utf8')).repository?.private === false;
  } catch {
    // A container may be given the job's variables without its files.
    return false;
  }
}
