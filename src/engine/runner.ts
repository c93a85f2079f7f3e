import { type Attempt, createBareAttempt, type Outcome, type Turn } from '../core/attempt.js';
import type { Assertion } from '../core/case.js';
import type { Question } from '../core/policy.js';
import type { Reason } from '../core/run.js';
import { countRatedAgain } from './estimate.js';
import type { AttemptLog } from './log.js';
import type { Connection, Session } from './session.js';

interface RunnerOptions {
  session: Session;
  target: Connection;
  /** At `agent.baseline_url`. */
  oldTarget?: Connection;
  version: string;
  log: AttemptLog;
}

/** Turns the gate's questions into attempts. */
export class Runner {
  readonly #options: RunnerOptions;
  readonly #attemptNumbers = new Map<string, number>();

  constructor(options: RunnerOptions) {
    this.#options = options;
  }

  /** Why no more attempts are made. */
  get stop(): Reason | undefined {
    return this.#options.session.stop;
  }

  /** Pauses for an outage. False when the run's patience is used up. */
  wait(earlierPauses: number): Promise<boolean> {
    const { http, loop } = this.#options.session;
    return http.patience.wait(earlierPauses, loop.signal);
  }

  /** Makes one attempt and logs it, unless the run has stopped. An answer that is only waiting for the judge is not bought again. */
  async ask({ caseRun: { testCase, baseline, attempts }, ofOldVersion }: Question): Promise<Attempt | undefined> {
    const { session, target, oldTarget, version, log } = this.#options;
    const number = (this.#attemptNumbers.get(testCase.id) ?? attempts.length) + 1;
    this.#attemptNumbers.set(testCase.id, number);
    const ratesAgain = baseline.was === 'passed' && number <= countRatedAgain(session.setup.settings.gate);
    const unrated = log.takeUnrated(testCase.id, ofOldVersion);
    const save = unrated?.save ?? log.begin({ ...testCase, ofOldVersion });
    const attempt = unrated
      ? ((await session.check(testCase, unrated.attempt, { ratesAgain, save })) ?? unrated.attempt)
      : await session.ask(testCase, (ofOldVersion && oldTarget) || target, {
          version: (ofOldVersion && baseline.version) || version,
          attempt: number,
          wasAnswered: baseline.was !== undefined,
          ...{ ratesAgain, save },
        });
    if (attempt) save(attempt);
    return attempt;
  }

  /** Runs one assertion on stored turns. Undefined when the credits do not allow it, or the judge gives no clear outcome. */
  async rate(assertion: Assertion, turns: Turn[]): Promise<Outcome | undefined> {
    const stored = { ...createBareAttempt('not_run'), turns };
    const options = { ratesAgain: true, isOptional: true };
    const [result] = (await this.#options.session.check({ assertions: [assertion] }, stored, options))?.checks ?? [];
    const isClear = assertion.judgeCalls === 0 || (result?.ratings?.failures ?? 0) > 1;
    return result?.status === 'passed' || (result?.status === 'failed' && isClear) ? result.status : undefined;
  }
}
