import type { Acceptance } from '../core/acceptance.js';
import { sum } from '../core/lists.js';
import { type CaseResult, isTrade, type Run } from '../core/run.js';
import { countOutcomes, sizeTally } from '../core/tally.js';
import { listFailedChecks } from './excuses.js';

/** A run's passes, as a share of those that the records promised. A loss that is proved by itself says nothing of the rest. */
export function measureKept({ cases }: Run): number {
  const compared = cases.filter(({ blocked_since, record }) => !blocked_since && sizeTally(record) > 0);
  const passes = sum(compared, ({ attempts }) => countOutcomes(attempts).passes);
  const promised = sum(
    compared,
    ({ attempts, record }) => (sizeTally(countOutcomes(attempts)) * record.passes) / sizeTally(record),
  );
  return promised > 0 ? Math.max(0.05, Math.floor((100 * passes) / promised) / 100) : 1;
}

/** A blocked run stops confirming early, so a case that failed most of its attempts may not have been proved lost. */
function hasDeclined({ was, excuse, attempts }: CaseResult): boolean {
  const { passes, failures } = countOutcomes(attempts);
  return was === 'passed' && !excuse && failures > passes;
}

/** Accepts the losses that a blocked run showed, confirmed or not. */
export function createAcceptance(run: Run): Omit<Acceptance, 'id' | 'reason'> {
  const causes = [...new Set(run.reasons.map(({ cause }) => cause))];
  const ofDrop = new Set(run.reasons.flatMap(({ cause, cases = [] }) => (cause === 'broad_drop' ? cases : [])));
  // A case that only stumbled in a broad drop is not named, so that breaking it outright still blocks.
  const lost = run.cases.filter(
    ({ id, blocking, change, excuse }) => (change === 'regressed' && !excuse) || (blocking && !ofDrop.has(id)),
  );
  const declined = run.cases.filter((one) => hasDeclined(one) && !lost.includes(one)).map(({ id }) => id);
  const takenAway = run.reasons.flatMap(({ cause, cases = [] }) => (cause === 'taken_away' ? cases : []));
  return {
    cases: Object.fromEntries([
      ...takenAway.map((id) => [id, []]),
      ...lost.map(({ id, attempts }) => [id, listFailedChecks(attempts).filter(Boolean)]),
    ]),
    declined: declined.length > 0 ? declined : undefined,
    causes,
    trade: isTrade(run) || undefined,
    kept: causes.includes('broad_drop') ? measureKept(run) : undefined,
  };
}
