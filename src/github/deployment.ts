import picomatch from 'picomatch';
import type { Trigger } from './event.js';
import type { Inputs } from './inputs.js';
import type { Job } from './job.js';
import { isNamedAsPreview, isNamedAsProduction } from './platforms.js';
import { containsOnGitHub, isForksByProof, isForksBySigns } from './provenance.js';
import { choosePull, openPullsAt, pullsWith } from './pulls.js';

/** A trigger, completed by the inputs and by what GitHub knows. `fork` stays undefined if nobody could tell. */
export interface GitHubDeployment extends Trigger {
  preview: boolean;
}

function isPreview({ environment, release, defaultRef }: Trigger, inputs: Inputs): boolean {
  if (inputs.preview !== 'auto') return inputs.preview === 'true';
  if (!environment) return !release;
  const isUsual = isNamedAsProduction(environment, defaultRef.replace('refs/heads/', ''));
  const globs = inputs['release-environments'].map((glob) => (glob === 'auto' && isUsual ? '*' : glob));
  return !matchesName(environment, globs);
}

/** Whether it is a release, or the default branch in a lasting environment, which may be production by another name. */
export async function mayBeProduction(deployment: GitHubDeployment, { inputs, github }: Job): Promise<boolean> {
  const { environment, preview, release, commit, defaultRef, pullRequest } = deployment;
  if (!environment || inputs.preview !== 'auto' || (preview && isNamedAsPreview(environment))) return false;
  return !preview || release || ((await containsOnGitHub(github, defaultRef, commit)) ?? !pullRequest);
}

export async function identifyDeployment(trigger: Trigger, job: Job): Promise<GitHubDeployment> {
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

/** In any letter case. Names such as `Production (eu/web)` are no paths: `*` crosses slashes and brackets are text. */
export function matchesName(name: string, globs: string[]): boolean {
  const matches = (glob: string): boolean =>
    picomatch.isMatch(name.replaceAll('/', '\0'), glob.replaceAll('/', '\0').replace(/[()[\]{}|+]/g, '\\$&'), {
      dot: true,
      nocase: true,
    });
  const excluded = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const included = globs.filter((glob) => !glob.startsWith('!'));
  return (included.length === 0 || included.some(matches)) && !excluded.some(matches);
}
