import { isSameCommit } from '../core/deployment.js';
import type { Comparison } from '../core/policy.js';
import { type Deployment, dropOtherAnswers, type Run, type RunSummary } from '../core/run.js';
import { againstLatestGood, comparePreview, compareRelease, findEarlierRun, followRenames } from '../gate/baseline.js';
import type { History } from '../history/history.js';
import { isGood, isWholeRelease, listReleases } from '../history/releases.js';
import type { Project } from './project.js';
import type { Redaction } from './redaction.js';
import type { RunContext, RunRequest } from './request.js';

/** Each question may be a request to GitHub, so after this many releases the rest are searched by halves. */
const ASKED_IN_TURN = 10;

type Labelled = Deployment & Pick<Run, 'version' | 'resumes'> & Pick<RunRequest, 'heldToEnvironment'>;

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
  const runs = await context.history.runs();
  const releases = listReleases(runs);
  // A resumed run holds the attempts of those that it goes on from, which must not count twice.
  const others = runs.filter(({ run }) => !deployment.resumes?.includes(run));
  const rerunOf = findEarlierRun(deployment, others);
  const { baseline, since, inheritsFrom, replaces } = await chooseComparison(deployment, others, context);
  const isNewest =
    isWholeRelease(deployment) && releases.every(({ deployed_at }) => deployed_at <= deployment.deployed_at);
  const previous = isNewest ? releases.at(-1) : undefined;
  const wanted = [baseline, replaces, previous, rerunOf, ...since, ...inheritsFrom].flatMap((one) => one?.run ?? []);
  const records = await context.history.load([...new Set(wanted)], dropOtherAnswers);

  const stored = (summary?: RunSummary): Run[] => records.filter(({ run }) => run === summary?.run);
  const comparable = (summary?: RunSummary): Run[] =>
    stored(summary).map((record) => followRenames(redaction.earlierRun(record), cases));
  return {
    baseline: comparable(baseline)[0],
    replaces: comparable(replaces)[0],
    since: since.flatMap(comparable),
    rerunOf: comparable(rerunOf)[0],
    recovered: listRecovered(others, inheritsFrom),
    inheritsFrom: inheritsFrom.flatMap(comparable),
    audited: isNewest ? stored(previous).flatMap((record) => record.cases) : undefined,
  };
}

/** What the next release will be compared with, as far as its estimate needs it. */
export async function loadNextComparison({ cases }: Project, history: History): Promise<Comparison> {
  const { baseline, since } = againstLatestGood(listReleases(await history.runs()));
  const records = await history.load(
    [baseline ?? [], since].flat().map(({ run }) => run),
    dropOtherAnswers,
  );
  const renamed = records.map((record) => followRenames(record, cases));
  return { baseline: baseline && renamed.shift(), since: renamed, inheritsFrom: [] };
}

async function chooseComparison(
  deployment: Labelled,
  runs: RunSummary[],
  context: RunContext,
): Promise<Comparison<RunSummary>> {
  const { kind, commit, heldToEnvironment } = deployment;
  const releases = listReleases(heldToEnvironment ? promoteEnvironment(deployment, runs) : runs);
  if (kind === 'release' || heldToEnvironment) {
    return compareRelease(
      deployment,
      releases.filter(({ deployed_at }) => deployed_at <= deployment.deployed_at),
    );
  }
  const comparison = comparePreview(releases, await containedIn(commit, releases, context));
  // A blocked release's own commit, as when its block is reproduced, has nobody to inherit from.
  const isBlockedItself = releases.some(
    (release) => release.verdict === 'blocked' && commit && release.commit && isSameCommit(commit, release.commit),
  );
  // Whoever picks cases outside a pull request wants to know whether they pass, not whose fault it is.
  const isPicked = !deployment.whole_suite && deployment.pull_request === null;
  return isBlockedItself || isPicked ? { ...comparison, inheritsFrom: [] } : comparison;
}

/** The runs as they would be had this environment been known as production all along. */
function promoteEnvironment({ environment, kind }: Deployment, runs: RunSummary[]): RunSummary[] {
  return runs.flatMap((run): RunSummary[] => {
    if (run.environment === environment && run.pull_request === null) return [{ ...run, kind: 'release' }];
    return kind === 'release' ? [run] : [];
  });
}

/** The releases up to the newest that the commit contains. One about which nothing can be found out counts as contained. */
async function containedIn(commit: string | null, releases: RunSummary[], context: RunContext): Promise<RunSummary[]> {
  if (commit === null) return releases;
  const candidates = releases
    .filter((release) => isGood(release) || release.verdict === 'blocked' || release.fixes > 0)
    .reverse();
  const answers = new Map<string, boolean>();
  const isContained = async ({ commit: ancestor }: RunSummary): Promise<boolean> => {
    if (ancestor === null) return true;
    if (!answers.has(ancestor)) answers.set(ancestor, (await context.contains(commit, ancestor)) !== false);
    return answers.get(ancestor) === true;
  };
  let [newest, oldest] = [0, candidates.length];
  while (newest < oldest) {
    const asked = answers.size < ASKED_IN_TURN ? newest : Math.floor((newest + oldest) / 2);
    if (await isContained(candidates[asked] as RunSummary)) oldest = asked;
    else newest = asked + 1;
  }
  return releases.slice(0, releases.indexOf(candidates[newest] as RunSummary) + 1);
}

/** A pass in a later release does not count: that may hold a fix which the branch lacks. */
function listRecovered(runs: RunSummary[], blocked: RunSummary[]): string[] {
  return runs
    .filter(({ run, kind, version }) =>
      blocked.every((release) => run > release.run && (kind === 'preview' || version === release.version)),
    )
    .flatMap(({ recovered = [] }) => recovered);
}
