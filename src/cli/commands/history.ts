import { InvalidInput } from '../../core/errors.js';
import { renderScoreLine } from '../../core/score.js';
import { removeLogsWith } from '../../engine/log.js';
import { matchIds } from '../../engine/selection.js';
import { findBaseline, findRollbackTarget, hasResults, listReleases, listVersions } from '../../gate/releases.js';
import { encodeSummary, FORMAT } from '../../history/record.js';
import { listFlakiest, renderHistory } from '../../report/history.js';
import { counted } from '../../text/words.js';
import type { CommandDefinition } from '../command.js';
import { declareHistory, type HistoryOptions, repeatable, wholeNumber } from '../options.js';
import { openSettings, withHistory } from '../workspace.js';

const pruneCommand: CommandDefinition<HistoryOptions & { keep?: number; case?: string[] }> = {
  name: 'prune',
  summary: "Drop the transcripts of old runs, or all of a case's text; scores, records and the audit log stay",
  examples: ['agent-gate history prune --keep 50', 'agent-gate history prune --case refund-for-jane --history git'],
  declare(command) {
    command
      .option('--keep <number>', 'how many of the latest runs stay whole', wholeNumber)
      .option(
        '--case <id>',
        "erase this case's questions, answers and reasons from every run; takes a glob (repeatable)",
        repeatable,
      );
    declareHistory(command);
  },
  async execute(terminal, options) {
    const { keep, case: names } = options;
    if (keep === undefined && !names) throw new InvalidInput('Say what to prune, with --keep or --case.');
    const erases = names && ((id: string): boolean => matchIds(names, [id]).length > 0);
    const pruned = await withHistory(terminal, openSettings(terminal, options), options, async (history) => {
      // The log of a killed run holds answers too.
      if (erases) await removeLogsWith(await history.findLogFolder(), erases);
      return history.prune({ keep, erases });
    });
    const where = options.history ? '' : " For the Action's history, add --history git.";
    if (names && pruned.length === 0)
      throw new InvalidInput(`No recorded run has a case with the id ${names.join(' or ')}.${where}`);
    const runs = counted(pruned.length, 'run');
    const done = names
      ? `Erased the text from ${runs}. Take it out of the case files too, or the next run stores it again. Comments, job logs and artifacts are not changed.`
      : `Dropped the transcripts of ${runs}. The baseline and the latest ${keep === 1 ? 'run' : `${keep} runs`} keep theirs.`;
    return {
      document: { format: FORMAT, pruned },
      text: () => (pruned.length > 0 ? done : `Nothing to prune.${where}`),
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
      const newest = listReleases(all).findLast(hasResults);
      const loaded = await history.load(newest ? [newest.run] : [], { skipsSteady: true });
      return { runs: all, flakiest: loaded.flatMap(listFlakiest) };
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
        runs: runs.map(({ files: _, ...summary }) => encodeSummary(summary)),
        flakiest,
      },
      text: () => renderHistory(runs, flakiest),
    };
  },
};
