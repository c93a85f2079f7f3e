import { type Credits, describeAmount } from '../../core/credits.js';
import type { RunSummary, Score } from '../../core/run.js';
import { countScore, describeGaps } from '../../core/score.js';
import { describePassRate, NO_ATTEMPTS, sizeTally } from '../../core/tally.js';
import { counted } from '../../text/words.js';
import { describeLatency } from '../case-facts.js';
import { VERDICT_NAMES } from '../headline.js';
import { describeTime } from '../plain.js';
import { chooseNeighbours, type Report, sortByDeployment } from '../report.js';
import { countsCalls } from '../spend.js';
import { abbreviate } from './columns.js';
import { type Content, type Html, html, muted } from './tag.js';

const OTHER_VERSIONS = 9;
const BLOCKED_MONITORS_SHOWN = 3;
const CHARTED = 30;
const MOST_TAGS = 12;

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
    describe: (_, { measures }) => describePassRate(measures?.first_attempts ?? NO_ATTEMPTS),
    full: 1,
  },
  {
    title: "Agent's cost a case",
    read: ({ measures }) => measures?.cost,
    describe: (cost, { credits }) =>
      countsCalls(credits) ? counted(Number(cost.toFixed(1)), 'answer') : describeAmount(cost, credits.unit),
  },
  { title: 'Median latency', read: ({ measures }) => measures?.latency_ms, describe: describeLatency },
];

const SCORE: Measure = {
  title: 'Score',
  read: ({ score }) => (score.total > 0 ? score.passed / score.total : null),
  describe: (_, { score }) => `${score.passed}/${score.total}`,
  full: 1,
};

/** A run that stopped early was measured on other cases than the rest, so it has no figure beside theirs. */
const readWhole = ({ read }: Measure, summary: RunSummary): number | undefined =>
  summary.score.not_run === 0 ? (read(summary) ?? undefined) : undefined;

const nameRun = ({ kind, version, started_at }: RunSummary): string =>
  kind === 'monitor' ? `${version}, monitored ${describeTime(started_at)}` : version;

/** One point a run, oldest first. A monitoring run is hollow, and a blocked run red. */
function renderChart(measure: Measure, runs: RunSummary[], unit: Credits['unit']): Content {
  const measured = runs.flatMap((summary, place) => {
    const value = readWhole(measure, summary);
    return value === undefined || (!measure.full && summary.credits.unit !== unit) ? [] : { summary, place, value };
  });
  const last = measured.at(-1);
  if (!last || measured.length < 2) return false;
  const top = measure.full ?? (Math.max(...measured.map(({ value }) => value)) || 1);
  const points = measured.map((one) => ({
    ...one,
    x: (4 + (132 * one.place) / (runs.length - 1)).toFixed(1),
    y: (40 - (36 * one.value) / top).toFixed(1),
  }));
  const dots = points.map(({ summary, value, x, y }) => {
    const classes = `${summary.verdict === 'blocked' ? 'bad' : 'measure'} ${summary.kind}`;
    return html`<circle class="${classes}" cx="${x}" cy="${y}" r="2.5"><title>${nameRun(summary)}: ${measure.describe(value, summary)}</title></circle>`;
  });
  return html`<figure><svg viewBox="0 0 140 44" role="img" aria-label="${measure.title} over ${counted(points.length, 'run')}"><path d="M0 40H140"/>
<polyline points="${points.map(({ x, y }) => `${x},${y}`).join(' ')}"/>${dots}</svg>
<figcaption>${measure.title} <b>${measure.describe(last.value, last.summary)}</b></figcaption></figure>`;
}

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

function renderMeasure(measure: Measure, summary: RunSummary, all: RunSummary[]): Html {
  const { describe, full } = measure;
  const value = readWhole(measure, summary);
  if (value === undefined) return html`<td>${muted('–')}</td>`;
  // Credits and dollars share no scale.
  const alike = all.filter(({ credits }) => credits.unit === summary.credits.unit);
  const highest = full ?? Math.max(...alike.map((each) => readWhole(measure, each) ?? 0));
  return html`<td>${describe(value, summary)}${renderBar({ measure: value / highest })}</td>`;
}

