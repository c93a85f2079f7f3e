import type { RunSummary } from '../../gate/record.js';
import { describeScore } from '../../gate/score.js';
import { VERDICT_NAMES } from '../headline.js';
import type { Report } from '../report.js';
import { type Content, type Html, html } from './tag.js';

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
