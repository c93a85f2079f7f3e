import { attempt, type GitHubApi, statusOf } from './github.js';

/** Whether `tip`, a commit or a ref, has `ancestor` in its past. Undefined when GitHub cannot be asked. */
export function containsOnGitHub(github: GitHubApi, tip: string, ancestor: string): Promise<boolean | undefined> {
  return attempt('compare two commits', 'contents: read', async () => {
    try {
      const { data } = await github.octokit.rest.repos.compareCommitsWithBasehead({
        ...github.repo,
        basehead: `${ancestor}...${tip}`,
        per_page: 1,
      });
      return data.status === 'ahead' || data.status === 'identical';
    } catch (error) {
      // One of the two is gone, as after a force push.
      if (statusOf(error) === 404) return undefined;
      throw error;
    }
  });
}
