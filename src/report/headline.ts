import type { Run, Verdict } from '../model/run.js';
import { counted } from '../model/text/words.js';
import { clip, plainText } from './plain.js';

const LONGEST_REASON = 110;

export const VERDICT_NAMES: Record<Verdict, string> = {
  passed: 'Passed',
  blocked: 'Blocked',
  invalid: 'Invalid',
  no_credits: 'Out of credits',
  incomplete: 'Incomplete',
  skipped: 'Skipped',
};

export type Tone = 'good' | 'bad' | 'warn';

export function chooseTone({ verdict, exit_code, accepted }: Run): Tone {
  if (verdict === 'passed' && accepted === null) return 'good';
  return verdict === 'blocked' && exit_code !== 0 ? 'bad' : 'warn';
}

function nameVerdict({ verdict, exit_code, accepted }: Run): string {
  if (accepted !== null && verdict === 'passed') return 'Accepted';
  return verdict === 'blocked' && exit_code === 0 ? 'Blocked (report only)' : VERDICT_NAMES[verdict];
}

/** A sentence as it reads after a colon. Only common words lose their capital: a name keeps it. */
function asClause(sentence: string): string {
  return sentence
    .replace(/\.$/, '')
    .replace(/^(An?|The|This|That|There|It|No|Not|None|Nothing|Every|All|Only|More|Stopped) /, (word) =>
      word.toLowerCase(),
    );
}

/** The weightiest reason, as much of it as a heading can carry. */
function chooseLead({ verdict, reasons, cases }: Run): string | undefined {
  const reason = reasons[0]?.text;
  if (verdict === 'no_credits') {
    const checked = cases.filter(({ status }) => status !== 'not_run').length;
    if (checked === cases.length) return 'stopped before the changes were confirmed';
    return checked === 0
      ? 'No case was checked.'
      : `stopped with ${checked} of ${counted(cases.length, 'case')} checked`;
  }
  if (reason === undefined || reason.length <= LONGEST_REASON) return reason;
  return clip(reason.split(/[.:] /)[0] ?? reason, LONGEST_REASON);
}

function goodNews({ baseline, rollback, score, cases, version }: Run): string {
  if (rollback) return `rolled back from ${rollback.from} to ${version}`;
  if (baseline === null) return `${score.passed} of ${counted(score.total, 'case')} passed`;
  const hasExcused = cases.some(({ change }) => change === 'regressed');
  return hasExcused ? `no blocking regressions since ${baseline}` : `no regressions since ${baseline}`;
}

/** The verdict and its weightiest reason, as one plain line. */
export function renderHeadline(run: Run): string {
  const lead = chooseLead(run);
  if (lead !== undefined) return plainText(`${nameVerdict(run)}: ${asClause(lead)}`);
  return plainText(
    run.verdict === 'passed' ? `${nameVerdict(run)}: ${clip(goodNews(run), LONGEST_REASON)}` : nameVerdict(run),
  );
}

/** The reasons that the headline does not give in full. */
export function furtherReasons(run: Run): string[] {
  const reasons = run.reasons.map(({ text }) => text);
  return reasons[0] === chooseLead(run) ? reasons.slice(1) : reasons;
}
