import { type GitHubApi, tryOrWarn } from './github.js';
import type { RepositoryName } from './payloads.js';

/** The parts of a pull request that are read. */
export interface Pull {
  number: number;
  state?: string;
  merged_at?: string | null;
  merge_commit_sha?: string | null;
  user?: { login: string } | null;
  head?: { sha?: string; ref?: string; repo?: RepositoryName | null };
  base?: { repo?: RepositoryName };
}

/** Whether it is another repository than `own`. A deleted fork is null; one that goes unnamed could be either. */
export function isForeign(repository: RepositoryName | null | undefined, own = ''): boolean | undefined {
  if (repository === null) return true;
  const name = repository?.full_name;
  return name === undefined ? repository?.fork : name.toLowerCase() !== own.toLowerCase();
}

export const findBranch = ({ head }: Pick<Pull, 'head'>, own?: string): string | undefined =>
  isForeign(head?.repo, own) === false ? head?.ref : undefined;

export const isOpen = (pull: Pull): boolean => pull.state !== 'closed' && !pull.merged_at;

/** Open and merged ones. GitHub lists no other, so one that is closed was merged. */
export async function listPullsWith(github: GitHubApi, commit: string): Promise<Pull[]> {
  const { octokit, repo } = github;
  const pulls = await tryOrWarn(github, "find the commit's pull request", 'pull-requests: read', async () => {
    const query = { ...repo, commit_sha: commit, per_page: 100 };
    const { data } = await octokit.rest.repos.listPullRequestsAssociatedWithCommit(query);
    // Forks share their commits, so a pull request made in another repository of the network may be listed too.
    return data.filter((pull: Pull) => !isForeign(pull.base?.repo, `${repo.owner}/${repo.repo}`));
  });
  return pulls ?? [];
}

/** GitHub does not list a fork's pull request by its commit. One that was just deployed is among the latest. */
export async function listOpenPullsAt(github: GitHubApi, commit: string): Promise<Pull[]> {
  const { octokit, repo } = github;
  const pulls = await tryOrWarn(github, 'search the open pull requests', 'pull-requests: read', async () => {
    const query = { ...repo, state: 'open', sort: 'updated', direction: 'desc', per_page: 100 } as const;
    const { data } = await octokit.rest.pulls.list(query);
    return data.filter((pull: Pull) => pull.head?.sha === commit);
  });
  return pulls ?? [];
}

/** A preview belongs to an open pull request. A release belongs to the one whose merge made it, or that it deploys. */
export function choosePull(pulls: Pull[], commit: string, preview: boolean): Pull | undefined {
  const open = pulls.filter(isOpen);
  const merged = pulls.filter((pull) => !isOpen(pull));
  const atHead = open.find(({ head }) => (head?.sha ?? commit) === commit);
  if (preview) return atHead ?? open[0];
  return merged.find((pull) => pull.merge_commit_sha === commit) ?? merged[0] ?? atHead;
}
