import type { Answer } from '../../core/attempt.js';
import type { CaseResult, Run, Verdict } from '../../core/run.js';
import {
  describeExpected,
  describeNoAnswer,
  describePlace,
  describeRest,
  listRemarks,
  nameCase,
} from '../case-facts.js';
import { countGrouped, type Group, groupByCause } from '../groups.js';
import { chooseTone, listFurtherReasons, renderHeadline } from '../headline.js';
import { listCasesAtFault } from '../labels.js';
import { listNextSteps, type Step } from '../next-steps.js';
import { listFacts, listNotes, type Mention, writeNote } from '../notes.js';
import type { RenderOptions } from '../report.js';
import { fenced, inlineCode, link, prose, tableHead, tableRow } from './escape.js';
import { paragraph, type Section } from './fit.js';

const ROWS_ABOVE_THE_FOLD = 6;
const NAMED_IN_A_GROUP = 3;
export const LONGEST_NAME = 120;

const ICONS: Record<Verdict, string> = {
  passed: '✅',
  blocked: '❌',
  invalid: '❌',
  no_credits: '💳',
  incomplete: '⚠️',
  skipped: '⏭️',
};

export function renderCaseLink(result: CaseResult, renderOptions: RenderOptions): string {
  return link(prose(nameCase(result), LONGEST_NAME), renderOptions.linkTo?.(result.file, result.line));
}

/** A second, smaller line. */
export const below = (text: string, length?: number): string => (text ? `<br><sub>${prose(text, length)}</sub>` : '');

function renderHeading(run: Run): string {
  const isSoftened = chooseTone(run) === 'warn' && run.exit_code === 0 && run.verdict !== 'skipped';
  const facts = [...listFacts(run), ...(run.agent === 'agent' ? [] : [`agent: ${run.agent}`])];
  const title = `### ${isSoftened ? '⚠️' : ICONS[run.verdict]} ${prose(renderHeadline(run))}`;
  return `${title}\n**${prose(run.score_line)}** · ${prose(facts.join(' · '))}`;
}

function list(items: string[]): Section {
  return { rows: items.map((item) => ({ rank: 'summary', write: () => `- ${item}` })), noun: 'line' };
}

function renderFaultRow({ result, alike, cause }: Group, renderOptions: RenderOptions): string {
  const subtitle = nameCase(result) === result.id ? (result.inputs[0] ?? '') : result.id;
  const named = [result, ...alike].slice(0, NAMED_IN_A_GROUP).map((one) => renderCaseLink(one, renderOptions));
  const more = alike.length + 1 - named.length;
  const names = named.join(', ') + below(alike.length === 0 ? subtitle : more > 0 ? describeRest(more) : '', 60);
  const shared =
    alike.length > 0 && result.status !== 'error'
      ? `**${prose(`${alike.length + 1} cases ${cause}.`)}** The first: `
      : '';
  const remarks = [...listRemarks(result), ...(renderOptions.linkTo ? [] : [describePlace(result)])];
  const why = `${result.status === 'error' ? '**Error:** ' : ''}${prose(result.reason ?? '', 400)}`;
  return tableRow([names, shared + why + below(remarks.join(' · '))]);
}

function renderFaultTable(run: Run, renderOptions: RenderOptions): Section {
  const groups = groupByCause(listCasesAtFault(run), ROWS_ABOVE_THE_FOLD);
  const more = countGrouped(groups.slice(ROWS_ABOVE_THE_FOLD));
  const rows = groups.slice(0, ROWS_ABOVE_THE_FOLD).map((group) => renderFaultRow(group, renderOptions));
  return {
    head: `${tableHead(['Case', 'Why'])}\n`,
    rows: rows.map((row) => ({ rank: 'summary', write: () => row })),
    foot: more > 0 ? `\n\n… ${describeRest(more)}, under All cases.` : '',
    noun: 'line',
  };
}

/** A reviewer has to agree to an edit that lets through what the old check would not. */
function renderEditTable(run: Run, renderOptions: RenderOptions): Section {
  const edited = run.cases.filter(({ replaced }) => replaced);
  const write = (result: CaseResult): string => {
    const { replaced = [], before, shown } = result;
    const side = (checks: object[], answer: Answer | undefined): string =>
      prose([...new Set(checks.map(describeExpected))].join(', '), 200) +
      below(answer?.actual_output || describeNoAnswer(answer, run), 300);
    const [was, now] = [replaced.map((check) => check.was), replaced.flatMap((check) => check.now)];
    return tableRow([renderCaseLink(result, renderOptions), side(was, before?.at(-1)), side(now, shown.turns.at(-1))]);
  };
  const more = edited.length - ROWS_ABOVE_THE_FOLD;
  return {
    head: `${tableHead(['Edited case', 'Old check and answer', 'New check and answer'])}\n`,
    rows: edited.slice(0, ROWS_ABOVE_THE_FOLD).map((result) => ({ rank: 'summary', write: () => write(result) })),
    foot: more > 0 ? `\n\n… ${describeRest(more)}, under Removed and edited cases.` : '',
    noun: 'line',
  };
}

function renderStep({ label, parts, command }: Step): string {
  if (command) return `**${label}**\n${fenced('sh', [command])}`;
  const words = parts.map((part) =>
    typeof part === 'string'
      ? part.replace(/\S(?:.*\S)?/s, (text) => prose(text))
      : 'code' in part
        ? inlineCode(part.code)
        : link(prose(part.link), part.to),
  );
  return `**${label}** ${words.join('')}`;
}

/** All that is above the fold. */
export function renderSummarySections(run: Run, renderOptions: RenderOptions): Section[] {
  const name = ({ id, result }: Mention): string =>
    result ? renderCaseLink(result, renderOptions) : prose(id, LONGEST_NAME);
  return [
    paragraph('headline', renderHeading(run)),
    ...listFurtherReasons(run).map((reason) => paragraph('summary', prose(reason, 1500))),
    renderFaultTable(run, renderOptions),
    renderEditTable(run, renderOptions),
    list(listNotes(run).map((note) => writeNote(note, prose, name))),
    ...listNextSteps(run, renderOptions).map((step) => paragraph('summary', renderStep(step))),
  ];
}
