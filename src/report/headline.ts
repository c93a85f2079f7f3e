import type { RunRecord, Verdict } from '../gate/record.js';
import { counted } from '../text/count.js';
import { clip, plainText } from './plain.js';

const LONGEST_REASON = 160;

export const VERDICT_NAMES: Record<Verdict, string> = {
  passed: 'Passed',
  blocked: 'Blocked',
  invalid: 'Invalid',
  no_credits: 'Out of credits',
  incomplete: 'Incomplete',
  skipped: 'Skipped',
};

export type Tone = 'good' | 'bad' | 'warn';

export function toneOf({ verdict, exit_code, accepted }: RunRecord): Tone {
  if (verdict === 'passed' && accepted === null) return 'good';
  return verdict === 'blocked' && exit_code !== 0 ? 'bad' : 'warn';
}

function labelOf({ verdict, exit_code, accepted }: RunRecord): string {
  if (accepted !== null && verdict === 'passed') return 'Accepted';
  return verdict === 'blocked' && exit_code === 0 ? 'Blocked (report only)' : VERDICT_NAMES[verdict];
}

/** A sentence as it reads after a colon. Only common words lose their capital: a name keeps it. */
function asClause(sentence: string): string {
  return sentence
    .replace(/\.$/, '')
    .replace(/^(An?|The|This|That|There|It|No|Not|None|Nothing|Every|All|Only|More|Far|One) /, (word) =>
      word.toLowerCase(),
    );
}

/** The reason's first sentence, or all of it when it is short. */
function leadOf(reason: string): string {
  if (reason.length <= LONGEST_REASON) return reason;
  const end = reason.indexOf('. ');
  return clip(end > 0 ? reason.slice(0, end) : reason, LONGEST_REASON);
}

function goodNews({ baseline, rollback, score, cases, version }: RunRecord): string {
  if (rollback) return `rolled back from ${rollback.from} to ${version}`;
  if (baseline === null) return `${score.passed} of ${counted(score.total, 'case')} passed`;
  const hasExcused = cases.some(({ change }) => change === 'regressed');
  return hasExcused ? `nothing blocks this change against ${baseline}` : `no regressions since ${baseline}`;
}

/** The verdict and its weightiest reason, as one plain line. */
export function headlineOf(run: RunRecord): string {
  const [reason] = run.reasons;
  if (reason !== undefined) return plainText(`${labelOf(run)}: ${asClause(leadOf(reason))}`);
  return plainText(run.verdict === 'passed' ? `${labelOf(run)}: ${clip(goodNews(run), LONGEST_REASON)}` : labelOf(run));
}

/** The reasons that the headline does not give in full. */
export function furtherReasons({ reasons }: RunRecord): string[] {
  return reasons.filter((reason, index) => index > 0 || leadOf(reason) !== reason);
}
