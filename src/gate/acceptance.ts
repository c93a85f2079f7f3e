import type { Acceptance } from '../core/acceptance.js';
import { type Cause, isTrade, type Run } from '../core/run.js';
import { listFailedChecks } from './excuses.js';

export const coversDrop = (causes: Cause[]): boolean => causes.includes('broad_drop') || causes.includes('trade');

/** It is about the agent as a whole, as after a change of model, and not about a few cases. */
export const isWide = ({ trade, causes }: Acceptance): boolean => trade === true || coversDrop(causes);

/** Accepts the losses that a blocked run showed, confirmed or not. */
export function createAcceptance(run: Run): Omit<Acceptance, 'id' | 'reason'> {
  const causes = [...new Set(run.reasons.map(({ cause }) => cause))];
  const ofDrop = new Set(run.reasons.flatMap(({ cause, cases = [] }) => (cause === 'broad_drop' ? cases : [])));
  // A case that only stumbled in a broad drop is not named, so that breaking it outright still blocks.
  const lost = run.cases.filter(
    ({ id, blocking, change, excuse }) => (change === 'regressed' && !excuse) || (blocking && !ofDrop.has(id)),
  );
  const takenAway = run.reasons.flatMap(({ cause, cases = [] }) => (cause === 'taken_away' ? cases : []));
  return {
    cases: Object.fromEntries([
      ...takenAway.map((id) => [id, []]),
      ...lost.map(({ id, attempts }) => [id, listFailedChecks(attempts).filter(Boolean)]),
    ]),
    causes,
    trade: isTrade(run) || undefined,
    first_attempts: causes.includes('broad_drop') ? run.measures?.first_attempts : undefined,
  };
}
