import { Option } from 'commander';
import type { RunSummary } from '../../core/run.js';
import { loadReport } from '../../engine/reporting.js';
import { alignCases } from '../../engine/side-by-side.js';
import { chooseRun } from '../../engine/stored.js';
import { isWholeRelease, listVersions } from '../../gate/releases.js';
import { encodeCaseInRun, encodeRun, FORMAT } from '../../history/record.js';
import { describeBriefly } from '../../report/brief.js';
import { renderCaseHistories } from '../../report/side-by-side.js';
import { renderTerminal } from '../../report/terminal.js';
import { counted } from '../../text/words.js';
import type { CommandDefinition, Printout, Terminal } from '../command.js';
import { wantsColour } from '../display.js';
import { declareBrief, declareHistory, type HistoryOptions, repeatable, wholeNumber } from '../options.js';
import { declareReportFiles, type ReportFiles, writeReportFiles } from '../report-files.js';
import { openSettings, withHistory } from '../workspace.js';

interface ShowOptions extends HistoryOptions, ReportFiles {
  run?: number;
  case?: string[];
  last?: number;
  brief?: boolean;
}

const VERSIONS_SHOWN = 10;

export const showCommand: CommandDefinition<ShowOptions> = {
  name: 'show',
  summary: "Show each case's result, answer and reason in a recorded run",
  examples: [
    'agent-gate show',
    'agent-gate show v3 --history git --html report.html',
    'agent-gate show --run 12',
    'agent-gate show --case return-window',
  ],
  declare(command) {
    command
      .argument('[version]', 'show the run that gives this version its score (default: the latest run)')
      .option('--run <number>', 'show this run, as numbered by history', wholeNumber)
      .addOption(
        new Option('--case <id>', "show this case's answers through the versions; takes a glob (repeatable)")
          .argParser(repeatable)
          .conflicts(['markdown', 'html', 'junit']),
      )
      .option('--last <n>', `with --case, how many versions to show (default: ${VERSIONS_SHOWN})`, wholeNumber);
    declareReportFiles(declareBrief(declareHistory(command)));
  },
  async execute(terminal, options, [version]) {
    if (options.case) return showCases(terminal, options, version);
    const settingsFile = openSettings(terminal, options);
    const report = await withHistory(terminal, settingsFile, options, async (history) => {
      const runs = await history.runs();
      const chosen = chooseRun(runs, version, options.run);
      return loadReport(chosen, runs, settingsFile, { history, withEarlier: options.html !== undefined });
    });
    const renderOptions = { config: options.config };
    await writeReportFiles(terminal.cwd, options, report, renderOptions);
    return {
      document: options.brief ? describeBriefly(report.run, renderOptions) : encodeRun(report.run),
      text: () => renderTerminal(report, renderOptions, { colour: wantsColour(terminal), everyCase: true }),
    };
  },
};

/** The latest versions, oldest first, and after them the latest run where that is a preview or a selection. */
function listRecent(runs: RunSummary[], count: number): RunSummary[] {
  const latest = chooseRun(runs);
  const versions = listVersions(runs).slice(0, count).reverse();
  return versions.includes(latest) || (isWholeRelease(latest) && versions.length > 0)
    ? versions
    : [...versions, latest];
}

function showCases(terminal: Terminal, options: ShowOptions, version?: string): Promise<Printout> {
  const settingsFile = openSettings(terminal, options);
  return withHistory(terminal, settingsFile, options, async (history) => {
    const { run, last = VERSIONS_SHOWN } = options;
    const runs = await history.runs();
    const isOneRun = version !== undefined || run !== undefined;
    const chosen = isOneRun ? [chooseRun(runs, version, run)] : listRecent(runs, last);
    const cases = await alignCases(chosen, options.case, settingsFile, history);
    const older = isOneRun ? 0 : listVersions(runs).length - last;
    const encoded = cases.map(({ id, results }) => ({
      id,
      versions: results.flatMap((one) => (one ? encodeCaseInRun(one) : [])),
    }));
    const more = older > 0 ? `\n\nFor ${counted(older, 'older version')}, add --last ${last + older}.` : '';
    return {
      document: { format: FORMAT, agent: settingsFile.agentName, cases: encoded },
      text: () => renderCaseHistories(cases, { colour: wantsColour(terminal) }) + more,
    };
  });
}
