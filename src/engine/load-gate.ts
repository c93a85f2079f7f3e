import type { Acceptance } from '../core/acceptance.js';
import type { RunSummary } from '../core/run.js';
import { type Gate, prepareGate } from '../gate/gate.js';
import { isGood, listReleases } from '../gate/releases.js';
import { mayHideTools } from '../targets/connect.js';
import { type DeploymentUnderTest, type LoadedComparison, loadComparison } from './comparison.js';
import { type Held, holdToRelease } from './held-cases.js';
import type { Project } from './project.js';
import { Redaction } from './redaction.js';
import type { RunContext } from './request.js';

/** The gate for one deployment, with all that was loaded for it. */
export interface LoadedGate {
  gate: Gate;
  comparison: LoadedComparison;
  held: Held;
  /** The history that it was loaded from. */
  runs: RunSummary[];
}

/** `held` is given where the run has begun, and so can no longer change its cases. */
export async function loadGate(
  deployment: DeploymentUnderTest,
  project: Project,
  context: Pick<RunContext, 'history' | 'contains'>,
  given: { accept?: string; held?: Held } = {},
): Promise<LoadedGate> {
  const { history } = context;
  const { kind, whole_suite, version, heldToEnvironment } = deployment;
  const [runs, comparison] = [await history.runs(), await loadComparison(deployment, project, context)];
  const held =
    given.held ??
    (kind === 'monitor'
      ? { project, unrunnable: [] }
      : await holdToRelease(project, comparison, { history, isPreview: kind === 'preview' && !heldToEnvironment }));
  const { cases, settings } = held.project;
  const gate = prepareGate({
    kind: heldToEnvironment ? 'release' : kind,
    ...{ whole_suite, version, cases, comparison, settings },
    mayHideTools: mayHideTools(settings.agent),
    hasOldVersion: findOldUrl(project) !== undefined,
    acceptances: kind === 'monitor' ? [] : listInForce(project, comparison, runs),
    accept: given.accept,
    unrunnable: held.unrunnable,
  });
  return { gate, comparison, held, runs };
}

/** A file is used up once the baseline has it. A link makes a file with no name in it, so its first run gives that. */
function listInForce(
  { acceptances, settingsFile }: Project,
  { baseline, replaces }: LoadedComparison,
  runs: RunSummary[],
): Acceptance[] {
  const until = (replaces ?? baseline)?.deployed_at ?? '';
  const earlier = listReleases(runs).filter((release) => isGood(release) && release.deployed_at <= until);
  const used = new Set(earlier.flatMap((release) => release.acceptances ?? []));
  return acceptances
    .filter(({ id }) => !used.has(id))
    .map((one) => ({
      ...one,
      reason: new Redaction(settingsFile).mask(one.reason),
      by: one.by ?? runs.find((run) => run.acceptances?.includes(one.id))?.actor,
    }));
}

/** None where it is the address under test, as when it is production and this is a release. */
export function findOldUrl({ settings: { agent } }: Project): string | undefined {
  const trim = (address: string): string => address.replace(/\/+$/, '');
  return agent.baseline_url !== undefined && trim(agent.baseline_url) !== trim(agent.url)
    ? agent.baseline_url
    : undefined;
}
