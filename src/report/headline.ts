import { isTrade, type Run, type Verdict } from '../core/run.js';
import { isWholeRelease } from '../gate/releases.js';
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

/** The cases that pass only because a check was edited. */
const countOutgrown = ({ cases }: Run): number => cases.filter(({ replaced }) => replaced).length;

export function chooseTone(run: Run): Tone {
  const { verdict, exit_code, accepted } = run;
  if (verdict === 'passed' && accepted === null && !comparedNothing(run) && countOutgrown(run) === 0) return 'good';
  return verdict === 'blocked' && exit_code !== 0 ? 'bad' : 'warn';
}

function nameVerdict(run: Run): string {
  const { verdict, exit_code, accepted, kind, version } = run;
  if (verdict !== 'blocked') return accepted === null ? VERDICT_NAMES[verdict] : 'Accepted';
  const changed = `${clip(version, LONGEST_VERSION)} has changed since its release`;
  const name = kind === 'monitor' ? changed : isTrade(run) ? 'Needs a decision' : VERDICT_NAMES[verdict];
  return exit_code === 0 ? `${name} (report only)` : name;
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
function chooseLead(run: Run): string | undefined {
  const { verdict, reasons, cases, trade, baseline_score, score } = run;
  if (trade && isTrade(run)) {
    const scores = baseline_score ? `, ${baseline_score.passed} → ${score.passed}` : '';
    const lost = trade.lost.length > 0 ? `${counted(trade.lost.length, 'case')} lost` : 'some cases are less reliable';
    return `${lost}, ${trade.gained.length} gained${scores}`;
  }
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

function describeGoodNews({ baseline, rollback, cases, version, kind }: Run): string {
  if (kind === 'monitor') return `${version} has lost nothing since its release`;
  if (rollback) return `rolled back from ${rollback.from} to ${version}`;
  const hasExcused = cases.some(({ change }) => change === 'regressed');
  return hasExcused ? `no blocking regressions since ${baseline}` : `no regressions since ${baseline}`;
}

/** The verdict and its weightiest reason, as one plain line. */
export function renderHeadline(run: Run): string {
  const lead = chooseLead(run);
  if (lead !== undefined) return plainText(`${nameVerdict(run)}: ${asClause(lead)}`);
  if (run.verdict !== 'passed') return nameVerdict(run);
  const outgrown = countOutgrown(run);
  if (outgrown > 0)
    return `Passed, with edited checks: ${counted(outgrown, 'new answer fails its', 'new answers fail their')} old check`;
  return plainText(
    comparedNothing(run)
      ? `${nameVerdict(run)}, but nothing was compared: ${describeUncompared(run)}`
      : `${nameVerdict(run)}: ${clip(describeGoodNews(run), LONGEST_REASON)}`,
  );
}

/** The reasons that the headline does not give in full. */
export function listFurtherReasons(run: Run): string[] {
  const reasons = run.reasons.map(({ text }) => text);
  return reasons[0] === chooseLead(run) ? reasons.slice(1) : reasons;
}
