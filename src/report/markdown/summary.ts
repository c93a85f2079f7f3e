import type { CaseResult, RunRecord, Verdict } from '../../gate/record.js';
import { andMore, placeOf, remarksOn } from '../case-facts.js';
import { furtherReasons, headlineOf, toneOf } from '../headline.js';
import { nextSteps, type Step } from '../next-steps.js';
import { factsOf, type Mention, notesOf, writeNote } from '../notes.js';
import type { Venue } from '../report.js';
import { culpritsOf, type Group, groupErrors } from '../standing.js';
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

export function caseLink(result: CaseResult, venue: Venue): string {
  return link(prose(result.id, LONGEST_NAME), venue.linkTo?.(result.file, result.line));
}

/** A second, smaller line. */
export const below = (text: string, length?: number): string => (text ? `<br><sub>${prose(text, length)}</sub>` : '');

function heading(run: RunRecord): string {
  const isSoftened = toneOf(run) === 'warn' && run.exit_code === 0 && run.verdict !== 'skipped';
  const facts = [...factsOf(run), ...(run.agent === 'agent' ? [] : [`agent: ${run.agent}`])];
  const title = `### ${isSoftened ? '⚠️' : ICONS[run.verdict]} ${prose(headlineOf(run))}`;
  return `${title}\n**${prose(run.score_line)}** · ${prose(facts.join(' · '))}`;
}

function list(items: string[]): Section {
  return { rows: items.map((item) => ({ rank: 'summary', write: () => `- ${item}` })), noun: 'line' };
}

function culpritRow({ result, alike }: Group, venue: Venue): string {
  const question = below(alike.length > 0 ? andMore(alike.length) : result.input, 60);
  const remarks = [...remarksOn(result), ...(venue.linkTo ? [] : [placeOf(result)])];
  const why = `${result.status === 'error' ? '**Error:** ' : ''}${prose(result.reason ?? '', 400)}`;
  return tableRow([caseLink(result, venue) + question, why + below(remarks.join(' · '))]);
}

function culpritTable(run: RunRecord, venue: Venue): Section {
  const groups = groupErrors(culpritsOf(run));
  const more = groups.slice(ROWS_ABOVE_THE_FOLD).reduce((sum, { alike }) => sum + 1 + alike.length, 0);
  const rows = groups.slice(0, ROWS_ABOVE_THE_FOLD).map((group) => culpritRow(group, venue));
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
export function summarySections(run: RunRecord, venue: Venue): Section[] {
  const name = ({ id, result }: Mention): string => (result ? caseLink(result, venue) : prose(id, LONGEST_NAME));
  return [
    paragraph('headline', heading(run)),
    ...furtherReasons(run).map((reason) => paragraph('summary', prose(reason, 1500))),
    culpritTable(run, venue),
    list(notesOf(run).map((note) => writeNote(note, prose, name))),
    ...nextSteps(run, venue).map((step) => paragraph('summary', stepText(step))),
  ];
}
