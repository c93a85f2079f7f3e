import { readBalance } from '../budget/balance.js';
import {
  type Calls,
  countCalls,
  describeOverrun,
  estimateCalls,
  findLimit,
  NO_CALLS,
  priceCalls,
  weighEstimate,
} from '../budget/estimate.js';
import type { Reservation } from '../budget/ledger.js';
import { isUnpriced, type Prices } from '../budget/prices.js';
import type { Setup } from '../checks/check.js';
import type { AgentSettings } from '../config/settings/agent.js';
import { findEmbeddings, findSimulator } from '../config/settings/models.js';
import type { Settings } from '../config/settings/settings.js';
import type { Attempt } from '../core/attempt.js';
import type { Case } from '../core/case.js';
import { countJudgeCalls, isJudged } from '../core/case.js';
import { type Credits, type Estimate, rounded, sumAmounts } from '../core/credits.js';
import { Fault, InvalidInput } from '../core/errors.js';
import type { Judge } from '../core/judge.js';
import type { Reason } from '../core/run.js';
import type { Simulator } from '../core/simulator.js';
import type { Target } from '../core/target.js';
import { createHttpClient, type HttpClient } from '../io/http/client.js';
import { RateLimiter } from '../io/http/rate-limiter.js';
import type { Workers } from '../io/process/workers.js';
import type { ModelHost } from '../models/service.js';
import { connectAgent } from '../targets/connect.js';
import { type AttemptOptions, type AttemptResult, attemptCase, checkStored, type StoredOptions } from './attempt.js';
import { openJudge } from './judge.js';
import { PaidLoop } from './paid-loop.js';
import { findPrices } from './prices.js';
import { createSetup, type Project, requireVariables } from './project.js';
import { Redaction } from './redaction.js';
import type { RunContext } from './request.js';
import { bindCalls, type CodeCalls, createWorkers } from './team-code.js';

/** `cases` are those that may be asked of a target: none for a command that only checks stored answers. */
export type SessionProject = Pick<Project, 'settings' | 'settingsFile' | 'examples' | 'cases'> & {
  /** What will be connected, where that is not the agent of the settings. */
  agents?: AgentSettings[];
};
export type SessionContext = Omit<RunContext, 'contains'>;

/** A target, ready to be asked. */
export interface Connection {
  agent: Target;
  setup: Setup<Settings>;
  prices: Prices;
  limiter: RateLimiter;
  /** A target beside the one under test, such as the old version. It is not waited for, and its errors do not stop the run. */
  isAside: boolean;
}

/** What a command is about to buy. */
export interface SessionPlan {
  /** How many things there are to ask or to check, and what they are if not cases. */
  size: number;
  noun?: string;
  /** The calls, where they are known, or the estimate under a limit. */
  estimate: Calls | ((limit: number | undefined) => Estimate);
  /** The calls for the first of them. A command that cannot pay for those does not start. */
  first: Calls;
}

interface Extras {
  /** Takes the attempt as it stands, before each rating is bought. */
  save?(unfinished: Attempt): void;
  /** It is left out when the credits do not cover it, and its troubles stop nothing. */
  isOptional?: boolean;
}

type AskOptions = Pick<AttemptOptions, 'version' | 'attempt' | 'wasAnswered' | 'ratesAgain'> & Extras;
type CheckOptions = Pick<StoredOptions, 'ratesAgain' | 'adjust'> & Extras;

/** Sets up what a command needs in order to spend, and takes it down on every way out. */
export async function withSession<Result>(
  project: SessionProject,
  context: SessionContext,
  use: (session: Session) => Promise<Result>,
): Promise<Result> {
  const session = new Session(project, context, await findPrices(project.settings, await context.history.runs()));
  try {
    return await use(session);
  } finally {
    await session.close();
  }
}

const findNeededSimulator = ({ cases, settings }: SessionProject): ReturnType<typeof findSimulator> =>
  cases.some(({ simulated_user }) => simulated_user) ? findSimulator(settings) : undefined;

/** Refuses an unset variable in any part of the settings that asking these cases needs. */
export function requireSettings(project: SessionProject): void {
  const needsJudge = project.cases.some(({ assertions }) => assertions.some(isJudged));
  const models = [needsJudge && 'judge', findNeededSimulator(project)?.section];
  const unused = ['judge', 'simulator', 'embeddings', 'variants'].filter((section) => !models.includes(section));
  requireVariables(project.settingsFile, ([section]) => !unused.includes(String(section)));
}

