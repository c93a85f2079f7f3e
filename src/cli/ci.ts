import type { Environment } from '../config/settings/settings.js';
import type { RunRequest } from '../engine/request.js';

/** Without one of these there is no service to ask about, and the library is not loaded. */
const SIGNS_OF_CI = [
  'CI',
  'GITLAB_CI',
  'GITHUB_ACTIONS',
  'TF_BUILD',
  'JENKINS_URL',
  'TEAMCITY_VERSION',
  'CODEBUILD_BUILD_ID',
];
const ACTORS = [
  'GITHUB_ACTOR',
  'GITLAB_USER_LOGIN',
  'CIRCLE_USERNAME',
  'BUILDKITE_BUILD_CREATOR',
  'BUILD_REQUESTEDFOR',
];

export const isInCi = (env: Environment): boolean => SIGNS_OF_CI.some((name) => env[name] && env[name] !== 'false');

/** GitLab says which branch is the default. A protected branch, or a job that deploys production, may be a release. */
function isSideBranch(env: Environment): boolean {
  const { CI_COMMIT_BRANCH: branch, CI_DEFAULT_BRANCH: main } = env;
  const mayRelease = env.CI_COMMIT_REF_PROTECTED === 'true' || env.CI_ENVIRONMENT_TIER === 'production';
  return Boolean(branch && main) && branch !== main && !mayRelease;
}

/** What a CI service says about the job. A flag overrules each part. */
export async function readCiJob(
  env: Environment,
  cwd: string,
): Promise<
  Partial<Pick<RunRequest, 'actor' | 'commit' | 'preview' | 'pullRequest' | 'environment' | 'deployment' | 'runUrl'>>
> {
  const actor = ACTORS.map((name) => env[name]).find(Boolean);
  if (!isInCi(env)) return { actor };
  const { default: envCi } = await import('env-ci');
  const job: { service?: string; commit?: string; isPr?: boolean; pr?: string; build?: string; buildUrl?: string } =
    envCi({
      env,
      cwd,
    });
  if (job.service === undefined) return { actor };
  // The library misses Bitbucket's, and on GitLab gives the id across the server and not the number that people see.
  const number = env.CI_MERGE_REQUEST_IID || env.BITBUCKET_PR_ID || job.pr;
  return {
    actor,
    commit: job.commit || undefined,
    preview: Boolean(job.isPr || number) || isSideBranch(env),
    pullRequest: Number(number) || undefined,
    environment: env.CI_ENVIRONMENT_NAME || undefined,
    // A job that is retried keeps the number of its pipeline.
    deployment: job.build || undefined,
    runUrl: job.buildUrl,
  };
}
