import { readFileSync } from 'node:fs';
import type { Environment } from '../config/settings/settings.js';
import { InvalidInput } from '../core/errors.js';
import type { Common, Payloads } from './payloads.js';
import { readNetlifyContext } from './platforms.js';
import { findBranch, isForeign } from './pulls.js';

/** What an event says about the deployment that it announces. */
export interface Trigger {
  commit: string;
  defaultRef: string;
  /** Why there is nothing to test. */
  skip?: string;
  url?: string;
  /** A platform announces the deployment, so the agent is not one that the job serves itself. */
  isAnnounced?: boolean;
  /** GitHub made the deployment for a job that has `environment:`, which need not have deployed anything. */
  isOfJob?: boolean;
  /** The platform decided not to build the commit. */
  isUnbuilt?: boolean;
  environment?: string;
  /** Which of a repository's projects or sites was deployed, where the environment's name does not say. */
  project?: string;
  /** Whether it is a release, where there is no environment to tell. */
  release?: boolean;
  /** Null when it belongs to none; undefined when it has to be looked up. */
  pullRequest?: number | null;
  author?: string;
  /** The pull request's branch, where that is in this repository. */
  branch?: string;
  /** The pull request's test merge, which is as good a checkout as `commit`. */
  mergeCommit?: string;
  /** Undefined when the event cannot tell whose commit it is. */
  fork: boolean | undefined;
  /** Where to look for a commit whose owner the event cannot tell. */
  refs?: string[];
  deployment?: string;
  deployedAt?: string;
}

type Reader<Name extends keyof Payloads> = (payload: Payloads[Name], env: Environment) => Omit<Trigger, 'defaultRef'>;

const isOwnRef = (ref: string): boolean => /^refs\/(heads|tags)\//.test(ref);
const toBranchRef = (name: string): string => (isOwnRef(name) ? name : `refs/heads/${name}`);
const skipUnless = (isFine: boolean, why: string): string | undefined => (isFine ? undefined : why);

function findDefaultRef({ repository }: Common, env: Environment): string {
  return toBranchRef(repository?.default_branch ?? (env.GITHUB_REF === 'refs/heads/master' ? 'master' : 'main'));
}

/** For an event that runs on the default branch's tip, whichever commit it is about. */
function isOnDefault(branch: string | null | undefined, commit: string, payload: Common, env: Environment): boolean {
  return branch ? toBranchRef(branch) === findDefaultRef(payload, env) : commit === env.GITHUB_SHA;
}

const pullRequest: Reader<'pull_request' | 'pull_request_target'> = ({ action, pull_request: pull }, env) => ({
  commit: pull.head.sha,
  skip: skipUnless(action !== 'closed' && pull.state !== 'closed', 'The pull request is closed.'),
  pullRequest: pull.number,
  author: pull.user?.login,
  branch: findBranch(pull, env.GITHUB_REPOSITORY),
  mergeCommit: env.GITHUB_EVENT_NAME === 'pull_request' ? env.GITHUB_SHA : (pull.merge_commit_sha ?? undefined),
  fork: isForeign(pull.head.repo, env.GITHUB_REPOSITORY),
});

const onRef: Reader<'workflow_dispatch'> = (payload, env) => ({
  commit: env.GITHUB_SHA ?? '',
  release: env.GITHUB_REF === findDefaultRef(payload, env),
  fork: false,
});

