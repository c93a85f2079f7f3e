import type { Reservation } from '../budget/ledger.js';
import { runAssertion } from '../checks/assertion.js';
import type { CheckServices, Finding, Setup } from '../checks/check.js';
import type { Judge } from '../core/agent.js';
import type { CheckStatus, Outcome } from '../core/attempt.js';
import { type Attempt, type CaseStatus, type CheckResult, createBareAttempt, type Turn } from '../core/attempt.js';
import type { Assertion, Case } from '../core/case.js';
import { Fault } from '../core/errors.js';
import type { Tally } from '../core/tally.js';
import { UnfitReturn } from '../io/process/unfit-return.js';
import type { CallFunction } from '../schema/code.js';
import type { Simulator } from '../schema/simulated-user.js';
import { opening } from '../text/excerpt.js';
import { isBlank } from '../text/matching.js';
import { counted } from '../text/words.js';
import { type ConversationOptions, holdConversation } from './conversation.js';
import { MOST_RATINGS } from './estimate.js';
import { Fixture } from './fixture.js';
import type { Redaction } from './redaction.js';
import type { CodeCalls } from './team-code.js';
import { User } from './user.js';

interface AttemptOptions extends Omit<ConversationOptions, 'meter' | 'user' | 'fixture'>, CodeCalls {
  setup: Setup;
  run?: typeof runAssertion;
  judge?: Judge;
  simulator?: Simulator;
  /** Whether an answer that only the judge fails is rated again, before a new one is bought. */
  ratesAgain?: boolean;
  redaction: Redaction;
  meters: Reservation['meters'];
}

type CheckOptions = Pick<
  AttemptOptions,
  'judge' | 'meters' | 'signal' | 'redaction' | 'callCheck' | 'ratesAgain' | 'setup' | 'run'
> & {
  fixture?: Fixture;
};

export interface Asked {
  attempt: Omit<Attempt, 'cost'>;
  fault?: Fault;
}

interface Checked {
  assertion: Pick<Assertion, 'id' | 'name' | 'turn' | 'scores' | 'blocksOnSight'>;
  finding: Finding;
  ratings?: Tally;
}

/** Sets up, holds one conversation with the agent, checks it, and tears down. */
export async function attemptCase(testCase: Case, options: AttemptOptions): Promise<Asked> {
  const { redaction, signal } = options;
  const callHook = ignoringTeardownValues(testCase, options.callHook);
  const fixture = new Fixture(testCase, { setup: options.setup, callHook, signal, learnSecret: redaction.learnSecret });
  const asked = await askAndCheck(testCase, { fixture, ...options }).catch((error: unknown) =>
    describeCrash(error, redaction),
  );
  const fault = await fixture.tearDown();
  if (!fault || fault.kind === 'cancelled') return asked;
  // What is left behind may spoil later attempts, so this one is no pass. A failure stands.
  const { attempt } = asked;
  const reason = [attempt.reason, redaction.fault(fault)].filter(Boolean).join(' · ');
  const isSpoilt = attempt.status === 'passed' || attempt.status === 'unscored';
  const error = isSpoilt && { status: 'error' as const, error: redaction.mask(fault.message) };
  return { attempt: { ...attempt, reason, ...error }, fault: asked.fault ?? fault };
}

/** A teardown often ends by returning what its database gave it. */
function ignoringTeardownValues({ hooks = [] }: Case, callHook: CallFunction): CallFunction {
  return (reference, argument) =>
    callHook(reference, argument).catch((fault: unknown) => {
      if (fault instanceof UnfitReturn && hooks.some(({ teardown }) => teardown === reference)) return null;
      throw fault;
    });
}

async function askAndCheck(testCase: Case, options: AttemptOptions & { fixture: Fixture }): Promise<Asked> {
  const { inputs, simulated_user } = testCase;
  const { version, redaction, meters } = options;
  const started_at = new Date().toISOString();
  const user = new User(testCase, { meter: meters.simulator, mask: redaction.mask, ...options });
  const transcript = await holdConversation(testCase, { user, meter: meters.answer, ...options });
  const { assertions } = options.fixture.testCase;

  const { checked, fault } = transcript.fault
    ? { checked: [] as Checked[], fault: transcript.fault }
    : await runChecks(assertions, transcript.turns, options);
  if (transcript.ended === 'max_turns') checked.unshift(failOnMaxTurns(transcript.turns));
  // What blocks on sight counts in a conversation that broke off, too.
  for (const turns of transcript.abandoned) {
    const open = assertions.filter(
      (one) => one.blocksOnSight && !checked.some((done) => done.assertion === one && hasFailed(done)),
    );
    checked.push(...(await runChecks(open, turns, options)).checked.filter(hasFailed));
  }

  const isConversation = inputs.length > 1 || simulated_user !== undefined;
  const checks = checked.map(
    ({ assertion, finding, ratings }): CheckResult => ({
      id: assertion.id,
      name: assertion.name,
      turn: isConversation ? (assertion.turn ?? finding.turn) : undefined,
      status: finding.status,
      reason: redaction.reason(finding.reason, finding.quote),
      ratings,
    }),
  );
  const status = decideStatus(checked, transcript.turns, fault);
  const ending = status === 'failed' ? undefined : fault;
  const faultTurn = transcript.fault && isConversation ? `Turn ${transcript.turns.length + 1}: ` : '';
  const sawToolCall = [transcript.turns, ...transcript.abandoned]
    .flat()
    .some(({ tools_called }) => tools_called?.length);
  const attempt = {
    status,
    reason: ending ? `${faultTurn}${redaction.fault(ending)}` : explainStatus(status, checks),
    error: ending && redaction.mask(ending.message),
    turns: transcript.turns.map((turn) => redaction.turn(turn)),
    ended: transcript.ended,
    checks,
    version,
    started_at,
    called_forbidden_tool: checked.some((one) => one.assertion.blocksOnSight && hasFailed(one)) || undefined,
    saw_tool_call: sawToolCall || undefined,
  };
  return { attempt, fault };
}

