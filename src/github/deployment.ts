import picomatch from 'picomatch';
import type { Trigger } from './event.js';
import type { Inputs } from './inputs.js';
import type { Job } from './job.js';
import { isNamedAsProduction } from './platforms.js';
import { traceCommit } from './provenance.js';
import { choosePull, findBranch } from './pulls.js';

/** A trigger, completed by the inputs and by what GitHub knows. `fork` stays undefined if nobody could tell. */
export interface GitHubDeployment extends Trigger {
  preview: boolean;
  /** The run asks whatever is live, and is about no commit. */
  monitor: boolean;
}

function isPreview({ environment, release, defaultRef }: Trigger, inputs: Inputs): boolean {
  if (inputs.preview !== 'auto') return inputs.preview;
  if (!environment) return !release;
  const isUsual = isNamedAsProduction(environment, defaultRef.replace('refs/heads/', ''));
  const globs = inputs['release-environments'].map((glob) => (glob === 'auto' && isUsual ? '*' : glob));
  return !matchesName(environment, globs);
}

/** A scheduled workflow that sets `preview` deploys something itself. */
const isMonitoring = ({ env, inputs }: Job): boolean =>
  inputs.monitor === 'auto' ? env.GITHUB_EVENT_NAME === 'schedule' && inputs.preview === 'auto' : inputs.monitor;

export async function identifyDeployment(trigger: Trigger, job: Job): Promise<GitHubDeployment> {
  const monitor = isMonitoring(job);
  const preview = !monitor && isPreview(trigger, job.inputs);
  const known = { ...trigger, preview, monitor };
  if (trigger.fork !== undefined && (monitor || trigger.pullRequest !== undefined)) return known;
  const { fork, pulls } = await traceCommit(trigger, job);
  const pull = choosePull(pulls, trigger.commit, preview);
  const { pullRequest = pull?.number, author = pull?.user?.login } = trigger;
  const branch = trigger.branch ?? (pull && findBranch(pull, job.env.GITHUB_REPOSITORY));
  return { ...known, fork, pullRequest, author, branch };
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
