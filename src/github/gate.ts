import { posix, resolve } from 'node:path';
import type { SettingsFile } from '../config/settings/settings.js';
import { DEFAULT_CONFIG } from '../config/settings/settings.js';
import { InvalidInput } from '../core/errors.js';
import { estimateRun } from '../engine/estimate.js';
import { loadProject, type Project } from '../engine/project.js';
import type { RunContext, RunRequest } from '../engine/request.js';
import { recordKilledRun, resumeJob } from '../engine/resume.js';
import { runGate } from '../engine/run.js';
import { isInGit, openHistory } from '../history/open.js';
import { openCheckout } from '../io/git/checkout.js';
import { createProgressFormatter, type Progress } from '../report/progress.js';
import type { RenderOptions } from '../report/report.js';
import { createMask, MASKED } from '../text/secrets.js';
import type { GitHubDeployment } from './deployment.js';
import type { Unfinished } from './handover.js';
import type { Job } from './job.js';
import { type StepOutcome, toEstimateOutcome, toRunOutcome } from './outcome.js';
import { isDashboard } from './platforms.js';
import { guardUnnamedProduction } from './production.js';
import { containsOnGitHub } from './provenance.js';
import { readJobSettings, warnAboutAddress } from './settings.js';

/** Servers commonly refuse an address of over 8 KB. */
const LONGEST_LINK = 7000;

interface GateOptions {
  /** The commit that is checked out. */
  head: string | undefined;
  renderOptions: RenderOptions;
  /** Called once it is certain that the run is about this deployment, and not refused as one that is no longer live. */
  onStart(): void;
}

function toRequest(deployment: GitHubDeployment, head: string | undefined, { env, inputs, runUrl }: Job): RunRequest {
  const { commit, mergeCommit, deployedAt, monitor } = deployment;
  const isByHand = env.GITHUB_EVENT_NAME === 'workflow_dispatch';
  const request = {
    preview: deployment.preview,
    actor: env.GITHUB_TRIGGERING_ACTOR || env.GITHUB_ACTOR || 'unknown',
    deployment: deployment.deployment ?? env.GITHUB_RUN_ID,
    runUrl,
    withEarlier: true,
  };
  // The event's commit is the tip of a branch, which need not be what is live.
  if (monitor) return { ...request, monitor, commit: head, version: inputs['agent-version'] };
  const warnings: string[] = [];
  if (inputs.accept !== undefined && !isByHand) {
    warnings.push('The input "accept" was ignored: it counts only in a run started by hand, with workflow_dispatch.');
  }
  if (head !== undefined && head !== commit && head !== mergeCommit) {
    warnings.push(
      `The checkout is ${head.slice(0, 7)}, not the deployed commit ${commit.slice(0, 7)}, so these may be the wrong ` +
        'cases. Set "ref" on actions/checkout to the deployed commit.',
    );
  }
  return {
    ...request,
    isManual: isByHand && inputs['agent-version'] === undefined,
    version: inputs['agent-version'],
    commit,
    pullRequest: deployment.pullRequest ?? undefined,
    environment: deployment.environment,
    deployedAt,
    accept: isByHand ? inputs.accept : undefined,
    warnings,
  };
}

/** Faults in the inputs are listed with those in the files. */
async function openProject(settingsFile: SettingsFile, { root, inputs, inputProblems }: Job): Promise<Project> {
  const project = await loadProject(settingsFile, { cwd: root, budget: inputs.budget }).catch((error) => {
    throw error instanceof InvalidInput ? new InvalidInput([...inputProblems, ...error.problems]) : error;
  });
  if (inputProblems.length > 0) throw new InvalidInput(inputProblems);
  return project;
}

