import { comparePreview, compareRelease, followRenames } from '../gate/baseline.js';
import type { Comparison } from '../model/policy.js';
import { isGood, isWholeRelease, listReleases } from '../model/releases.js';
import { type Deployment, dropOtherAnswers, type Run, type RunSummary } from '../model/run.js';
import type { Project } from './project.js';
import type { Redaction } from './redaction.js';
import type { RunContext } from './request.js';

/** Each may be a request to GitHub. */
const MOST_ANCESTRY_QUESTIONS = 10;

type Labelled = Deployment & Pick<RunSummary, 'version'>;

export interface LoadedComparison extends Comparison {
  /** The cases that the audit log last saw. Absent unless this run is the newest release. */
  audited?: Run['cases'];
}

/** Loads every earlier run that this one needs, so that an unreadable one is found before anything is spent. */
export async function loadComparison(
  deployment: Labelled,
  { cases }: Project,
  context: RunContext,
  redaction: Redaction,
): Promise<LoadedComparison> {
  const releases = listReleases(await context.history.runs());
  const { baseline, fixedSince, inheritsFrom, replaces } = await chooseComparison(deployment, releases, context);
  const isNewest =
    isWholeRelease(deployment) && releases.every(({ deployed_at }) => deployed_at <= deployment.deployed_at);
  const previous = isNewest ? releases.at(-1) : undefined;
  const wanted = [baseline, replaces, previous, ...fixedSince, ...inheritsFrom].flatMap((one) => one?.run ?? []);
  const records = await context.history.load([...new Set(wanted)], dropOtherAnswers);

  const stored = (summary?: RunSummary): Run[] => records.filter(({ run }) => run === summary?.run);
  const comparable = (summary?: RunSummary): Run[] =>
    stored(summary).map((record) => followRenames(redaction.earlierRun(record), cases));
  return {
    baseline: comparable(baseline)[0],
    replaces: comparable(replaces)[0],
    fixedSince: fixedSince.flatMap(comparable),
    inheritsFrom: inheritsFrom.flatMap(comparable),
    audited: isNewest ? stored(previous).flatMap((record) => record.cases) : undefined,
  };
}

async function chooseComparison(
  deployment: Labelled,
  releases: RunSummary[],
  context: RunContext,
): Promise<Comparison<RunSummary>> {
  if (deployment.kind === 'preview')
    return comparePreview(releases, await containedIn(deployment.commit, releases, context));
  return compareRelease(
    deployment,
    releases.filter(({ deployed_at }) => deployed_at <= deployment.deployed_at),
  );
}

/** The releases up to the newest that the commit contains. One about which nothing can be found out counts as contained. */
async function containedIn(commit: string | null, releases: RunSummary[], context: RunContext): Promise<RunSummary[]> {
  if (commit === null) return releases;
  const candidates = releases.filter(
    (release) => isGood(release) || release.verdict === 'blocked' || release.fixes > 0,
  );
  const lacking = new Set<string>();
  for (const release of candidates.toReversed()) {
    const upToHere = releases.slice(0, releases.indexOf(release) + 1);
    if (release.commit === null) return upToHere;
    if (lacking.has(release.commit)) continue;
    if (lacking.size >= MOST_ANCESTRY_QUESTIONS || (await context.contains(commit, release.commit)) !== false) {
      return upToHere;
    }
    lacking.add(release.commit);
  }
  return [];
}
