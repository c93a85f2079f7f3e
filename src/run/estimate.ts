import { readBalance } from '../credits/balance.js';
import { callsFor, costOfCalls, describeShortfall, estimateOf, limitOf } from '../credits/estimate.js';
import type { Prices } from '../credits/price.js';
import type { Credits } from '../gate/record.js';
import { createHttpClient, type HttpClient } from '../http/client.js';
import { createMask } from '../text/secrets.js';
import { pricesFor } from './prices.js';
import { type Project, requireVariables } from './project.js';
import type { World } from './request.js';
import { maxAttemptsFor } from './trials.js';

export interface Quote {
  prices: Prices;
  credits: Credits;
  warnings: string[];
  /** Why the run may not start, as the first half of a sentence. */
  refusal?: string;
}

/** The estimate beside the balance and the budget. It spends nothing. */
export async function quoteRun(
  project: Project,
  world: Pick<World, 'history' | 'signal'>,
  http: HttpClient,
): Promise<Quote> {
  const { settings, planned } = project;
  const [prices, { balance, warning }] = await Promise.all([
    world.history.runs().then((runs) => pricesFor(project, runs)),
    readBalance(settings.credits, http, world.signal),
  ]);
  const estimate = estimateOf(planned, prices, (one) => maxAttemptsFor(one, settings));
  const credits: Credits = {
    unit: settings.credits.unit,
    estimate,
    balance,
    budget: settings.credits.budget ?? null,
    spent: 0,
  };
  const quote = { prices, credits, warnings: warning === undefined ? [] : [warning] };

  const limit = limitOf(credits);
  if (limit === undefined) return quote;
  const shortfall = describeShortfall(credits, limit);
  const firstCase = planned[0] && costOfCalls(callsFor(planned[0]), (kind) => prices[kind].expected);
  if (typeof firstCase === 'number' ? firstCase > limit.amount : limit.amount === 0) {
    return { ...quote, refusal: `${shortfall}, too little for one case` };
  }
  if (estimate.expected === null || estimate.expected <= limit.amount) return quote;
  return settings.credits.when_short === 'refuse'
    ? { ...quote, refusal: `${shortfall}, and when_short is refuse` }
    : { ...quote, warnings: [...quote.warnings, `${shortfall}, which is short of the estimate.`] };
}

export async function estimateRun(
  project: Project,
  world: Pick<World, 'history' | 'signal' | 'env'>,
): Promise<{ cases: number; credits: Credits; warnings: string[] }> {
  requireVariables(project.settingsFile, (path) => path[0] === 'credits' || path[1] === 'price' || path[1] === 'name');
  const http = createHttpClient(world.env);
  try {
    const { credits, warnings, refusal } = await quoteRun(project, world, http);
    const notices = refusal === undefined ? warnings : [...warnings, `${refusal}, so it would not start.`];
    return {
      cases: project.planned.length,
      credits,
      warnings: [...project.warnings, ...notices].map(createMask(project.settingsFile.secrets)),
    };
  } finally {
    await http.close();
  }
}
