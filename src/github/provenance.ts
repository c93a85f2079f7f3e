import { describeError } from '../core/errors.js';
import { openCheckout } from '../io/git/checkout.js';
import type { Trigger } from './event.js';
import { type GitHubApi, tryOrWarn, unlessMissing } from './github.js';
import type { Job } from './job.js';
import { isForeign, isOpen, listOpenPullsAt, listPullsWith, type Pull } from './pulls.js';

// GitHub serves a fork's commits under this repository's name too. So a commit is the repository's own only when
// something proves it, and no failed request ever counts in its favour.

interface Provenance {
  /** Undefined when nothing proves that it is the repository's own, but a request that might have has failed. */
  fork: boolean | undefined;
  /** The pull requests that were found to hold the commit. */
  pulls: Pull[];
}

export async function traceCommit(trigger: Trigger, job: Job): Promise<Provenance> {
  const { commit, fork } = trigger;
  const isFromFork = (pull: Pull): boolean => isForeign(pull.head?.repo, job.env.GITHUB_REPOSITORY) === true;
  const wasMerged = (pull: Pull): boolean =>
    Boolean(pull.merged_at) && [pull.merge_commit_sha, pull.head?.sha].includes(commit);

  const listed = await listPullsWith(job.github, commit);
  const isOwn =
    fork === undefined
      ? listed.some((pull) => !isFromFork(pull) || wasMerged(pull)) || (await isOnBranchByApi(trigger, job.github))
      : !fork;
  if (isOwn) return { fork: false, pulls: listed };

  const pulls = [...listed, ...(await listOpenPullsAt(job.github, commit))];
  if (isOwn === false || pulls.filter(isOpen).some(isFromFork)) return { fork: true, pulls };
  return { fork: (await isOnBranchByGit(trigger, job)) ? false : undefined, pulls };
}

/** Whether it is in the past of one of the event's refs, or the tip of a branch. Undefined when GitHub does not say. */
async function isOnBranchByApi({ commit, refs = [] }: Trigger, github: GitHubApi): Promise<boolean | undefined> {
  const answers: (boolean | undefined)[] = [];
  for (const ref of new Set(refs)) {
    answers.push(await containsOnGitHub(github, ref, commit));
    if (answers.at(-1)) return true;
  }
  const tips = await tryOrWarn(github, "find the commit's branch", 'contents: read', () =>
    github.octokit.rest.repos.listBranchesForHeadCommit({ ...github.repo, commit_sha: commit }).catch(unlessMissing),
  );
  if (tips?.data.length) return true;
  // The first ref is the default branch. The others may be a fork's branch names, which do not exist here.
  return tips && answers[0];
}

/** Whether the checkout has it in the past of the default branch, or the remote has a branch or a tag at it. */
async function isOnBranchByGit({ commit, defaultRef }: Trigger, { root, env, token, log }: Job): Promise<boolean> {
  try {
    const fetched = defaultRef.replace('refs/heads/', 'refs/remotes/origin/');
    if (await openCheckout(root, env).contains(fetched, commit)) return true;
    const { listRefsAt: refsAt } = await import('../history/git/scratch.js');
    return (await refsAt(commit, root, env, token)).some((ref) => !ref.startsWith('refs/pull/'));
  } catch (error) {
    log.warn(`Could not list the branches of origin: ${describeError(error)}`);
    return false;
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
