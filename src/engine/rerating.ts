import type { Attempt, Outcome, Turn } from '../core/attempt.js';
import type { Assertion } from '../core/case.js';
import type { CaseRun } from '../core/policy.js';
import { counted } from '../text/words.js';
import { runInWorkers } from './paid-loop.js';
import type { Runner } from './runner.js';

const CASES_NAMED = 5;

/** The assertions that failed an attempt, if each of them asks the judge. Results are in the order of the assertions. */
function listJudgedFailures({ checks }: Attempt, assertions: Assertion[]): Assertion[] {
  const failed = checks.flatMap(({ name, status }, index) => (status === 'failed' ? [{ name, index }] : []));
  const isJudged = ({ name, index }: (typeof failed)[number]): boolean =>
    assertions[index]?.name === name && assertions[index].judgeCalls > 0;
  return failed.every(isJudged) ? failed.map(({ index }) => assertions[index] as Assertion) : [];
}

/** None where the history keeps no answers, or where the checks were filled from that attempt's own `setup`. */
function findStoredTurns({ testCase, baseline: { shown, answers } }: CaseRun): Turn[] | undefined {
  return answers && shown?.status === 'passed' && !testCase.template ? shown.turns : undefined;
}

function nameCases(cases: Set<CaseRun>): string {
  const ids = [...cases].map(({ testCase }) => testCase.id).sort();
  return `${counted(ids.length, 'case')} (${ids.slice(0, CASES_NAMED).join(', ')}${ids.length > CASES_NAMED ? ', …' : ''})`;
}

/** After a change of judge, a case that the new judge fails has regressed only if it passes the baseline's answer. */
export class Rerating {
  readonly #cases: CaseRun[];
  readonly #runner: Runner;
  readonly #concurrency: number;
  /** Each stored answer is rated once for each assertion. Undefined when that could not be done. */
  readonly #ratings = new Map<CaseRun, Map<Assertion, Outcome | undefined>>();
  readonly #excused = new Set<CaseRun>();

  constructor(cases: CaseRun[], runner: Runner, concurrency: number) {
    this.#cases = cases;
    this.#runner = runner;
    this.#concurrency = concurrency;
  }

  /** Looks at the failures so far, and corrects the baseline of each case whose stored answer fails in the same way. */
  readonly correctBaselines = (): Promise<void> =>
    runInWorkers(this.#cases, this.#concurrency, async (caseRun) => {
      const { baseline, attempts, testCase } = caseRun;
      if (baseline.was !== 'passed' || baseline.edited) return;
      for (const attempt of attempts) {
        if (!(await this.#failsAll(caseRun, listJudgedFailures(attempt, testCase.assertions)))) continue;
        // Its record is the old judge's.
        const record = { passes: 0, failures: 1 };
        caseRun.baseline = { ...baseline, was: 'failed', record, passHistory: '', doubt: undefined, block: undefined };
        this.#excused.add(caseRun);
        return;
      }
    });

  get warnings(): string[] {
    const unrated = new Set(
      [...this.#ratings].flatMap(([caseRun, ratings]) => ([...ratings.values()].includes(undefined) ? [caseRun] : [])),
    );
    return [
      this.#excused.size > 0 &&
        `The judge has changed, and now also fails the baseline's stored answers in ${nameCases(this.#excused)}. They count as failing before, not as regressions.`,
      unrated.size > 0 &&
        `The judge has changed, and the baseline's answers in ${nameCases(unrated)} could not be rated again, so the cause of their failures may be the judge.`,
    ].filter((warning) => warning !== false);
  }

  async #failsAll(caseRun: CaseRun, assertions: Assertion[]): Promise<boolean> {
    const ratings = this.#ratings.get(caseRun) ?? new Map<Assertion, Outcome | undefined>();
    this.#ratings.set(caseRun, ratings);
    const turns = findStoredTurns(caseRun);
    for (const assertion of assertions) {
      if (!ratings.has(assertion)) ratings.set(assertion, turns && (await this.#runner.rate(assertion, turns)));
      if (ratings.get(assertion) !== 'failed') return false;
    }
    return assertions.length > 0;
  }
}
