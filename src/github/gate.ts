import { resolve } from 'node:path';
import type { SettingsFile } from '../config/settings/settings.js';
import { DEFAULT_CONFIG } from '../config/settings/settings.js';
import { InvalidInput } from '../core/errors.js';
import type { RunSummary } from '../core/run.js';
import { estimateRun } from '../engine/estimate.js';
import { loadProject, type Project, warnOfUrl } from '../engine/project.js';
import type { RunContext, RunRequest } from '../engine/request.js';
import { resumeJob } from '../engine/resume.js';
import { runGate } from '../engine/run.js';
import { isInGit, openCheckout, openHistory } from '../engine/workspace.js';
import { isGood, listReleases } from '../history/releases.js';
import { progressLines } from '../report/progress.js';
import type { RenderOptions } from '../report/report.js';
import { createMask } from '../text/secrets.js';
import { type GitHubDeployment, mayBeProduction } from './deployment.js';
import type { Job } from './job.js';
import { estimateOutcome, ranOutcome, type StepOutcome } from './outcome.js';
import { isDashboard, isNamedAsRehearsal } from './platforms.js';
import { containsOnGitHub } from './provenance.js';

function toRequest(deployment: GitHubDeployment, head: string | undefined, { env, inputs, runUrl }: Job): RunRequest {
  const { commit, mergeCommit, deployedAt } = deployment;
  const mayAccept = env.GITHUB_EVENT_NAME === 'workflow_dispatch';
  const warnings: string[] = [];
  if (inputs.accept !== undefined && !mayAccept) {
    warnings.push('The input "accept" was ignored: it counts only in a run started by hand, with workflow_dispatch.');
  }
  if (head !== undefined && head !== commit && head !== mergeCommit) {
    warnings.push(
      `The checkout is ${head.slice(0, 7)}, not the deployed commit ${commit.slice(0, 7)}, so these may be the wrong ` +
        'cases. Set "ref" on actions/checkout to the deployed commit.',
    );
  }
  return {
    preview: deployment.preview,
    actor: env.GITHUB_TRIGGERING_ACTOR || env.GITHUB_ACTOR || 'unknown',
    version: inputs['agent-version'],
    commit,
    pullRequest: deployment.pullRequest ?? undefined,
    environment: deployment.environment,
    deployment: deployment.deployment ?? env.GITHUB_RUN_ID,
    deployedAt,
    runUrl,
    accept: mayAccept ? inputs.accept : undefined,
    warnings,
    withEarlier: true,
  };
}

/** For a history with no passing release in it, where a production under an unusual name would otherwise never be blocked. */
function holdToEnvironment(request: RunRequest): void {
  request.heldToEnvironment = true;
  if (!request.preview) return;
  // Runs without a pull request are the ones that later deployments are held to.
  request.pullRequest = undefined;
  request.warnings?.push(
    `No passing release is on record, so this deployment is held to the last passing run in "${request.environment}", and ` +
      'pull requests are compared with nothing. If that is production, name it in the input release-environments.',
  );
}

/** One release by hand ends the holding, and production would go on as a preview of an ageing baseline. */
async function isProductionMissed(deployment: GitHubDeployment, releases: RunSummary[], job: Job): Promise<boolean> {
  return (
    deployment.preview &&
    job.inputs['release-environments'].includes('auto') &&
    releases.every(({ environment }) => environment === null) &&
    !isNamedAsRehearsal(deployment.environment ?? '') &&
    (await mayBeProduction(deployment, job))
  );
}

/** The settings may send the cases to another agent than the one that was deployed. */
function warnAboutAddress(project: Project, { url, preview }: GitHubDeployment, { inputs, log }: Job): void {
  if (inputs.url !== undefined) {
    const warnings = warnOfUrl(inputs.url, 'The input "url"', project);
    project.warnings.push(...warnings);
    warnings.forEach(log.warn);
  } else if (
    preview &&
    url &&
    URL.canParse(url) &&
    !isDashboard(url) &&
    !project.settings.agent.url.startsWith(new URL(url).origin)
  ) {
    // Only in the log: an agent may rightly be served apart from the site that the event names.
    warnOfUrl(url, "The preview's address", project).forEach(log.warn);
  }
}

/** Hands the deployment to the engine. */
export async function gate(
  settingsFile: SettingsFile,
  deployment: GitHubDeployment,
  { head, renderOptions }: { head: string | undefined; renderOptions: RenderOptions },
  job: Job,
): Promise<StepOutcome> {
  const { root: cwd, env, inputs, inputProblems, token } = job;
  const project = await loadProject(settingsFile, { cwd, budget: inputs.budget }).catch((error) => {
    throw error instanceof InvalidInput ? new InvalidInput([...inputProblems, ...error.problems]) : error;
  });
  if (inputProblems.length > 0) throw new InvalidInput(inputProblems);
  warnAboutAddress(project, deployment, job);

  const location = isInGit(inputs.history) ? inputs.history : resolve(job.workspace, inputs.history);
  const { folder, agentName: agent } = settingsFile;
  const history = await openHistory({ location, folder, cwd, agent, env, clock: job.clock, token });
  const checkout = openCheckout(cwd, env);
  const toLine = progressLines();
  const context: RunContext = {
    cwd,
    env,
    clock: job.clock,
    history,
    signal: job.signal,
    onProgress(progress) {
      const line = toLine(progress);
      if (line !== undefined) job.log.say(line);
    },
    contains: async (commit, ancestor) =>
      (await checkout.contains(commit, ancestor)) ?? containsOnGitHub(job.github, commit, ancestor),
  };
  try {
    if (inputs['estimate-only']) {
      const { cases, credits, warnings } = await estimateRun(project, context, deployment);
      for (const warning of warnings) job.log.warn(warning);
      return estimateOutcome(cases, credits);
    }
    let request = toRequest(deployment, head, job);
    const releases = listReleases(await history.runs());
    if (!releases.some(isGood)) {
      if (await mayBeProduction(deployment, job)) holdToEnvironment(request);
    } else if (await isProductionMissed(deployment, releases, job)) {
      request.warnings?.push(
        `"${deployment.environment}" counts as a preview, so this deployment cannot become the baseline. If it is production, name it in the input release-environments.`,
      );
    }
    if (Number(env.GITHUB_RUN_ATTEMPT) > 1) request = await resumeJob(project, request, history);
    for (const warning of request.warnings ?? []) job.log.warn(warning);
    return ranOutcome(await runGate(project, request, context), renderOptions);
  } finally {
    await history.close();
  }
}

/** Links go to the commit that is checked out, because the line numbers are its. */
export function createRenderOptions(
  { commit, url }: GitHubDeployment,
  head: string | undefined,
  { secrets }: SettingsFile,
  job: Job,
): RenderOptions {
  return {
    linkTo(file, line) {
      const path = file.split('/').map(encodeURIComponent).join('/');
      // GitHub draws these as a table, which has no lines to link to.
      const view = /\.[ct]sv$/i.test(file) ? '?plain=1' : '';
      return `${job.repositoryUrl}/blob/${head ?? commit}/${path}${view}#L${line}`;
    },
    config: job.config === DEFAULT_CONFIG ? undefined : job.config,
    history: job.inputs.history,
    // The `url` input may come from a secret.
    url: job.inputs.url === undefined && url && !isDashboard(url) ? createMask(secrets)(url) : undefined,
  };
}
