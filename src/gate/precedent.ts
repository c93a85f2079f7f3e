import type { TestCase } from '../cases/test-case.js';
import type { CaseResult, CaseStatus, Outcome, RunRecord } from './record.js';

/** The records of a `Comparison`. */
export interface Past {
  baseline?: RunRecord;
  fixedSince: RunRecord[];
  inheritsFrom: RunRecord[];
  replaces?: RunRecord;
}

/** What the history says about one case. */
export interface Precedent {
  /** Absent for a new case. */
  was?: Outcome;
  /** The version on which it was so. */
  version?: string;
  track: string;
  edited: boolean;
  output?: string;
  inheritedFrom?: string;
  newer: boolean;
}

export const isOutcome = (status: CaseStatus | undefined): status is Outcome =>
  status === 'passed' || status === 'failed';

/** A release in which a case was unscored, or its error excused, does not wipe out what was known of it. */
export const lastOutcomeOf = ({ status, was }: CaseResult): Outcome | undefined => (isOutcome(status) ? status : was);

type Earlier = { result: CaseResult; version: string };

function resultsById(
  records: (RunRecord | undefined)[],
  keep: (result: CaseResult) => boolean = () => true,
): Map<string, Earlier> {
  return new Map(
    records.flatMap(
      (record) =>
        record?.cases.filter(keep).map((result) => [result.id, { result, version: record.version }] as const) ?? [],
    ),
  );
}

/** The baseline's results, overlaid with the fixes that releases have confirmed since. */
export function resultsToMatch({ baseline, fixedSince }: Past): Map<string, Earlier> {
  const fixes = resultsById(fixedSince, (result) => result.change === 'fixed' && !result.unconfirmed);
  return new Map([...resultsById([baseline]), ...fixes]);
}

export function precedentsIn(past: Past): (testCase: Pick<TestCase, 'id' | 'fingerprint'>) => Precedent {
  const toMatch = resultsToMatch(past);
  const replaced = resultsById([past.replaces]);
  const inherited = resultsById(past.inheritsFrom, ({ change }) => change === 'regressed');
  return ({ id, fingerprint }) => {
    const { result, version } = toMatch.get(id) ?? {};
    const edited = result !== undefined && result.fingerprint !== fingerprint;
    const isAsReplaced = replaced.get(id)?.result.fingerprint === fingerprint;
    // The last good run may itself have been a rollback, and have failed this case for the same reason.
    const wasNewer = result?.newer === true && result.status !== 'passed';
    return {
      was: result && lastOutcomeOf(result),
      version: result?.was_on ?? version,
      track: result && !edited ? result.track : '',
      edited,
      output: result?.actual_output ?? undefined,
      inheritedFrom: inherited.get(id)?.version,
      newer: past.replaces !== undefined && (!result || wasNewer || (edited && isAsReplaced)),
    };
  };
}

/** Gives a case its present id in an earlier record, where nothing but the id has changed, as when it gains a twin. */
export function followRenames(record: RunRecord, cases: Pick<TestCase, 'id' | 'fingerprint'>[]): RunRecord {
  const [before, now] = [new Set(record.cases.map(({ id }) => id)), new Set(cases.map(({ id }) => id))];
  const newIds = new Map(cases.filter(({ id }) => !before.has(id)).map(({ id, fingerprint }) => [fingerprint, id]));
  const renamed = record.cases.map((result) => {
    const id = now.has(result.id) ? undefined : newIds.get(result.fingerprint);
    return id !== undefined && newIds.delete(result.fingerprint) ? { ...result, id } : result;
  });
  return { ...record, cases: renamed };
}
