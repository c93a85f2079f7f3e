import { countCalls, estimateCost, NO_CALLS } from '../budget/estimate.js';
import type { Prices } from '../budget/prices.js';
import type { Credits } from '../core/credits.js';
import type { RunSummary } from '../core/run.js';
import { forecast } from '../gate/forecast.js';
import type { Gate } from '../gate/gate.js';
import { describeDeployment } from './attribution.js';
import { loadGate } from './load-gate.js';
import type { LogEntry } from './log.js';
import { type Project, requireVariables } from './project.js';
import { type SessionContext, type SessionPlan, withSession } from './session.js';

/** What a run is about to buy, beyond the attempts that it resumes. */
export function planRun(gate: Gate, resumed: LogEntry[], runs: RunSummary[], prices: Prices): SessionPlan {
  const plans = forecast(
    gate,
    resumed.filter(({ attempt }) => !attempt.unrated),
  );
  const first = plans.find(({ required }) => required > 0);
  const turns = runs.findLast((run) => run.credits.simulated_turns)?.credits.simulated_turns;
  return {
    size: gate.cases.length,
    first: first ? countCalls(first.testCase) : NO_CALLS,
    estimate: (limit) => estimateCost(plans, prices, { turns, limit }),
  };
}

/** The estimate beside the balance and the budget. It spends nothing. */
export async function estimateRun(
  project: Project,
  context: Omit<SessionContext, 'onProgress'>,
  { preview = false } = {},
): Promise<{ cases: number; credits: Credits; warnings: string[] }> {
  requireVariables(project.settingsFile, (path) => path[1] === 'price' || path[1] === 'name');
  const request = { preview, actor: '' };
  const deployment = describeDeployment(project, request, await context.history.runs(), context.clock.now());
  const { gate, held, runs } = await loadGate({ ...deployment, version: '' }, project, {
    ...context,
    contains: async () => true,
  });
  return withSession(held.project, { ...context, onProgress() {} }, async (session) => {
    const refusal = await session.weigh(planRun(gate, [], runs, session.prices));
    const notices = refusal === undefined ? [] : [`${refusal}, so it would not start.`];
    return {
      cases: gate.cases.length,
      credits: session.plannedCredits,
      warnings: [...project.warnings, ...session.warnings, ...notices].map(session.redaction.mask),
    };
  });
}
