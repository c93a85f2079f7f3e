import { type Attempt, type CheckResult, isOutcome } from '../core/attempt.js';
import type { Gate, Subject } from './gate.js';
import { findColdStart, findOutages, type Outages } from './outage.js';
import type { LoggedAttempt } from './types.js';

/** Each error has had its retries, so this many in a row end a case's asking. */
const ERRORS_THAT_END_ASKING = 2;

/** One case's part of the log. */
export interface CaseLog {
  subject: Subject;
  /** The attempts that count. */
  attempts: Attempt[];
  /** Those that an outage or a cold start spoilt. */
  setAside: Attempt[];
  onOldVersion: Attempt[];
  onStoredAnswer: Attempt[];
}

/** An attempt at the version under test. */
export interface Entry {
  subject: Subject;
  attempt: Attempt;
}

export interface RunLog {
  cases: CaseLog[];
  outages: Outages;
  coldStart: Entry[];
  /** The numbers that the next round and its first question get. */
  next: { round: number; order: number };
}

export const countLeft = ({ subject, attempts, setAside }: CaseLog): number =>
  subject.limit - attempts.length - setAside.length;

export const canAsk = (log: CaseLog): boolean =>
  countLeft(log) > 0 && log.attempts.slice(-ERRORS_THAT_END_ASKING).some(({ status }) => isOutcome(status));

/** The attempts that a case must have and lacks. */
export const countMissing = (log: CaseLog): number =>
  Math.max(0, Math.min(log.subject.testCase.repeat - log.attempts.length, countLeft(log)));

/** Sorts the log by case. What is set aside follows from the log alone, so a resumed run sets aside the same. */
export function readLog(gate: Gate, log: LoggedAttempt[]): RunLog {
  const cases = gate.subjects.map(
    (subject): CaseLog => ({ subject, attempts: [], setAside: [], onOldVersion: [], onStoredAnswer: [] }),
  );
  const byId = new Map(cases.map((one) => [one.subject.testCase.id, one]));
  const byEnd: (Entry & { own: CaseLog })[] = [];
  const next = { round: 0, order: 0 };
  const isBlind =
    gate.mayHideTools === true &&
    ![...log.map(({ attempt }) => attempt), ...Object.values(gate.comparison.states)].some((one) => one.saw_tool_call);
  for (const { id, attempt } of log) {
    const [own, { target, round = -1, order = -1 } = {}] = [byId.get(id), attempt.asked];
    Object.assign(next, { round: Math.max(next.round, round + 1), order: Math.max(next.order, order + 1) });
    if (target) own?.[target === 'stored' ? 'onStoredAnswer' : 'onOldVersion'].push(attempt);
    else if (own) byEnd.push({ own, subject: own.subject, attempt: requireSight(attempt, own.subject, isBlind) });
  }
  const entries = byEnd.toSorted((a, b) => (a.attempt.asked?.order ?? -1) - (b.attempt.asked?.order ?? -1));
  const coldStart = findColdStart(gate, entries);
  const cold = new Set<Entry>(coldStart);
  // Attempts side by side reach the agent in an order of their own, so an outage is looked for by start and by end.
  const orders =
    entries.some(({ attempt }) => attempt.status === 'failed') && entries.some((entry, index) => entry !== byEnd[index])
      ? [entries, byEnd]
      : [entries];
  const outages = findOutages(
    gate,
    orders.map((order) => order.filter((entry) => !cold.has(entry))),
  );
  for (const entry of entries)
    entry.own[cold.has(entry) || outages.spoilt.has(entry) ? 'setAside' : 'attempts'].push(entry.attempt);
  return { cases, outages, coldStart, next };
}

const UNSEEN_CALLS =
  'No reply has ever shown a tool call, and the request offers no tools, so this check cannot see. Offer them in agent.body.tools, or set agent.reply.tools or agent.traces. If every call does show, say so with agent.omits_empty_tools: true.';

/** What was not seen did not pass: a check that applied before and no longer can, or a ban on calls that never show. */
function requireSight(attempt: Attempt, { testCase, state }: Subject, isBlind: boolean): Attempt {
  if (attempt.status !== 'passed' && attempt.status !== 'unscored') return attempt;
  for (const check of attempt.checks) {
    if (check.status !== 'not_applicable' && !isBlind) continue;
    const assertion = testCase.assertions.find(({ id, applies }) => applies && id === check.id);
    const isLost = assertion && check.status === 'not_applicable' && state && Object.hasOwn(state.checks, check.id);
    if (!isLost && !(isBlind && assertion?.readsTools && assertion.onlyForbids)) continue;
    const reason = isLost
      ? `The ${check.name} check applied on ${state.version} and no longer can: ${check.reason}. If that is meant, take it out of the settings.`
      : UNSEEN_CALLS;
    const checks = attempt.checks.map(
      (one): CheckResult => (one === check ? { ...one, status: 'error', reason } : one),
    );
    return { ...attempt, status: 'error', reason, error: reason, checks };
  }
  return attempt;
}
