import { isWide } from '../core/acceptance.js';
import type { Attempt } from '../core/attempt.js';
import { type Excuse, hasCause } from '../core/run.js';
import { countOutcomes } from '../core/tally.js';
import { resembles } from './evidence.js';
import type { Gate, Subject } from './gate.js';
import type { CaseLog } from './log.js';
import type { GateInput } from './types.js';

// Whether a failure counts against this run is decided here and nowhere else: it does, unless an excuse covers the
// assertion that failed.

/** An excuse, with the ids of the assertions that it was given for. Without them it covers the whole case. */
export interface Cover {
  excuse: Excuse;
  checks?: string[];
}

/** Stands for an assertion's id where an attempt failed as a whole, as an empty reply does. */
const WHOLE = '';

/** Ids of the assertions that failed in any of these attempts. */
export function listFailedChecks(attempts: Attempt[]): string[] {
  const ids = attempts.flatMap(({ status, checks }) => {
    if (status !== 'failed') return [];
    const failed = checks.filter((check) => check.status === 'failed');
    return failed.length > 0 ? failed.map(({ id }) => id) : WHOLE;
  });
  return [...new Set(ids)];
}

type RememberedCase = Pick<Subject, 'testCase' | 'state' | 'isEdited' | 'was'>;

/** What a `known_failure` mark stands for: what has failed under it, or else what was failing when it was set. */
export function listKnownChecks({ state, isEdited, was }: RememberedCase): string[] | undefined {
  if (!state || isEdited) return undefined;
  const failing = Object.entries(state.checks).flatMap(([id, [, failures]]) => (failures > 0 ? id : []));
  return state.known ?? (was === 'failed' && failing.length > 0 ? failing : undefined);
}

/** Finds the excuses that a case has before it is asked. */
export function createCoverFinder({ comparison, acceptances = [] }: GateInput): (subject: RememberedCase) => Cover[] {
  const { replaces, inheritsFrom } = comparison;
  const replaced = new Map(replaces?.cases.map(({ id, fingerprint }) => [id, fingerprint]));
  // A release in which nothing passed may just have been down.
  const live = inheritsFrom.filter(({ run }) => !hasCause(run, 'none_passed'));
  return (subject) => {
    const { testCase, state, isEdited } = subject;
    const { id, fingerprint, known_failure } = testCase;
    const covers: Cover[] = [];
    if (known_failure !== undefined) covers.push({ excuse: { kind: 'known' }, checks: listKnownChecks(subject) });
    if (replaces && (!state || (isEdited && replaced.get(id) === fingerprint)))
      covers.push({ excuse: { kind: 'rollback' } });
    for (const { cases } of acceptances) {
      const checks = Object.hasOwn(cases, id) ? cases[id] : undefined;
      if (checks) covers.push({ excuse: { kind: 'accepted' }, checks: checks.length > 0 ? checks : undefined });
    }
    for (const { run, states } of live) {
      const checks = Object.hasOwn(states, id) ? states[id]?.loss?.checks : undefined;
      if (checks) covers.push({ excuse: { kind: 'inherited', version: run.version }, checks });
    }
    return covers;
  };
}

/** Whether the old version, asked live, does as badly as this one and not as the record says. */
export const failsOnOldVersion = ({ subject, attempts, onOldVersion }: CaseLog): boolean =>
  onOldVersion.length > 0 && resembles(countOutcomes(onOldVersion), countOutcomes(attempts), subject.past.total);

/** Whether an acceptance lets a case be less reliable. One of a trade or of a broad drop lets any case. */
export const coversDecline = ({ acceptances = [] }: Gate, { testCase }: Subject, isSuiteWorse = false): boolean =>
  acceptances.some((one) => one.declined?.includes(testCase.id) || (isWide(one) && !(one.trade && isSuiteWorse)));

/** Adds the excuses that this run's own attempts have shown. */
export function listCovers(gate: Gate, log: CaseLog, isDeclineAccepted: boolean): Cover[] {
  const { subject, attempts, onOldVersion, onStoredAnswer } = log;
  const covers = [...subject.covers];
  if (onStoredAnswer.length > 0) covers.push({ excuse: { kind: 'measure' }, checks: listFailedChecks(onStoredAnswer) });
  if (gate.kind === 'preview' && failsOnOldVersion(log))
    covers.push({ excuse: { kind: 'old_version' }, checks: listFailedChecks(onOldVersion) });
  if (isDeclineAccepted && !subject.testCase.critical) {
    const held = attempts.flatMap(({ status, checks }) => [
      ...(status === 'passed' ? [WHOLE] : []),
      ...checks.flatMap((check) => (check.status === 'passed' ? check.id : [])),
    ]);
    covers.push({ excuse: { kind: 'accepted' }, checks: held });
  }
  return covers;
}

/** Each excuse covers an ordinary failure. These are the kinds that also cover what is held to more. */
const ALSO_COVERS: Record<'critical' | 'forbidden' | 'error', Excuse['kind'][]> = {
  critical: ['known', 'rollback', 'accepted'],
  forbidden: ['accepted'],
  error: ['known', 'rollback'],
};

/** The excuse for one assertion's failure, or for an error. Without one, it counts against this run. */
export function findExcuse(covers: Cover[], check: string, as?: keyof typeof ALSO_COVERS): Excuse | undefined {
  return covers.find(
    ({ excuse, checks }) =>
      (as === undefined || ALSO_COVERS[as].includes(excuse.kind)) &&
      (as === 'error' || checks === undefined || checks.includes(check)),
  )?.excuse;
}
