import { InvalidInput } from '../../model/errors.js';
import { encodeRun } from '../../model/record.js';
import { listVersions } from '../../model/releases.js';
import type { RunSummary } from '../../model/run.js';
import { renderTerminal } from '../../report/terminal.js';
import { loadReport } from '../../run/reporting.js';
import type { CommandDefinition } from '../command.js';
import { wantsColour } from '../display.js';
import { declareHistory, type HistoryOptions, wholeNumber } from '../options.js';
import { declareReportFiles, type ReportFiles, writeReportFiles } from '../report-files.js';
import { openSettings, withHistory } from '../workspace.js';

interface ShowOptions extends HistoryOptions, ReportFiles {
  run?: number;
}

export const showCommand: CommandDefinition<ShowOptions> = {
  name: 'show',
  summary: "Show each case's result, answer and reason in a recorded run",
  examples: ['agent-gate show', 'agent-gate show v3 --history git --html report.html', 'agent-gate show --run 12'],
  declare(command) {
    command
      .argument('[version]', 'show the run that gives this version its score (default: the latest run)')
      .option('--run <number>', 'show this run, as numbered by history', wholeNumber);
    declareReportFiles(declareHistory(command));
  },
  async execute(terminal, options, [version]) {
    const settingsFile = openSettings(terminal, options);
    const report = await withHistory(terminal, settingsFile, options, async (history) => {
      const runs = await history.runs();
      const chosen = choose(runs, version, options.run);
      if (!chosen) throw new InvalidInput(describeMissing(runs, version, options.run));
      return loadReport(chosen, runs, settingsFile, { history, withEarlier: options.html !== undefined });
    });
    const renderOptions = { config: options.config };
    await writeReportFiles(terminal.cwd, options, report, renderOptions);
    return {
      document: encodeRun(report.run),
      text: () => renderTerminal(report, renderOptions, { colour: wantsColour(terminal), everyCase: true }),
    };
  },
};

function choose(runs: RunSummary[], version?: string, number?: number): RunSummary | undefined {
  const isVersion = (run: RunSummary): boolean => version === undefined || run.version === version;
  if (number !== undefined) return runs.find((run) => run.run === number && isVersion(run));
  return (version === undefined ? undefined : listVersions(runs).find(isVersion)) ?? runs.findLast(isVersion);
}

function describeMissing(runs: RunSummary[], version?: string, number?: number): string {
  if (runs.length === 0)
    return "No run is recorded here yet. Start with agent-gate run, or add --history git for the Action's history.";
  if (number === undefined && runs.some(({ run }) => String(run) === version)) {
    return `No version is named ${version}. For the run with that number, use --run ${version}.`;
  }
  const latest = [...new Set(runs.toReversed().map((run) => run.version))].slice(0, 10).join(', ');
  const asked = [number, version && `of ${version}`].filter(Boolean).join(' ');
  return `No run ${asked} is recorded. The latest versions are ${latest}; agent-gate history lists them all.`;
}
