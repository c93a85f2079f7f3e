import type { CaseStatus, CheckResult, CheckStatus } from '../core/attempt.js';
import { describeProblem, type Problem } from '../core/errors.js';
import type { CaseResult, Run } from '../core/run.js';
import { counted } from '../text/words.js';
import {
  buildTranscript,
  describeExpected,
  describePlace,
  describeRest,
  listRemarks,
  measureCase,
  nameCase,
  nameCheck,
  withReason,
} from './case-facts.js';
import { countGrouped, type Group, groupByCause } from './groups.js';
import { chooseTone, listFurtherReasons, renderHeadline, type Tone } from './headline.js';
import { type CaseLabel, labelCase, sortByUrgency } from './labels.js';
import { describeStep, listNextSteps, type Step } from './next-steps.js';
import { listFacts, listNotes, writeNote } from './notes.js';
import { clip, plainLines, plainText } from './plain.js';
import type { RenderOptions, Report } from './report.js';

const MOST_LISTED = 50;
const LONGEST_REASON = 1000;

type Style = Tone | 'bold' | 'dim';
export type Paint = (style: Style, text: string) => string;

const CODES: Record<Style, number> = { good: 32, bad: 31, warn: 33, bold: 1, dim: 2 };
const CHECK_MARKS: Record<CheckStatus, string> = { passed: '✓', failed: '✗', error: '!', not_applicable: '-' };
const MARKS: Record<CaseLabel, [mark: string, style: Style]> = {
  regressed: ['✗', 'bad'],
  error: ['!', 'warn'],
  failed: ['✗', 'bad'],
  accepted: ['✗', 'warn'],
  inherited: ['✗', 'warn'],
  'still failing': ['✗', 'warn'],
  'known failure': ['✗', 'dim'],
  flaky: ['~', 'warn'],
  fixed: ['✓', 'good'],
  unscored: ['-', 'dim'],
  'not run': ['-', 'dim'],
  passed: ['✓', 'good'],
};

export function createPaint(colour: boolean): Paint {
  return (style, text) => (colour && text ? `\u001b[${CODES[style]}m${text}\u001b[0m` : text);
}

export const joinBlocks = (blocks: string[][]): string =>
  blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');

/** `✓ passed`. */
export function renderStatus(status: CaseStatus, paint: Paint): string {
  const label = status === 'not_run' ? 'not run' : status;
  const [mark, style] = MARKS[label];
  return paint(style, `${mark} ${label}`);
}

function renderTitle(result: CaseResult, paint: Paint): string {
  const label = labelCase(result);
  const [mark, style] = MARKS[label];
  const parts = [
    paint('bold', plainText(result.id)) + (nameCase(result) === result.id ? '' : ` ${plainText(nameCase(result))}`),
    paint(style, label),
    paint('dim', plainText(describePlace(result))),
  ];
  return `${paint(style, mark)} ${parts.join('  ')}`;
}

export const indent = (text: string | undefined): string[] => (text ? [`    ${plainText(text)}`] : []);

function renderBriefly({ result, alike, cause }: Group, paint: Paint): string[] {
  const remarks = [
    ...listRemarks(result),
    ...(alike.length > 0
      ? [`${describeRest(alike.length)} with this ${result.status === 'error' ? 'error' : `cause: all ${cause}`}`]
      : []),
  ];
  return [
    renderTitle(result, paint),
    ...indent(clip(result.reason ?? '', LONGEST_REASON)),
    ...indent(remarks.join(' · ')).map((line) => paint('dim', line)),
  ];
}

export function renderTranscript(result: CaseResult, run: Run, paint: Paint): string[] {
  return buildTranscript(result, run).flatMap(({ label, text }) =>
    plainLines(text).map((line, index) => `    ${paint('dim', `${(index === 0 ? label : '').padEnd(9)} │`)} ${line}`),
  );
}

export const renderCheck = (check: CheckResult): string[] =>
  indent(withReason(`${CHECK_MARKS[check.status]} ${nameCheck(check)}`, check));

function renderInFull(result: CaseResult, run: Run, paint: Paint): string[] {
  if (result.status === 'not_run') return [renderTitle(result, paint), ...indent(result.reason)];
  const isExplained = result.shown.checks.some(
    ({ status, reason }) => status === result.status && (status === 'failed' || reason === result.reason),
  );
  return [
    renderTitle(result, paint),
    ...renderTranscript(result, run, paint),
    ...result.shown.checks.flatMap(renderCheck),
    ...(isExplained ? [] : indent(result.reason)),
    ...indent([...measureCase(result, run), ...listRemarks(result)].join(' · ')).map((line) => paint('dim', line)),
  ];
}

/** A terminal has room to list every failure, up to a point. */
function groupListed(cases: CaseResult[]): Group[] {
  const isGrouped = ({ status, blocking }: CaseResult): boolean =>
    status === 'error' || (blocking && cases.length > MOST_LISTED);
  const groups = new Map(groupByCause(cases.filter(isGrouped), MOST_LISTED).map((group) => [group.result, group]));
  return cases.flatMap((result) => groups.get(result) ?? (isGrouped(result) ? [] : { result, alike: [] }));
}

function renderReplaced(result: CaseResult, run: Run, paint: Paint): string[] {
  const checks = (result.replaced ?? []).flatMap(({ was, now }) => [
    ...indent(`Old check │ ${describeExpected(was)}`),
    ...indent(`New check │ ${now.map(describeExpected).join(', ')}`),
  ]);
  return checks.length === 0 ? [] : [renderTitle(result, paint), ...checks, ...renderTranscript(result, run, paint)];
}

function renderCaseBlocks(run: Run, everyCase: boolean, paint: Paint): string[][] {
  if (everyCase) return run.cases.map((result) => renderInFull(result, run, paint));
  const quiet: CaseLabel[] = ['passed', 'not run', 'unscored'];
  const groups = groupListed(sortByUrgency(run.cases.filter((result) => !quiet.includes(labelCase(result)))));
  const unlisted = countGrouped(groups.slice(MOST_LISTED));
  return [
    groups.slice(0, MOST_LISTED).flatMap((group) => renderBriefly(group, paint)),
    unlisted > 0 ? [`… ${describeRest(unlisted)}: "agent-gate show" lists them all.`] : [],
  ];
}

const renderStepLine = (step: Step, paint: Paint): string =>
  `${paint('bold', step.label)} ${plainText(describeStep(step))}`;

/** The verdict comes last, where the eye is when the command ends. */
export function renderTerminal(
  { run }: Report,
  renderOptions: RenderOptions,
  { colour, everyCase }: { colour: boolean; everyCase: boolean },
): string {
  const paint = createPaint(colour);
  const blocks = [
    ...renderCaseBlocks(run, everyCase, paint),
    ...run.cases.map((result) => renderReplaced(result, run, paint)),
    listNotes(run).map(
      (note) =>
        `${paint('warn', '•')} ${writeNote(note, plainText, ({ id, result }) => plainText(result ? nameCase(result) : id))}`,
    ),
    [
      paint('bold', paint(chooseTone(run), renderHeadline(run))),
      ...listFurtherReasons(run).map(plainText),
      paint('bold', plainText(run.score_line)),
      paint('dim', listFacts(run).join(' · ')),
    ],
    listNextSteps(run, renderOptions).map((step) => renderStepLine(step, paint)),
  ];
  return joinBlocks(blocks);
}

export function renderProblems(problems: Problem[]): string {
  const lines = problems.map((problem) => plainText(describeProblem(problem)));
  return [...lines, ...(problems.length > 1 ? ['', `${counted(problems.length, 'problem')}.`] : [])].join('\n');
}
