import type { Problem } from '../core/errors.js';
import type { GitHubDeployment } from './deployment.js';
import type { Job } from './job.js';
import { createNotice, type StepOutcome } from './outcome.js';

const DEPENDABOT = 'dependabot[bot]';
const PUSH_IT = 'A maintainer can review the change and push it to a branch of this repository, where the gate runs.';

/** A fork's settings could send secrets anywhere. Only `pull_request` withholds them by itself. */
export function refuseFork({ fork }: GitHubDeployment, { env, inputs }: Job): StepOutcome | undefined {
  if (fork === false || inputs['allow-forks'] || env.GITHUB_EVENT_NAME === 'pull_request') return undefined;
  if (fork) {
    const why = 'This commit comes from a fork, or is on no branch of this repository, and this job has secrets.';
    const text = `${why} ${PUSH_IT} To trust every fork with the secrets, set the input allow-forks.`;
    return createNotice('skipped', "Not run: a fork's commit", text, 'action_required');
  }
  const text =
    "Neither GitHub nor git could show that this commit is not a fork's, and this job has secrets. Give the job " +
    'the permissions contents: read and pull-requests: read, or re-run it if GitHub was down.';
  return createNotice('incomplete', "Not run: the commit's origin is unknown", text, 'action_required');
}

/** GitHub withholds secrets from forks and Dependabot, which is no fault of their change. */
export function excuseMissingSecrets(
  problems: Problem[],
  deployment: GitHubDeployment,
  { env }: Job,
): StepOutcome | undefined {
  const missing = [...new Set(problems.flatMap(({ variable }) => variable ?? []))].join(', ');
  const isDependabot = env.GITHUB_ACTOR === DEPENDABOT || (deployment.preview && deployment.author === DEPENDABOT);
  if (missing === '' || !(deployment.fork || isDependabot)) return undefined;
  const text = deployment.fork
    ? `This run is a fork's, and has no value for ${missing}. ${PUSH_IT}`
    : `This run is Dependabot's, and has no value for ${missing}. A maintainer can add that as a Dependabot secret ` +
      'in the settings of the repository, or push a commit to this branch.';
  return createNotice('skipped', 'Not run: a secret is withheld', text, 'action_required');
}
