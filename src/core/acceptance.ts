import type { Cause } from './run.js';
import type { Tally } from './tally.js';

/** A decision to live with what one blocked run showed. */
export interface Acceptance {
  /** Names it in the history, which remembers when it is used up. */
  id: string;
  reason: string;
  by?: string;
  /** The cases that it names, each with the ids of the assertions that failed. An empty list stands for all of them. */
  cases: Record<string, string[]>;
  /** Why that run was blocked. */
  causes: Cause[];
  /** The run gained cases too, and the suite as a whole was no worse. */
  trade?: true;
  /** For a broad drop: how far the suite fell. A further fall is not covered. */
  first_attempts?: Tally;
}

/** Beside the settings. */
export const ACCEPTANCE_FOLDER = 'agent-gate-accepted';
