import { randomUUID } from 'node:crypto';
import { type CheckRun, completeCheckRun, findCheckRun, SUMMARY_BYTES, startCheckRun } from './check-run.js';
import { postStatus, toState } from './commit-status.js';
import type { GitHubDeployment } from './deployment.js';
import { tryOrWarn } from './github.js';
import type { Job } from './job.js';
import type { CheckEnding, StepOutcome } from './outcome.js';

// The deployed commit gets a status, which a team can require, and a check run, which holds the annotations. GitHub may
// file a check run under an old run of some workflow, where it never satisfies a requirement.

const KILLED: CheckEnding = {
  verdict: 'incomplete',
  conclusion: 'cancelled',
  title: 'Incomplete: the job was stopped before it had a verdict',
};

/** What the post step needs to close them. */
export interface OpenChecks extends CheckRun {
  ending: CheckEnding;
}

export interface CommitChecks {
  /** Shows both as in progress, without holding up the run. */
  open(): void;
  /** `url` is where the status leads. Returns whether the annotations were published. */
  close(outcome: StepOutcome, url: string): Promise<boolean>;
}

/** The name that a team requires. */
export const nameStatus = (agent: string, { preview }: GitHubDeployment): string =>
  `agent-gate (${agent}${preview ? '' : ', release'})`;

/** Where both have the required name, both must pass. So the check run has it only when it stands in for the status. */
const nameCheckRun = (name: string, hasStatus: boolean): string =>
  hasStatus ? name.replace('agent-gate', 'agent-gate report') : name;

const tryCheckRun = <T>({ github }: Job, call: () => Promise<T>): Promise<T | undefined> =>
  tryOrWarn(github, 'publish the check run', 'checks: write', call);

export function createCommitChecks(agent: string, deployment: GitHubDeployment, job: Job): CommitChecks {
  const { github, runUrl, handover } = job;
  const own = { commit: deployment.commit, name: nameStatus(agent, deployment), externalId: randomUUID() };
  const start = (hasStatus: boolean): Promise<number> =>
    startCheckRun(github, { ...own, name: nameCheckRun(own.name, hasStatus) }, runUrl);
  let opened: { isPending: Promise<boolean>; id: Promise<number | undefined> } | undefined;

  return {
    open() {
      if (opened) return;
      handover.update({ checks: { ...own, ending: KILLED } });
      // Both are tried again when they are closed, and a failure is reported then.
      const quiet = { ...github, log: { ...github.log, warn() {} } };
      const isPending = postStatus(quiet, { ...own, state: 'pending', description: 'Asking the agent', url: runUrl });
      opened = { isPending, id: isPending.then(start).catch(() => undefined) };
    },

    async close({ verdict, conclusion, title, markdown, annotations }, url) {
      if (conclusion === undefined) return false;
      const ending = { verdict, conclusion, title };
      if (opened) handover.update({ checks: { ...own, ending } });
      const wasPending = await opened?.isPending;
      const hasStatus = await postStatus(github, { ...own, state: toState(ending), description: title, url });
      const openId = await opened?.id;
      const isCompleted = await tryCheckRun(job, async () => {
        const id = openId ?? (await start(hasStatus));
        const output = { title, summary: markdown(SUMMARY_BYTES), annotations };
        await completeCheckRun(github, { id, name: nameCheckRun(own.name, hasStatus), conclusion }, output);
        return true;
      });
      const isLeftOpen = (wasPending && !hasStatus) || (openId !== undefined && !isCompleted);
      if (!isLeftOpen) handover.update({ checks: undefined });
      return isCompleted ?? false;
    },
  };
}

/** For the post step, after the Action was killed or could not reach GitHub. */
export async function closeLeftChecks({ ending, ...own }: OpenChecks, job: Job): Promise<void> {
  const { github, runUrl } = job;
  const { title, conclusion } = ending;
  const hasStatus = await postStatus(github, { ...own, state: toState(ending), description: title, url: runUrl });
  await tryCheckRun(job, async () => {
    const found = await findCheckRun(github, own);
    if (!found || found.status === 'completed') return;
    const output = { title, summary: `See [the job's log](${runUrl}).`, annotations: [] };
    await completeCheckRun(github, { id: found.id, name: nameCheckRun(own.name, hasStatus), conclusion }, output);
  });
}
