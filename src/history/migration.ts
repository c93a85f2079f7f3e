import { type CheckResult, isOutcome, type Outcome } from '../core/attempt.js';
import { createIdGiver } from '../core/case.js';
import type { CaseResult, Cause, Excuse, Run } from '../core/run.js';
import type { CaseState, CaseStates } from '../core/state.js';
import { addTallies, countOutcomes, countTrack, NO_ATTEMPTS, sizeTally, type Tally } from '../core/tally.js';
import { listFailedChecks } from '../gate/excuses.js';
import { isGood } from '../gate/releases.js';
import type { AttemptRecord, CaseRecord, RunRecord } from './record.js';

// Reads format 1, and is the only code that knows of it. Its first release left out the keys that are optional here.

type OldCase = Omit<CaseRecord, 'attempt_details' | 'record' | 'blocking'> & Partial<CaseRecord>;

function giveIds(checks: CheckResult[]): CheckResult[] {
  const giveId = createIdGiver();
  return checks.map((check) => ({ ...check, id: giveId(check.name) }));
}

function findExcuse({
  status,
  known_failure,
  newer,
  old_version,
  inherited_from,
  ...rest
}: OldCase): Excuse | undefined {
  if ((status === 'passed' && !newer) || rest.called_forbidden_tool) return undefined;
  if (known_failure !== undefined) return { kind: 'known' };
  if (newer) return { kind: 'rollback' };
  if (old_version?.excused) return { kind: 'old_version' };
  return inherited_from === undefined || rest.critical ? undefined : { kind: 'inherited', version: inherited_from };
}

export function migrateCase(old: OldCase): CaseRecord {
  const { outcomes, status, cost, track } = old;
  const details: AttemptRecord[] =
    old.attempt_details ??
    outcomes.map((each, index) =>
      index === outcomes.indexOf(status) ? { status, shown: true, cost } : { status: each },
    );
  return {
    ...old,
    blocking: old.blocking ?? false,
    excuse: findExcuse(old),
    checks: giveIds(old.checks),
    attempt_details: details.map((attempt) =>
      attempt.checks ? { ...attempt, checks: giveIds(attempt.checks) } : attempt,
    ),
    // A long row of failures was a break, and what follows is its fix.
    record: old.record ?? countTrack(track.split(/f{6,}/).at(-1) || track),
  };
}

/** Finds the cases behind each reason, where the run does not name them, and marks those that block. */
export function migrateRun(old: Omit<RunRecord, 'reason_cases'> & Partial<RunRecord>, cases: CaseResult[]): RunRecord {
  const reason_cases =
    old.reason_cases ?? old.causes.map((cause) => cases.filter((one) => wasAtFault(one, cause)).map(({ id }) => id));
  const atFault = new Set(old.reason_cases || old.verdict !== 'blocked' ? [] : reason_cases.flat());
  for (const result of cases) result.blocking ||= atFault.has(result.id) && result.status !== 'error';
  return { ...old, reason_cases };
}

function wasAtFault({ status, change, excuse, ...result }: CaseResult, cause: Cause): boolean {
  const isRegression = change === 'regressed' && !excuse;
  switch (cause) {
    case 'forbidden_tool':
      return result.called_forbidden_tool === true;
    case 'critical':
      return result.critical === true && status === 'failed' && !excuse;
    case 'broad_drop':
      return result.was === 'passed' && (change === 'flaky' || isRegression);
    case 'any_failure':
    case 'min_score':
      return status === 'failed' && !excuse;
    case 'none_passed':
      return status === 'failed';
    case 'regression':
      return isRegression;
    default:
      return (cause === 'errors' && status === 'error' && !excuse) || (isRegression && result.unconfirmed === true);
  }
}

/** The outcome that a release set for those after it. A failure set none unless the release passed all the same. */
function findOwnOutcome(
  { status, change, unconfirmed, was, record, excuse }: CaseResult,
  run: Run,
): Outcome | undefined {
  if (!isOutcome(status) || (change === 'fixed' && unconfirmed)) return undefined;
  if (status === 'failed' && (excuse?.kind === 'rollback' || (was !== 'failed' && !isGood(run)))) return undefined;
  if (change !== 'flaky') return status;
  return record.passes >= record.failures ? 'passed' : 'failed';
}

/** Format 1 did not count by assertion. Those of a case that never failed have its record, and others this run's. */
function countChecks({ attempts }: CaseResult, record: Tally): CaseState['checks'] {
  const results = attempts.flatMap(({ checks }) => checks);
  return Object.fromEntries(
    [...new Set(results.map(({ id }) => id))].flatMap((id) => {
      const seen = countOutcomes(results.filter((one) => one.id === id) as { status: Outcome }[]);
      const { passes, failures } = record.failures === 0 ? record : seen;
      return sizeTally(seen) > 0 ? [[id, [passes, failures]]] : [];
    }),
  );
}

function startState(result: CaseResult, was: Outcome, version: string): CaseState {
  const { fingerprint, record, doubt } = result;
  const agrees = sizeTally(record) > 0 && record.passes >= record.failures === (was === 'passed');
  const settled = agrees ? record : countTrack(was === 'passed' ? 'p' : 'f');
  const { passes, failures } = doubt ?? NO_ATTEMPTS;
  const recent = doubt ? ['p'.repeat(passes) + 'f'.repeat(failures)] : [];
  return {
    fingerprint,
    version,
    record: settled,
    recent,
    doubt,
    saw_tool_call: result.shown.turns.some(({ tools_called }) => tools_called?.length) || undefined,
    checks: countChecks(result, addTallies(settled, doubt)),
  };
}

/** The states after the last of `runs`, which are the baseline of its time and the releases since, oldest first. */
export function migrateStates(runs: Run[]): CaseStates {
  const states = new Map<string, CaseState>();
  for (const run of runs) {
    for (const result of run.cases) {
      const { id, was, was_on, change, attempts, unconfirmed, blocked_since } = result;
      const own = run.kind === 'release' ? findOwnOutcome(result, run) : undefined;
      if (own) states.set(id, startState(result, own, run.version));
      else if (was && !states.has(id)) states.set(id, startState(result, was, was_on ?? run.baseline ?? run.version));
      const state = states.get(id);
      if (!state || isGood(run) || (change !== 'regressed' && blocked_since === undefined)) continue;
      const proved = blocked_since !== undefined || !unconfirmed || undefined;
      state.loss = { since: blocked_since ?? run.version, checks: listFailedChecks(attempts), proved };
    }
  }
  return Object.fromEntries(states);
}
