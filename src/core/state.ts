import type { Doubt, Tally } from './tally.js';

/** The gate's only memory of a case. It is plain JSON, stored apart from the results. */
export interface CaseState {
  /** Of the case as it was written when this record began. */
  fingerprint: string;
  code?: string;
  /** The latest release that added to the record. */
  version: string;
  /** The attempts that are older than `recent`. */
  record: Tally;
  /** One entry for each of the last few releases, oldest first, with `p` for a pass and `f` for a failure. */
  recent: string[];
  /** Passes and failures of each assertion that has applied, by id, over `record` and `recent`. */
  checks: Record<string, [passes: number, failures: number]>;
  /** The latest attempts, where they look worse than the earlier ones. They are part of `record` and `recent`. */
  doubt?: Doubt;
  /** Ids of the assertions that its `known_failure` mark stands for. */
  known?: string[];
  /** How many of its answers the judge rated both ways. */
  split_ratings?: number;
  /** From 0 to 1: how alike its least alike answers from one build were. Absent until it has given two. */
  likeness?: number;
  /** The release in which it began to pass. */
  fixed_in?: string;
  saw_tool_call?: true;
  loss?: Loss;
}

/** A case failed in a blocked run, and has not been seen to recover. Those attempts stay out of its record. */
export interface Loss {
  /** The first version on which it failed so. */
  since: string;
  /** Ids of the assertions that failed. */
  checks: string[];
  proved?: true;
  /** The one assertion for which it was proved, if not for the case as a whole. */
  guard?: string;
}

/** By case id. A release hands over every case's, and any other run only those with a loss. */
export type CaseStates = Record<string, CaseState>;
