import { matchesEnvironment } from './environments.js';
import type { Trigger } from './event.js';
import type { Inputs } from './inputs.js';
import type { Job } from './job.js';
import { isForksByProof, isForksBySigns } from './provenance.js';
import { choosePull, openPullsAt, pullsWith } from './pulls.js';

/** A trigger, completed by the inputs and by what GitHub knows. `fork` stays undefined if nobody could tell. */
export interface Deployment extends Trigger {
  preview: boolean;
}

function isPreview({ environment, release }: Trigger, inputs: Inputs): boolean {
  if (inputs.preview !== 'auto') return inputs.preview === 'true';
  return environment ? !matchesEnvironment(environment, inputs['release-environments']) : !release;
}

export async function identifyDeployment(trigger: Trigger, job: Job): Promise<Deployment> {
  const { commit } = trigger;
  const preview = isPreview(trigger, job.inputs);
  if (trigger.pullRequest !== undefined && trigger.fork !== undefined) return { ...trigger, preview };
  const pulls = await pullsWith(job.github, commit);
  const proved = trigger.fork ?? (await isForksByProof(trigger, pulls, job));
  const open = proved === false ? [] : await openPullsAt(job.github, commit);
  const likely = typeof proved === 'boolean' ? proved : await isForksBySigns(commit, pulls, open, job);
  // Signs can show that a suspect is a fork's, but cannot clear it.
  const fork = proved === 'suspect' && !likely ? undefined : likely;
  const pull = choosePull([...pulls, ...(open ?? [])], commit, preview);
  const { pullRequest = pull?.number, author = pull?.user?.login } = trigger;
  return { ...trigger, preview, fork, pullRequest, author };
}
