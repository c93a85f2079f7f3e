import type { RunSummary } from '../core/run.js';
import type { RunRequest } from '../engine/request.js';
import { isGood, listReleases } from '../gate/releases.js';
import type { GitHubDeployment } from './deployment.js';
import type { Job } from './job.js';
import { isNamedAsPreview, isNamedAsRehearsal } from './platforms.js';
import { containsOnGitHub } from './provenance.js';

// A production environment with an unusual name counts as a preview, so it would have no baseline and never be blocked.

const NAME_IT = 'name it in the input release-environments.';

/** Whether it is a release, or the default branch in a lasting environment. */
async function mayBeProduction(deployment: GitHubDeployment, { inputs, github }: Job): Promise<boolean> {
  const { environment, preview, release, commit, defaultRef, pullRequest } = deployment;
  if (!environment || inputs.preview !== 'auto' || (preview && isNamedAsPreview(environment))) return false;
  return !preview || release || ((await containsOnGitHub(github, defaultRef, commit)) ?? !pullRequest);
}

/** What to change in the request for a deployment that may be production under another name. */
export async function guardUnnamedProduction(
  deployment: GitHubDeployment,
  runs: RunSummary[],
  job: Job,
): Promise<Partial<RunRequest>> {
  const { preview, monitor, environment = '' } = deployment;
  if (monitor) return {};
  const releases = listReleases(runs);
  if (!releases.some(isGood)) {
    if (!(await mayBeProduction(deployment, job))) return {};
    if (!preview) return { heldToEnvironment: true };
    const warning = `No passing release is on record, so this deployment is held to the last passing run in "${environment}", and pull requests are compared with nothing. If that is production, ${NAME_IT}`;
    // Later deployments are compared with the runs that have no pull request.
    return { heldToEnvironment: true, pullRequest: undefined, warnings: [warning] };
  }
  // So far every release was started by hand or by a push, and production would go on as a preview of those.
  const isMissed =
    preview &&
    job.inputs['release-environments'].includes('auto') &&
    releases.every((release) => release.environment === null) &&
    !isNamedAsRehearsal(environment) &&
    (await mayBeProduction(deployment, job));
  const warning = `"${environment}" counts as a preview, so this deployment cannot become the baseline. If it is production, ${NAME_IT}`;
  return isMissed ? { warnings: [warning] } : {};
}
