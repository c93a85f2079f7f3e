import { clip } from '../report/plain.js';
import type { Annotation } from './annotations.js';
import { type GitHubApi, isOutage, ONCE } from './github.js';
import type { Conclusion } from './outcome.js';

export const SUMMARY_BYTES = 65_535;
const TITLE_LENGTH = 255;
const ANNOTATIONS_A_REQUEST = 50;

export interface CheckRun {
  commit: string;
  name: string;
  /** Ours, by which it is found when GitHub's reply was lost. */
  externalId: string;
}

export async function findCheckRun(
  { octokit, repo }: GitHubApi,
  { commit, externalId }: CheckRun,
): Promise<{ id: number; status: string } | undefined> {
  const query = { ...repo, ref: commit, filter: 'all', per_page: 100 } as const;
  const all = await octokit.paginate(octokit.rest.checks.listForRef, query);
  return all.find(({ external_id }) => external_id === externalId);
}

/** Returns GitHub's id. */
export async function startCheckRun(github: GitHubApi, checkRun: CheckRun, details_url: string): Promise<number> {
  const { commit: head_sha, name, externalId: external_id } = checkRun;
  const started = { ...github.repo, name, head_sha, external_id, details_url, status: 'in_progress' } as const;
  const create = async (): Promise<number> =>
    (await github.octokit.rest.checks.create({ ...started, request: ONCE })).data.id;
  try {
    return await create();
  } catch (error) {
    if (!isOutage(error)) throw error;
    // It may exist all the same, and would then stay in progress for ever.
    return (await findCheckRun(github, checkRun))?.id ?? create();
  }
}

export async function completeCheckRun(
  { octokit, repo }: GitHubApi,
  { id, name, conclusion }: { id: number; name: string; conclusion: Conclusion },
  { title, summary, annotations }: { title: string; summary: string; annotations: Annotation[] },
): Promise<void> {
  const closing = { ...repo, check_run_id: id, name, status: 'completed', conclusion } as const;
  const output = { title: clip(title, TITLE_LENGTH), summary };
  const rest = [...annotations];
  try {
    // Annotations are appended, so a retry could double them.
    do {
      const some = rest.splice(0, ANNOTATIONS_A_REQUEST);
      await octokit.rest.checks.update({ ...closing, output: { ...output, annotations: some }, request: ONCE });
    } while (rest.length > 0);
  } catch {
    await octokit.rest.checks.update({ ...closing, output });
  }
}
