import { describeAmount } from '../../credits/amount.js';
import { FORMAT, type RunSummary } from '../../gate/record.js';
import { isGood, releasesIn, versionsIn, versionToGoBackTo } from '../../gate/releases.js';
import { describeScore, scoreLine } from '../../gate/score.js';
import { clip, plainText, renderTable } from '../../report/plain.js';
import { counted } from '../../text/count.js';
import type { CommandDefinition } from '../command.js';
import { shortTime } from '../display.js';
import { declareHistory, type HistoryOptions } from '../options.js';
import { settingsFor, withHistory } from '../workspace.js';

const RUNS_EXPLAINED = 10;
const LONGEST_REASON = 400;

export const historyCommand: CommandDefinition<HistoryOptions> = {
  name: 'history',
  summary: 'List versions, scores and every run, and name the best version to go back to',
  examples: ['agent-gate history', 'agent-gate history --history git'],
  declare: declareHistory,
  async execute(terminal, options) {
    const settingsFile = settingsFor(terminal, options);
    const runs = await withHistory(terminal, settingsFile, options, (history) => history.runs());
    const versions = versionsIn(runs);
    const baseline = releasesIn(runs).findLast(isGood);
    const target = versionToGoBackTo(runs);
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
        score_line: versions[0] ? scoreLine(versions[0], versions) : '',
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
        runs,
      },
      text: runs.length > 0 ? text : () => "No run is recorded here yet. For the Action's history, add --history git.",
    };
  },
};

const verdictOf = ({ verdict, accepted }: RunSummary): string => (accepted === null ? verdict : 'accepted');

const versionRow = (run: RunSummary): string[] => [
  run.version,
  describeScore(run.score),
  verdictOf(run),
  shortTime(run.deployed_at),
  run.commit?.slice(0, 12) ?? '',
];

const runRow = (run: RunSummary): string[] => [
  String(run.run),
  shortTime(run.started_at),
  run.version,
  run.whole_suite ? run.kind : 'selection',
  verdictOf(run),
  describeScore(run.score),
  describeAmount(run.credits.spent, run.credits.unit),
];

function whyLines(runs: RunSummary[]): string[] {
  const withReasons = runs.filter(({ reasons }) => reasons.length > 0).reverse();
  const lines = withReasons.slice(0, RUNS_EXPLAINED).map(({ run, version, reasons, accepted, actor }) => {
    const acceptance = accepted === null ? '' : ` Accepted by ${actor}: ${accepted}`;
    return plainText(`Run ${run}, ${version}: ${clip(reasons.join(' '), LONGEST_REASON)}${acceptance}`);
  });
  const earlier = withReasons.length - lines.length;
  if (earlier > 0) lines.push(`For the reasons of ${counted(earlier, 'earlier run')}: agent-gate show --run NUMBER`);
  return lines;
}