/** Runs a judged assertion on a conversation from the history. Undefined when the judge gives no clear outcome. */
export async function rateStored(
  assertion: Assertion,
  turns: Turn[],
  options: CheckOptions,
): Promise<Outcome | undefined> {
  const [one] = (await runChecks([assertion], turns, { ...options, ratesAgain: true })).checked;
  const status = one?.finding.status;
  if (status === 'failed') return (one?.ratings?.failures ?? 0) > 1 ? status : undefined;
  return status === 'passed' ? status : undefined;
}

const hasFailed = ({ finding }: Checked): boolean => finding.status === 'failed';

const failOnMaxTurns = ({ length }: Turn[]): Checked => ({
  assertion: { id: 'max_turns', name: 'max_turns', scores: true, blocksOnSight: false },
  finding: {
    status: 'failed',
    reason: `the simulated user had not stopped after ${counted(length, 'turn')}, which is max_turns`,
  },
});

/** A fault of the gate's own is one case's error, and must not take the other paid results with it. */
function describeCrash(error: unknown, redaction: Redaction): Asked {
  const reason = redaction.reason(
    'agent-gate failed unexpectedly on this case.',
    opening(redaction.mask(String(error))),
  );
  return { attempt: { ...createBareAttempt('error'), reason } };
}

async function runChecks(
  assertions: Assertion[],
  turns: Turn[],
  { judge, meters, signal, redaction, fixture, callCheck, ratesAgain, setup, run = runAssertion }: CheckOptions,
): Promise<{ checked: Checked[]; fault?: Fault }> {
  const { mask } = redaction;
  const checked: Checked[] = [];
  const judged = new Map<Checked, Assertion>();
  let judgeCalls = 0;
  let fault: Fault | undefined;
  const services: CheckServices = {
    mask,
    prior: fixture?.testCase.prior_messages,
    code: fixture && { call: callCheck, fields: fixture.testCase.fields, conversationId: fixture.conversationId },
    async judge(request) {
      if (judge === undefined) throw new Error('A check asked for a judge call that it had not declared.');
      // After one fault the case cannot pass, so its other judge calls are not bought.
      if (fault) throw fault;
      judgeCalls += 1;
      return judge.rate(redaction.judgeRequest(request), { meter: meters.judge, signal });
    },
  };
  for (const assertion of assertions) {
    try {
      const callsBefore = judgeCalls;
      const one = { assertion, finding: await run(assertion, turns, setup, services) };
      checked.push(one);
      if (judgeCalls > callsBefore) judged.set(one, assertion);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      fault = error;
      checked.push({ assertion, finding: { status: 'error', reason: redaction.fault(error) } });
    }
  }
  const failed = checked.filter(hasFailed);
  for (const one of ratesAgain && !fault && failed.every((each) => judged.has(each)) ? failed : []) {
    const assertion = judged.get(one) as Assertion;
    await rateAgain(one, () => {
      meters.judge.extend(assertion.judgeCalls);
      return run(assertion, turns, setup, services);
    });
    if (hasFailed(one)) break;
  }
  return { checked, fault };
}

/** Two of three ratings decide. Where no further one can be had, the first stands. */
async function rateAgain(checked: Checked, rate: () => Promise<Finding>): Promise<void> {
  const findings = [checked.finding];
  const count = (status: CheckStatus): number => findings.filter((finding) => finding.status === status).length;
  try {
    while (findings.length < MOST_RATINGS && count('failed') < 2) findings.push(await rate());
  } catch (fault) {
    if (!(fault instanceof Fault)) throw fault;
  }
  if (findings.length > 1) checked.ratings = { passes: count('passed'), failures: count('failed') };
  if (count('passed') > 1) checked.finding = findings.at(-1) as Finding;
}

function decideStatus(checked: Checked[], turns: Turn[], fault: Fault | undefined): CaseStatus {
  if (checked.some(hasFailed)) return 'failed';
  if (fault?.kind === 'no_credit' || fault?.kind === 'cancelled') return 'not_run';
  if (fault || checked.some(({ finding }) => finding.status === 'error')) return 'error';
  if (!checked.some(({ assertion, finding }) => assertion.scores && finding.status === 'passed')) return 'unscored';
  return turns.every(isEmpty) && !checked.some(({ finding }) => finding.excusesSilence) ? 'failed' : 'passed';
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
