import { Option } from 'commander';
import { InvalidInput } from '../../core/errors.js';
import type { Project } from '../../engine/project.js';
import { runGate } from '../../engine/run.js';
import { selectFailed } from '../../engine/stored.js';
import { isInGit } from '../../history/open.js';
import { encodeRun } from '../../history/record.js';
import { openCheckout } from '../../io/git/checkout.js';
import { describeBriefly } from '../../report/brief.js';
import type { Report } from '../../report/report.js';
import { renderTerminal } from '../../report/terminal.js';
import { createMask } from '../../text/secrets.js';
import { isInCi, readCiJob } from '../ci.js';
import type { CommandDefinition, Terminal } from '../command.js';
import { wantsColour } from '../display.js';
import { declareBrief, declareSuite, type SuiteOptions, someText, time, wholeNumber } from '../options.js';
import {
  declareReportFiles,
  prepareReportFiles,
  printUnwritten,
  type ReportFiles,
  writeReportFiles,
} from '../report-files.js';
import { openProject, withContext } from '../workspace.js';

interface RunOptions extends SuiteOptions, ReportFiles {
  agentVersion?: string;
  commit?: string;
  deployedAt?: string;
  preview?: boolean;
  release?: boolean;
  monitor?: boolean;
  accept?: string;
  resume?: boolean;
  verbose?: boolean;
  brief?: boolean;
}

const AS_PREVIEW = 'Outside CI, a run against the shared history is a preview.';

export const runCommand: CommandDefinition<RunOptions> = {
  name: 'run',
  summary: 'Ask the agent every case, compare with the last good version, and give a verdict',
  examples: [
    'agent-gate run --agent-version v3 --commit "$(git rev-parse HEAD)"',
    'agent-gate run --preview --url https://preview.example.com --html report.html',
    'agent-gate run --preview --case return-window',
    'agent-gate run --preview --failed --verbose --env-file .env',
    'agent-gate run --resume --budget 500',
    'agent-gate run --monitor --history git --url https://example.com',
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
      .addOption(new Option('--release', 'a release, also in a merge request or outside CI').conflicts('preview'))
      .addOption(
        new Option(
          '--monitor',
          'ask whatever is live the cases of its release; changes no score or baseline',
        ).conflicts(['preview', 'release', 'accept', 'resume', 'failed']),
      )
      .option('--accept <reason>', 'let this release through although it is blocked, on the record');
    declareSuite(command).option('--concurrency <n>', 'how many cases are asked at once', wholeNumber);
    command
      .addOption(
        new Option('--resume', 'finish a run that was stopped or killed, and pay only for the rest').conflicts([
          'case',
          'tag',
          'failed',
        ]),
      )
      .option('--verbose', 'print every transcript, as a run of one case does');
    declareBrief(command);
    declareReportFiles(command);
  },
  async execute(terminal, options) {
    const project = await prepareReportFiles(terminal.cwd, options, () => openProject(terminal, options));
    const report = await run(project, terminal, options);
    const { config, history, url } = options;
    const renderOptions = { config, history, url: url && createMask(project.settingsFile.secrets)(url) };
    await writeReportFiles(terminal.cwd, options, report, renderOptions).catch(printUnwritten(terminal));
    const everyCase = options.verbose === true || report.run.cases.length === 1;
    return {
      get document() {
        return options.brief ? describeBriefly(report.run, renderOptions) : encodeRun(report.run);
      },
      text: () => renderTerminal(report, renderOptions, { colour: wantsColour(terminal), everyCase }),
      exitCode: report.run.exit_code,
    };
  },
};

async function run(project: Project, terminal: Terminal, options: RunOptions): Promise<Report> {
  const { cwd, env } = terminal;
  const checkout = openCheckout(cwd, env);
  const job = await readCiJob(env, cwd);
  const { agentVersion: version, commit = job.commit, deployedAt, accept, release, monitor } = options;
  // A laptop's agent must not become the team's baseline by accident.
  const isGuest = isInGit(options.history ?? '') && !isInCi(env) && !release && !monitor;
  if (isGuest && accept !== undefined && !options.preview)
    throw new InvalidInput(`${AS_PREVIEW} Add --release to accept a release.`);
  const request = {
    ...{ ...job, version, commit, deployedAt, accept, monitor },
    preview: !release && !monitor && (options.preview ?? job.preview ?? isGuest),
    actor: job.actor ?? (await checkout.user()),
    isCommitAssumed: options.commit === undefined,
    withEarlier: options.html !== undefined,
    warnings:
      isGuest && !options.preview && project.wholeSuite && !options.failed
        ? [`${AS_PREVIEW} Add --release to record a release.`]
        : [],
  };
  return withContext(terminal, project.settingsFile, options, async (own) => {
    const [context, { history }] = [{ ...own, contains: checkout.contains }, own];
    if (!options.resume)
      return runGate(options.failed ? await selectFailed(project, history) : project, request, context);
    const kind = request.preview ? 'preview' : release ? 'release' : undefined;
    return (await import('../../engine/resume.js')).resumeRun(project, request, kind, context);
  });
}