/** The score, pass rate, cost and latency of each version, oldest first. */
export function renderTrends({ run, versions, earlier, monitoring = [] }: Report): Content {
  const inOrder = (runs: RunSummary[]): RunSummary[] =>
    sortByDeployment(
      runs.map((one) => (one.kind === 'monitor' && one !== run ? { ...one, deployed_at: one.started_at } : one)),
    );
  const blockedMonitors = monitoring.filter(({ verdict }) => verdict === 'blocked').slice(-BLOCKED_MONITORS_SHOWN);
  const shown = inOrder([...chooseNeighbours(run, versions, earlier, OTHER_VERSIONS), ...blockedMonitors, run]);
  const charted = inOrder([...chooseNeighbours(run, versions, earlier, CHARTED), ...monitoring.slice(-CHARTED), run]);
  const charts = [SCORE, ...MEASURES].map((measure) => renderChart(measure, charted, run.credits.unit));
  const labels = abbreviate(shown.map(({ version }) => version));
  const measures = MEASURES.filter(({ read }) => shown.some((summary) => typeof read(summary) === 'number'));
  const rows = shown.map((summary) => {
    const { version, verdict, accepted } = summary;
    const monitored = summary.kind === 'monitor' && `monitored ${describeTime(summary.started_at)}`;
    const role = summary === run ? 'this run' : summary.run === run.baseline_run ? 'baseline' : monitored;
    const outcome = accepted !== null ? 'accepted' : verdict !== 'passed' && VERDICT_NAMES[verdict].toLowerCase();
    return html`<tr${summary === run && ' data-now'}><th scope="row"><bdi title="${version}">${labels.get(version) ?? version}</bdi> <small>${[role, outcome].filter(Boolean).join(', ')}</small></th>
${renderScore(summary.score)}${measures.map((measure) => renderMeasure(measure, summary, shown))}</tr>`;
  });
  const titles = ['Version', 'Score', ...measures.map(({ title }) => title)];
  return html`<section class="card"><h2>Versions</h2>${charts.some(Boolean) && html`<div class="charts">${charts}</div>`}<table class="trends">
<thead><tr>${titles.map((title) => html`<th scope="col">${title}</th>`)}</tr></thead><tbody>${rows}</tbody></table></section>`;
}

/** The score of each tag's cases, the lowest first, beside the baseline's score on the same cases. */
export function renderTags({ run, earlier }: Report): Content {
  const baseline = new Map(earlier.find((one) => one.run === run.baseline_run)?.cases.map((one) => [one.id, one]));
  // A drafted case that is alone in its topic has its id as a tag, and its own row says the same.
  const tags = [...new Set(run.cases.flatMap(({ id, tags = [] }) => tags.filter((tag) => tag !== id)))];
  const scores = tags.map((tag) => {
    const own = run.cases.filter((result) => result.tags?.includes(tag));
    return { tag, score: countScore(own), before: countScore(own.flatMap(({ id }) => baseline.get(id) ?? [])) };
  });
  const getShare = ({ passed, total }: Score): number => (total > 0 ? passed / total : 1);
  const rows = scores
    .sort((a, b) => getShare(a.score) - getShare(b.score))
    .slice(0, MOST_TAGS)
    .map(({ tag, score, before }) => {
      const was = before.total > 0 && getShare(before) !== getShare(score) && `was ${before.passed}/${before.total}`;
      return html`<tr><th scope="row"><bdi>${tag}</bdi> <small>${was}</small></th>${renderScore(score)}</tr>`;
    });
  const title = tags.length > MOST_TAGS ? `The ${MOST_TAGS} lowest of ${tags.length} tags` : 'Tags';
  return (
    tags.length > 0 &&
    html`<section class="card"><h2>${title}</h2><table class="tags"><tbody>${rows}</tbody></table></section>`
  );
}
