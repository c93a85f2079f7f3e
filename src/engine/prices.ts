import { countCalls } from '../budget/estimate.js';
import { type CallKind, findPricing, type Prices, type Pricing } from '../budget/prices.js';
import type { ModelSettings } from '../config/settings/models.js';
import { findEmbeddings, findSimulator } from '../config/settings/models.js';
import type { Settings, SettingsFile } from '../config/settings/settings.js';
import type { Case } from '../core/case.js';
import type { Problem } from '../core/errors.js';
import type { RunSummary } from '../core/run.js';
import { findAbilities } from '../targets/connect.js';

/** What a run's calls cost, learning from the last run where prices vary. */
export async function findPrices(settings: Settings, runs: RunSummary[]): Promise<Prices> {
  const { agent, judge, credits } = settings;
  const learnt = (kind: 'answer' | 'rating' | 'simulation'): number | undefined =>
    runs.findLast((run) => run.credits.unit === credits.unit && run.credits.per_call?.[kind] !== undefined)?.credits
      .per_call?.[kind];
  const abilities = findAbilities(agent);
  const answer = await findPricing('answer', credits.unit, {
    ...agent,
    mapsCost: agent.reply.cost !== undefined,
    mayReportCost: abilities.cost,
    reportsUsage: abilities.usage,
    learnt: learnt('answer'),
  });
  const priceModel = async (kind: CallKind, model: ModelSettings | undefined, last?: number): Promise<Pricing> =>
    model
      ? findPricing(kind, credits.unit, {
          ...model,
          mapsCost: false,
          mayReportCost: true,
          reportsUsage: true,
          learnt: last,
        })
      : { isFixed: false, expected: null, price: () => null };
  return {
    answer,
    judge: await priceModel('judge', judge, learnt('rating')),
    simulator: await priceModel('simulator', findSimulator(settings), learnt('simulation')),
    embedding: await priceModel('embedding', findEmbeddings(settings)),
  };
}

export async function findBudgetProblems(
  settings: Settings,
  settingsFile: SettingsFile,
  cases: Case[],
): Promise<Problem[]> {
  if (settings.credits.budget === undefined) return [];
  const { answer, judge, simulator } = await findPrices(settings, []);
  const isAnswerPriced =
    answer.expected !== null || (settings.credits.unit === 'usd' && settings.agent.reply.cost !== undefined);
  const isJudgePriced = judge.expected !== null || cases.every((one) => countCalls(one).judge === 0);
  const isSimulatorPriced = simulator.expected !== null || cases.every((one) => !one.simulated_user);
  const simulatorSection = settings.simulator ? 'simulator' : 'judge';
  // Until its variable is set, nobody can tell whether a model is in the price table.
  const isUndecided = (service: string): boolean =>
    settingsFile.unset.some(
      ({ path }) => path[0] === (service === 'simulator' ? simulatorSection : service) && path[1] === 'model',
    );
  const unenforceable = (service: string, fix: string): Problem[] =>
    isUndecided(service)
      ? []
      : [
          settingsFile.problemAt(
            ['credits', 'budget'],
            `The budget cannot be enforced, because the cost of a call to the ${service} is unknown. ${fix}`,
          ),
        ];
  return [
    ...(isAnswerPriced
      ? []
      : unenforceable(
          'agent',
          'Set agent.price.per_call, or agent.reply.cost with credits.unit: usd, or token prices for an agent that reports its tokens.',
        )),
    ...(isJudgePriced ? [] : unenforceable('judge', 'Its model is not in the price table: set judge.price.')),
    ...(isSimulatorPriced
      ? []
      : unenforceable('simulator', `Its model is not in the price table: set ${simulatorSection}.price.`)),
  ];
}
