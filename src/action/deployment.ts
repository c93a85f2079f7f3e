import { containsOnGitHub } from './ancestry.js';
import { matchesEnvironment } from './environments.js';
import type { Trigger } from './event.js';
import { attempt, type GitHubApi } from './github.js';
import type { Inputs } from './inputs.js';
import type { Job } from './job.js';

type Pull = Awaited<ReturnType<GitHubApi['octokit']['rest']['pulls']['list']>>['data'][number];

/** A trigger, completed by the inputs and by what GitHub knows. `fork` stays undefined if GitHub could not be asked. */
export interface Deployment extends Trigger {
  preview: boolean;
}

const isFromFork = (pull: Pull): boolean => pull.head.repo?.full_name !== pull.base.repo.full_name;

function isPreview({ environment, release }: Trigger, inputs: Inputs): boolean {
  if (inputs.preview !== 'auto') return inputs.preview === 'true';
  return environment ? !matchesEnvironment(environment, inputs['release-environments']) : !release;
}

function pullsWith({ octokit, repo }: GitHubApi, commit: string): Promise<Pull[] | undefined> {
  return attempt("find the commit's pull request", 'pull-requests: read', async () => {
    const query = { ...repo, commit_sha: commit, per_page: 100 };
    const { data } = await octokit.rest.repos.listPullRequestsAssociatedWithCommit(query);
    // Forks share their commits, so a pull request made in another repository of the network may be listed too.
    return data.filter((pull) => pull.base.repo.full_name.toLowerCase() === `${repo.owner}/${repo.repo}`.toLowerCase());
  });
}

/** GitHub does not list a fork's pull request by its commit. One that was just deployed is among the latest. */
function openPullAt({ octokit, repo }: GitHubApi, commit: string): Promise<Pull | undefined> {
  return attempt('search the open pull requests', 'pull-requests: read', async () => {
    const { data } = await octokit.rest.pulls.list({
      ...repo,
      state: 'open',
      sort: 'updated',
      direction: 'desc',
      per_page: 100,
    });
    return data.find((pull) => pull.head.sha === commit);
  });
}

/** GitHub serves a fork's commits under this repository's name too, so a commit is ours only with proof. */
async function isForks(github: GitHubApi, { commit, refs }: Trigger, pulls: Pull[]): Promise<boolean | undefined> {
  const isProof = (pull: Pull): boolean =>
    !isFromFork(pull) || (Boolean(pull.merged_at) && [pull.merge_commit_sha, pull.head.sha].includes(commit));
  if (pulls.some(isProof)) return false;
  const answers: (boolean | undefined)[] = [];
  for (const ref of new Set(refs)) {
    answers.push(await containsOnGitHub(github, ref, commit));
    if (answers.at(-1)) return false;
  }
  const tips = await attempt("find the commit's branch", 'contents: read', () =>
    github.octokit.rest.repos.listBranchesForHeadCommit({ ...github.repo, commit_sha: commit }),
  );
  if (tips?.data.length) return false;
  // The first ref is the default branch. The others may be a fork's branch names, which do not exist here.
  return tips === undefined || answers[0] === undefined ? undefined : true;
}

/** A preview belongs to an open pull request, a release to the one whose merge made it. */
function choosePull(pulls: Pull[], commit: string, preview: boolean): Pull | undefined {
  const fitting = pulls.filter((pull) => (preview ? pull.state === 'open' : pull.merged_at));
  return fitting.find((pull) => (preview ? pull.head.sha : pull.merge_commit_sha) === commit) ?? fitting[0];
}

export async function identifyDeployment(trigger: Trigger, { github, inputs }: Job): Promise<Deployment> {
  const preview = isPreview(trigger, inputs);
  if (trigger.pullRequest !== undefined) return { ...trigger, preview };
  const pulls = (await pullsWith(github, trigger.commit)) ?? [];
  let fork = trigger.fork ?? (await isForks(github, trigger, pulls));
  let pull = choosePull(pulls, trigger.commit, preview);
  if (fork !== false) {
    pull ??= await openPullAt(github, trigger.commit);
    if (pull) fork ??= isFromFork(pull);
  }
  return { ...trigger, preview, fork, pullRequest: pull?.number, author: pull?.user?.login };
}
