import { runAssertion } from '../checks/assertion.js';
import type { CheckServices, Finding, Setup } from '../checks/check.js';
import type { Settings } from '../config/settings/settings.js';
import type { Attempt, CaseStatus, CheckResult, CheckStatus, Turn, Unrated } from '../core/attempt.js';
import type { Assertion } from '../core/case.js';
import { isJudged } from '../core/case.js';
import type { Meter } from '../core/credits.js';
import { Fault } from '../core/errors.js';
import type { Judge, Judgement } from '../core/judge.js';
import { addTallies, countOutcomes } from '../core/tally.js';
import { needsAnotherRating } from '../gate/ratings.js';
import type { Rerating } from '../gate/types.js';
import { isBlank } from '../text/matching.js';
import type { Redaction } from './redaction.js';

export interface CheckingOptions extends Pick<CheckServices, 'prior' | 'code'> {
  setup: Setup<Settings>;
  redaction: Redaction;
  judge?: Judge;
  meter: Meter;
  signal: AbortSignal;
  ratesAgain?: Rerating;
  /** Replaces a finding before it counts. */
  adjust?(assertion: Assertion, finding: Finding): Finding;
}

/** The checking of one conversation. What it has found can be stored at any moment, and a later run can go on from that. */
export class Checking {
  /** The first fault of the judge or of the team's code. */
  fault: Fault | undefined;
  readonly #assertions: Assertion[];
  readonly #options: CheckingOptions;
  readonly #results = new Map<string, CheckResult>();
  readonly #judgements: Unrated['judgements'] = {};
  /** How many of an assertion's judgements have been used. Stored ones are used before new ones are bought. */
  readonly #used = new Map<string, number>();
  #allowsEmptyAnswer = false;

  constructor(assertions: Assertion[], options: CheckingOptions, earlier?: Attempt) {
    this.#assertions = assertions;
    this.#options = options;
    if (!earlier?.unrated) return;
    const judged = new Set(assertions.filter(isJudged).map(({ id }) => id));
    for (const result of earlier.checks) if (!judged.has(result.id)) this.#results.set(result.id, result);
    this.#judgements = structuredClone(earlier.unrated.judgements);
    this.#allowsEmptyAnswer = earlier.unrated.allows_empty_answer === true;
  }

