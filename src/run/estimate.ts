import { readBalance } from '../agents/balance.js';
import type { Plan } from '../budget/estimate.js';
import {
  countCalls,
  describeShortfall,
  estimateCost,
  findLimit,
  priceCalls,
  priceRequired,
} from '../budget/estimate.js';
import type { Prices } from '../budget/prices.js';
import { countOnOldVersion, countWarmUp, limitAttempts } from '../gate/assessment.js';
import { startCaseRuns } from '../gate/baseline.js';
import type { Case } from '../model/case.js';
import { isScorable } from '../model/case.js';
import type { Credits } from '../model/credits.js';
import { rounded } from '../model/credits.js';
import type { CaseRun, Comparison } from '../model/policy.js';
import type { CreditSettings } from '../model/settings/credits.js';
import type { GateSettings } from '../model/settings/gate.js';
import { createMask } from '../model/text/secrets.js';
import { createHttpClient, type HttpClient } from '../net/client.js';
import { loadNextComparison } from './comparison.js';
import { findPrices } from './prices.js';
import { type Project, requireVariables } from './project.js';
import type { RunContext } from './request.js';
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

/** What a run is compared with, and whether it is a whole release. */
interface Outlook {
  comparison: Comparison;
  isRelease: boolean;
}

function planAttempts(project: Project, { comparison, isRelease }: Outlook): (testCase: Case) => Plan {
  const { cases, settings } = project;
  const ofStoredAnswer = hasJudgeChanged(project, comparison.baseline) ? MOST_RATINGS : 0;
  const { gate, agent } = settings;
  // A new case is expected to pass, and one that has only failed to fail again.
  const mayPass = ({ baseline }: CaseRun): boolean => baseline.was !== 'failed' || baseline.record.passes > 0;
  const warmUps = new Map(
    (isRelease ? startCaseRuns(cases, comparison) : [])
      .filter((caseRun) => isScorable(caseRun.testCase) && mayPass(caseRun))
      .map((caseRun) => [caseRun.testCase, countWarmUp(caseRun, caseRun.testCase.repeat, gate)]),
  );
  return (testCase) => ({
    required: testCase.repeat,
    warmUp: warmUps.get(testCase) ?? 0,
    most: limitAttempts(testCase, gate) + (agent.baseline_url === undefined ? 0 : countOnOldVersion(testCase, gate)),
    furtherRatings:
      (MOST_RATINGS - 1) * Math.min(countRatedAgain(gate), limitAttempts(testCase, gate)) + ofStoredAnswer,
  });
}

/** The estimate beside the balance and the budget. It spends nothing. */
export async function prepareEstimate(
  project: Project,
  outlook: Outlook,
  context: Pick<RunContext, 'history' | 'signal'>,
  http: HttpClient,
): Promise<RunEstimate> {
  const { settings, cases } = project;
  const runs = await context.history.runs();
  const [prices, { balance, warning }] = await Promise.all([
    findPrices(settings, runs),
    readBalance(settings.credits, http, context.signal),
  ]);
  const learntTurns = runs.findLast((run) => run.credits.simulated_turns)?.credits.simulated_turns;
  const estimate = estimateCost(cases, prices, planAttempts(project, outlook), learntTurns);
  const credits: Credits = {
    unit: settings.credits.unit,
    estimate,
    balance,
    budget: settings.credits.budget ?? null,
    spent: 0,
  };
  fitWarmUp(credits);
  const firstCase = cases[0] && priceCalls(countCalls(cases[0]), (kind) => prices[kind].expected);
  const { shortfall = [], refusal } = weighEstimate(credits, firstCase, settings.credits);
  return { prices, credits, refusal, warnings: [warning ?? [], shortfall].flat() };
}

/** The warm-up gets only what is spare. */
function fitWarmUp(credits: Credits): void {
  const { estimate } = credits;
  const [required, limit] = [priceRequired(estimate), findLimit(credits)];
  if (required === null || !limit || !estimate.warm_up) return;
  estimate.warm_up = Math.min(estimate.warm_up, Math.max(0, rounded(limit.amount - required))) || undefined;
  estimate.expected = rounded(required + (estimate.warm_up ?? 0));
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
