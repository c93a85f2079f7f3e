import type { CaseStatus } from './record.js';

const REMEMBERED_ATTEMPTS = 30;

export interface Tally {
  passes: number;
  failures: number;
}

/** Attempts as a track: `p` for a pass, `f` for a failure. An error is neither. */
export const trackOf = (outcomes: CaseStatus[]): string =>
  outcomes.map((status) => (status === 'passed' ? 'p' : status === 'failed' ? 'f' : '')).join('');

export function tallyOf(track: string): Tally {
  const passes = track.replaceAll('f', '').length;
  return { passes, failures: track.length - passes };
}

/** The failures of a case that had never passed say nothing about its noise once it is fixed. */
export function extendTrack(track: string, attempts: string, fixed: boolean): string {
  return `${fixed && !track.includes('p') ? '' : track}${attempts}`.slice(-REMEMBERED_ATTEMPTS);
}
