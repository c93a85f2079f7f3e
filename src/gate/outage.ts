import type { Attempt } from '../model/attempt.js';
import type { CaseRun } from '../model/policy.js';
import type { GateSettings } from '../model/settings/gate.js';
import { canAsk } from './assessment.js';

// An agent whose provider is down often answers HTTP 200 with an apology. Such attempts fail together, so they are one
// piece of evidence and not many.

const SAME_ANSWERS = 3;
const FEWEST_IN_A_ROW = 4;
/** An answer that keeps coming back between passes is how this agent fails, and no outage. */
const MOST_STRETCHES = 2;
/** Unless it is nearly all there is for a while: requests overtake each other, so an outage has ragged edges. */
const LEAST_DENSITY = 2 / 3;

/** An attempt with its case. A run's are listed in the order in which they began. */
export interface Logged {
  caseRun: CaseRun;
  attempt: Attempt;
}

/** Steady cases that have only passed in this run, and so show whether the agent is well. The least asked come first. */
export const listControls = (cases: CaseRun[], gate: GateSettings): CaseRun[] =>
  cases
    .filter((caseRun) => isSteady(caseRun) && !caseRun.testCase.critical && canAsk(caseRun, gate))
    .filter(({ attempts }) => attempts.every(({ status }) => status === 'passed'))
    .sort((a, b) => a.attempts.length - b.attempts.length);

const isSteady = ({ baseline }: CaseRun): boolean => baseline.was === 'passed' && baseline.record.failures === 0;

/** Without what differs from one apology to the next, such as a request's id. */
const readAnswer = ({ attempt }: Logged): string =>
  (attempt.turns.at(-1)?.actual_output ?? '').replace(/\S*\d\S*/g, '0');

/** Failures with no pass between them. */
interface Stretch {
  failures: Logged[];
  /** The steady cases among them that had only passed until then. */
  relapsed: Set<CaseRun>;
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
        open ??= stretches[stretches.push({ failures: [], relapsed: new Set() }) - 1] as Stretch;
        open.failures.push(asked);
        if (isSteady(caseRun) && hasOnlyPassed.get(caseRun)) open.relapsed.add(caseRun);
      }
      hasOnlyPassed.set(caseRun, false);
    }
  }
  return stretches;
}

const countQuestions = (failures: Logged[]): number =>
  new Set(
    failures
      .filter(({ caseRun }) => caseRun.baseline.was === 'passed')
      .map(({ caseRun }) => caseRun.testCase.inputs.join('\n')),
  ).size;

/** The failures that look like an outage, if any do. `isJudged` marks those looked into already. */
export function findOutage(log: Logged[], isJudged: (attempt: Attempt) => boolean): Logged[] {
  const stretches = listStretches(log, isJudged);
  const relapse = stretches.find(({ failures, relapsed }) => relapsed.size > 1 && failures.length >= FEWEST_IN_A_ROW);
  if (relapse) return relapse.failures;

  const byAnswer = new Map<string, Logged[]>();
  for (const asked of stretches.flatMap(({ failures }) => failures)) {
    const answer = readAnswer(asked);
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
  return [...byAnswer.values()].find(isOutage) ?? [];
}

/** An attempt that was wrong only in taking too long. */
export function isOnlySlow({ caseRun, attempt }: Logged): boolean {
  const failed = attempt.checks.filter(({ status }) => status === 'failed');
  const isTimed = (name: string): boolean =>
    caseRun.testCase.assertions.some((one) => one.readsTime && one.name === name);
  return failed.length > 0 && failed.every(({ name }) => isTimed(name));
}
