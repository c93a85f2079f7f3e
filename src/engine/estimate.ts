import { readBalance } from '../budget/balance.js';
import type { Plan } from '../budget/estimate.js';
import {
  countCalls,
  describeShortfall,
  estimateCost,
  findLimit,
  priceCalls,
  priceRequired,
} from '../budget/estimate.js';
import { isUnpriced, type Prices } from '../budget/prices.js';
import type { CreditSettings } from '../config/settings/credits.js';
import type { GateSettings } from '../config/settings/gate.js';
import type { Case } from '../core/case.js';
import { isScorable } from '../core/case.js';
import type { Credits } from '../core/credits.js';
import type { CaseRun, Comparison } from '../core/policy.js';
import type { Reason, RunSummary } from '../core/run.js';
import { countOnOldVersion, countWarmUp, limitAttempts } from '../gate/assessment.js';
import { startCaseRuns } from '../gate/baseline.js';
import { isGood, listReleases } from '../history/releases.js';
import { createHttpClient, type HttpClient } from '../io/http/client.js';
import { createMask } from '../text/secrets.js';
import { loadNextComparison } from './comparison.js';
import { findPrices } from './prices.js';
import { type Project, requireVariables } from './project.js';
import type { Resumed, RunContext } from './request.js';
import { hasJudgeChanged } from './rules.js';

export interface RunEstimate {
  prices: Prices;
  credits: Credits;
  warnings: string[];
  /** Why the run may not start, as the first half of a sentence. */
  refusal?: string;
}

/** A judge's failure is rated at most this often, in a case's first attempts. Later failures are plainly the agent's. */
export const MOST_RATINGS = 3;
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
  const countMade = ({ id }: Case): number => resumed?.attempts.get(id)?.length ?? 0;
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

/** The estimate beside the balance and the budget. It spends nothing. */
export async function prepareEstimate(
  project: Project,
  outlook: NextRun,
  context: Pick<RunContext, 'history' | 'signal'>,
  http: HttpClient,
): Promise<RunEstimate> {
  const { settings, cases } = project;
  const runs = await context.history.runs();
  const [prices, { balance, warning }] = await Promise.all([
    findPrices(settings, runs),
    readBalance(settings.credits, http, context.signal),
  ]);
  const { unit, budget = null } = settings.credits;
  const plan = planAttempts(project, outlook);
  const estimate = estimateCost(cases, prices, plan, {
    turns: runs.findLast((run) => run.credits.simulated_turns)?.credits.simulated_turns,
    retryShare: learnRetryShare(runs),
    mayRegress: listReleases(runs).some(isGood),
    limit: findLimit({ budget, balance })?.amount,
  });
  const credits: Credits = {
    unit,
    estimate,
    balance,
    budget,
    spent: 0,
    unpriced: isUnpriced(prices, estimate.calls?.most ?? estimate),
  };
  const first = cases.find((testCase) => plan(testCase).required > 0);
  const firstCase = first ? priceCalls(countCalls(first), (kind) => prices[kind].expected) : 0;
  const { shortfall = [], refusal } = weighEstimate(credits, firstCase, settings.credits);
  return { prices, credits, refusal, warnings: [warning ?? [], shortfall].flat() };
}

/** Whether the budget and the balance let work start. `shortfall` is the warning when it may start but not finish. */
export function weighEstimate(
  credits: Credits,
  firstCase: number | null | undefined,
  { when_short }: CreditSettings,
): { refusal?: string; shortfall?: string } {
  const limit = findLimit(credits);
  if (limit === undefined) return {};
  const expected = priceRequired(credits.estimate);
  const needed = describeShortfall(credits, limit);
  if (typeof firstCase === 'number' ? firstCase > limit.amount : limit.amount === 0) {
    return { refusal: `${needed}, too little for one case` };
  }
  if (expected === null || expected <= limit.amount) return {};
  return when_short === 'refuse'
    ? { refusal: `${needed}, and when_short is refuse` }
    : { shortfall: `${needed}, which is short of the estimate.` };
}

export const refuseToStart = (refusal: string): Reason => ({
  cause: 'no_credits',
  text: `${refusal}, so it did not start.`,
});

export async function estimateRun(
  project: Project,
  context: Pick<RunContext, 'history' | 'signal' | 'env'>,
  { preview = false } = {},
): Promise<{ cases: number; credits: Credits; warnings: string[] }> {
  requireVariables(project.settingsFile, (path) => path[0] === 'credits' || path[1] === 'price' || path[1] === 'name');
  const http = createHttpClient(context.env);
  try {
    const comparison = await loadNextComparison(project, context.history);
    const outlook = { comparison, isRelease: !preview && project.wholeSuite };
    const { credits, warnings, refusal } = await prepareEstimate(project, outlook, context, http);
    const notices = refusal === undefined ? warnings : [...warnings, `${refusal}, so it would not start.`];
    return {
      cases: project.cases.length,
      credits,
      warnings: [...project.warnings, ...notices].map(createMask(project.settingsFile.secrets)),
    };
  } finally {
    await http.close();
  }
}
