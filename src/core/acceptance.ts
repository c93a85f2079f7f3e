import type { Cause } from './run.js';

/** A decision to live with what one blocked run showed. */
export interface Acceptance {
  /** Names it in the history, which remembers when it is used up. */
  id: string;
  reason: string;
  by?: string;
  /** The cases that it names, each with the ids of the assertions that failed. An empty list stands for all of them. */
  cases: Record<string, string[]>;
  /** Ids of cases that may be less reliable, but may not break outright. */
  declined?: string[];
  /** Why that run was blocked. */
  causes: Cause[];
  /** The run gained cases too, and the suite as a whole was no worse. */
  trade?: true;
  /** For a broad drop: the share of its pass rate that the suite kept. A further fall is not covered. */
  kept?: number;
}

/** Beside the settings. */
export const ACCEPTANCE_FOLDER = 'agent-gate-accepted';

export const coversDrop = (causes: Cause[]): boolean => causes.includes('broad_drop') || causes.includes('trade');

/** It is about the agent as a whole, as after a change of model, and not about a few cases. */
export const isWide = ({ trade, causes }: Acceptance): boolean => trade === true || coversDrop(causes);
