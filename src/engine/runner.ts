import { setMaxListeners } from 'node:events';
import { countCalls, findLimit, NO_CALLS } from '../budget/estimate.js';
import { Ledger, Shortfall } from '../budget/ledger.js';
import type { runAssertion } from '../checks/assertion.js';
import type { Settings } from '../config/settings/settings.js';
import type { Agent, Judge } from '../core/agent.js';
import type { Attempt, Outcome, Turn } from '../core/attempt.js';
import type { Assertion, Case } from '../core/case.js';
import { type Credits, describeAmount, rounded } from '../core/credits.js';
import type { Question } from '../core/policy.js';
import type { Reason } from '../core/run.js';
import type { Patience } from '../io/http/patience.js';
import { RateLimiter } from '../io/http/rate-limiter.js';
import type { Workers } from '../io/process/workers.js';
import type { Simulator } from '../schema/simulated-user.js';
import { type Asked, attemptCase, rateStored } from './attempt.js';
import type { RunEstimate } from './estimate.js';
import { countRatedAgain } from './estimate.js';
import { createSetup } from './project.js';
import type { Redaction } from './redaction.js';
import { bindCalls, type CodeCalls } from './team-code.js';

export const ERRORS_IN_A_ROW = 5;
/** After a provider's refusal, replies that are about to arrive are still taken, since they are paid for. */
const GRACE_MS = 400;

export const CANCELLED: Reason = { cause: 'cancelled', text: 'The run was cancelled.' };

interface RunnerOptions {
  settings: Settings;
  agent: Agent;
  oldAgent?: Agent;
  patience: Patience;
  judge?: Judge;
  simulator?: Simulator;
  workers?: Workers;
  estimate: RunEstimate;
  version: string;
  run?: typeof runAssertion;
  redaction: Redaction;
  signal: AbortSignal;
}

/** Makes attempts for as long as the credits, the services and the job allow. */
export class Runner {
  readonly #options: RunnerOptions;
  readonly #ledger: Ledger;
  readonly #limiter: RateLimiter;
  /** The old version is not waited for, and its troubles stop nothing. */
  readonly #oldLimiter = new RateLimiter();
  readonly #attemptNumbers = new Map<Case, number>();
  readonly #abandoning = new AbortController();
  readonly #signal: AbortSignal;
  readonly #calls: CodeCalls;
  #stop: Reason | undefined;
  #isAtLimit = false;
  #errorsInARow = 0;
  readonly #simulated = { conversations: 0, turns: 0 };