/** In order: `connect` any targets, `start`, then `ask` and `check` inside `loop.forEach`. */
export class Session {
  readonly redaction: Redaction;
  readonly http: HttpClient;
  readonly prices: Prices;
  readonly setup: Setup<Settings>;
  readonly #project: SessionProject;
  readonly #context: SessionContext;
  readonly #workers: Workers;
  readonly #connections: Connection[] = [];
  readonly #amendments: (() => Promise<void>)[] = [];
  readonly #simulated = { conversations: 0, turns: 0 };
  #warnings: string[] = [];
  #started: { loop: PaidLoop; code: CodeCalls } | undefined;
  #judge: Judge | undefined;
  #simulator: Simulator | undefined;

  constructor(project: SessionProject, context: SessionContext, prices: Prices) {
    const { settings, settingsFile } = project;
    this.#project = project;
    this.#context = context;
    this.prices = prices;
    this.setup = createSetup(settings);
    this.redaction = new Redaction(settingsFile, (text) => context.onProgress({ type: 'output', text }));
    this.http = createHttpClient(context.env, context.clock, settings.gate.patience);
    this.#workers = createWorkers(project, context.env);
  }

  /** For connecting to a model of the gate's own. */
  get host(): ModelHost {
    const workers = this.#workers;
    return { http: this.http, workers, place: workers.place, learnSecret: this.redaction.learnSecret };
  }

