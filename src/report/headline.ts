import type { Run, Verdict } from '../core/run.js';
import { isWholeRelease } from '../history/releases.js';
import { counted } from '../text/words.js';
import { clip, plainText } from './plain.js';

const LONGEST_REASON = 110;
const LONGEST_VERSION = 40;

export const VERDICT_NAMES: Record<Verdict, string> = {
  passed: 'Passed',
  blocked: 'Blocked',
  invalid: 'Invalid',
  no_credits: 'Out of credits',
  incomplete: 'Incomplete',
  skipped: 'Skipped',
};

export type Tone = 'good' | 'bad' | 'warn';

/** No case had an earlier result to be held to. */
const comparedNothing = ({ cases, rollback }: Run): boolean => !rollback && cases.every(({ was }) => was === undefined);

export function chooseTone(run: Run): Tone {
  const { verdict, exit_code, accepted } = run;
  if (verdict === 'passed' && accepted === null && !comparedNothing(run)) return 'good';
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
  const dropped = reasons[0]?.cause === 'broad_drop' && reasons[0].cases;
  if (dropped) return `a broad drop across ${counted(dropped.length, 'case')}`;
  if (reason === undefined || reason.length <= LONGEST_REASON) return reason;
  return clip(reason.split(/[.:] /)[0] ?? reason, LONGEST_REASON);
}

function describeUncompared({ baseline, score, kind, whole_suite }: Run): string {
  const cause = baseline === null ? '' : `, and none has a result on ${clip(baseline, LONGEST_VERSION)}`;
  const fix = isWholeRelease({ kind, whole_suite })
    ? 'This release becomes the baseline'
    : 'Gate a release with these cases to get a baseline';
  return `${score.passed} of ${counted(score.total, 'case')} passed${cause}. ${fix}`;
}

function goodNews({ baseline, rollback, cases, version }: Run): string {
  if (rollback) return `rolled back from ${rollback.from} to ${version}`;
  const hasExcused = cases.some(({ change }) => change === 'regressed');
  return hasExcused ? `no blocking regressions since ${baseline}` : `no regressions since ${baseline}`;
}

/** The verdict and its weightiest reason, as one plain line. */
export function renderHeadline(run: Run): string {
  const lead = chooseLead(run);
  if (lead !== undefined) return plainText(`${nameVerdict(run)}: ${asClause(lead)}`);
  if (run.verdict !== 'passed') return nameVerdict(run);
  return plainText(
    comparedNothing(run)
      ? `${nameVerdict(run)}, but nothing was compared: ${describeUncompared(run)}`
      : `${nameVerdict(run)}: ${clip(goodNews(run), LONGEST_REASON)}`,
  );
}

/** The reasons that the headline does not give in full. */
export function furtherReasons(run: Run): string[] {
  const reasons = run.reasons.map(({ text }) => text);
  return reasons[0] === chooseLead(run) ? reasons.slice(1) : reasons;
}