  /** Runs the assertions that cost nothing and have no result yet. */
  async runFree(turns: Turn[]): Promise<void> {
    for (const assertion of this.#assertions) {
      if (!isJudged(assertion) && !this.#results.has(assertion.id)) await this.#run(assertion, turns);
    }
  }

  /** Runs the others. `save` is called before each call to the judge, so that nothing paid for is only in memory. */
  async runJudged(turns: Turn[], save?: () => void): Promise<void> {
    const judged = this.#assertions.filter(isJudged);
    for (const assertion of judged) await this.#run(assertion, turns, save);
    const { ratesAgain } = this.#options;
    const own = this.#assertions.filter(({ isReplaced }) => !isReplaced);
    const listWith = (status: CheckStatus): Assertion[] =>
      own.filter(({ id }) => this.#results.get(id)?.status === status);
    const [failed, passed] = [listWith('failed'), listWith('passed')];
    // No rating can save an answer that another check fails.
    if (!ratesAgain || this.fault || !failed.every(({ id }) => this.#used.has(id))) return;
    for (const assertion of [
      ...failed,
      ...(ratesAgain === 'all' ? passed.filter(({ id }) => this.#used.has(id)) : []),
    ]) {
      if ((await this.#rateAgain(assertion, turns, save)) === 'failed') break;
    }
  }

  /** What blocks on sight counts in any part of a conversation, also one that broke off. */
  async runBlocking(turns: Turn[]): Promise<void> {
    for (const assertion of this.#assertions) {
      if (!assertion.blocksOnSight || this.#results.get(assertion.id)?.status === 'failed') continue;
      const finding = await this.#find(assertion, turns);
      if (finding.status === 'failed') this.#keep(assertion, finding);
    }
  }

  /** Adds a failure that no assertion stands for. */
  fail(name: string, reason: string): void {
    this.#results.set(name, { id: name, name, status: 'failed', reason });
  }

  /** What a later run needs in order to finish the judged assertions. */
  get unrated(): Unrated {
    return { judgements: this.#judgements, allows_empty_answer: this.#allowsEmptyAnswer || undefined };
  }

  /** `fault` is what ended the conversation or the checking, if anything did. */
  conclude(
    turns: Turn[],
    fault = this.fault,
  ): Pick<Attempt, 'status' | 'reason' | 'checks' | 'replaced_checks' | 'called_forbidden_tool'> {
    const position = ({ id }: CheckResult): number => this.#assertions.findIndex((one) => one.id === id);
    const results = [...this.#results.values()].sort((a, b) => position(a) - position(b));
    const isReplaced = (result: CheckResult): boolean => this.#assertions[position(result)]?.isReplaced === true;
    const checks = results.filter((result) => !isReplaced(result));
    const replaced = results.filter((result) => result.status === 'failed' && isReplaced(result));
    const has = (status: CheckStatus, key: 'scores' | 'blocksOnSight'): boolean =>
      this.#assertions.some((one) => one[key] && this.#results.get(one.id)?.status === status);
    const isSilent = !this.#allowsEmptyAnswer && turns.every(isEmpty);
    const status = decideStatus(checks, fault, has('passed', 'scores'), isSilent);
    return {
      status,
      reason: explainStatus(status, checks),
      checks,
      replaced_checks: replaced.length > 0 ? replaced : undefined,
      called_forbidden_tool: has('failed', 'blocksOnSight') || undefined,
    };
  }

  async #run(assertion: Assertion, turns: Turn[], save?: () => void): Promise<void> {
    try {
      this.#keep(assertion, await this.#find(assertion, turns, save));
    } catch (fault) {
      if (!(fault instanceof Fault)) throw fault;
      this.fault ??= fault;
      this.#keep(assertion, { status: 'error', reason: this.#options.redaction.fault(fault) });
    }
  }

  /** The outcome that most ratings give stands. Where no further rating can be had, those so far decide. */
  async #rateAgain(assertion: Assertion, turns: Turn[], save?: () => void): Promise<CheckStatus> {
    const getResult = (): CheckResult => this.#results.get(assertion.id) as CheckResult;
    let ratings = countOutcomes([getResult() as Pick<Attempt, 'status'>]);
    try {
      for (let isRated = true; isRated && needsAnotherRating(ratings); ) {
        this.#options.meter.extend(assertion.judgeCalls);
        const finding = await this.#find(assertion, turns, save);
        isRated = finding.status === 'passed' || finding.status === 'failed';
        ratings = addTallies(ratings, countOutcomes([finding as Pick<Attempt, 'status'>]));
        const lead = ratings.passes - ratings.failures;
        const majority = lead > 0 ? 'passed' : 'failed';
        if (lead !== 0 && finding.status === majority && getResult().status !== majority)
          this.#keep(assertion, finding);
        getResult().ratings = ratings;
      }
    } catch (fault) {
      if (!(fault instanceof Fault)) throw fault;
    }
    return getResult().status;
  }

  async #find(assertion: Assertion, turns: Turn[], save?: () => void): Promise<Finding> {
    const { setup, redaction, judge, meter, signal, prior, code, adjust } = this.#options;
    const rate: CheckServices['judge'] = async (request) => {
      const { id } = assertion;
      const used = this.#used.get(id) ?? 0;
      const known = this.#judgements[id] ?? [];
      if (used === known.length) {
        if (judge === undefined) throw new Error('A check asked for a judge call that it had not declared.');
        // After one fault the case cannot pass, so its other judge calls are not bought.
        if (this.fault) throw this.fault;
        save?.();
        const { rating, reason } = await judge.rate(redaction.judgeRequest(request), { meter, signal });
        this.#judgements[id] = [...known, { rating, reason: redaction.mask(reason) }];
      }
      this.#used.set(id, used + 1);
      return this.#judgements[id]?.[used] as Judgement;
    };
    const finding = await runAssertion(assertion, turns, setup, { mask: redaction.mask, prior, code, judge: rate });
    return adjust?.(assertion, finding) ?? finding;
  }

  #keep({ id, name, turn, isInConversation }: Assertion, finding: Finding): void {
    this.#allowsEmptyAnswer ||= finding.excusesSilence === true;
    this.#results.set(id, {
      id,
      name,
      turn: isInConversation ? (turn ?? finding.turn) : undefined,
      status: finding.status,
      reason: this.#options.redaction.reason(finding.reason, finding.quote),
    });
  }
}

function decideStatus(checks: CheckResult[], fault: Fault | undefined, scores: boolean, isSilent: boolean): CaseStatus {
  if (checks.some(({ status }) => status === 'failed')) return 'failed';
  if (fault?.kind === 'no_credit' || fault?.kind === 'cancelled') return 'not_run';
  if (fault || checks.some(({ status }) => status === 'error')) return 'error';
  if (!scores) return 'unscored';
  return isSilent ? 'failed' : 'passed';
}

/** An empty reply is quick, cheap and calls nothing forbidden, and is still no pass. */
const isEmpty = ({ actual_output, tools_called, retrieval_context }: Turn): boolean =>
  isBlank(actual_output) && !tools_called?.length && !retrieval_context?.length;

function explainStatus(status: CaseStatus, results: CheckResult[]): string | undefined {
  if (status === 'passed') return undefined;
  const relevant = results.filter((result) => result.status === (status === 'unscored' ? 'not_applicable' : status));
  if (relevant.length === 0 && status === 'failed') return 'expected an answer or a tool call, but the reply is empty';
  if (relevant.length === 0) return 'The case has no check. Add one, such as must_contain, expected_output or rubric.';
  return relevant.map(({ turn, reason }) => (turn === undefined ? reason : `Turn ${turn}: ${reason}`)).join(' · ');
}
