import type { CaseResult, Run, Verdict } from '../../core/run.js';
import { andMore, describePlace, listRemarks } from '../case-facts.js';
import { chooseTone, furtherReasons, renderHeadline } from '../headline.js';
import { type Group, groupErrors, listCasesAtFault } from '../labels.js';
import { nextSteps, type Step } from '../next-steps.js';
import { listFacts, listNotes, type Mention, writeNote } from '../notes.js';
import type { RenderOptions } from '../report.js';
import { fenced, link, prose, tableHead, tableRow } from './escape.js';
import { paragraph, type Section } from './fit.js';

const ROWS_ABOVE_THE_FOLD = 6;
export const LONGEST_NAME = 120;

const ICONS: Record<Verdict, string> = {
  passed: '✅',
  blocked: '❌',
  invalid: '❌',
  no_credits: '💳',
  incomplete: '⚠️',
  skipped: '⏭️',
};

export function caseLink(result: CaseResult, renderOptions: RenderOptions): string {
  return link(prose(result.id, LONGEST_NAME), renderOptions.linkTo?.(result.file, result.line));
}

/** A second, smaller line. */
export const below = (text: string, length?: number): string => (text ? `<br><sub>${prose(text, length)}</sub>` : '');

function heading(run: Run): string {
  const isSoftened = chooseTone(run) === 'warn' && run.exit_code === 0 && run.verdict !== 'skipped';
  const facts = [...listFacts(run), ...(run.agent === 'agent' ? [] : [`agent: ${run.agent}`])];
  const title = `### ${isSoftened ? '⚠️' : ICONS[run.verdict]} ${prose(renderHeadline(run))}`;
  return `${title}\n**${prose(run.score_line)}** · ${prose(facts.join(' · '))}`;
}

function list(items: string[]): Section {
  return { rows: items.map((item) => ({ rank: 'summary', write: () => `- ${item}` })), noun: 'line' };
}

function renderFaultRow({ result, alike }: Group, renderOptions: RenderOptions): string {
  const question = below(alike.length > 0 ? andMore(alike.length) : (result.inputs[0] ?? ''), 60);
  const remarks = [...listRemarks(result), ...(renderOptions.linkTo ? [] : [describePlace(result)])];
  const why = `${result.status === 'error' ? '**Error:** ' : ''}${prose(result.reason ?? '', 400)}`;
  return tableRow([caseLink(result, renderOptions) + question, why + below(remarks.join(' · '))]);
}

function renderFaultTable(run: Run, renderOptions: RenderOptions): Section {
  const groups = groupErrors(listCasesAtFault(run));
  const more = groups.slice(ROWS_ABOVE_THE_FOLD).reduce((sum, { alike }) => sum + 1 + alike.length, 0);
  const rows = groups.slice(0, ROWS_ABOVE_THE_FOLD).map((group) => renderFaultRow(group, renderOptions));
  return {
    head: `${tableHead(['Case', 'Why'])}\n`,
    rows: rows.map((row) => ({ rank: 'summary', write: () => row })),
    foot: more > 0 ? `\n\n… ${andMore(more)}, under All cases.` : '',
    noun: 'line',
  };
}

function stepText({ label, parts, command }: Step): string {
  if (command) return `**${label}**\n${fenced('sh', [command])}`;
  const words = parts.map((part) =>
    typeof part === 'string' ? part.replace(/\S(?:.*\S)?/s, (text) => prose(text)) : `\`${part.code}\``,
  );
  return `**${label}** ${words.join('')}`;
}

/** All that is above the fold. */
export function summarySections(run: Run, renderOptions: RenderOptions): Section[] {
  const name = ({ id, result }: Mention): string =>
    result ? caseLink(result, renderOptions) : prose(id, LONGEST_NAME);
  return [
    paragraph('headline', heading(run)),
    ...furtherReasons(run).map((reason) => paragraph('summary', prose(reason, 1500))),
    renderFaultTable(run, renderOptions),
    list(listNotes(run).map((note) => writeNote(note, prose, name))),
    ...nextSteps(run, renderOptions).map((step) => paragraph('summary', stepText(step))),
  ];
}
