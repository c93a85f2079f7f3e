import type { Run, RunSummary } from '../core/run.js';
import { describeScore } from '../core/score.js';
import { addTallies, describeTally, sizeTally, type Tally } from '../core/tally.js';
import { findBaseline, findRollbackTarget, listVersions } from '../gate/releases.js';
import { counted } from '../text/words.js';
import { clip, describeTime, plainText, renderTable } from './plain.js';
import { describeSpent } from './spend.js';

const RUNS_EXPLAINED = 10;
const FLAKIEST_LISTED = 10;
const LONGEST_REASON = 400;

/** The versions, every run, the flakiest cases, and where to go back to. */
export function renderHistory(runs: RunSummary[], flakiest: FlakyCase[]): string {
  if (runs.length === 0) return "No run is recorded here yet. For the Action's history, add --history git.";
  const versions = listVersions(runs);
  const baseline = findBaseline(runs);
  const target = findRollbackTarget(runs);
  return [
    ...(versions.length > 0
      ? [
          renderTable([['Version', 'Score', 'Verdict', 'Deployed (UTC)', 'Commit'], ...versions.map(renderVersionRow)]),
          '',
        ]
      : []),
    renderTable([
      ['Run', 'Started (UTC)', 'Version', 'Kind', 'Verdict', 'Score', 'Spent'],
      ...runs.toReversed().map(runRow),
    ]),
    '',
    ...(flakiest.length > 0
      ? [renderTable([['Flakiest cases', 'Passed', 'Rate'], ...flakiest.map(renderFlakyRow)]), '']
      : []),
    ...renderReasonLines(runs),
    plainText(baseline ? `Baseline: ${baseline.version}.` : 'No baseline yet: no release has run whole and passed.'),
    ...(target
      ? [plainText(`Best version to go back to: ${target.version}, which scored ${describeScore(target.score)}.`)]
      : []),
  ].join('\n');
}

type FlakyCase = Tally & { id: string };

/** The cases that both pass and fail in releases, those nearest to a coin's toss first. */
export function listFlakiest({ cases }: Run): FlakyCase[] {
  const wavering = (tally: Tally): number => Math.min(tally.passes, tally.failures) / (sizeTally(tally) + 1);
  return cases
    .map((result) => ({ id: result.id, ...addTallies(result.record, result.doubt) }))
    .filter((one) => wavering(one) > 0)
    .sort((a, b) => wavering(b) - wavering(a))
    .slice(0, FLAKIEST_LISTED);
}

const renderFlakyRow = (one: FlakyCase): string[] => [
  one.id,
  describeTally(one),
  `${Math.round((100 * one.passes) / sizeTally(one))}%`,
];

export const describeVerdict = ({ verdict, accepted }: RunSummary): string =>
  accepted === null ? verdict : 'accepted';

const renderVersionRow = (run: RunSummary): string[] => [
  run.version,
  describeScore(run.score),
  describeVerdict(run),
  describeTime(run.deployed_at),
  run.commit?.slice(0, 12) ?? '',
];

const runRow = (run: RunSummary): string[] => [
  String(run.run),
  describeTime(run.started_at),
  run.version,
  run.whole_suite ? run.kind : 'selection',
  describeVerdict(run),
  describeScore(run.score),
  describeSpent(run.credits),
];

function renderReasonLines(runs: RunSummary[]): string[] {
  const withReasons = runs.filter(({ reasons }) => reasons.length > 0).reverse();
  const lines = withReasons
    .slice(0, RUNS_EXPLAINED)
    .map(({ run, version, reasons, accepted, actor, accepted_by = actor }) => {
      const acceptance = accepted === null ? '' : ` Accepted by ${accepted_by}: ${accepted}`;
      return plainText(
        `Run ${run}, ${version}: ${clip(reasons.map(({ text }) => text).join(' '), LONGEST_REASON)}${acceptance}`,
      );
    });
  const earlier = withReasons.length - lines.length;
  if (earlier > 0) lines.push(`For the reasons of ${counted(earlier, 'earlier run')}: agent-gate show --run NUMBER`);
  return lines;
}
