import { encodeSummary, FORMAT } from '../../model/record.js';
import {
  describeScore,
  findRollbackTarget,
  hasResults,
  isGood,
  listReleases,
  listVersions,
  renderScoreLine,
} from '../../model/releases.js';
import { type Run, type RunSummary, readRecord } from '../../model/run.js';
import { addTallies, describeTally, sizeTally, type Tally } from '../../model/tally.js';
import { counted } from '../../model/text/words.js';
import { clip, plainText, renderTable } from '../../report/plain.js';
import { describeSpent } from '../../report/spend.js';
import type { CommandDefinition } from '../command.js';
import { shortTime } from '../display.js';
import { declareHistory, type HistoryOptions, wholeNumber } from '../options.js';
import { openSettings, withHistory } from '../workspace.js';

const RUNS_EXPLAINED = 10;
const FLAKIEST_LISTED = 10;
const LONGEST_REASON = 400;

const pruneCommand: CommandDefinition<HistoryOptions & { keep?: number }> = {
  name: 'prune',
  summary: 'Drop the transcripts of old runs, and keep their scores, pass histories and audit log',
  examples: ['agent-gate history prune --keep 50', 'agent-gate history prune --keep 50 --history git'],
  declare: (command) =>
    declareHistory(command.requiredOption('--keep <number>', 'how many of the latest runs stay whole', wholeNumber)),
  async execute(terminal, options) {
    const { keep = Number.POSITIVE_INFINITY } = options;
    const pruned = await withHistory(terminal, openSettings(terminal, options), options, (history) =>
      history.prune(keep),
    );
    const kept = `The baseline and the latest ${keep === 1 ? 'run' : `${keep} runs`} keep theirs.`;
    return {
      document: { format: FORMAT, pruned },
      text: () =>
        pruned.length > 0
          ? `Dropped the transcripts of ${counted(pruned.length, 'run')}. ${kept}`
          : `Nothing to prune.${options.history ? '' : " For the Action's history, add --history git."}`,
    };
  },
};

export const historyCommand: CommandDefinition<HistoryOptions> = {
  name: 'history',
  summary: 'List versions, scores and every run, and name the best version to go back to',
  examples: ['agent-gate history', 'agent-gate history --history git'],
  declare: declareHistory,
  subcommands: [pruneCommand],
  async execute(terminal, options) {
    const settingsFile = openSettings(terminal, options);
    const { runs, flakiest } = await withHistory(terminal, settingsFile, options, async (history) => {
      const all = await history.runs();
      const newest = listReleases(all).filter(hasResults).slice(-1);
      return { runs: all, flakiest: (await history.load(newest.map(({ run }) => run))).flatMap(listFlakiest) };
    });
    const versions = listVersions(runs);
    const baseline = listReleases(runs).findLast(isGood);
    const target = findRollbackTarget(runs);
    const text = (): string =>
      [
        ...(versions.length > 0
          ? [
              renderTable([['Version', 'Score', 'Verdict', 'Deployed (UTC)', 'Commit'], ...versions.map(versionRow)]),
              '',
            ]
          : []),
        renderTable([
          ['Run', 'Started (UTC)', 'Version', 'Kind', 'Verdict', 'Score', 'Spent'],
          ...runs.toReversed().map(runRow),
        ]),
        '',
        ...(flakiest.length > 0
          ? [renderTable([['Flakiest cases', 'Passed', 'Rate'], ...flakiest.map(flakyRow)]), '']
          : []),
        ...whyLines(runs),
        plainText(
          baseline ? `Baseline: ${baseline.version}.` : 'No baseline yet: no release has run whole and passed.',
        ),
        ...(target
          ? [plainText(`Best version to go back to: ${target.version}, which scored ${describeScore(target.score)}.`)]
          : []),
      ].join('\n');
    return {
      document: {
        format: FORMAT,
        agent: settingsFile.agentName,
        score_line: versions[0] ? renderScoreLine(versions[0], versions) : '',
        baseline: baseline?.version ?? null,
        rollback_to: target ? { version: target.version, commit: target.commit, score: target.score } : null,
        versions: versions.map(({ version, commit, score, verdict, deployed_at, run }) => ({
          version,
          commit,
          score,
          verdict,
          deployed_at,
          run,
        })),
        runs: runs.map(encodeSummary),
        flakiest,
      },
      text: runs.length > 0 ? text : () => "No run is recorded here yet. For the Action's history, add --history git.",
    };
  },
};

type FlakyCase = Tally & { id: string };

/** The cases that both pass and fail in releases, those nearest to a coin's toss first. */
function listFlakiest({ cases }: Run): FlakyCase[] {
  const wavering = (tally: Tally): number => Math.min(tally.passes, tally.failures) / (sizeTally(tally) + 1);
  return cases
    .map((result) => ({ id: result.id, ...addTallies(readRecord(result), result.doubt) }))
    .filter((one) => wavering(one) > 0)
    .sort((a, b) => wavering(b) - wavering(a))
    .slice(0, FLAKIEST_LISTED);
}

const flakyRow = (one: FlakyCase): string[] => [
  one.id,
  describeTally(one),
  `${Math.round((100 * one.passes) / sizeTally(one))}%`,
];

const nameVerdict = ({ verdict, accepted }: RunSummary): string => (accepted === null ? verdict : 'accepted');

const versionRow = (run: RunSummary): string[] => [
  run.version,
  describeScore(run.score),
  nameVerdict(run),
  shortTime(run.deployed_at),
  run.commit?.slice(0, 12) ?? '',
];

const runRow = (run: RunSummary): string[] => [
  String(run.run),
  shortTime(run.started_at),
  run.version,
  run.whole_suite ? run.kind : 'selection',
  nameVerdict(run),
  describeScore(run.score),
  describeSpent(run.credits),
];

function whyLines(runs: RunSummary[]): string[] {
  const withReasons = runs.filter(({ reasons }) => reasons.length > 0).reverse();
  const lines = withReasons.slice(0, RUNS_EXPLAINED).map(({ run, version, reasons, accepted, actor }) => {
    const acceptance = accepted === null ? '' : ` Accepted by ${actor}: ${accepted}`;
    return plainText(
      `Run ${run}, ${version}: ${clip(reasons.map(({ text }) => text).join(' '), LONGEST_REASON)}${acceptance}`,
    );
  });
  const earlier = withReasons.length - lines.length;
  if (earlier > 0) lines.push(`For the reasons of ${counted(earlier, 'earlier run')}: agent-gate show --run NUMBER`);
  return lines;
}
