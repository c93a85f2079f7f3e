import { clip } from '../report/plain.js';
import { type GitHubApi, tryOrWarn } from './github.js';
import type { CheckEnding } from './outcome.js';

const DESCRIPTION_LENGTH = 140;

interface CommitStatus {
  commit: string;
  name: string;
  state: 'pending' | 'success' | 'failure' | 'error';
  description: string;
  url: string;
}

/** A status has fewer states than a check run. Only what GitHub counts as passing there passes here. */
export function toState({ verdict, conclusion }: CheckEnding): CommitStatus['state'] {
  if (conclusion === 'success' || conclusion === 'neutral') return 'success';
  return verdict === 'blocked' ? 'failure' : 'error';
}

/** Whether GitHub took it. The latest status of a name counts, so a retry does no harm. */
export async function postStatus(github: GitHubApi, status: CommitStatus): Promise<boolean> {
  const { commit: sha, name: context, state, url: target_url } = status;
  // GitHub refuses a description with a character that takes four bytes, as most emoji do.
  const description = clip(status.description.replace(/[\u{10000}-\u{10ffff}]/gu, ''), DESCRIPTION_LENGTH);
  const reply = await tryOrWarn(github, 'set the commit status', 'statuses: write', () =>
    github.octokit.rest.repos.createCommitStatus({ ...github.repo, sha, context, state, description, target_url }),
  );
  return reply !== undefined;
}

/** Undefined when GitHub does not say. */
export function hasStatus(github: GitHubApi, commit: string, name: string): Promise<boolean | undefined> {
  const { octokit, repo } = github;
  return tryOrWarn(github, 'read the commit statuses', 'statuses: write', async () => {
    const query = { ...repo, ref: commit, per_page: 100 };
    const statuses = await octokit.paginate(octokit.rest.repos.listCommitStatusesForRef, query);
    return statuses.some(({ context }) => context === name);
  });
}
