import type { StoredRun } from './format.js';
import type { AuditEntry } from './history.js';

/** What a run adds to the audit log, in the order in which it happened. */
export function auditEntriesOf({ record, changes }: StoredRun): AuditEntry[] {
  const { finished_at: time, actor, version, commit, run, verdict, accepted } = record;
  const entry = (action: AuditEntry['action']): AuditEntry => ({ time, action, actor, version, commit, run });
  return [
    ...changes.map((change) => ({
      ...entry(change.action),
      actor: change.author,
      commit: change.commit ?? commit,
      case: change.id,
    })),
    { ...entry('ran'), verdict },
    ...(accepted === null ? [] : [{ ...entry('accepted'), reason: accepted }]),
  ];
}
