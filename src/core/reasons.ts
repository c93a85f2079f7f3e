import type { Credits } from './credits.js';
import type { Reason } from './run.js';
import type { Tally } from './tally.js';

// What the gate found, as data. report/reasons.ts puts it into words.

/** How the cases that usually pass did. The rates are means over those cases. */
export interface Drop {
  passing: number;
  stumbled: number;
  before: number;
  now: number;
}

/** The mean of a case, in the baseline and now. */
export interface Shift {
  measure: 'cost_increase' | 'latency_increase';
  unit: Credits['unit'];
  before: number;
  now: number;
}

/** Why a run is blocked or incomplete, with the ids of the cases behind it. */
export type Ground = { cases: string[] } & (
  | { cause: 'forbidden_tool' | 'critical' | 'new_failure' | 'errors' | 'taken_away' }
  /** `guarded` of the cases were failing already, and now fail a check that had held. */
  | { cause: 'regression'; passedOn: string[]; guarded: number }
  | { cause: 'broad_drop' | 'trade'; drop: Drop }
  | { cause: Shift['measure']; shift: Shift; limit: number }
  /** The attempts that met no server error, and those that did. */
  | { cause: 'error_increase'; before: Tally; now: Tally }
  | { cause: 'min_score'; passed: number; total: number; minimum: number; omitsExcused: boolean; isAtBest: boolean }
  | { cause: 'any_failure'; isUncompared: boolean }
  | { cause: 'none_passed'; exceptBans: boolean }
  | { cause: 'nothing_checked'; oldVersionFailsToo: boolean }
  /** The asking ended with these cases in doubt: for `stop`, or in errors. */
  | { cause: 'in_doubt'; stop?: Reason }
  | { cause: 'interrupted'; stop: Reason }
);

/** What a reviewer should know, whatever the verdict. */
export type Notice =
  | { kind: 'outage'; setAside: number; waitedMs: number }
  | { kind: 'lasting_outage'; waitedMs: number }
  | { kind: 'cold_start'; setAside: number }
  | { kind: 'possible_drop'; drop: Drop }
  | { kind: 'inherited_drop'; version: string }
  | { kind: 'drop_on_old_version' }
  | { kind: 'shift'; shift: Shift }
  | { kind: 'cost_unknown' }
  /** `unsure` are the cases whose stored answer could not be checked again. */
  | { kind: 'changed_measure'; measure: 'judge' | 'matching'; cases: string[]; unsure: string[] }
  | { kind: 'unguarded'; count: number }
  | { kind: 'cached'; count: number }
  | { kind: 'blind_tools' }
  | { kind: 'ended_early'; stop: Reason };
