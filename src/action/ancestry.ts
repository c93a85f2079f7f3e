import { attempt, type GitHubApi, unlessMissing } from './github.js';
import { messageOf } from './log.js';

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
      // Both are a 404: unrelated histories, and a commit that is gone, as after a force push.
      return /^No common ancestor/i.test(messageOf(error)) ? false : unlessMissing(error);
    }
  });
}
