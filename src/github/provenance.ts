import { describeError } from '../core/errors.js';
import { listRefsAt } from '../engine/workspace.js';
import type { Trigger } from './event.js';
import { type GitHubApi, tryOrWarn, unlessMissing } from './github.js';
import type { Job } from './job.js';
import { isForeign, isOpen, type Pull } from './pulls.js';

// GitHub serves a fork's commits under this repository's name too. Each function says whether a commit is a fork's,
// or gives undefined when it cannot tell.

const isFromFork = (pull: Pull, { env }: Job): boolean | undefined => isForeign(pull.head?.repo, env.GITHUB_REPOSITORY);

/**
 * By the pull requests that GitHub lists for the commit, and by the branches. It is a `suspect` when it is known to be
 * no branch's tip and cannot be compared, which a fork could bring about with a huge change.
 */
export async function isForksByProof(
  { commit, refs = [] }: Trigger,
  pulls: Pull[],
  job: Job,
): Promise<boolean | 'suspect' | undefined> {
  const { github } = job;
  const isProof = (pull: Pull): boolean =>
    !isFromFork(pull, job) || (Boolean(pull.merged_at) && [pull.merge_commit_sha, pull.head?.sha].includes(commit));
  if (pulls.some(isProof)) return false;
  const answers: (boolean | undefined)[] = [];
  for (const ref of new Set(refs)) {
    answers.push(await containsOnGitHub(github, ref, commit));
    if (answers.at(-1)) return false;
  }
  const tips = await tryOrWarn(github, "find the commit's branch", 'contents: read', () =>
    github.octokit.rest.repos.listBranchesForHeadCommit({ ...github.repo, commit_sha: commit }).catch(unlessMissing),
  );
  if (tips === undefined) return undefined;
  if (tips.data.length > 0) return false;
  // The first ref is the default branch. The others may be a fork's branch names, which do not exist here.
  return answers[0] === undefined ? 'suspect' : true;
}

/** For when there is no proof. `open` are the open pull requests at the commit, if those could be read. */
export async function isForksBySigns(
  commit: string,
  pulls: Pull[],
  open: Pull[] | undefined,
  job: Job,
): Promise<boolean | undefined> {
  const origins = [...pulls.filter(isOpen), ...(open ?? [])].map((pull) => isFromFork(pull, job));
  if (origins.includes(true)) return true;
  if (open !== undefined && !origins.includes(undefined)) return false;
  try {
    const refs = await listRefsAt(commit, job.root, job.env, job.token);
    // A pull request's head that is on no branch is a fork's, unless its branch was deleted.
    return refs.length > 0 && refs.every((ref) => ref.startsWith('refs/pull/')) ? undefined : false;
  } catch (error) {
    job.log.warn(`Could not list the branches of origin: ${describeError(error)}`);
    return undefined;
  }
}

/** Whether `tip`, a commit or a ref, has `ancestor` in its past. Undefined when GitHub cannot be asked. */
export function containsOnGitHub(github: GitHubApi, tip: string, ancestor: string): Promise<boolean | undefined> {
  return tryOrWarn(github, 'compare two commits', 'contents: read', async () => {
    try {
      const { data } = await github.octokit.rest.repos.compareCommitsWithBasehead({
        ...github.repo,
        basehead: `${ancestor}...${tip}`,
        per_page: 1,
      });
      return data.status === 'ahead' || data.status === 'identical';
    } catch (error) {
      // Both are a 404: unrelated histories, and a commit that is gone, as after a force push.
      return /^No common ancestor/i.test(describeError(error)) ? false : unlessMissing(error);
    }
  });
}