async function withContext<Result>(
  { folder, agentName: agent }: SettingsFile,
  job: Job,
  onProgress: (progress: Progress) => void,
  use: (context: RunContext) => Promise<Result>,
): Promise<Result> {
  const { root: cwd, env, clock, inputs, token, signal } = job;
  const location = isInGit(inputs.history) ? inputs.history : resolve(job.workspace, inputs.history);
  const history = await openHistory({ location, folder, cwd, agent, env, clock, token });
  const checkout = openCheckout(cwd, env);
  const contains: RunContext['contains'] = async (commit, ancestor) =>
    (await checkout.contains(commit, ancestor)) ?? containsOnGitHub(job.github, commit, ancestor);
  try {
    return await use({ cwd, env, clock, history, signal, onProgress, contains });
  } finally {
    await history.close();
  }
}

/** Hands the deployment to the engine. */
export async function runDeployment(
  settingsFile: SettingsFile,
  deployment: GitHubDeployment,
  { head, renderOptions, onStart }: GateOptions,
  job: Job,
): Promise<StepOutcome> {
  const { log, handover } = job;
  const project = await openProject(settingsFile, job);
  warnAboutAddress(project, deployment, job);

  const toLine = createProgressFormatter();
  const onProgress = (progress: Progress): void => {
    // An agent that reports its version is asked for it after the estimate.
    if (progress.type !== 'estimated' || !(project.settings.agent.version || job.inputs['estimate-only'])) onStart();
    const line = toLine(progress);
    if (line !== undefined) log.say(line);
  };
  return withContext(settingsFile, job, onProgress, async (context) => {
    if (job.inputs['estimate-only']) {
      const { cases, credits, warnings } = await estimateRun(project, context, deployment);
      warnings.forEach(log.warn);
      return toEstimateOutcome(cases, credits);
    }
    const asked = toRequest(deployment, head, job);
    const guard = await guardUnnamedProduction(deployment, await context.history.runs(), job);
    const fresh = { ...asked, ...guard, warnings: [asked, guard].flatMap(({ warnings = [] }) => warnings) };
    const isRerun = Number(job.env.GITHUB_RUN_ATTEMPT) > 1;
    const request = isRerun ? await resumeJob(project, fresh, context.history) : fresh;
    request.warnings?.forEach(log.warn);
    handover.update({ run: { request: fresh, url: deployment.url } });
    const report = await runGate(project, request, context).finally(() => handover.update({ run: undefined }));
    return toRunOutcome(report, renderOptions);
  });
}

/** For the post step: records what a killed run had paid for, so that a re-run of the job pays only for the rest. */
export async function recordLeftRun({ request, url }: NonNullable<Unfinished['run']>, job: Job): Promise<void> {
  const settingsFile = readJobSettings({ url }, job);
  const project = await openProject(settingsFile, job);
  const report = await withContext(
    settingsFile,
    job,
    () => undefined,
    (context) => recordKilledRun(project, request, context),
  );
  if (report?.run.run) job.log.say(`Recorded the stopped run. Re-run the job to pay only for the rest.`);
  else if (report) job.log.warn('The stopped run could not be recorded, so a re-run of the job starts over.');
}

/** Links go to the commit that is checked out, because the line numbers are its. */
export function createRenderOptions(
  { commit, url, branch }: GitHubDeployment,
  head: string | undefined,
  { secrets, variables }: SettingsFile,
  job: Job,
): RenderOptions {
  return {
    linkTo(file, line) {
      const path = file.split('/').map(encodeURIComponent).join('/');
      // GitHub draws these as a table, which has no lines to link to.
      const view = /\.[ct]sv$/i.test(file) ? '?plain=1' : '';
      return `${job.repositoryUrl}/blob/${head ?? commit}/${path}${view}#L${line}`;
    },
    linkToNewFile(path, value) {
      const query = new URLSearchParams({ filename: posix.join(posix.dirname(job.config), path), value });
      const address =
        branch && `${job.repositoryUrl}/new/${branch.split('/').map(encodeURIComponent).join('/')}?${query}`;
      return address && address.length <= LONGEST_LINK ? address : undefined;
    },
    config: job.config === DEFAULT_CONFIG ? undefined : job.config,
    history: job.inputs.history,
    // The `url` input may come from a secret.
    url:
      job.inputs.url === undefined && url && !isDashboard(url)
        ? createMask(secrets)(url)
        : variables.has('DEPLOYMENT_URL')
          ? MASKED
          : undefined,
  };
}
