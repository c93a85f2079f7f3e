import { isSameBuild } from '../core/deployment.js';
import type { Deployment, RunSummary } from '../core/run.js';
import { hasResults, listReleases } from './releases.js';

/** The version of a run that was given none. Only a whole run on a release, in which the agent answered, uses up a number. */
export function chooseLabel(deployed: Deployment, runs: RunSummary[]): string {
  const unnamed = { ...deployed, version: undefined };
  const releases = listReleases(runs).filter(hasResults);
  const released = releases.findLast((release) => isSameBuild(release, unnamed));
  if (released) return released.version;

  const next = `v${releases.reduce((highest, { version }) => Math.max(highest, readLabelNumber(version)), 0) + 1}`;
  if (deployed.kind === 'release')
    return deployed.whole_suite ? (labelLateRelease(deployed, releases) ?? next) : `${next}-selection`;
  const previewed = runs.findLast((run) => run.kind === 'preview' && isSameBuild(run, unnamed));
  return previewed?.version ?? `${next}-${deployed.pull_request === null ? 'preview' : `pr${deployed.pull_request}`}`;
}

/** A release that is recorded after a later one goes between the numbers: `v2.1` was deployed after `v2` and before `v3`. */
function labelLateRelease({ deployed_at }: Deployment, releases: RunSummary[]): string | undefined {
  const following = releases.find(
    (release) => release.deployed_at > deployed_at && readLabelNumber(release.version) > 0,
  );
  if (!following) return undefined;
  const stem = `v${readLabelNumber(following.version) - 1}.`;
  const taken = new Set(releases.map(({ version }) => version));
  let place = 1;
  while (taken.has(`${stem}${place}`)) place += 1;
  return `${stem}${place}`;
}

const readLabelNumber = (version: string): number => Number(/^v(\d{1,15})$/.exec(version)?.[1] ?? 0);
