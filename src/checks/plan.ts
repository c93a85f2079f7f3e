import type { TestCase } from '../cases/test-case.js';
import type { RatingRequest, Verdict } from '../judge/judge.js';
import type { Observation } from '../protocols/observation.js';

export type CheckStatus = 'passed' | 'failed' | 'error' | 'not_applicable';

export interface Finding {
  status: CheckStatus;
  /** What was expected and what happened. It quotes nothing from a reply, so it stands under `hide_answers`. */
  reason: string;
  /** The rest of the reason, shown after a semicolon: excerpts, tool arguments, the judge's words. */
  quote?: string;
  /** The turn at fault, from 1, when a check on a whole conversation can tell. */
  turn?: number;
}

/** A check that cannot decide alone. The run buys the rating. */
export interface RatingNeeded {
  request: RatingRequest;
  conclude(verdict: Verdict): Finding;
}

export interface Evidence {
  /** Unmasked, so that a leaked key still fails `must_not_contain`. */
  turns: Observation[];
  /** Removes secrets. Apply it before cutting an excerpt, or half a key would survive. */
  mask(text: string): string;
}

/** One check bound to one case. The estimate, the `validate` table and the run all read this. */
export interface PlannedCheck {
  name: string;
  /** From 1, for a check written on a turn. */
  turn?: number;
  /** The most that `evaluate` asks of the judge. */
  ratings: 0 | 1;
  /** False when it is known beforehand to be `not_applicable`. */
  applies: boolean;
  /** Whether its pass says something about the answer. A case is unscored unless such a check passes, or any fails. */
  scores: boolean;
  readsTools: boolean;
  /** Its failure blocks at once, and it can be evaluated on any part of a conversation. */
  blocksOnSight: boolean;
  evaluate(evidence: Evidence): Finding | RatingNeeded;
}

/** A field that would add a check to a case. */
export interface Suggestion {
  field: string;
  check: string;
}

export interface PlannedCase {
  testCase: TestCase;
  checks: PlannedCheck[];
  /** The team's checks that this case lacks a field for. */
  wanting?: Suggestion[];
}
