import type { Answer } from '../../core/attempt.js';
import type { AnswerBefore, CaseResult, Run } from '../../core/run.js';
import { counted } from '../../text/words.js';
import {
  describeCallAndResult,
  describeNoAnswer,
  haveCallsChanged,
  isCheckedBy,
  listMeasures,
  listShownTurns,
  type ShownTurn,
} from '../case-facts.js';
import { type Compare, foldAway } from './difference.js';
import { markDirection, sentence } from './direction.js';
import type { RenderFile } from './pictures.js';
import { type Content, entry, type Html, html, muted } from './tag.js';

const CHUNK_IN_VIEW = 240;

/** What another version answered to the same questions. */
export interface OtherAnswers {
  version: string;
  answers: AnswerBefore[];
}

interface TranscriptOptions {
  /** The run that the result belongs to. */
  run: Run;
  before?: OtherAnswers;
  compare: Compare;
  /** Absent where files are not shown again. */
  renderFile?: RenderFile;
  longestText: number;
}

function prepareText(text: string, { longestText }: TranscriptOptions): string {
  const extra = text.length - longestText;
  const rest = extra > 0 ? `\n… ${counted(extra, 'more character')} in the JSON report` : '';
  return markDirection(text.slice(0, longestText)) + rest;
}

const said = (text: Content): Html => html`<p class="said" dir="auto">${text}</p>`;

function renderSides(old: Content, current: Content, { before }: TranscriptOptions): Html {
  return html`<div class="sides"><div><small>Before, on <bdi>${before?.version}</bdi></small>${old}</div><div><small>Now</small>${current}</div></div>`;
}

function renderAnswer({ now, before }: ShownTurn, options: TranscriptOptions): Content {
  if (!now || (!now.actual_output && !before?.actual_output)) return muted(describeNoAnswer(now, options.run));
  const current = prepareText(now.actual_output, options);
  if (!before) return said(current);
  if (before.actual_output === now.actual_output) {
    return [said(current), html`<p class="muted">same answer as <bdi>${options.before?.version}</bdi></p>`];
  }
  const [old, marked] = options.compare(prepareText(before.actual_output, options), current);
  return renderSides(said(old), said(marked), options);
}

const orNone = (items: Html[] | undefined): Content =>
  items?.length ? items : muted(items ? '(none)' : '(not reported)');

function renderList(label: string, items: Html[] | undefined, isChecked: boolean): Content {
  return items && (items.length > 0 || isChecked) && entry(label, orNone(items));
}

function renderCalls({ now, before }: ShownTurn, result: CaseResult, options: TranscriptOptions): Content {
  const list = (answer?: Answer): Html[] | undefined =>
    answer?.tools_called?.map(
      (call) => html`<code>${sentence(prepareText(describeCallAndResult(call), options))}</code>`,
    );
  if (!now || !before || !haveCallsChanged(before, now))
    return renderList('Tools', list(now), isCheckedBy(result, 'tools'));
  return entry('Tools', renderSides(orNone(list(before)), orNone(list(now)), options));
}

function renderChunks({ now, before }: ShownTurn, result: CaseResult, options: TranscriptOptions): Content {
  const [old, current] = [before?.retrieval_context, now?.retrieval_context];
  const inBoth = new Set(current?.filter((chunk) => old?.includes(chunk)));
  const list = (chunks: string[] | null | undefined, onlyHere = ''): Html[] | undefined =>
    chunks?.map((chunk) => {
      const text = foldAway(prepareText(chunk, options), CHUNK_IN_VIEW, 0, 'the rest');
      return html`<p class="chunk" dir="auto">${onlyHere && !inBoth.has(chunk) && html`<b class="${onlyHere}">${onlyHere}</b>`}${text}</p>`;
    });
  const isChanged = now && old && [...old, ...(current ?? [])].some((chunk) => !inBoth.has(chunk));
  if (!isChanged) return renderList('Chunks', list(current), isCheckedBy(result, 'retrieval'));
  return entry('Chunks', renderSides(orNone(list(old, 'gone')), orNone(list(current, 'new')), options));
}

function renderTurn(turn: ShownTurn, result: CaseResult, options: TranscriptOptions): Html {
  const { renderFile } = options;
  const question = prepareText(turn.input, options);
  const old = turn.before?.input;
  const [was, now] =
    old === undefined || old === turn.input ? [] : options.compare(prepareText(old, options), question);
  return html`<dl>${[
    entry(
      turn.now?.simulated ? 'Simulated user' : 'Question',
      was ? renderSides(said(was), said(now), options) : said(question),
    ),
    renderFile && turn.now?.attachments?.length ? entry('Files', turn.now.attachments.map(renderFile)) : undefined,
    renderCalls(turn, result, options),
    renderChunks(turn, result, options),
    entry('Answer', renderAnswer(turn, options)),
  ]}</dl>`;
}

/** All that was said and done in a case, beside what another version did differently. */
export function renderTurns(result: CaseResult, options: TranscriptOptions): Content {
  return listShownTurns(result, options.before?.answers ?? []).map((turn, index, { length }) => {
    if (length === 1) return renderTurn(turn, result, options);
    const { failed, now } = turn;
    const facts = [
      ...(failed ? ['failed here'] : []),
      ...(now ? listMeasures(now.latency_ms, now.cost, options.run) : []),
    ];
    return html`<div class="turn${failed && ' at-fault'}"><h3>Turn ${index + 1} <small>${facts.join(' · ')}</small></h3>
${renderTurn(turn, result, options)}</div>`;
  });
}
