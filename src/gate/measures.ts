import { type Attempt, isOutcome, sumLatency } from '../core/attempt.js';
import { rounded, sumAmounts } from '../core/credits.js';
import { sum } from '../core/lists.js';
import type { Ground, Notice, Shift } from '../core/reasons.js';
import type { CaseResult, Measures, Run } from '../core/run.js';
import { countOutcomes, sizeTally, type Tally } from '../core/tally.js';
import { type Gate, SEVERAL } from './gate.js';
import type { CaseLog } from './log.js';

// What a build can lose without failing a case: it can cost more, take longer, or answer with more server errors.

/** A change is worth a mention from this ratio, up or down. */
const NOTABLE = 1.25;
/** A change must stand out from the differences between cases by this many standard errors, which are never tiny. */
const CLEARLY = { errors: 3, leastSpread: 0.1 };

const sumAnswers = ({ turns }: Attempt): number | null =>
  turns.length === 0 ? null : sumAmounts(turns.map(({ cost }) => cost));
const average = (values: number[]): number => sum(values, Number) / values.length;

/** A change of latency under `least` milliseconds is the network's doing. */
const MEASURES = {
  cost_increase: { read: sumAnswers, least: 0 },
  latency_increase: { read: sumLatency, least: 100 },
};

type Asked = Pick<CaseLog, 'subject' | 'attempts'>;

/** The answered attempts that met no server error, and those that did. */
function countServed(attempts: Attempt[]): Tally {
  const answered = attempts.filter(({ status }) => isOutcome(status));
  const failures = answered.filter(({ server_errors }) => server_errors).length;
  return { passes: answered.length - failures, failures };
}

/** `firsts` holds each case's first attempt. */
export function measureAttempts(firsts: Attempt[]): Measures {
  const costs = firsts.flatMap((attempt) => sumAnswers(attempt) ?? []);
  const latencies = firsts.flatMap((attempt) => sumLatency(attempt) ?? []).sort((a, b) => a - b);
  return {
    first_attempts: countOutcomes(firsts),
    cost: costs.length > 0 ? rounded(average(costs)) : null,
    latency_ms: latencies[Math.floor(latencies.length / 2)] ?? null,
  };
}

export function measureRun(cases: CaseResult[]): Measures {
  const all = cases.flatMap(({ attempts }) => attempts);
  return {
    ...measureAttempts(cases.flatMap(({ attempts }) => attempts.slice(0, 1))),
    served: countServed(all),
    server_errors: sum(all, ({ server_errors = 0 }) => server_errors) || undefined,
    set_aside: sum(cases, ({ set_aside = 0 }) => set_aside) || undefined,
  };
}

/** The means in `release` and now, where the cases agree that they moved. */
function findShift(measure: Shift['measure'], gate: Gate, cases: Asked[], release?: Run): Shift | undefined {
  const { read, least } = MEASURES[measure];
  const { unit } = gate.settings.credits;
  if (!release || (measure === 'cost_increase' && release.credits.unit !== unit)) return undefined;
  const earlier = new Map(release.cases.map((result) => [result.id, result]));
  const pairs = cases.flatMap(({ subject: { testCase }, attempts }) => {
    const then = earlier.get(testCase.id);
    const before = then?.fingerprint === testCase.fingerprint && isOutcome(then.status) ? read(then.shown) : null;
    const values = attempts.filter(({ status }) => isOutcome(status)).flatMap((attempt) => read(attempt) ?? []);
    return before === null || values.length === 0 ? [] : [{ before, now: average(values) }];
  });
  const logs = pairs.map(({ before, now }) => Math.log((now + least / 100 + 1e-12) / (before + least / 100 + 1e-12)));
  const mean = average(logs);
  const variance =
    (sum(logs, (value) => (value - mean) ** 2) + CLEARLY.leastSpread ** 2) / Math.max(1, logs.length - 1);
  const [before, now] = [average(pairs.map((pair) => pair.before)), average(pairs.map((pair) => pair.now))];
  const isClear =
    Math.abs(mean) > CLEARLY.errors * Math.sqrt(variance / logs.length) && Math.sign(mean) === Math.sign(now - before);
  return isClear && Math.abs(now - before) >= least ? { measure, unit, before, now } : undefined;
}