  constructor(options: RunnerOptions) {
    this.#options = options;
    this.#limiter = new RateLimiter(options.patience);
    this.#ledger = new Ledger(options.estimate.prices, findLimit(options.estimate.credits)?.amount);
    this.#signal = AbortSignal.any([options.signal, this.#abandoning.signal]);
    setMaxListeners(0, this.#signal);
    this.#calls = bindCalls(options.workers, options.settings, this.#signal);
  }

  /** Why no more attempts are made. */
  get stop(): Reason | undefined {
    return this.#options.signal.aborted ? CANCELLED : this.#stop;
  }

  /** Whether it stopped at the budget or the balance, rather than for a service's trouble. */
  get isAtLimit(): boolean {
    return this.#isAtLimit;
  }

  get credits(): Credits {
    const { conversations, turns } = this.#simulated;
    return {
      ...this.#options.estimate.credits,
      spent: this.#ledger.spent,
      calls: this.#ledger.calls,
      per_call: this.#ledger.perCall,
      simulated_turns: conversations > 0 ? rounded(turns / conversations) : undefined,
    };
  }

  /** Pauses for an outage. False when the run's patience is used up. */
  wait(earlierPauses: number): Promise<boolean> {
    return this.#options.patience.wait(earlierPauses, this.#signal);
  }

  /** Makes one attempt, unless the run has stopped. */
  async ask({ caseRun: { testCase, baseline, attempts }, ofOldVersion }: Question): Promise<Attempt | undefined> {
    const { agent, oldAgent, judge, simulator, version, redaction, settings } = this.#options;
    if (this.stop) return undefined;
    const number = (this.#attemptNumbers.get(testCase) ?? attempts.length) + 1;
    this.#attemptNumbers.set(testCase, number);
    const reservation = await this.#ledger.reserve(countCalls(testCase));
    this.#stop ??= this.#unenforceableBudget() ?? (reservation ? undefined : this.#outOfCredits());
    if (!reservation || this.stop) {
      reservation?.release();
      return undefined;
    }
    const { meters } = reservation;
    const old = ofOldVersion &&
      oldAgent && { agent: oldAgent, limiter: this.#oldLimiter, version: baseline.version ?? version };
    const options = {
      setup: createSetup(settings),
      run: this.#options.run,
      agent,
      judge,
      simulator,
      version,
      limiter: this.#limiter,
      redaction,
      meters,
      signal: this.#signal,
      attempt: number,
      wasAnswered: baseline.was !== undefined,
      ratesAgain: baseline.was === 'passed' && number <= countRatedAgain(settings.gate),
      ...this.#calls,
      ...old,
    };
    const asked = await attemptCase(testCase, options);
    if (!old) this.#heed(asked, testCase);
    const cost = reservation.release();
    const { attempt } = asked;
    if (attempt.ended && !asked.fault) {
      this.#simulated.conversations += 1;
      this.#simulated.turns += attempt.turns.length;
    }
    return attempt.status !== 'not_run' || attempt.turns.length > 0 ? Object.assign(attempt, { cost }) : undefined;
  }

  /** Has the judge rate stored turns, if the credits allow. Its troubles stop nothing: the next attempt will meet them. */
  async rate(assertion: Assertion, turns: Turn[]): Promise<Outcome | undefined> {
    const { judge, redaction } = this.#options;
    const reservation = this.stop
      ? undefined
      : await this.#ledger.reserve({ ...NO_CALLS, judge: assertion.judgeCalls });
    if (!reservation) return undefined;
    const options = {
      setup: createSetup(this.#options.settings),
      judge,
      redaction,
      meters: reservation.meters,
      signal: this.#signal,
      ...this.#calls,
    };
    return rateStored(assertion, turns, options).finally(reservation.release);
  }

  #heed({ attempt, fault }: Asked, testCase: Case): void {
    if (fault?.kind === 'no_credit' || fault?.kind === 'auth') {
      this.#stop ??= { cause: fault.kind === 'auth' ? 'stopped' : 'no_credits', text: fault.message };
      if (fault instanceof Shortfall) this.#isAtLimit = true;
      else setTimeout(() => this.#abandoning.abort(), GRACE_MS).unref();
    }
    if (fault?.kind === 'stopped') this.#stop ??= { cause: 'stopped', text: this.#options.redaction.fault(fault) };
    if (testCase.known_failure !== undefined) return;
    this.#errorsInARow = attempt.status === 'error' || fault ? this.#errorsInARow + 1 : 0;
    // Quick errors arrive ahead of slow answers, so a row is at least as long as the attempts under way.
    if (this.#errorsInARow >= Math.max(ERRORS_IN_A_ROW, this.#options.settings.concurrency)) {
      const last = fault ? ` ${fault.message}` : '';
      this.#stop ??= { cause: 'stopped', text: `Stopped after ${this.#errorsInARow} errors in a row.${last}` };
    }
  }

  #outOfCredits(): Reason {
    this.#isAtLimit = true;
    const { unit, spent, estimate } = this.credits;
    const limit = findLimit(this.credits);
    const amount = (value: number | null | undefined): string => describeAmount(value ?? null, unit);
    return {
      cause: 'no_credits',
      text: `The ${limit?.source} of ${amount(limit?.amount)} pays for no more: spent ${amount(spent)}, estimated ${amount(estimate.expected)}.`,
    };
  }

  #unenforceableBudget(): Reason | undefined {
    const kind = this.#ledger.unmeasured;
    if (kind === undefined || this.#options.estimate.credits.budget === null) return undefined;
    const service = kind === 'answer' ? 'agent' : kind;
    return {
      cause: 'stopped',
      text: `Stopped because the budget cannot be enforced: the ${service} reported no cost or usage for a call. Check its settings, or set ${service}.price.per_call.`,
    };
  }
}
