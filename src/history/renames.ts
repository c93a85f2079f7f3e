import type { Case } from '../core/case.js';
import type { Run } from '../core/run.js';
import type { CaseStates } from '../core/state.js';

type Identity = Pick<Case, 'id' | 'fingerprint'>;

/** Gives each earlier case its present id, where nothing but the id has changed, as when it gains a duplicate. */
export function rename<Earlier extends Identity>(earlier: Earlier[], cases: Identity[]): Earlier[] {
  const [before, now] = [new Set(earlier.map(({ id }) => id)), new Set(cases.map(({ id }) => id))];
  const newIds = new Map(cases.filter(({ id }) => !before.has(id)).map(({ id, fingerprint }) => [fingerprint, id]));
  return earlier.map((one) => {
    const id = now.has(one.id) ? undefined : newIds.get(one.fingerprint);
    return id !== undefined && newIds.delete(one.fingerprint) ? { ...one, id } : one;
  });
}

export const followRenames = (record: Run, cases: Identity[]): Run => ({
  ...record,
  cases: rename(record.cases, cases),
});

export function renameStates(states: CaseStates, cases: Identity[]): CaseStates {
  const rows = Object.entries(states).map(([id, state]) => ({ id, fingerprint: state.fingerprint, state }));
  return Object.fromEntries(rename(rows, cases).map(({ id, state }) => [id, state]));
}
