import { isSameBuild, isSameDeployment } from '../core/deployment.js';
import { InvalidInput } from '../core/errors.js';
import type { Deployment, Reason, RunSummary } from '../core/run.js';
import { hasResults, isGood, listReleases } from '../gate/releases.js';
import { hashText } from '../text/hash.js';
import type { Project } from './project.js';
import type { RunRequest } from './request.js';

// An answer belongs to the build that gave it. This file decides which deployment a run is about, and whether its address can still be that.

/** Another build answers at the address. Nothing was asked, and nothing that was recorded or published is to change. */
export class NotLive extends InvalidInput {}

/** The deployment that a request is about, and its place in time. */
export function describeDeployment(project: Project, request: RunRequest, runs: RunSummary[], now: number): Deployment {
  const build = {
    kind: request.monitor ? ('monitor' as const) : request.preview ? ('preview' as const) : ('release' as const),
    whole_suite: project.wholeSuite,
    commit: request.commit ?? null,
    pull_request: request.pullRequest ?? null,
    environment: request.environment ?? null,
    deployment: request.deployment ?? null,
    address: hashAddress(project),
  };
  const releases = listReleases(runs);
  const named = withKnownCommit({ ...build, version: request.version }, request, runs);
  const earlier = runs.find((run) => isSameDeployment(run, named)) ?? findRetested(named, project, request, releases);
  // A clock that is behind must not put this release before the baseline that it has to match.
  const newest = releases.at(-1);
  const latest = Math.max(now, newest ? Date.parse(newest.deployed_at) + 1 : 0);
  return {
    ...build,
    deployed_at: new Date(request.deployedAt ?? earlier?.deployed_at ?? latest).toISOString(),
    started_at: new Date(now).toISOString(),
    actor: request.actor,
  };
}

type Named = Omit<Deployment, 'deployed_at' | 'started_at' | 'actor'> & { version?: string };

/** A job that rolls back runs on a newer commit than it deploys, so a version on record keeps its own. */
export function withKnownCommit<Placed extends Named>(placed: Placed, request: RunRequest, runs: RunSummary[]): Placed {
  if (!request.isCommitAssumed || placed.kind !== 'release' || placed.commit === null) return placed;
  const known = listReleases(runs).findLast((release) => release.version === placed.version && hasResults(release));
  return known ? { ...placed, commit: known.commit } : placed;
}

export const isInJob = (project: Project): boolean => hashAddress(project) === null;

/** Null for an agent that runs in the job, which is always the build that is checked out. */
function hashAddress({ settings: { agent }, settingsFile }: Project): string | null {
  const url =
    agent.run === undefined && agent.start === undefined ? agent.url : agent.run && settingsFile.deploymentUrl;
  // A query may hold a token, which changes without the address changing.
  const place = url?.split('?')[0]?.replace(/\/+$/, '');
  return place ? hashText(place) : null;
}

/** A run that does not say where it asked may have asked anywhere. */
const sharesAddress = (run: RunSummary, { address }: Pick<Deployment, 'address'>): boolean =>
  address !== null && (run.address === undefined || run.address === address);

/**
 * The release that a run tests again although nothing names its deployment. Only a build that passed is taken to have
 * been deployed anew, as a rollback. An agent that reports its version needs no such guess.
 */
function findRetested(
  named: Named,
  project: Project,
  request: RunRequest,
  releases: RunSummary[],
): RunSummary | undefined {
  if (named.kind !== 'release' || project.settings.agent.version || request.deployedAt) return undefined;
  const own = releases.findLast((release) => isSameBuild(release, named));
  const live = releases.findLast((release) => sharesAddress(release, named));
  if (request.isManual && !own && live && named.whole_suite) {
    throw new NotLive(
      `Nothing was asked, because nothing shows that this commit is live: the last release at this address is ${live.version}. If it has been deployed, give its version by name. ${LET_THE_AGENT_TELL}`,
    );
  }
  return own && (request.isManual || (named.deployment === null && !isGood(own))) ? own : undefined;
}

const LET_THE_AGENT_TELL = 'With agent.version, the agent itself says which build it is.';

/** The build that has since been deployed to the same address, if there is one. */
export function findSuccessor(placed: Deployment & { version?: string }, runs: RunSummary[]): RunSummary | undefined {
  if (placed.kind === 'monitor') return undefined;
  // A preview without a commit, as from a laptop, is no sign that anything was deployed.
  const previews = runs.filter(({ kind, commit }) => kind === 'preview' && placed.kind === kind && commit !== null);
  const last = [...listReleases(runs), ...previews]
    .filter((run) => run.deployed_at > placed.deployed_at && sharesAddress(run, placed))
    .sort((a, b) => a.deployed_at.localeCompare(b.deployed_at))
    .at(-1);
  return last && !isSameBuild(last, placed) ? last : undefined;
}

export const refuseReplaced = (version: string, successor: RunSummary): NotLive =>
  new NotLive(
    `Nothing was asked or changed, because ${successor.version} was deployed to the same address after ${version}, and would answer in its name. If ${version} is live again, gate it as a new deployment, on the command line with --deployed-at. ${LET_THE_AGENT_TELL}`,
  );

/** For a build that was replaced while it was being asked. `askedUntil` is when its last attempt began. */
export function findOvertaking(placed: Deployment, askedUntil: string, runs: RunSummary[]): Reason[] {
  const earlyEnough = runs.filter(({ deployed_at }) => deployed_at <= askedUntil);
  const since =
    placed.kind === 'monitor' ? { ...placed, kind: 'release' as const, deployed_at: placed.started_at } : placed;
  const successor = findSuccessor(since, earlyEnough);
  if (!successor) return [];
  const text = `${successor.version} was deployed to the same address during the run, so nobody can tell which build answered.`;
  return [{ cause: 'version_mismatch', text }];
}
