import { setMaxListeners } from 'node:events';
import { countCalls, findLimit } from '../budget/estimate.js';
import { Ledger, Shortfall } from '../budget/ledger.js';
import type { Agent, Judge } from '../model/agent.js';
import type { Case } from '../model/case.js';
import { type Credits, describeAmount, rounded } from '../model/credits.js';
import type { CaseRun } from '../model/policy.js';
import type { Reason } from '../model/run.js';
import type { Settings } from '../model/settings/settings.js';
import type { Simulator } from '../model/simulated-user.js';
import { RateLimiter } from '../net/rate-limiter.js';
import type { Workers } from '../net/workers/workers.js';
import { type Asked, attemptCase } from './attempt.js';
import type { RunEstimate } from './estimate.js';
import type { Redaction } from './redaction.js';
import { bindCalls, type CodeCalls } from './team-code.js';

const ERRORS_IN_A_ROW = 5;
/** After a provider's refusal, replies that are about to arrive are still taken, since they are paid for. */
const GRACE_MS = 400;

export const CANCELLED: Reason = { cause: 'cancelled', text: 'The run was cancelled.' };

export interface RunnerOptions {
  settings: Settings;
  agent: Agent;
  judge?: Judge;
  simulator?: Simulator;
  workers?: Workers;
  estimate: RunEstimate;
  version: string;
  redaction: Redaction;
  signal: AbortSignal;
}

/** Makes attempts for as long as the credits, the services and the job allow. */
export class Runner {
  readonly #options: RunnerOptions;
  readonly #ledger: Ledger;
  readonly #limiter = new RateLimiter();
  readonly #abandoning = new AbortController();
  readonly #signal: AbortSignal;
  readonly #calls: CodeCalls;
  #stop: Reason | undefined;
  #errorsInARow = 0;
  readonly #simulated = { conversations: 0, turns: 0 };

  constructor(options: RunnerOptions) {
    this.#options = options;
    this.#ledger = new Ledger(options.estimate.prices, findLimit(options.estimate.credits)?.amount);
    this.#signal = AbortSignal.any([options.signal, this.#abandoning.signal]);
    setMaxListeners(0, this.#signal);
    this.#calls = bindCalls(options.workers, options.settings, this.#signal);
  }

  /** Why no more attempts are made. */
  get stop(): Reason | undefined {
    return this.#options.signal.aborted ? CANCELLED : this.#stop;
  }

  get credits(): Credits {
    const { conversations, turns } = this.#simulated;
    return {
      ...this.#options.estimate.credits,
      spent: this.#ledger.spent,
      per_call: this.#ledger.perCall,
      simulated_turns: conversations > 0 ? rounded(turns / conversations) : undefined,
    };
  }

  /** Adds an attempt to the case, unless the run has stopped. */
  async ask({ testCase, attempts }: CaseRun): Promise<void> {
    const { agent, judge, simulator, version, redaction } = this.#options;
    if (this.stop) return;
    const reservation = await this.#ledger.reserve(countCalls(testCase));
    this.#stop ??= this.#unenforceableBudget() ?? (reservation ? undefined : this.#outOfCredits());
    if (!reservation || this.stop) {
      reservation?.release();
      return;
    }
    const { meters } = reservation;
    const options = {
      agent,
      judge,
      simulator,
      version,
      limiter: this.#limiter,
      redaction,
      meters,
      signal: this.#signal,
      ...this.#calls,
    };
    const asked = await attemptCase(testCase, options);
    this.#heed(asked, testCase);
    const cost = reservation.release();
    const { attempt } = asked;
    if (attempt.ended && !asked.fault) {
      this.#simulated.conversations += 1;
      this.#simulated.turns += attempt.turns.length;
    }
    if (attempt.status !== 'not_run' || attempt.turns.length > 0) attempts.push(Object.assign(attempt, { cost }));
  }

  #heed({ attempt, fault }: Asked, testCase: Case): void {
    if (fault?.kind === 'no_credit' || fault?.kind === 'auth') {
      this.#stop ??= { cause: fault.kind === 'auth' ? 'stopped' : 'no_credits', text: fault.message };
      if (!(fault instanceof Shortfall)) setTimeout(() => this.#abandoning.abort(), GRACE_MS).unref();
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
