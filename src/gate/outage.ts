import type { GateSettings } from '../config/settings/gate.js';
import type { Answer, Attempt } from '../core/attempt.js';
import type { CaseRun } from '../core/policy.js';
import { canAsk } from './assessment.js';

// An agent whose provider is down often answers HTTP 200 with an apology. Such attempts fail together, so they are one
// piece of evidence and not many.

const SAME_ANSWERS = 3;
const FEWEST_IN_A_ROW = 4;
/** A model words each apology anew. Luck hardly ever fails this many stable cases one after the other. */
const STABLE_CASES_IN_A_ROW = 6;
/** An answer that keeps coming back between passes is how this agent fails, and no outage. */
const MOST_STRETCHES = 2;
/** Unless it is nearly all there is for a while: requests overtake each other, so an outage has ragged edges. */
const LEAST_DENSITY = 2 / 3;

/** An attempt with its case. A run's are listed in the order in which they began. */
export interface Logged {
  caseRun: CaseRun;
  attempt: Attempt;
}

/** Stable cases that have only passed in this run, and so show whether the agent is well. */
export const listControls = (cases: CaseRun[], gate: GateSettings): CaseRun[] =>
  listPassing(cases.filter(isStable), gate);

/** Cases that have only passed in this run and may be asked again, the least asked first. */
export const listPassing = (cases: CaseRun[], gate: GateSettings): CaseRun[] =>
  cases
    .filter((caseRun) => !caseRun.testCase.critical && canAsk(caseRun, gate))
    .filter(({ attempts }) => attempts.every(({ status }) => status === 'passed'))
    .sort((a, b) => a.attempts.length - b.attempts.length);

const isStable = ({ baseline }: CaseRun): boolean => baseline.was === 'passed' && baseline.record.failures === 0;

/** Without what differs from one apology to the next, such as a request's id. */
const readAnswer = (turns: Answer[]): string => (turns.at(-1)?.actual_output ?? '').replace(/\S*\d\S*/g, '0');

/**
 * Finds the attempts that give the same answer as one of `failures`, where their case used to give another. An apology
 * passes a case that only forbids something, and such a pass does not show that the agent is well.
 */
export function matchApologies(failures: Logged[]): (asked: Logged) => boolean {
  const apologies = new Set(failures.map(({ attempt }) => readAnswer(attempt.turns)));
  return ({ caseRun: { baseline }, attempt }) => {
    const answer = readAnswer(attempt.turns);
    return apologies.has(answer) && baseline.answers !== undefined && readAnswer(baseline.answers) !== answer;
  };
}

/** Failures with no pass between them. */
interface Stretch {
  failures: Logged[];
  /** The stable cases among them that had only passed until then. */
  relapsed: Set<CaseRun>;
  /** The stable cases among them that had not failed until then. */
  stumbled: Set<CaseRun>;
}

function listStretches(log: Logged[], isJudged: (attempt: Attempt) => boolean): Stretch[] {
  const hasOnlyPassed = new Map<CaseRun, boolean>();
  const stretches: Stretch[] = [];
  let open: Stretch | undefined;
  for (const asked of log) {
    const { caseRun, attempt } = asked;
    if (attempt.status === 'passed') {
      hasOnlyPassed.set(caseRun, hasOnlyPassed.get(caseRun) ?? true);
      open = undefined;
    } else if (attempt.status === 'failed' && !attempt.called_forbidden_tool) {
      if (!isJudged(attempt)) {
        open ??= stretches[stretches.push({ failures: [], relapsed: new Set(), stumbled: new Set() }) - 1] as Stretch;
        open.failures.push(asked);
        if (isStable(caseRun) && hasOnlyPassed.get(caseRun)) open.relapsed.add(caseRun);
        if (isStable(caseRun) && hasOnlyPassed.get(caseRun) !== false) open.stumbled.add(caseRun);
      }
      hasOnlyPassed.set(caseRun, false);
    }
  }
  return stretches;
}

interface OutageSearch {
  /** Marks the failures that were looked into already. */
  isJudged(attempt: Attempt): boolean;
  /** The cases whose failure is a surprise. */
  shouldPass(caseRun: CaseRun): boolean;
  /** A selection is often made of the very cases that fail. */
  wholeSuite: boolean;
}

/** The failures that look like an outage, if any do. */
export function findOutage(all: Logged[], { isJudged, shouldPass, wholeSuite }: OutageSearch): Logged[] {
  const isApology = matchApologies(all.filter(({ attempt }) => attempt.status === 'failed'));
  const log = all.filter((asked) => asked.attempt.status !== 'passed' || !isApology(asked));
  const countQuestions = (some: Logged[]): number =>
    new Set(some.flatMap(({ caseRun }) => (shouldPass(caseRun) ? caseRun.testCase.inputs.join('\n') : []))).size;
  const stretches = listStretches(log, isJudged);
  const relapse = stretches.find(({ failures, relapsed }) => relapsed.size > 1 && failures.length >= FEWEST_IN_A_ROW);
  if (relapse) return relapse.failures;

  const byAnswer = new Map<string, Logged[]>();
  for (const asked of stretches.flatMap(({ failures }) => failures)) {
    const answer = readAnswer(asked.attempt.turns);
    byAnswer
      .set(answer, byAnswer.get(answer) ?? [])
      .get(answer)
      ?.push(asked);
  }
  const needed = Math.max(2, Math.min(SAME_ANSWERS, countQuestions(log)));
  const isOutage = (alike: Logged[]): boolean => {
    if (alike.length < needed || countQuestions(alike) < needed) return false;
    const span = log.indexOf(alike.at(-1) as Logged) - log.indexOf(alike[0] as Logged) + 1;
    const members = new Set(alike);
    const parts = stretches
      .map(({ failures }) => failures.filter((one) => members.has(one)))
      .filter((part) => part.length > 0);
    return (
      alike.length >= LEAST_DENSITY * span ||
      (parts.length <= MOST_STRETCHES && parts.some((part) => countQuestions(part) >= needed))
    );
  };
  const inARow = stretches.find(({ stumbled }) => wholeSuite && stumbled.size >= STABLE_CASES_IN_A_ROW);
  return [...byAnswer.values()].find(isOutage) ?? inARow?.failures ?? [];
}

/** An attempt that was wrong only in taking too long. */
export function isOnlySlow({ caseRun, attempt }: Logged): boolean {
  const failed = attempt.checks.filter(({ status }) => status === 'failed');
  const isTimed = (name: string): boolean =>
    caseRun.testCase.assertions.some((one) => one.readsTime && one.name === name);
  return failed.length > 0 && failed.every(({ name }) => isTimed(name));
}
