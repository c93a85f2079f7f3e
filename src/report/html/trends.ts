import { describeAmount } from '../../core/credits.js';
import type { RunSummary, Score } from '../../core/run.js';
import { sizeTally } from '../../core/tally.js';
import { describeGaps } from '../../history/releases.js';
import { counted } from '../../text/words.js';
import { describeLatency } from '../case-facts.js';
import { VERDICT_NAMES } from '../headline.js';
import { chooseNeighbours, type Report, sortByDeployment } from '../report.js';
import { countsCalls } from '../spend.js';
import { type Content, type Html, html, muted } from './tag.js';

const OTHER_VERSIONS = 9;

interface Measure {
  title: string;
  read(summary: RunSummary): number | null | undefined;
  describe(value: number, summary: RunSummary): string;
  /** The value of a full bar; by default the highest. */
  full?: number;
}

const MEASURES: Measure[] = [
  {
    title: 'Passed at first attempt',
    read: ({ measures }) => {
      const asked = measures ? sizeTally(measures.first_attempts) : 0;
      return measures && asked > 0 ? measures.first_attempts.passes / asked : null;
    },
    describe: (rate) => `${Math.floor(rate * 100 + 1e-9)}%`,
    full: 1,
  },
  {
    title: 'Cost of a case',
    read: ({ measures }) => measures?.cost,
    describe: (cost, { credits }) =>
      countsCalls(credits) ? counted(Number(cost.toFixed(1)), 'answer') : describeAmount(cost, credits.unit),
  },
  { title: 'Median latency', read: ({ measures }) => measures?.latency_ms, describe: describeLatency },
];

/** Shares from 0 to 1, laid end to end. The policy allows no inline style, so the widths are attributes. */
function renderBar(shares: Record<string, number>): Html {
  let start = 0;
  const parts = Object.entries(shares).map(([name, share]) => {
    const [x, width] = [start, share].map((value) => `${(value * 100).toFixed(1)}%`);
    start += share;
    if (!(share > 0)) return false;
    return name === 'not-run'
      ? html`<line x1="${x}" x2="100%" y1="50%" y2="50%"/>`
      : html`<rect class="${name}" x="${x}" width="${width}" height="100%"/>`;
  });
  return html`<svg aria-hidden="true">${parts}</svg>`;
}

function renderScore(score: Score): Html {
  const { passed, total, errors, not_run } = score;
  const failed = total - passed - errors - not_run;
  const shares = { good: passed / total, bad: failed / total, warn: errors / total, 'not-run': not_run / total };
  const words =
    not_run === total && total > 0
      ? html`<b>not run</b>`
      : html`<b>${passed}/${total}</b> <small>${describeGaps(score)}</small>`;
  return html`<td>${words}${renderBar(shares)}</td>`;
}

function renderMeasure({ read, describe, full }: Measure, summary: RunSummary, all: RunSummary[]): Html {
  const value = read(summary);
  if (value === null || value === undefined) return html`<td>${muted('–')}</td>`;
  // Credits and dollars share no scale.
  const alike = all.filter(({ credits }) => credits.unit === summary.credits.unit);
  const highest = full ?? Math.max(...alike.map((each) => read(each) ?? 0));
  return html`<td>${describe(value, summary)}${renderBar({ measure: value / highest })}</td>`;
}

/** The score, pass rate, cost and latency of each version, oldest first. */
export function renderTrends({ run, versions, earlier }: Report): Content {
  const shown = sortByDeployment([...chooseNeighbours(run, versions, earlier, OTHER_VERSIONS), run]);
  const measures = MEASURES.filter(({ read }) => shown.some((summary) => typeof read(summary) === 'number'));
  const rows = shown.map((summary) => {
    const { version, verdict, accepted } = summary;
    const role = summary === run ? 'this run' : summary.run === run.baseline_run && 'baseline';
    const outcome = accepted !== null ? 'accepted' : verdict !== 'passed' && VERDICT_NAMES[verdict].toLowerCase();
    return html`<tr${summary === run && ' data-now'}><th scope="row"><bdi>${version}</bdi> <small>${[role, outcome].filter(Boolean).join(', ')}</small></th>
${renderScore(summary.score)}${measures.map((measure) => renderMeasure(measure, summary, shown))}</tr>`;
  });
  const titles = ['Version', 'Score', ...measures.map(({ title }) => title)];
  return html`<section class="card"><h2>Versions</h2><table class="trends">
<thead><tr>${titles.map((title) => html`<th scope="col">${title}</th>`)}</tr></thead><tbody>${rows}</tbody></table></section>`;
}
