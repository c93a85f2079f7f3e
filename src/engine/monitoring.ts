import { NO_CALLS } from '../budget/estimate.js';
import type { Case } from '../core/case.js';
import { isSameCommit } from '../core/deployment.js';
import { Fault, InvalidInput } from '../core/errors.js';
import type { RunSummary } from '../core/run.js';
import { hasResults, listReleases } from '../gate/releases.js';
import { counted } from '../text/words.js';
import { isInJob } from './attribution.js';
import type { Project } from './project.js';
import type { RunContext, RunRequest } from './request.js';
import { withSession } from './session.js';
import { canAsk } from './suite.js';

/** Turns a request to monitor into one about the release that is live, with the cases that it had. */
export async function prepareMonitoring(
  project: Project,
  request: RunRequest,
  context: RunContext,
): Promise<{ project: Project; request: RunRequest }> {
  const releases = listReleases(await context.history.runs());
  const named =
    request.version ?? (await askVersion(project, context)) ?? (isInJob(project) ? request.commit : undefined);
  const isNamed = ({ version, commit }: RunSummary): boolean =>
    named === undefined || version === named || (commit !== null && isSameCommit(commit, named));
  const newest = releases.findLast(isNamed);
  const live = releases.findLast((release) => release.version === newest?.version && hasResults(release));
  if (!live) {
    const what = newest?.version ?? named;
    throw new InvalidInput(
      `Nothing was asked, because ${what ? `${what} is live, and no run of its release is` : 'no release is'} on record to compare with. Gate the release first.`,
    );
  }
  const { cases, lost } = await restoreCases(project, live, context);
  if (cases.length === 0)
    throw new InvalidInput(`None of the cases of ${live.version} can be asked. Gate a new release.`);
  const warnings = [
    lost > 0 &&
      `${counted(lost, 'case')} of ${live.version} can no longer be asked as at its release, and so left out.`,
    named === undefined &&
      live.verdict === 'blocked' &&
      `Nothing shows which build answered. It is taken to be ${live.version}, the last that was gated, which stays blocked. If it was rolled back, gate the rollback, or set agent.version.`,
  ].filter((warning) => warning !== false);
  return {
    project: { ...project, cases },
    request: {
      ...request,
      version: live.version,
      commit: live.commit ?? undefined,
      isCommitAssumed: true,
      environment: live.environment ?? undefined,
      deployedAt: live.deployed_at,
      pullRequest: undefined,
      warnings: [...(request.warnings ?? []), ...warnings],
    },
  };
}

async function askVersion(project: Project, context: RunContext): Promise<string | undefined> {
  if (!project.settings.agent.version) return undefined;
  return withSession({ ...project, cases: [] }, context, async (session) => {
    const { agent } = await session.connect();
    await session.start({ size: 0, estimate: NO_CALLS, first: NO_CALLS });
    // The run itself asks again, and reports an agent that is down.
    return agent
      .reportedVersion?.(context.signal)
      .catch((fault) => (fault instanceof Fault ? undefined : Promise.reject(fault)));
  });
}

/** Today's case serves where it is unchanged, since the stored one is masked. */
async function restoreCases(
  project: Project,
  live: RunSummary,
  { history }: RunContext,
): Promise<{ cases: Case[]; lost: number }> {
  const today = new Map(project.cases.map((testCase) => [testCase.id, testCase]));
  const stored = new Map((await history.loadSuite(live))?.map((testCase) => [testCase.id, testCase]));
  const states = Object.entries(await history.loadStates(live));
  const identities =
    stored.size > 0 ? [...stored.values()] : states.map(([id, { fingerprint }]) => ({ id, fingerprint }));
  const wanted = identities.filter(({ id }) => project.wholeSuite || today.has(id));
  const cases = wanted.flatMap(({ id, fingerprint }) => {
    const [before, now] = [stored.get(id), today.get(id)];
    if (before && canAsk(before, project)) return before;
    return now?.fingerprint === fingerprint ? now : [];
  });
  return { cases, lost: wanted.length - cases.length };
}
