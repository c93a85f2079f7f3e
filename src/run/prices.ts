import { callsFor } from '../credits/estimate.js';
import { type CallKind, type Prices, pricingFor } from '../credits/price.js';
import type { RunSummary } from '../gate/record.js';
import type { Problem } from '../input/problem.js';
import { abilitiesOf } from '../protocols/connect.js';
import type { Project } from './project.js';

/** What the project's calls cost, learning from the last run where prices vary. */
export async function pricesFor({ settings }: Project, runs: RunSummary[]): Promise<Prices> {
  const { agent, judge, credits } = settings;
  const learnt = (kind: CallKind): number | undefined =>
    runs.findLast((run) => run.credits.unit === credits.unit && run.credits.per_call?.[kind] !== undefined)?.credits
      .per_call?.[kind];
  const abilities = abilitiesOf(agent);
  const answer = await pricingFor('answer', credits.unit, {
    ...agent,
    mapsCost: agent.reply.cost !== undefined,
    mayReportCost: abilities.cost,
    reportsUsage: abilities.usage,
    learnt: learnt('answer'),
  });
  const rating = judge
    ? await pricingFor('rating', credits.unit, {
        ...judge,
        mapsCost: false,
        mayReportCost: true,
        reportsUsage: true,
        learnt: learnt('rating'),
      })
    : { isFixed: false, expected: null, costOf: () => null };
  return { answer, rating };
}

export async function budgetProblems(project: Project): Promise<Problem[]> {
  const { settings, settingsFile, planned } = project;
  if (settings.credits.budget === undefined) return [];
  const { answer, rating } = await pricesFor(project, []);
  const isAnswerPriced =
    answer.expected !== null || (settings.credits.unit === 'usd' && settings.agent.reply.cost !== undefined);
  const isRatingPriced = rating.expected !== null || planned.every((one) => callsFor(one).rating === 0);
  // Until its variable is set, nobody can tell whether a model is in the price table.
  const isUndecided = (service: string): boolean =>
    settingsFile.unset.some(({ path }) => path[0] === service && path[1] === 'model');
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
    ...(isRatingPriced ? [] : unenforceable('judge', 'Its model is not in the price table: set judge.price.')),
  ];
}