  get loop(): PaidLoop {
    if (!this.#started) throw new Error('Nothing is bought before there is a plan.');
    return this.#started.loop;
  }

  /** Why nothing more is bought. */
  get stop(): Reason | undefined {
    return this.loop.stop;
  }

  /** The estimate, the balance and the budget, as they were before anything was bought. */
  get plannedCredits(): Credits {
    return this.loop.planned;
  }

  get credits(): Credits {
    const { conversations, turns } = this.#simulated;
    return { ...this.loop.credits, simulated_turns: conversations > 0 ? rounded(turns / conversations) : undefined };
  }

  /** About the credits: a balance that could not be read, a shortfall, an overrun. */
  get warnings(): string[] {
    return [...this.#warnings, ...describeOverrun(this.credits)].map(this.redaction.mask);
  }

  /** Sends nothing yet. */
  async connect(written = this.#project.settings.agent, { isAside = false } = {}): Promise<Connection> {
    const { settings } = this.#project;
    const own = { ...settings, agent: written };
    const connection = {
      agent: await connectAgent(written, { ...this.host, concurrency: settings.concurrency }),
      setup: createSetup(own),
      prices:
        written === settings.agent || isAside
          ? this.prices
          : { ...this.prices, answer: (await findPrices(own, [])).answer },
      limiter: new RateLimiter(isAside ? { clock: this.http.clock } : this.http),
      isAside,
    };
    this.#connections.push(connection);
    return connection;
  }

  /** Sets the estimate beside the balance and the budget. Returns why the work may not start, as half a sentence. */
  async weigh(plan: SessionPlan): Promise<string | undefined> {
    const { settings, settingsFile } = this.#project;
    const { estimate: planned, first } = plan;
    const isFree = typeof planned !== 'function' && Object.values(planned).every((count) => count === 0);
    if (!isFree) requireVariables(settingsFile, ([section]) => section === 'credits');
    const { signal } = this.#context;
    const { balance = null, warning = [] } = isFree ? {} : await readBalance(settings.credits, this.http, signal);
    const { unit, budget = null } = settings.credits;
    const estimate =
      typeof planned === 'function'
        ? planned(findLimit({ budget, balance })?.amount)
        : estimateCalls(planned, this.prices);
    const unpriced = isUnpriced(this.prices, estimate.calls?.most ?? estimate);
    const credits: Credits = { unit, estimate, balance, budget, spent: 0, unpriced };
    const firstPrice = priceCalls(first, (kind) => this.prices[kind].expected);
    const { shortfall = [], refusal } = isFree ? {} : weighEstimate(credits, firstPrice, settings.credits);
    const loop = new PaidLoop({ credits, concurrency: settings.concurrency, redaction: this.redaction, signal });
    this.#started = { loop, code: bindCalls(this.#workers, settings, loop.signal) };
    this.#warnings = [warning, shortfall].flat();
    return refusal;
  }

  /** Shows the estimate and gets the models and the targets ready. Where that fails, `stop` says why. */
  async start(plan: SessionPlan): Promise<void> {
    const { settings, settingsFile, cases } = this.#project;
    const { signal, onProgress } = this.#context;
    const calls = typeof plan.estimate === 'function' ? cases.map((one) => countCalls(one)) : [plan.estimate];
    const needsJudge = calls.some(({ judge }) => judge > 0);
    const playedBy = findNeededSimulator(this.#project);
    if (this.#connections.length > 0) requireSettings(this.#project);
    if (needsJudge) requireVariables(settingsFile, ([section]) => section === 'judge');
    if (needsJudge && settings.credits.budget !== undefined && this.prices.judge.expected === null) {
      const message = 'The budget cannot be enforced, because the judge is not in the price table. Set judge.price.';
      throw new InvalidInput([settingsFile.problemAt(['judge'], message)]);
    }
    if (calls.some(({ embedding }) => embedding)) {
      requireVariables(
        settingsFile,
        ([section]) => section === 'embeddings' || section === findEmbeddings(settings)?.section,
      );
      const message =
        'The budget cannot be enforced, because this model is not in the price table. Set embeddings.price.';
      if (settings.credits.budget !== undefined && this.prices.embedding.expected === null)
        throw new InvalidInput([settingsFile.problemAt(['embeddings'], message)]);
    }
    if (needsJudge && settings.judge) this.#judge = await openJudge(settings.judge, this.#project, this.host);
    this.#simulator =
      playedBy && (await (await import('../models/simulator/simulator.js')).connectSimulator(playedBy, this.host));

    const refusal = await this.weigh(plan);
    if (calls.some((one) => Object.values(one).some(Boolean)))
      onProgress({ type: 'estimated', cases: plan.size, noun: plan.noun, credits: this.plannedCredits });
    if (refusal) return this.loop.halt({ cause: 'no_credits', text: `${refusal}, so it did not start.` });
    try {
      for (const { agent } of this.#connections) await agent.start({ signal });
      // Second, since the team's modules may connect to what the server has made, such as its database.
      await this.#workers.start(signal);
    } catch (fault) {
      if (!(fault instanceof Fault)) throw fault;
      this.loop.halt({ cause: 'stopped', text: this.redaction.fault(fault) });
    }
  }

  /** Makes one attempt at a case. Undefined when nothing was asked, since the session has stopped. */
  async ask(testCase: Case, connection: Connection, options: AskOptions): Promise<Attempt | undefined> {
    const { agent, limiter, prices, setup, isAside } = connection;
    const asked = await this.#pay(testCase, { calls: countCalls(testCase), prices, isAside, ...options }, (paid) =>
      attemptCase(testCase, {
        ...options,
        ...paid,
        ...(this.#started?.code as CodeCalls),
        ...{ agent, limiter, setup, simulator: this.#simulator },
      }),
    );
    if (asked?.ended && asked.error === undefined) {
      this.#simulated.conversations += 1;
      this.#simulated.turns += asked.turns.length;
    }
    return asked;
  }

  /** Runs a case's assertions on a conversation that was held earlier. Only the judge is paid. */
  check(
    testCase: Pick<Case, 'assertions' | 'prior_messages' | 'known_failure'>,
    stored: Attempt,
    options: CheckOptions = {},
  ): Promise<Attempt | undefined> {
    const { assertions, prior_messages: prior } = testCase;
    const calls = { ...NO_CALLS, judge: countJudgeCalls(assertions) };
    const costSoFar = stored.unrated ? stored.cost : 0;
    return this.#pay(testCase, { calls, prices: this.prices, costSoFar, ...options }, (paid) =>
      checkStored(assertions, stored, { ...options, ...paid, prior, setup: this.setup }),
    );
  }

  /** Fails each attempt whose trace has since shown a forbidden call. Spans count until the run ends. */
  async addLateCalls(): Promise<void> {
    for (const amend of this.#amendments) await amend();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#connections.map(({ agent }) => agent.close()), this.#workers.close()]);
    await this.http.close();
  }

  #pay(
    { known_failure }: Pick<Case, 'known_failure'>,
    order: Extras & { calls: Calls; prices: Prices; isAside?: boolean; costSoFar?: number | null },
    work: (paid: Omit<StoredOptions, 'setup'>) => Promise<AttemptResult>,
  ): Promise<Attempt | undefined> {
    const { loop, redaction } = this;
    const { costSoFar = 0, isOptional, isAside } = order;
    return loop.pay(order, async ({ meters, getSpent }: Reservation) => {
      const addCost = (attempt: AttemptResult['attempt']): Attempt =>
        Object.assign(attempt, { cost: sumAmounts([costSoFar, getSpent()]) });
      const save = (unfinished: AttemptResult['attempt']): void => order.save?.(addCost(unfinished));
      const { attempt, fault, addLateCalls } = await work({
        meters,
        save,
        redaction,
        judge: this.#judge,
        signal: loop.signal,
      });
      if (!isOptional && !isAside) {
        loop.stopOnFatalFault(fault);
        if (known_failure === undefined) loop.countError(attempt.status === 'error' || fault !== undefined, fault);
      }
      if (addLateCalls)
        this.#amendments.push(async () => {
          if (await addLateCalls(attempt)) save(attempt);
        });
      return attempt.status !== 'not_run' || attempt.turns.length > 0 ? addCost(attempt) : undefined;
    });
  }
}
