import type { GateSettings } from '../config/settings/gate.js';
import { type Attempt, isOutcome, sumLatency } from '../core/attempt.js';
import { describeAmount, rounded, sumAmounts } from '../core/credits.js';
import type { CaseRun, Comparison } from '../core/policy.js';
import { type CaseResult, hasCause, type Measures, type Reason, type Run } from '../core/run.js';
import { countOutcomes, describeShare } from '../core/tally.js';
import type { DecisionInput } from './verdict.js';

/** A change is worth a mention from this ratio, up or down. */
const NOTABLE = 1.25;
/** Standard errors by which a change must stand out from the differences between cases. */
const CLEARLY = 3;
/** Keeps a few cases that happen to agree from looking certain. */
const LEAST_SPREAD = 0.1;
/** Less than this is the network's doing. */
const LEAST_LATENCY_MS = 100;

const sumAnswers = ({ turns }: Attempt): number | null =>
  turns.length === 0 ? null : sumAmounts(turns.map(({ cost }) => cost));
const average = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

export function measureRun(cases: CaseResult[]): Measures {
  const firsts = cases.flatMap(({ attempts }) => attempts.slice(0, 1));
  const costs = firsts.flatMap((attempt) => sumAnswers(attempt) ?? []);
  const latencies = firsts.flatMap((attempt) => sumLatency(attempt) ?? []).sort((a, b) => a - b);
  return {
    first_attempts: countOutcomes(firsts),
    cost: costs.length > 0 ? rounded(average(costs)) : null,
    latency_ms: latencies[Math.floor(latencies.length / 2)] ?? null,
  };
}

const MEASURES = {
  cost_increase: { name: 'Cost', read: sumAnswers, least: 0 },
  latency_increase: { name: 'Latency', read: sumLatency, least: LEAST_LATENCY_MS },
};
type Measure = keyof typeof MEASURES;

interface Shift {
  before: number;
  now: number;
}

/** The means in `release` and now, where the cases agree that they moved. */
function findShift(measure: Measure, cases: CaseRun[], release: Run | undefined): Shift | undefined {
  const { read, least } = MEASURES[measure];
  // A case's own baseline would not do: it follows blocked releases, so running again would clear a rise.
  const earlier = new Map(release?.cases.map((result) => [result.id, result]));
  const pairs = cases.flatMap(({ testCase, attempts }) => {
    const then = earlier.get(testCase.id);
    const before = then?.fingerprint === testCase.fingerprint && isOutcome(then.status) ? read(then.shown) : null;
    const values = attempts.filter(({ status }) => isOutcome(status)).flatMap((attempt) => read(attempt) ?? []);
    return before === null || values.length === 0 ? [] : [{ before, now: average(values) }];
  });
  const logs = pairs.map(({ before, now }) => Math.log((now + least / 100 + 1e-12) / (before + least / 100 + 1e-12)));
  const mean = average(logs);
  const variance =
    logs.reduce((sum, value) => sum + (value - mean) ** 2, LEAST_SPREAD ** 2) / Math.max(1, logs.length - 1);
  const shift = { before: average(pairs.map(({ before }) => before)), now: average(pairs.map(({ now }) => now)) };
  const isClear =
    Math.abs(mean) > CLEARLY * Math.sqrt(variance / logs.length) &&
    Math.sign(mean) === Math.sign(shift.now - shift.before);
  return isClear && Math.abs(shift.now - shift.before) >= least ? shift : undefined;
}

/** A preview answers only for what it adds to a rise that has blocked a live release. */
export function isOverLimit(measure: Measure, cases: CaseRun[], comparison: Comparison, gate: GateSettings): boolean {
  const limit = gate[`max_${measure}`];
  if (limit === undefined) return false;
  return [comparison.baseline, ...comparison.inheritsFrom.filter((release) => hasCause(release, measure))]
    .map((release) => findShift(measure, cases, release))
    .every((shift) => shift !== undefined && shift.now > shift.before * (1 + limit));
}

/** How cost and latency moved since the baseline: reasons where they rose past a limit, and otherwise warnings. */
export function compareMeasures(
  cases: CaseRun[],
  { comparison, unit }: DecisionInput,
  gate: GateSettings,
): { reasons: Reason[]; warnings: string[] } {
  const [reasons, warnings]: [Reason[], string[]] = [[], []];
  for (const cause of Object.keys(MEASURES) as Measure[]) {
    const isCost = cause === 'cost_increase';
    const shift = findShift(cause, cases, comparison.baseline);
    if (!shift || (isCost && comparison.baseline?.credits.unit !== unit)) continue;
    const describe = (value: number): string => (isCost ? describeAmount(value, unit) : `${Math.round(value)} ms`);
    const ratio = shift.now / shift.before;
    const by = Number.isFinite(ratio) ? ` by ${Math.round(Math.abs(ratio - 1) * 100)}%` : '';
    const text = `${MEASURES[cause].name} ${ratio > 1 ? 'rose' : 'fell'}${by}, from ${describe(shift.before)} to ${describe(shift.now)} a case`;
    const limit = gate[`max_${cause}`];
    if (limit !== undefined && isOverLimit(cause, cases, comparison, gate)) {
      reasons.push({ cause, text: `${text}, over the max_${cause} of ${describeShare(limit)}.`, cases: [] });
    } else if (ratio >= NOTABLE || ratio <= 1 / NOTABLE) warnings.push(`${text}.`);
  }
  const isCostUnknown = cases.some(({ attempts }) =>
    attempts.some(({ turns }) => turns.some(({ cost }) => cost === null)),
  );
  if (gate.max_cost_increase !== undefined && isCostUnknown) {
    warnings.push(
      'max_cost_increase cannot be held where the cost of an answer is unknown. Set agent.price or agent.reply.cost.',
    );
  }
  return { reasons, warnings };
}
