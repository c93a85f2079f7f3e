import { randomUUID } from 'node:crypto';
import { clip } from '../report/plain.js';
import type { GitHubDeployment } from './deployment.js';
import { isOutage, ONCE, tryOrWarn } from './github.js';
import type { Job } from './job.js';
import type { Conclusion, StepOutcome } from './outcome.js';

const SUMMARY_BYTES = 65_535;
const TITLE_LENGTH = 255;
const ANNOTATIONS_A_REQUEST = 50;

export interface CheckRun {
  /** Shows it as in progress, without holding up the run. */
  open(): void;
  /** Whether it was published. */
  close(outcome: StepOutcome, conclusion: Conclusion): Promise<boolean>;
}

export function createCheckRun(
  agent: string,
  { commit, preview }: GitHubDeployment,
  { github, runUrl }: Job,
): CheckRun {
  const { checks } = github.octokit.rest;
  const { repo } = github;
  const name = `agent-gate (${clip(agent, 200)}${preview ? '' : ', release'})`;
  const external_id = randomUUID();
  let opening: Promise<number> | undefined;

  async function create(): Promise<number> {
    const run = { name, head_sha: commit, external_id, details_url: runUrl, status: 'in_progress' } as const;
    try {
      return (await checks.create({ ...repo, ...run, request: ONCE })).data.id;
    } catch (error) {
      if (!isOutage(error)) throw error;
      // It may exist all the same, and would then stay in progress for ever.
      const { data } = await checks.listForRef({
        ...repo,
        ref: commit,
        check_name: name,
        filter: 'all',
        per_page: 100,
      });
      const made = data.check_runs.find((found) => found.external_id === external_id);
      return made?.id ?? (await checks.create({ ...repo, ...run, request: ONCE })).data.id;
    }
  }

  async function complete(outcome: StepOutcome, conclusion: Conclusion): Promise<true> {
    const check_run_id = await (opening?.catch(create) ?? create());
    // GitHub ignores `details_url` for GITHUB_TOKEN.
    const link = `\n\n[The job's log](${runUrl})\n`;
    const summary = outcome.markdown(SUMMARY_BYTES - Buffer.byteLength(link)) + link;
    const output = { title: clip(outcome.title, TITLE_LENGTH), summary };
    const closing = { ...repo, check_run_id, status: 'completed', conclusion } as const;
    const rest = [...outcome.annotations];
    try {
      // Annotations are appended, so a retry could double them.
      do {
        const annotations = rest.splice(0, ANNOTATIONS_A_REQUEST);
        await checks.update({ ...closing, output: { ...output, annotations }, request: ONCE });
      } while (rest.length > 0);
    } catch {
      await checks.update({ ...closing, output });
    }
    return true;
  }

  return {
    open() {
      opening = create();
      // Tried again, and reported, when it is closed.
      opening.catch(() => {});
    },
    close: async (outcome, conclusion) =>
      (await tryOrWarn(github, 'publish the check run', 'checks: write', () => complete(outcome, conclusion))) ?? false,
  };
}
