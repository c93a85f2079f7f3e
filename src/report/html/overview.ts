import { sumLatency } from '../../model/attempt.js';
import { describeAmount } from '../../model/credits.js';
import { describeScore } from '../../model/releases.js';
import type { Run, RunSummary } from '../../model/run.js';
import { describeLatency } from '../case-facts.js';
import { chooseTone, furtherReasons, renderHeadline, VERDICT_NAMES } from '../headline.js';
import { nextSteps, type Step } from '../next-steps.js';
import { describeSpend, listFacts, listNotes, type Mention, writeNote } from '../notes.js';
import type { RenderOptions, Report } from '../report.js';
import { toAnchor } from './grid.js';
import { anchor, type Content, Html, html, sentence } from './tag.js';

function step({ label, parts, command }: Step): Html {
  const words = parts.map((part) => (typeof part === 'string' ? part : html`<code>${part.code}</code>`));
  return html`<p><b>${label}</b> ${words}${command && html`<code class="command">${command}</code>`}</p>`;
}

export function verdictCard(run: Run, renderOptions: RenderOptions): Html {
  const escaped = (text: string): string => html`${sentence(text)}`.markup;
  const name = ({ id }: Mention): string => html`<a href="#${toAnchor(id)}"><bdi>${id}</bdi></a>`.markup;
  const notes = listNotes(run).map((note) => html`<li>${new Html(writeNote(note, escaped, name))}</li>`);
  const steps = nextSteps(run, renderOptions).map(step);
  return html`<header class="card ${chooseTone(run)}"><p class="muted"><bdi>${run.agent}</bdi> · ${run.kind} <bdi>${run.version}</bdi></p>
<h1>${renderHeadline(run)}</h1><p><b>${run.score_line}</b> · ${listFacts(run).join(' · ')}</p>
${furtherReasons(run).map((reason) => html`<p>${sentence(reason)}</p>`)}
${notes.length > 0 && html`<ul>${notes}</ul>`}${steps.length > 0 && html`<div class="steps">${steps}</div>`}</header>`;
}

function latencies({ cases }: Run): string | undefined {
  const sorted = cases.flatMap(({ shown }) => sumLatency(shown) ?? []).sort((one, other) => one - other);
  const median = sorted[Math.floor(sorted.length / 2)];
  if (median === undefined) return undefined;
  return `${describeLatency(median)} median, ${describeLatency(sorted.at(-1) ?? median)} slowest`;
}

export function runCard(run: Run): Html {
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

const VERSIONS_IN_CHART = 10;

function bar(summary: RunSummary, { run }: Report): Html {
  const { version, score, verdict, accepted } = summary;
  const share = score.total === 0 ? 0 : Math.round((score.passed / score.total) * 1000) / 10;
  const tone = verdict === 'blocked' ? 'bad' : verdict === 'passed' && accepted === null ? 'good' : 'warn';
  const outcome = accepted === null ? VERDICT_NAMES[verdict].toLowerCase() : 'accepted';
  const role = summary === run ? 'this run' : version === run.baseline ? 'baseline' : tone !== 'good' && outcome;
  const label = `${version}: ${describeScore(score)}, ${outcome}`;
  return html`<li class="${tone}${summary === run && ' now'}" title="${label}"><b>${score.passed}<wbr>/${score.total}</b>
<svg role="img" aria-label="${label}"><rect y="${(100 - share).toFixed(1)}%" width="100%" height="${share}%"/></svg>
<bdi>${version}</bdi><small>${role}</small></li>`;
}

/** The score of each version, oldest first. */
export function chart(report: Report): Content {
  const { run, versions } = report;
  const others = versions.filter(({ version }) => version !== run.version).slice(0, VERSIONS_IN_CHART - 1);
  const shown = [...others.reverse(), run].sort((one, other) => one.deployed_at.localeCompare(other.deployed_at));
  return html`<section class="card"><h2>Score by version</h2>
<ol class="chart">${shown.map((summary) => bar(summary, report))}</ol></section>`;
}
