import type { Reservation } from '../budget/ledger.js';
import { type Attempt, createBareAttempt, type Turn } from '../core/attempt.js';
import type { Assertion, Case } from '../core/case.js';
import { isJudged } from '../core/case.js';
import { cancelled, type Fault } from '../core/errors.js';
import type { Simulator } from '../core/simulator.js';
import { UnfitReturn } from '../io/process/unfit-return.js';
import type { CallFunction } from '../schema/code.js';
import { opening } from '../text/excerpt.js';
import { counted } from '../text/words.js';
import { Checking, type CheckingOptions } from './checking.js';
import { type ConversationOptions, holdConversation } from './conversation.js';
import { Fixture } from './fixture.js';
import type { Redaction } from './redaction.js';
import type { CodeCalls } from './team-code.js';
import { User } from './user.js';

export interface StoredOptions extends Omit<CheckingOptions, 'meter' | 'code'> {
  meters: Reservation['meters'];
  /** Takes the attempt as it stands, before each call to the judge. */
  save?(unfinished: AttemptResult['attempt']): void;
}

export interface AttemptOptions
  extends StoredOptions,
    Omit<ConversationOptions, 'meter' | 'user' | 'fixture'>,
    CodeCalls {
  simulator?: Simulator;
}

export interface AttemptResult {
  attempt: Omit<Attempt, 'cost'>;
  fault?: Fault;
  /** Where spans may still arrive. True when one of them has made the attempt fail. */
  addLateCalls?(attempt: AttemptResult['attempt']): Promise<boolean>;
}

/** What is known of an attempt before it is checked. */
type Answered = Omit<AttemptResult['attempt'], 'status' | 'checks'>;

/** Sets up, holds one conversation with the target, checks it, and tears down. */
export async function attemptCase(testCase: Case, options: AttemptOptions): Promise<AttemptResult> {
  const { redaction, signal, setup } = options;
  const callHook = ignoreTeardownValues(testCase, options.callHook);
  const fixture = new Fixture(testCase, { setup, callHook, signal, learnSecret: redaction.learnSecret });
  const asked = await askAndCheck(testCase, fixture, options).catch((error: unknown) =>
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

/** Checks a conversation that was held earlier. An attempt that is `unrated` keeps the results and ratings that it has. */
export async function checkStored(
  assertions: Assertion[],
  stored: Attempt,
  options: StoredOptions,
): Promise<AttemptResult> {
  const checking = new Checking(assertions, { meter: options.meters.judge, ...options }, stored);
  const answered = { ...stored, error: undefined, unrated: undefined };
  return checkAnswer(checking, stored.turns, answered, { canResume: true, ...options }).catch((error: unknown) =>
    describeCrash(error, options.redaction),
  );
}

/** A teardown often ends by returning what its database gave it. */
function ignoreTeardownValues({ hooks = [] }: Case, callHook: CallFunction): CallFunction {
  return (reference, argument) =>
    callHook(reference, argument).catch((fault: unknown) => {
      if (fault instanceof UnfitReturn && hooks.some(({ teardown }) => teardown === reference)) return null;
      throw fault;
    });
}

async function askAndCheck(planned: Case, fixture: Fixture, options: AttemptOptions): Promise<AttemptResult> {
  const { version, redaction, meters, setup } = options;
  const started_at = new Date(options.limiter.clock.now()).toISOString();
  const user = new User(planned, { meter: meters.simulator, mask: redaction.mask, ...options });
  const transcript = await holdConversation(planned, { user, fixture, meter: meters.answer, ...options });
  const { turns, abandoned, ended, fault } = transcript;

  const { assertions, fields, prior_messages: prior } = fixture.testCase;
  const code = { call: options.callCheck, fields, conversationId: fixture.conversationId };
  const checking = new Checking(assertions, { prior, code, meter: meters.judge, ...options });
  if (!fault) await checking.runFree(turns);
  if (ended === 'max_turns') {
    checking.fail(
      'max_turns',
      `the simulated user had not stopped after ${counted(turns.length, 'turn')}, which is max_turns`,
    );
  }
  for (const part of abandoned) await checking.runBlocking(part);

  const answered: Answered = {
    turns: turns.map((turn) => redaction.turn(turn)),
    ended,
    version,
    started_at,
    server_errors: transcript.serverErrors || undefined,
    saw_tool_call: [turns, ...abandoned].flat().some(({ tools_called }) => tools_called?.length) || undefined,
  };
  if (fault) {
    const isConversation = planned.inputs.length > 1 || planned.simulated_user !== undefined;
    const place = isConversation ? `Turn ${turns.length + 1}: ` : '';
    return { attempt: conclude(checking, turns, answered, redaction, fault, place), fault };
  }
  // A later run could rate neither an answer that is hidden, nor against values that only this attempt's setup had.
  const canResume = !setup.settings.hide_answers && !planned.awaitsSetup && assertions.some(isJudged);
  const asked = await checkAnswer(checking, turns, answered, { canResume, ...options });
  const { late } = transcript;
  if (late.length === 0 || !assertions.some(({ blocksOnSight }) => blocksOnSight)) return asked;
  async function addLateCalls(attempt: AttemptResult['attempt']): Promise<boolean> {
    const calls = late.map((list) => list());
    if (attempt.called_forbidden_tool || calls.flat().length === 0) return false;
    const whole = turns.map((turn, index) => ({
      ...turn,
      tools_called: [...(turn.tools_called ?? []), ...(calls[index] ?? [])],
    }));
    await checking.runBlocking(whole);
    const concluded = checking.conclude(whole);
    if (concluded.called_forbidden_tool)
      Object.assign(attempt, concluded, { turns: whole.map((turn) => redaction.turn(turn)) });
    return concluded.called_forbidden_tool === true;
  }
  return { ...asked, addLateCalls };
}

async function checkAnswer(
  checking: Checking,
  turns: Turn[],
  answered: Answered,
  { redaction, save, canResume }: StoredOptions & { canResume: boolean },
): Promise<AttemptResult> {
  await checking.runFree(turns);
  const mayRateLater = canResume && !checking.fault;
  const describe = (fault?: Fault): AttemptResult['attempt'] => {
    const attempt = conclude(checking, turns, answered, redaction, fault);
    return fault && mayRateLater ? { ...attempt, unrated: checking.unrated } : attempt;
  };
  await checking.runJudged(turns, () => save?.(describe(cancelled())));
  return { attempt: describe(checking.fault), fault: checking.fault };
}

function conclude(
  checking: Checking,
  turns: Turn[],
  answered: Answered,
  redaction: Redaction,
  fault?: Fault,
  place = '',
): AttemptResult['attempt'] {
  const attempt = { ...answered, ...checking.conclude(turns, fault) };
  if (!fault || attempt.status === 'failed') return attempt;
  return { ...attempt, reason: `${place}${redaction.fault(fault)}`, error: redaction.mask(fault.message) };
}

/** A fault of the gate's own is one case's error, and must not take the other paid results with it. */
function describeCrash(error: unknown, redaction: Redaction): AttemptResult {
  const reason = redaction.reason(
    'agent-gate failed unexpectedly on this case.',
    opening(redaction.mask(String(error))),
  );
  return { attempt: { ...createBareAttempt('error'), reason } };
}