/** The baseline, and the live releases that this has blocked: a preview answers only for what it adds to those. */
const listStandards = (
  { comparison: { baseline, inheritsFrom } }: Gate,
  cause: Ground['cause'],
): (Run | undefined)[] => [
  baseline,
  ...inheritsFrom.map(({ run }) => run).filter(({ reasons }) => reasons.some((reason) => reason.cause === cause)),
];

export function isOverLimit(measure: Shift['measure'], gate: Gate, cases: Asked[]): boolean {
  const limit = gate.settings.gate[`max_${measure}`];
  return (
    limit !== undefined &&
    listStandards(gate, measure)
      .map((release) => findShift(measure, gate, cases, release))
      .every((shift) => shift !== undefined && shift.now > shift.before * (1 + limit))
  );
}

/**
 * Whether more attempts meet a server error than in the baseline. An outage passes, so a rise has to last for several
 * rounds, and the first of them is no evidence.
 */
export function assessErrors(gate: Gate, cases: Asked[]): { isOpen: boolean; ground?: Ground } {
  const attempts = cases.flatMap((one) => one.attempts);
  const now = countServed(attempts);
  const before = listStandards(gate, 'error_increase').at(-1)?.measures?.served;
  if (!before || now.failures < 2) return { isOpen: false };
  const usual = (before.failures + 1) / (sizeTally(before) + 2);
  // The alternative: a further third of the attempts meet an error.
  const weigh = ({ passes, failures }: Tally): number =>
    Math.exp(failures * Math.log((usual + (1 - usual) / 3) / usual) + passes * Math.log(2 / 3));
  const rounds = new Map<number, Attempt[]>();
  for (const attempt of attempts) {
    const round = attempt.asked?.round ?? 0;
    rounds
      .set(round, rounds.get(round) ?? [])
      .get(round)
      ?.push(attempt);
  }
  let row: Attempt[][] = [];
  for (const [, round] of [...rounds].sort(([a], [b]) => a - b)) {
    row = countServed(round).failures > 0 ? [...row, round] : [];
    if (row.length >= SEVERAL && weigh(countServed(row.slice(1).flat())) >= SEVERAL / gate.settings.gate.false_blocks)
      return { isOpen: false, ground: { cause: 'error_increase', cases: [], before, now } };
  }
  return { isOpen: row.length > 0 && row.length < 2 * SEVERAL && weigh(countServed(row.flat())) > 1 };
}

/** How the measures moved since the baseline: grounds where they rose past a limit, and otherwise notices. */
export function compareMeasures(gate: Gate, cases: Asked[]): { grounds: Ground[]; notices: Notice[] } {
  const [grounds, notices]: [Ground[], Notice[]] = [[assessErrors(gate, cases).ground ?? []].flat(), []];
  for (const cause of Object.keys(MEASURES) as Shift['measure'][]) {
    const [shift, limit] = [
      findShift(cause, gate, cases, gate.comparison.baseline),
      gate.settings.gate[`max_${cause}`],
    ];
    if (!shift) continue;
    if (limit !== undefined && isOverLimit(cause, gate, cases)) grounds.push({ cause, cases: [], shift, limit });
    else if (shift.now >= shift.before * NOTABLE || shift.before >= shift.now * NOTABLE)
      notices.push({ kind: 'shift', shift });
  }
  const isCostUnknown = ({ attempts }: Asked): boolean =>
    attempts.some(({ turns }) => turns.some(({ cost }) => cost === null));
  if (gate.settings.gate.max_cost_increase !== undefined && cases.some(isCostUnknown))
    notices.push({ kind: 'cost_unknown' });
  return { grounds, notices };
}
