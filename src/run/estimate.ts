import { readBalance } from '../agents/balance.js';
import { countCalls, describeShortfall, estimateCost, findLimit, priceCalls } from '../budget/estimate.js';
import type { Prices } from '../budget/prices.js';
import { limitAttempts } from '../gate/confirming.js';
import type { Credits } from '../model/credits.js';
import type { CreditSettings } from '../model/settings/credits.js';
import { createMask } from '../model/text/secrets.js';
import { createHttpClient, type HttpClient } from '../net/client.js';
import { findPrices } from './prices.js';
import { type Project, requireVariables } from './project.js';
import type { RunContext } from './request.js';

export interface RunEstimate {
  prices: Prices;
  credits: Credits;
  warnings: string[];
  /** Why the run may not start, as the first half of a sentence. */
  refusal?: string;
}

/** The estimate beside the balance and the budget. It spends nothing. */
export async function prepareEstimate(
  project: Project,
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
  const estimate = estimateCost(cases, prices, (one) => limitAttempts(one, settings.gate), learntTurns);
  const credits: Credits = {
    unit: settings.credits.unit,
    estimate,
    balance,
    budget: settings.credits.budget ?? null,
    spent: 0,
  };
  const firstCase = cases[0] && priceCalls(countCalls(cases[0]), (kind) => prices[kind].expected);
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
  const { expected } = credits.estimate;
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
): Promise<{ cases: number; credits: Credits; warnings: string[] }> {
  requireVariables(project.settingsFile, (path) => path[0] === 'credits' || path[1] === 'price' || path[1] === 'name');
  const http = createHttpClient(context.env);
  try {
    const { credits, warnings, refusal } = await prepareEstimate(project, context, http);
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
