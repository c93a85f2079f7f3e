import { createInterface } from 'node:readline';
import { Option } from 'commander';
import { InvalidInput } from '../../core/errors.js';
import type { Project } from '../../engine/project.js';
import { runGate } from '../../engine/run.js';
import { selectFailed } from '../../engine/stored.js';
import { type History, isInGit, openCheckout } from '../../engine/workspace.js';
import { encodeRun } from '../../history/record.js';
import { findBaseline } from '../../history/releases.js';
import { plainText } from '../../report/plain.js';
import type { Report } from '../../report/report.js';
import { renderProblems, renderTerminal } from '../../report/terminal.js';
import { createMask } from '../../text/secrets.js';
import { isInCi, readCiJob } from '../ci.js';
import type { CommandDefinition, Terminal } from '../command.js';
import { progressDisplay, wantsColour } from '../display.js';
import { declareSuite, type SuiteOptions, someText, time, wholeNumber } from '../options.js';
import {
  checkRoomForReports,
  declareReportFiles,
  emptyReportFiles,
  type ReportFiles,
  writeReportFiles,
} from '../report-files.js';
import { openProject, withHistory } from '../workspace.js';

interface RunOptions extends SuiteOptions, ReportFiles {
  agentVersion?: string;
  commit?: string;
  deployedAt?: string;
  preview?: boolean;
  release?: boolean;
  accept?: string;
  resume?: boolean;
  verbose?: boolean;
}

export const runCommand: CommandDefinition<RunOptions> = {
  name: 'run',
  summary: 'Ask the agent every case, compare with the last good version, and give a verdict',
  examples: [
    'agent-gate run --agent-version v3 --commit "$(git rev-parse HEAD)"',
    'agent-gate run --preview --url https://preview.example.com --html report.html',
    'agent-gate run --preview --case return-window',
    'agent-gate run --preview --failed --verbose --env-file .env',
    'agent-gate run --resume --budget 500',
    'agent-gate run --agent-version v4 --accept "Returns now take 30 days"',
  ],
  declare(command) {
    command
      .option(
        '--agent-version <version>',
        'the version under test (default: as the agent reports, else the next vN)',
        someText,
      )
      .option('--commit <sha>', "the deployed commit (default: the CI job's)", someText)
      .option('--deployed-at <time>', 'when it was deployed, so that a late run keeps its place (default: now)', time)
      .option('--preview', 'compare and record, but never become the baseline')
      .addOption(new Option('--release', 'a release even in a merge request, and without asking').conflicts('preview'))
      .option('--accept <reason>', 'let this release through although it is blocked, on the record');
    declareSuite(command).option('--concurrency <n>', 'how many cases are asked at once', wholeNumber);
    command
      .addOption(
        new Option(
          '--resume',
          'finish a run that credits, errors or a signal stopped, and pay only for the rest',
        ).conflicts(['case', 'tag', 'failed']),
      )
      .option('--verbose', 'print every transcript, as a run of one case does');
    declareReportFiles(command);
  },
  async execute(terminal, options) {
    await emptyReportFiles(terminal.cwd, options);
    const project = await openProject(terminal, options);
    checkRoomForReports(terminal.cwd, options, project.cases.length);
    const report = await run(project, terminal, options);
    const { config, history, url } = options;
    const renderOptions = { config, history, url: url && createMask(project.settingsFile.secrets)(url) };
    await writeReportFiles(terminal.cwd, options, report, renderOptions).catch((error: unknown) => {
      // The verdict is paid for, and stands.
      if (!(error instanceof InvalidInput)) throw error;
      terminal.stderr.write(`${renderProblems(error.problems)}\n`);
    });
    const everyCase = options.verbose === true || report.run.cases.length === 1;
    return {
      document: encodeRun(report.run),
      text: () => renderTerminal(report, renderOptions, { colour: wantsColour(terminal), everyCase }),
      exitCode: report.run.exit_code,
    };
  },
};

async function run(project: Project, terminal: Terminal, options: RunOptions): Promise<Report> {
  const { cwd, env, signal } = terminal;
  const checkout = openCheckout(cwd, env);
  const job = await readCiJob(env, cwd);
  const { agentVersion: version, commit = job.commit, deployedAt, accept, release } = options;
  const request = {
    ...{ ...job, version, commit, deployedAt, accept },
    preview: !release && (options.preview ?? job.preview ?? false),
    actor: job.actor ?? (await checkout.user()),
    isCommitAssumed: options.commit === undefined,
    withEarlier: options.html !== undefined,
  };
  const isShared = isInGit(options.history ?? '');
  const progress = progressDisplay(terminal);
  return withHistory(terminal, project.settingsFile, options, async (history) => {
    const kind = request.preview ? 'preview' : release ? 'release' : undefined;
    const chosen = options.resume
      ? await (await import('../../engine/resume.js')).resumeRun(project, request, kind, history)
      : { project: options.failed ? await selectFailed(project, history) : project, request };
    if (isShared && chosen.project.wholeSuite && !chosen.request.preview && !release)
      await confirmReplacingBaseline(history, terminal);
    const context = { cwd, env, signal, history, contains: checkout.contains, onProgress: progress.show };
    return runGate(chosen.project, chosen.request, context);
  }).finally(progress.clear);
}

/** Before a release goes into the shared history. Only a person is asked: some CI services give their jobs a terminal. */
async function confirmReplacingBaseline(history: History, terminal: Terminal): Promise<void> {
  const { stdin, stdout, stderr, env, signal } = terminal;
  if (!stdin?.isTTY || !stdout.isTTY || !stderr.isTTY || isInCi(env)) return;
  const baseline = findBaseline(await history.runs());
  if (!baseline) return;
  stderr.write(`If this run passes, it replaces ${plainText(baseline.version)} as the team's baseline. Go on? [y/N] `);
  const lines = createInterface({ input: stdin, signal });
  const { value: answer = '' } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (/^y(es)?$/i.test(answer.trim())) return;
  throw new InvalidInput('Nothing was run. Add --preview to compare with the baseline and leave it as it is.');
}
