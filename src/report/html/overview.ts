import { describeAmount } from '../../credits/amount.js';
import type { RunRecord } from '../../gate/record.js';
import { describeLatency } from '../case-facts.js';
import { furtherReasons, headlineOf, toneOf } from '../headline.js';
import { nextSteps, type Step } from '../next-steps.js';
import { describeSpend, factsOf, type Mention, notesOf, writeNote } from '../notes.js';
import type { Venue } from '../report.js';
import { anchorOf } from './grid.js';
import { anchor, type Content, Html, html, sentence } from './tag.js';

function step({ label, parts, command }: Step): Html {
  const words = parts.map((part) => (typeof part === 'string' ? part : html`<code>${part.code}</code>`));
  return html`<p><b>${label}</b> ${words}${command && html`<code class="command">${command}</code>`}</p>`;
}

export function verdictCard(run: RunRecord, venue: Venue): Html {
  const escaped = (text: string): string => html`${sentence(text)}`.markup;
  const name = ({ id }: Mention): string => html`<a href="#${anchorOf(id)}"><bdi>${id}</bdi></a>`.markup;
  const notes = notesOf(run).map((note) => html`<li>${new Html(writeNote(note, escaped, name))}</li>`);
  const steps = nextSteps(run, venue).map(step);
  return html`<header class="card ${toneOf(run)}"><p class="muted"><bdi>${run.agent}</bdi> · ${run.kind} <bdi>${run.version}</bdi></p>
<h1>${headlineOf(run)}</h1><p><b>${run.score_line}</b> · ${factsOf(run).join(' · ')}</p>
${furtherReasons(run).map((reason) => html`<p>${sentence(reason)}</p>`)}
${notes.length > 0 && html`<ul>${notes}</ul>`}${steps.length > 0 && html`<div class="steps">${steps}</div>`}</header>`;
}

function latencies({ cases }: RunRecord): string | undefined {
  const sorted = cases.flatMap(({ latency_ms }) => latency_ms ?? []).sort((one, other) => one - other);
  const median = sorted[Math.floor(sorted.length / 2)];
  if (median === undefined) return undefined;
  return `${describeLatency(median)} median, ${describeLatency(sorted.at(-1) ?? median)} slowest`;
}

export function runCard(run: RunRecord): Html {
  const { balance, budget, unit } = run.credits;
  const source = [run.commit?.slice(0, 7), run.pull_request && `pull request ${run.pull_request}`, run.environment];
  const facts: Record<string, Content> = {
    Baseline: run.baseline ?? 'none yet',
    Source: source.filter(Boolean).join(' · '),
    Started: [anchor(`${run.started_at.slice(0, 16).replace('T', ' ')} UTC`, run.run_url), ` by ${run.actor}`],
    Spent: describeSpend(run.credits),
    Budget: budget !== null && describeAmount(budget, unit),
    Balance: balance !== null && `${describeAmount(balance, unit)} at the start`,
    Latency: latencies(run),
    Answers: run.answers_hidden && 'hidden by hide_answers',
  };
  const entries = Object.entries(facts).map(([name, value]) => value && html`<dt>${name}</dt><dd>${value}</dd>`);
  return html`<section class="card"><h2>This run</h2><dl>${entries}</dl></section>`;
}