const READERS: { [Name in keyof Payloads]: Reader<Name> } = {
  deployment_status: ({ deployment, deployment_status: status, workflow, ...payload }, env) => ({
    ...onRef(payload, env),
    commit: deployment.sha,
    skip:
      skipUnless(status.state === 'success', `The deployment's state is "${status.state}", not "success".`) ??
      skipUnless(
        !(workflow?.path && env.GITHUB_WORKFLOW_REF?.includes(`/${workflow.path}@`) && !status.environment_url),
        'This workflow made the deployment itself. Set "deployment: false" under the "environment:" of its job.',
      ),
    url: status.environment_url || undefined,
    isAnnounced: true,
    isOfJob: Boolean(workflow) || deployment.performed_via_github_app?.slug === 'github-actions',
    environment: status.environment || deployment.environment,
    fork: undefined,
    refs: [findDefaultRef(payload, env), env.GITHUB_REF ?? ''].filter(isOwnRef),
    deployment: deployment.id?.toString(),
    deployedAt: deployment.created_at,
  }),
  pull_request: pullRequest,
  pull_request_target: pullRequest,
  push: (payload, env) => ({
    ...onRef(payload, env),
    // For an annotated tag, `after` is the tag and not its commit.
    commit: payload.head_commit?.id ?? payload.after,
    skip: skipUnless(!payload.deleted, 'The push deleted a branch or a tag.'),
  }),
  workflow_dispatch: onRef,
  schedule: (payload, env) => ({ ...onRef(payload, env), release: true, pullRequest: null }),
  release: (payload, env) => ({
    ...onRef(payload, env),
    skip: skipUnless(
      !payload.release?.draft && !['edited', 'deleted', 'unpublished'].includes(payload.action ?? ''),
      `The release was ${payload.action}, not published.`,
    ),
    release: true,
    deployedAt: payload.release?.published_at ?? undefined,
  }),
  workflow_run: ({ workflow_run: run, ...payload }, env) => {
    const fork = isForeign(run.head_repository, env.GITHUB_REPOSITORY);
    // The list also holds pull requests that other repositories have opened from this branch.
    const listed = run.pull_requests?.find(({ base }) => [undefined, payload.repository?.id].includes(base?.repo?.id));
    const isReview = run.event?.startsWith('pull_request') ?? listed !== undefined;
    const isOut = run.event === 'release' || isOnDefault(run.head_branch, run.head_sha, payload, env);
    const { conclusion = 'success' } = run;
    return {
      commit: run.head_sha,
      skip: skipUnless(
        conclusion === 'success',
        `The deploying workflow has not succeeded: ${conclusion ?? run.status}.`,
      ),
      release: !fork && !isReview && isOut,
      pullRequest: isReview ? listed?.number : undefined,
      fork,
      refs: [findDefaultRef(payload, env)],
      deployedAt: run.updated_at,
    };
  },
  merge_group: ({ action, merge_group: group }) => ({
    commit: group.head_sha,
    skip: skipUnless(action !== 'destroyed', 'The merge group is gone.'),
    pullRequest: Number(/\/pr-(\d+)-[^/]*$/.exec(group.head_ref ?? '')?.[1]) || null,
    // Someone with write access put it in the queue.
    fork: false,
  }),
  repository_dispatch: ({ action = '', client_payload: sent, ...payload }, env) => {
    const commit = sent?.git?.sha ?? env.GITHUB_SHA ?? '';
    const branch = sent?.git?.ref;
    if ([sent?.url, sent?.environment, branch].some((value) => typeof (value ?? '') !== 'string')) {
      throw new InvalidInput('In the event\'s client_payload, "url", "environment" and "git.ref" must be text.');
    }
    const isLive = !action.startsWith('vercel.') || /^vercel\.deployment\.(ready|success|promoted)$/.test(action);
    const isUnbuilt = /^vercel\.deployment\.(ignored|skipped)$/.test(action);
    return {
      commit,
      isUnbuilt,
      isAnnounced: action.startsWith('vercel.'),
      skip: skipUnless(isLive || isUnbuilt, `"${action}" is not a successful deployment.`),
      url: sent?.url,
      environment: sent?.environment,
      project: sent?.project?.name?.toString(),
      release: isOnDefault(branch, commit, payload, env),
      fork: commit === env.GITHUB_SHA ? false : undefined,
      refs: [findDefaultRef(payload, env), ...(branch ? [toBranchRef(branch)] : [])],
      // Promoting an old deployment makes it the newest release, so it must not keep its old place.
      deployment: action === 'vercel.deployment.promoted' ? undefined : sent?.id?.toString(),
    };
  },
  status: ({ id, sha, state, context = '', description, target_url: url, created_at, ...payload }, env) => {
    const netlify = readNetlifyContext(context);
    const isPreview = netlify?.isPreview || /^deploy preview/i.test(description ?? '');
    return {
      commit: sha,
      skip:
        skipUnless(netlify !== undefined, `The status "${context}" is not a deployment on Netlify.`) ??
        skipUnless(state === 'success', `The deployment's state is "${state}", not "success".`) ??
        // Netlify reports this as a success, with the address of its log.
        skipUnless(!/cancell?ed|skipped/i.test(description ?? ''), 'Netlify built nothing for this commit.'),
      url: url || undefined,
      isAnnounced: true,
      project: netlify?.site,
      release: !isPreview && sha === env.GITHUB_SHA,
      fork: sha === env.GITHUB_SHA ? false : undefined,
      refs: [findDefaultRef(payload, env)],
      deployment: id?.toString(),
      deployedAt: created_at,
    };
  },
};

export function readTrigger(env: Environment): Trigger {
  const name = env.GITHUB_EVENT_NAME ?? '';
  if (!Object.hasOwn(READERS, name)) {
    const known = Object.keys(READERS).join(', ');
    throw new InvalidInput(`The event "${name}" does not say which commit was deployed. Use one of: ${known}.`);
  }
  const payload = JSON.parse(readFileSync(env.GITHUB_EVENT_PATH ?? '', 'utf8'));
  const trigger = { ...READERS[name as keyof Payloads](payload, env), defaultRef: findDefaultRef(payload, env) };
  if (trigger.skip === undefined && !/^[0-9a-f]{40,64}$/.test(trigger.commit)) {
    throw new InvalidInput(`The "${name}" event must name the deployed commit by its full hash.`);
  }
  return trigger;
}
