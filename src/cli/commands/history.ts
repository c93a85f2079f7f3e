import { encodeSummary, FORMAT } from '../../history/record.js';
import {
  findBaseline,
  findRollbackTarget,
  hasResults,
  listReleases,
  listVersions,
  renderScoreLine,
} from '../../history/releases.js';
import { listFlakiest, renderHistory } from '../../report/history.js';
import { counted } from '../../text/words.js';
import type { CommandDefinition } from '../command.js';
import { declareHistory, type HistoryOptions, wholeNumber } from '../options.js';
import { openSettings, withHistory } from '../workspace.js';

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
    const baseline = findBaseline(runs);
    const target = findRollbackTarget(runs);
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
      text: () => renderHistory(runs, flakiest),
    };
  },
};
