import type { Reason } from '../core/run.js';
import { counted } from '../text/words.js';
import type { Calibration, CheckAccuracy, Interval, RatedRow, RowFinding } from './calibration.js';

const Z_95 = 1.959964;

/** Wilson's score interval, which unlike the normal one holds for few rows and for rates near 0 or 1. */
export function computeWilsonInterval(hits: number, total: number): Interval | null {
  if (total === 0) return null;
  const centre = hits + Z_95 ** 2 / 2;
  const margin = Z_95 * Math.sqrt((hits * (total - hits)) / total + Z_95 ** 2 / 4);
  const scale = total + Z_95 ** 2;
  return [hits === 0 ? 0 : (centre - margin) / scale, hits === total ? 1 : (centre + margin) / scale];
}

/** Cohen's kappa. Null when the people and the judge both gave one and the same label throughout. */
function computeKappa(good: number, passed: number, bad: number, caught: number): number | null {
  const total = good + bad;
  const judgePasses = passed + bad - caught;
  const byChance = good * judgePasses + bad * (total - judgePasses);
  return divide(total * (passed + caught) - byChance, total ** 2 - byChance);
}

const divide = (part: number, whole: number): number | null => (whole === 0 ? null : part / whole);
const listOutcomes = ({ ratings }: RatedRow): RatedRow['ratings'] => ratings.filter(({ status }) => status !== 'error');
const isGood = ({ label }: RatedRow): boolean => label === 'met';

/** By its first outcome alone, since repeats of a row are not more rows. */
const agrees = (row: RatedRow): boolean => listOutcomes(row)[0]?.status === (isGood(row) ? 'passed' : 'failed');

function measureCheck(name: string, rows: RatedRow[]): CheckAccuracy {
  const rated = rows.filter((row) => listOutcomes(row).length > 0);
  const [good, bad] = [rated.filter(isGood), rated.filter((row) => !isGood(row))];
  const [passed, caught] = [good.filter(agrees).length, bad.filter(agrees).length];
  const repeated = rated.map(listOutcomes).filter((outcomes) => outcomes.length > 1);
  const flipped = repeated.filter((outcomes) => new Set(outcomes.map(({ status }) => status)).size > 1).length;
  const not_run = rows.filter(({ ratings }) => ratings.length === 0).length;
  return {
    name,
    bad_answers: bad.length,
    bad_answers_caught: caught,
    true_negative_rate: divide(caught, bad.length),
    true_negative_interval: computeWilsonInterval(caught, bad.length),
    good_answers: good.length,
    good_answers_passed: passed,
    true_positive_rate: divide(passed, good.length),
    true_positive_interval: computeWilsonInterval(passed, good.length),
    kappa: computeKappa(good.length, passed, bad.length, caught),
    repeated: repeated.length,
    flipped,
    flip_rate: divide(flipped, repeated.length),
    errors: rows.length - rated.length - not_run,
    not_run,
  };
}

function findShortfalls(checks: CheckAccuracy[], min: number): string[] {
  const minimum = `below the minimum of ${Number((min * 100).toFixed(4))}%`;
  return checks.flatMap((check) =>
    [
      [check.true_negative_rate, `caught ${check.bad_answers_caught} of ${counted(check.bad_answers, 'bad answer')}`],
      [
        check.true_positive_rate,
        `passed ${check.good_answers_passed} of ${counted(check.good_answers, 'good answer')}`,
      ],
    ].flatMap(([rate, did]) => (typeof rate === 'number' && rate < min ? `${check.name} ${did}, ${minimum}.` : [])),
  );
}

/** Holds the judge's ratings against the labels. `stop` is what ended the rating early. */
export function decideCalibration(
  rows: RatedRow[],
  { min = 0, stop }: { min?: number; stop?: Reason },
): Pick<Calibration, 'verdict' | 'reasons' | 'checks' | 'disagreements' | 'errors'> {
  const checks = [...new Set(rows.map(({ check }) => check))].map((name) =>
    measureCheck(
      name,
      rows.filter(({ check }) => check === name),
    ),
  );
  const disagreements: RowFinding[] = [];
  const errors: RowFinding[] = [];
  for (const row of rows) {
    const { ratings, ...place } = row;
    const [outcome] = listOutcomes(row);
    if (outcome && !agrees(row)) disagreements.push({ ...place, ...outcome });
    if (!outcome && ratings[0]) errors.push({ ...place, ...ratings[0] });
  }
  const measured = { checks, disagreements, errors };
  if (stop)
    return { verdict: stop.cause === 'no_credits' ? 'no_credits' : 'incomplete', reasons: [stop.text], ...measured };

  const shortfalls = findShortfalls(checks, min);
  const gaps = errors.length > 0 ? [`The judge gave no rating for ${counted(errors.length, 'answer')}.`] : [];
  const verdict = shortfalls.length > 0 ? 'blocked' : gaps.length > 0 ? 'incomplete' : 'passed';
  return { verdict, reasons: [...shortfalls, ...gaps], ...measured };
}
