import { countCalls, estimateCost, NO_CALLS, type Plan } from '../budget/estimate.js';
import type { Prices } from '../budget/prices.js';
import type { GateSettings } from '../config/settings/gate.js';
import type { Case } from '../core/case.js';
import { isScorable } from '../core/case.js';
import type { Credits } from '../core/credits.js';
import type { CaseRun, Comparison } from '../core/policy.js';
import type { RunSummary } from '../core/run.js';
import { countOnOldVersion, countWarmUp, limitAttempts } from '../gate/assessment.js';
import { startCaseRuns } from '../gate/baseline.js';
import { isGood, listReleases } from '../history/releases.js';
import { MOST_RATINGS } from './checking.js';
import { loadNextComparison } from './comparison.js';
import { type Project, requireVariables } from './project.js';
import type { Resumed } from './request.js';
import { hasJudgeChanged } from './rules.js';
import { type SessionContext, type SessionPlan, withSession } from './session.js';

/** A judge's failure is rated again in this many of a case's first attempts. Later failures are plainly the agent's. */
export const countRatedAgain = ({ max_attempts }: GateSettings): number => Math.min(2, max_attempts - 1);

/** Runs from which the likely range learns. */
const RECENT_RUNS = 10;

/** What a run is compared with, and whether it is a whole release. */
interface NextRun {
  comparison: Comparison;
  isRelease: boolean;
  resumed?: Resumed;
}

function planAttempts(project: Project, { comparison, isRelease, resumed }: NextRun): (testCase: Case) => Plan {
  const { cases, settings } = project;
  const ofStoredAnswer = hasJudgeChanged(project, comparison.baseline) ? MOST_RATINGS : 0;
  const { gate, agent } = settings;
  const made = new Map<string, number>();
  for (const { id, attempt, ofOldVersion } of resumed?.entries ?? []) {
    if (!attempt.unrated && !ofOldVersion) made.set(id, (made.get(id) ?? 0) + 1);
  }
  const countMade = ({ id }: Case): number => made.get(id) ?? 0;
  // A new case is expected to pass, and one that has only failed to fail again.
  const mayPass = ({ baseline }: CaseRun): boolean => baseline.was !== 'failed' || baseline.record.passes > 0;
  const warmUps = new Map(
    (isRelease ? startCaseRuns(cases, comparison) : [])
      .filter((caseRun) => isScorable(caseRun.testCase) && mayPass(caseRun))
      .map((caseRun) => {
        const { testCase } = caseRun;
        return [testCase, countWarmUp(caseRun, Math.max(testCase.repeat, countMade(testCase)), gate)];
      }),
  );
  return (testCase) => ({
    required: Math.max(0, testCase.repeat - countMade(testCase)),
    warmUp: warmUps.get(testCase) ?? 0,
    most:
      Math.max(0, limitAttempts(testCase, gate) - countMade(testCase)) +
      (agent.baseline_url === undefined ? 0 : countOnOldVersion(testCase, gate)),
    furtherRatings:
      (MOST_RATINGS - 1) * Math.min(countRatedAgain(gate), limitAttempts(testCase, gate)) + ofStoredAnswer,
  });
}

/** The most that a recent passing run asked beyond its estimate. One that was resumed asked too few cases to tell. */
function learnRetryShare(runs: RunSummary[]): number {
  const shares = runs.flatMap(({ verdict, accepted, whole_suite, score, credits: { calls, estimate } }) =>
    verdict === 'passed' &&
    accepted === null &&
    whole_suite &&
    calls &&
    estimate.calls &&
    estimate.answers >= score.total
      ? (calls.answers - estimate.calls.expected.answers) / estimate.answers
      : [],
  );
  return Math.max(0, ...shares.slice(-RECENT_RUNS));
}

/** What a run is about to buy. */
export function planRun(project: Project, next: NextRun, runs: RunSummary[], prices: Prices): SessionPlan {
  const { cases } = project;
  const plan = planAttempts(project, next);
  const first = cases.find((testCase) => plan(testCase).required > 0);
  const outlook = {
    turns: runs.findLast((run) => run.credits.simulated_turns)?.credits.simulated_turns,
    retryShare: learnRetryShare(runs),
    mayRegress: listReleases(runs).some(isGood),
  };
  return {
    size: cases.length,
    first: first ? countCalls(first) : NO_CALLS,
    estimate: (limit) => estimateCost(cases, prices, plan, { ...outlook, limit }),
  };
}

/** The estimate beside the balance and the budget. It spends nothing. */
export function estimateRun(
  project: Project,
  context: Omit<SessionContext, 'onProgress'>,
  { preview = false } = {},
): Promise<{ cases: number; credits: Credits; warnings: string[] }> {
  requireVariables(project.settingsFile, (path) => path[1] === 'price' || path[1] === 'name');
  return withSession(project, { ...context, onProgress() {} }, async (session) => {
    const comparison = await loadNextComparison(project, context.history);
    const next = { comparison, isRelease: !preview && project.wholeSuite };
    const refusal = await session.weigh(planRun(project, next, await context.history.runs(), session.prices));
    const notices = refusal === undefined ? [] : [`${refusal}, so it would not start.`];
    return {
      cases: project.cases.length,
      credits: session.plannedCredits,
      warnings: [...project.warnings, ...session.warnings, ...notices].map(session.redaction.mask),
    };
  });
}
