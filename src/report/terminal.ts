import type { CheckStatus } from '../checks/plan.js';
import type { CaseResult, RunRecord } from '../gate/record.js';
import { describeProblem, type Problem } from '../input/problem.js';
import { counted } from '../text/count.js';
import { andMore, checkTitle, measuresOf, placeOf, remarksOn, transcriptOf } from './case-facts.js';
import { furtherReasons, headlineOf, type Tone, toneOf } from './headline.js';
import { nextSteps, type Step } from './next-steps.js';
import { factsOf, notesOf, writeNote } from './notes.js';
import { clip, plainLines, plainText } from './plain.js';
import type { Report, Venue } from './report.js';
import { byStanding, type Group, groupErrors, type Standing, standingOf } from './standing.js';

const MOST_LISTED = 50;
const LONGEST_REASON = 1000;

type Style = Tone | 'bold' | 'dim';
type Paint = (style: Style, text: string) => string;

const CODES: Record<Style, number> = { good: 32, bad: 31, warn: 33, bold: 1, dim: 2 };
const CHECK_MARKS: Record<CheckStatus, string> = { passed: '✓', failed: '✗', error: '!', not_applicable: '-' };
const MARKS: Record<Standing, [mark: string, style: Style]> = {
  regressed: ['✗', 'bad'],
  error: ['!', 'warn'],
  failed: ['✗', 'bad'],
  inherited: ['✗', 'warn'],
  'still failing': ['✗', 'warn'],
  'known failure': ['✗', 'dim'],
  flaky: ['~', 'warn'],
  fixed: ['✓', 'good'],
  unscored: ['-', 'dim'],
  'not run': ['-', 'dim'],
  passed: ['✓', 'good'],
};

function titleOf(result: CaseResult, paint: Paint): string {
  const standing = standingOf(result);
  const [mark, style] = MARKS[standing];
  const parts = [paint('bold', plainText(result.id)), paint(style, standing), paint('dim', plainText(placeOf(result)))];
  return `${paint(style, mark)} ${parts.join('  ')}`;
}

const indented = (text: string | undefined): string[] => (text ? [`    ${plainText(text)}`] : []);

function briefly({ result, alike }: Group, paint: Paint): string[] {
  const remarks = [...remarksOn(result), ...(alike.length > 0 ? [`${andMore(alike.length)} with this error`] : [])];
  return [
    titleOf(result, paint),
    ...indented(clip(result.reason ?? '', LONGEST_REASON)),
    ...indented(remarks.join(' · ')).map((line) => paint('dim', line)),
  ];
}

function inFull(result: CaseResult, run: RunRecord, paint: Paint): string[] {
  if (result.status === 'not_run') return [titleOf(result, paint), ...indented(result.reason)];
  const transcript = transcriptOf(result, run).flatMap(({ label, text }) =>
    plainLines(text).map((line, index) => `    ${paint('dim', `${(index === 0 ? label : '').padEnd(9)} │`)} ${line}`),
  );
  const isExplained = result.checks.some(
    ({ status, reason }) => status === result.status && (status === 'failed' || reason === result.reason),
  );
  return [
    titleOf(result, paint),
    ...transcript,
    ...result.checks.flatMap((check) => indented(`${CHECK_MARKS[check.status]} ${checkTitle(check)}: ${check.reason}`)),
    ...(isExplained ? [] : indented(result.reason)),
    ...indented([...measuresOf(result, run), ...remarksOn(result)].join(' · ')).map((line) => paint('dim', line)),
  ];
}

function caseBlocks(run: RunRecord, everyCase: boolean, paint: Paint): string[][] {
  if (everyCase) return run.cases.map((result) => inFull(result, run, paint));
  const quiet: Standing[] = ['passed', 'not run', 'unscored'];
  const groups = groupErrors(byStanding(run.cases.filter((result) => !quiet.includes(standingOf(result)))));
  const unlisted = groups.slice(MOST_LISTED).reduce((sum, { alike }) => sum + 1 + alike.length, 0);
  return [
    groups.slice(0, MOST_LISTED).flatMap((group) => briefly(group, paint)),
    unlisted > 0 ? [`… ${andMore(unlisted)}: "agent-gate show" lists them all.`] : [],
  ];
}

function stepLine({ label, parts, command }: Step, paint: Paint): string {
  const words = parts.map((part) => (typeof part === 'string' ? part : `"${part.code}"`)).join('');
  return `${paint('bold', label)} ${plainText(command ?? words)}`;
}

/** The verdict comes last, where the eye is when the command ends. */
export function renderTerminal(
  { run }: Report,
  venue: Venue,
  { colour, everyCase }: { colour: boolean; everyCase: boolean },
): string {
  const paint: Paint = (style, text) => (colour ? `\u001b[${CODES[style]}m${text}\u001b[0m` : text);
  const blocks = [
    ...caseBlocks(run, everyCase, paint),
    notesOf(run).map((note) => `${paint('warn', '•')} ${writeNote(note, plainText, ({ id }) => plainText(id))}`),
    [
      paint('bold', paint(toneOf(run), headlineOf(run))),
      ...furtherReasons(run).map(plainText),
      paint('bold', plainText(run.score_line)),
      paint('dim', factsOf(run).join(' · ')),
    ],
    nextSteps(run, venue).map((step) => stepLine(step, paint)),
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

export function renderProblems(problems: Problem[]): string {
  const lines = problems.map((problem) => plainText(describeProblem(problem)));
  return [...lines, ...(problems.length > 1 ? ['', `${counted(problems.length, 'problem')}.`] : [])].join('\n');
}
