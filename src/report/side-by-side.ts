import { isDeepStrictEqual } from 'node:util';
import { type CaseAcrossRuns, type CaseInRun, lacksAnswers, type RunSummary } from '../core/run.js';
import { describeScore } from '../core/score.js';
import { counted } from '../text/words.js';
import { describeAttempts, haveCallsChanged, measureCase } from './case-facts.js';
import { describeVerdict } from './history.js';
import { plainText, renderTable } from './plain.js';
import { describeSpent } from './spend.js';
import {
  createPaint,
  indent,
  joinBlocks,
  type Paint,
  renderCheck,
  renderStatus,
  renderTranscript,
} from './terminal.js';

/** How a case differs from one run to another, the most pressing first. */
const DIFFERENCES = {
  broke: 'passed, then failed',
  fixed: 'failed, then passed',
  status: 'has no outcome in one',
  removed: 'only in the first',
  added: 'only in the second',
  answer: 'answered differently',
  same: 'the same',
  unknown: 'the same outcome, with no answers to compare',
};
type DifferenceKind = keyof typeof DIFFERENCES;

const hasAnswers = ({ run, result }: CaseInRun): boolean => !lacksAnswers(run) && result.shown.turns.length > 0;

function isSameAnswer(a: CaseInRun, b: CaseInRun): boolean {
  const [before, now] = [a.result.shown.turns, b.result.shown.turns];
  return (
    hasAnswers(a) &&
    hasAnswers(b) &&
    before.length === now.length &&
    before.every(
      (turn, index) =>
        turn.input === now[index]?.input &&
        turn.actual_output === now[index].actual_output &&
        !haveCallsChanged(turn, now[index]) &&
        isDeepStrictEqual(turn.retrieval_context, now[index].retrieval_context),
    )
  );
}

export function findDifference({ results: [a, b] }: CaseAcrossRuns): DifferenceKind {
  if (!a || !b) return a ? 'removed' : 'added';
  const [before, now] = [a.result.status, b.result.status];
  if (before === 'passed' && now === 'failed') return 'broke';
  if (before === 'failed' && now === 'passed') return 'fixed';
  if (before !== now) return 'status';
  if (!hasAnswers(a) || !hasAnswers(b)) return 'unknown';
  return isSameAnswer(a, b) ? 'same' : 'answer';
}

const nameRun = ({ version, run }: RunSummary): string => plainText(`${version} (run ${run})`);

/** One case, run by run. An answer that was already shown is not shown again. */
function renderAcross({ id, results }: CaseAcrossRuns, paint: Paint): string[] {
  const present = results.filter((one) => one !== undefined);
  const lines = present.flatMap((one, index) => {
    const { run, result } = one;
    const duplicate = present.slice(0, index).find((earlier) => isSameAnswer(earlier, one));
    const isEdited = index > 0 && present[index - 1]?.result.fingerprint !== result.fingerprint;
    const facts = [...measureCase(result, run), describeAttempts(result), isEdited && 'the case was edited'];
    const failures = result.shown.checks.filter(({ status }) => status === 'failed');
    return [
      `  ${paint('bold', nameRun(run))}  ${renderStatus(result.status, paint)}  ${paint('dim', facts.filter(Boolean).join(' · '))}`.trimEnd(),
      ...(duplicate ? indent(`Same answer as ${nameRun(duplicate.run)}.`) : []),
      ...(duplicate || result.status === 'not_run'
        ? []
        : renderTranscript({ ...result, before: undefined }, run, paint)),
      ...(failures.length > 0 ? failures.flatMap(renderCheck) : indent(result.reason)),
    ];
  });
  return [paint('bold', plainText(id)), ...lines];
}

export function renderCaseHistories(cases: CaseAcrossRuns[], { colour }: { colour: boolean }): string {
  return joinBlocks(cases.map((across) => renderAcross(across, createPaint(colour))));
}

/** The answers of cases whose result changed, or of every case, then a table of what differs, then the totals. */
export function renderDiff(
  runs: RunSummary[],
  cases: CaseAcrossRuns[],
  { colour, everyCase }: { colour: boolean; everyCase: boolean },
): string {
  const paint = createPaint(colour);
  const differences = new Map(cases.map((across) => [across, findDifference(across)]));
  const where = (...kinds: DifferenceKind[]): CaseAcrossRuns[] =>
    kinds.flatMap((kind) => cases.filter((across) => differences.get(across) === kind));
  const kinds = Object.keys(DIFFERENCES) as DifferenceKind[];
  const differing = where('broke', 'fixed', 'status', 'removed', 'added', 'answer');
  const rows = differing.map((across) => [
    across.id,
    ...across.results.map((one) => one?.result.status.replace('_', ' ') ?? '-'),
    differences.get(across) === 'answer' ? DIFFERENCES.answer : '',
  ]);
  const names = runs.map(nameRun);
  const table = renderTable([
    ['', ...names],
    ...rows,
    ...(rows.length > 0 ? [[]] : []),
    ['Score', ...runs.map(({ score, whole_suite }) => describeScore(score) + (whole_suite ? '' : ', a selection'))],
    ['Verdict', ...runs.map(describeVerdict)],
    ['Spent', ...runs.map(({ credits }) => describeSpent(credits))],
    ...(runs.some(({ commit }) => commit) ? [['Commit', ...runs.map(({ commit }) => commit?.slice(0, 12) ?? '')]] : []),
  ]);
  const totals = kinds.flatMap((kind) => (where(kind).length > 0 ? `${where(kind).length} ${DIFFERENCES[kind]}` : []));
  const isFolded = !everyCase && differing.length > where('broke', 'fixed').length;
  return joinBlocks([
    ...(everyCase ? where(...kinds) : where('broke', 'fixed')).map((across) => renderAcross(across, paint)),
    [table],
    [
      paint('bold', `${counted(cases.length, 'case')}: ${totals.join(' · ')}`),
      ...(isFolded ? [paint('dim', 'For the other answers, add --case ID or --verbose.')] : []),
    ],
  ]);
}
