import { type Tally, tallyOf } from './track.js';

export type Ruling = 'holds' | 'dropped' | 'unclear';

/** Enough to block on, so no more is spent on confirming. */
export const ENOUGH_REGRESSIONS = 3;

/** A case is steady once it has this many attempts on record, none of them a failure. */
const STEADY_AFTER = 8;

/**
 * What a failure means depends on the case's track. In a steady case a few failures are news, however many passes lie
 * between them. A case that is known to fail now and then has to fail nearly every time. The numbers are tuned
 * with `npm run bench:noise`.
 */
export function ruleOnRegression({ passes, failures }: Tally, track: string): Ruling {
  const known = tallyOf(track);
  if (known.failures > 0) return ruling(failures - passes >= 9, passes >= failures || passes >= 4);
  if (known.passes >= STEADY_AFTER) return ruling(failures >= 6, passes - failures >= 3);
  return ruling(failures - passes >= 6, passes > failures || passes >= 4);
}

export function ruleOnFix({ passes, failures }: Tally): Ruling {
  return ruling(passes - failures >= 3, failures > passes);
}

const ruling = (holds: boolean, dropped: boolean): Ruling => (holds ? 'holds' : dropped ? 'dropped' : 'unclear');
