import { InvalidInput } from '../../model/errors.js';
import { encodeRun } from '../../model/record.js';
import type { Report } from '../../report/report.js';
import { renderProblems, renderTerminal } from '../../report/terminal.js';
import { runGate } from '../../run/run.js';
import { openCheckout } from '../../run/workspace.js';
import type { CommandDefinition, Terminal } from '../command.js';
import { progressDisplay, wantsColour } from '../display.js';
import { declareSuite, type SuiteOptions, someText, time, wholeNumber } from '../options.js';
import { declareReportFiles, emptyReportFiles, type ReportFiles, writeReportFiles } from '../report-files.js';
import { openProject, withHistory } from '../workspace.js';

interface RunOptions extends SuiteOptions, ReportFiles {
  agentVersion?: string;
  commit?: string;
  deployedAt?: string;
  preview?: boolean;
  accept?: string;
}

export const runCommand: CommandDefinition<RunOptions> = {
  name: 'run',
  summary: 'Ask the agent every case, compare with the last good version, and give a verdict',
  examples: [
    'agent-gate run --agent-version v3 --commit "$(git rev-parse HEAD)"',
    'agent-gate run --preview --url https://preview.example.com --html report.html',
    'agent-gate run --preview --case return-window',
    'agent-gate run --agent-version v4 --accept "Returns now take 30 days"',
  ],
  declare(command) {
    command
      .option(
        '--agent-version <version>',
        'the version under test (default: as the agent reports, else the next vN)',
        someText,
      )
      .option('--commit <sha>', 'the deployed commit', someText)
      .option('--deployed-at <time>', 'when it was deployed, so that a late run keeps its place (default: now)', time)
      .option('--preview', 'compare and record, but never become the baseline')
      .option('--accept <reason>', 'let this release through although it is blocked, on the record');
    declareSuite(command).option('--concurrency <n>', 'how many cases are asked at once', wholeNumber);
    declareReportFiles(command);
  },
  async execute(terminal, options) {
    await emptyReportFiles(terminal.cwd, options);
    const report = await run(terminal, options);
    const renderOptions = { config: options.config, url: options.url };
    await writeReportFiles(terminal.cwd, options, report, renderOptions).catch((error: unknown) => {
      // The verdict is paid for, and stands.
      if (!(error instanceof InvalidInput)) throw error;
      terminal.stderr.write(`${renderProblems(error.problems)}\n`);
    });
    return {
      document: encodeRun(report.run),
      text: () => renderTerminal(report, renderOptions, { colour: wantsColour(terminal), everyCase: false }),
      exitCode: report.run.exit_code,
    };
  },
};

async function run(terminal: Terminal, options: RunOptions): Promise<Report> {
  const { cwd, env, signal } = terminal;
  const checkout = openCheckout(cwd, env);
  const [actor, project] = await Promise.all([env.GITHUB_ACTOR || checkout.user(), openProject(terminal, options)]);
  const { agentVersion: version, commit, deployedAt, accept, preview = false } = options;
  const request = { version, commit, deployedAt, accept, preview, actor, withEarlier: options.html !== undefined };
  const progress = progressDisplay(terminal);
  return withHistory(terminal, project.settingsFile, options, (history) =>
    runGate(project, request, { cwd, env, signal, history, contains: checkout.contains, onProgress: progress.show }),
  ).finally(progress.clear);
}
