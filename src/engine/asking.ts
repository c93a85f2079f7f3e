import { type Attempt, createBareAttempt } from '../core/attempt.js';
import type { Gate } from '../gate/gate.js';
import { chooseRound } from '../gate/questions.js';
import type { LoggedAttempt, Question, Round } from '../gate/types.js';
import type { AttemptLog } from './log.js';
import type { RunContext } from './request.js';
import type { Connection, Session } from './session.js';

interface AskingOptions extends Pick<RunContext, 'clock' | 'onProgress'> {
  session: Session;
  target: Connection;
  /** At `agent.baseline_url`. */
  oldTarget?: Connection;
  log: AttemptLog;
}

/** Asks what the gate wants to know, round by round, until it is settled or the session stops. */
export async function askUntilSettled(gate: Gate, options: AskingOptions): Promise<LoggedAttempt[]> {
  const { session, log } = options;
  while (!session.stop) {
    const round = chooseRound(gate, log.attempts);
    if (round.questions.length === 0) break;
    await askRound(gate, round, options);
    await session.addLateCalls();
  }
  return session.stop ? [...log.attempts, ...log.unrated] : log.attempts;
}

async function askRound(gate: Gate, { questions, isRequired }: Round, options: AskingOptions): Promise<void> {
  const { session, clock, onProgress } = options;
  const pause = questions[0]?.asked.pause_ms;
  if (pause) {
    onProgress({ type: 'waiting', text: 'Different questions fail together. Waiting to see whether it is an outage.' });
    await clock.sleep(pause, session.loop.signal);
  }
  const progress = { done: 0, failed: 0, total: questions.length };
  let isFailing = false;
  await session.loop.forEach(questions, async (question) => {
    if (question.isReserve && isFailing) return;
    if (!isRequired) onProgress({ type: 'confirming', id: question.testCase.id, attempt: question.number });
    const status = (await ask(gate, question, options))?.status;
    if (status === undefined || !isRequired) return;
    if (question.isExpectedToPass) isFailing = status === 'failed';
    progress.done += 1;
    if (status === 'failed' || status === 'error') progress.failed += 1;
    onProgress({ type: 'checked', ...progress });
  });
}

/** Makes one attempt and logs it. An answer that is only waiting for the judge is not bought again. */
async function ask({ version }: Gate, question: Question, options: AskingOptions): Promise<Attempt | undefined> {
  const { testCase, asked, number, knownOn, ratesAgain } = question;
  const { session, target, oldTarget, log } = options;
  const unrated = log.takeUnrated(testCase.id, asked.target);
  const entry = unrated?.entry ?? log.begin(testCase);
  const save = (unfinished: Attempt): void => entry.save(Object.assign(unfinished, { asked }));
  const isOld = asked.target === 'old_version';
  const attempt = question.stored
    ? await checkStoredAnswer(question.stored, session)
    : unrated
      ? ((await session.check(testCase, unrated.attempt, { ratesAgain, save })) ?? unrated.attempt)
      : await session.ask(testCase, (isOld && oldTarget) || target, {
          version: (isOld && knownOn) || version,
          attempt: number,
          wasAnswered: knownOn !== undefined,
          ...{ ratesAgain, save },
        });
  if (attempt) entry.finish(Object.assign(attempt, { asked }));
  return attempt;
}

/** Where the credits do not cover it, the result says so, and the gate does not ask for it again. */
async function checkStoredAnswer(
  { assertion, turns }: NonNullable<Question['stored']>,
  session: Session,
): Promise<Attempt> {
  const { id, name } = assertion;
  const stored = { ...createBareAttempt('not_run'), turns };
  const checked = await session.check({ assertions: [assertion] }, stored, {
    ratesAgain: 'failures',
    isOptional: true,
  });
  const checks = checked?.checks.length
    ? checked.checks
    : [{ id, name, status: 'error' as const, reason: 'not checked' }];
  return { ...(checked ?? stored), turns: [], checks };
}
