import type { Turn } from '../core/attempt.js';
import { isSameBuild, isSameCommit } from '../core/deployment.js';
import { type Deployment, dropOtherAnswers, lacksAnswers, type Run, type RunSummary } from '../core/run.js';
import type { CaseStates } from '../core/state.js';
import {
  compareMonitoring,
  comparePreview,
  compareRelease,
  findEarlierRun,
  type ReferenceRuns,
} from '../gate/baseline.js';
import { findHeldOutcome } from '../gate/gate.js';
import { hasResults, isGood, isWholeRelease, listReleases } from '../gate/releases.js';
import type { Comparison, RememberedRun } from '../gate/types.js';
import { followRenames, renameStates } from '../history/renames.js';
import { MATCHING_VERSION } from '../text/matching.js';
import type { Project } from './project.js';
import { Redaction } from './redaction.js';
import type { RunContext, RunRequest } from './request.js';
import { hasJudgeChanged } from './rules.js';

/** Each question may be a request to GitHub, so after this many releases the rest are searched by halves. */
const ASKED_IN_TURN = 10;

export type DeploymentUnderTest = Deployment & Pick<Run, 'version' | 'resumes'> & Pick<RunRequest, 'heldToEnvironment'>;
type Context = Pick<RunContext, 'history' | 'contains'>;

export interface LoadedComparison extends Comparison {
  /** The release that `states` are from. */
  latest?: Run;
  /** The cases that the audit log last saw. Absent unless this run is the newest release. */
  audited?: Run['cases'];
}

/** Loads every earlier run that this one needs, so that an unreadable one is found before anything is spent. */
export async function loadComparison(
  deployment: DeploymentUnderTest,
  project: Project,
  context: Context,
): Promise<LoadedComparison> {
  const { history } = context;
  const runs = await history.runs();
  const releases = listReleases(runs);
  // A resumed run holds the attempts of those that it goes on from, which must not count twice.
  const others = runs.filter(({ run }) => !deployment.resumes?.includes(run));
  const rerunOf = findEarlierRun(deployment, others);
  const { baseline, latest, late, since, inheritsFrom, replaces } = await chooseStandards(deployment, others, context);
  const isNewest =
    isWholeRelease(deployment) && releases.every(({ deployed_at }) => deployed_at <= deployment.deployed_at);
  const previous = isNewest ? releases.at(-1) : undefined;
  const wanted = [baseline, latest, replaces, previous, rerunOf, ...since, ...inheritsFrom];
  const records = await history.load([...new Set(wanted.flatMap((one) => one?.run ?? []))], { trim: dropOtherAnswers });

  const redaction = new Redaction(project.settingsFile);
  const renamed = records.map((record) => followRenames(redaction.earlierRun(record), project.cases));
  const find = (summary?: RunSummary): Run | undefined => renamed.find(({ run }) => run === summary?.run);
  const remember = async (summary: RunSummary): Promise<RememberedRun> => ({
    run: find(summary) as Run,
    states: renameStates(await history.loadStates(summary), project.cases),
  });
  const newest = latest && (await remember(latest));
  const states = { ...newest?.states };
  for (const release of late) addFixes(states, await remember(release));
  const own = find(baseline);
  return {
    states,
    baseline: own,
    latest: newest?.run,
    answers: findAnswers(
      [baseline, ...since].flatMap((one) => find(one) ?? []),
      states,
    ),
    replaces: find(replaces),
    rerunOf: rerunOf && (rerunOf === latest ? newest : await remember(rerunOf)),
    inheritsFrom: await Promise.all(inheritsFrom.map(remember)),
    changed: { judge: hasJudgeChanged(project, own), matching: own && own.matching !== MATCHING_VERSION },
    audited: isNewest ? (records.find(({ run }) => run === previous?.run)?.cases ?? []) : undefined,
  };
}

/** A fix has to last, although the release after it was recorded first and knew nothing of it. */
function addFixes(states: CaseStates, late: RememberedRun): void {
  for (const { id, change, unconfirmed } of late.run.cases) {
    const [fixed, known] = [late.states[id], states[id]];
    if (change === 'fixed' && !unconfirmed && fixed && known && findHeldOutcome(known) === 'failed') states[id] = fixed;
  }
}

/** For each case, the latest conversation that went as its state says. */
function findAnswers(releases: Run[], states: CaseStates): Map<string, Turn[]> {
  const answers = new Map<string, Turn[]>();
  for (const release of releases.filter((one) => !lacksAnswers(one))) {
    for (const { id, status, change, shown } of release.cases) {
      const state = Object.hasOwn(states, id) ? states[id] : undefined;
      const isTypical = state && status === findHeldOutcome(state) && shown.turns.length > 0;
      if (isTypical && (!answers.has(id) || change === 'fixed')) answers.set(id, shown.turns);
    }
  }
  return answers;
}

async function chooseStandards(
  deployment: DeploymentUnderTest,
  runs: RunSummary[],
  context: Context,
): Promise<ReferenceRuns> {
  const { kind, commit, heldToEnvironment } = deployment;
  const releases = listReleases(heldToEnvironment ? promoteEnvironment(deployment, runs) : runs);
  if (kind === 'monitor') {
    const live = releases.findLast((release) => hasResults(release) && isSameBuild(release, deployment));
    return compareMonitoring(live as RunSummary, releases);
  }
  if (kind === 'release' || heldToEnvironment) {
    return compareRelease(
      deployment,
      releases.filter(({ deployed_at }) => deployed_at <= deployment.deployed_at),
    );
  }
  const comparison = comparePreview(releases, await listContainedReleases(commit, releases, context));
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
    // An ordinary preview keeps no records.
    const hasRecords = run.files === undefined || run.files.suite !== undefined;
    if (run.environment === environment && run.pull_request === null && hasRecords)
      return [{ ...run, kind: 'release' }];
    return kind === 'release' ? [run] : [];
  });
}

/** The releases up to the newest that the commit contains. One about which nothing can be found out counts as contained. */
async function listContainedReleases(
  commit: string | null,
  releases: RunSummary[],
  context: Context,
): Promise<RunSummary[]> {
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
