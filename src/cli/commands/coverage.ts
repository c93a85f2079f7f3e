import { InvalidInput } from '../../core/errors.js';
import { FORMAT } from '../../history/record.js';
import type { CommandDefinition } from '../command.js';
import {
  amount,
  declareCases,
  declareHistory,
  declareLog,
  type LogOptions,
  rate,
  repeatable,
  type SuiteOptions,
} from '../options.js';
import { declareDocumentFiles, prepareReportFiles, publishDocument, type ReportFiles } from '../report-files.js';
import { openProject, withContext } from '../workspace.js';

interface CoverageOptions extends SuiteOptions, LogOptions, ReportFiles {
  judge?: boolean;
  log?: string[];
  minStrength?: number;
}

export const coverageCommand: CommandDefinition<CoverageOptions> = {
  name: 'coverage',
  summary: "Spoil each case's stored answer, and say what the checks would miss; asks the agent nothing",
  examples: ['agent-gate coverage', 'agent-gate coverage --log chats.jsonl --min-strength 60% --html coverage.html'],
  declare(command) {
    command
      .option('--judge', 'try the judged checks too, under an estimate and the budget')
      .option('--min-strength <share>', 'exit 1 if a smaller share of the spoiled answers is caught', rate)
      .option('--log <file>', 'say how much of this traffic is near some case (repeatable)', repeatable);
    declareHistory(declareCases(declareLog(command)))
      .option('--tag <tag>', 'only cases with this tag (repeatable)', repeatable)
      .option('--budget <amount>', 'the most that the judge and embeddings may cost', amount);
    declareDocumentFiles(command);
  },
  async execute(terminal, options) {
    const { log: files, map, where, rating } = options;
    if (!files && (map ?? where ?? rating)) throw new InvalidInput('--map, --where and --rating go with --log FILE.');
    const { measureCoverage } = await import('../../coverage/coverage.js');
    const { describeCoverage } = await import('../../coverage/report.js');
    const project = await prepareReportFiles(terminal.cwd, options, () => openProject(terminal, options));
    const request = { ...options, log: files && { files, map, where, rating, cwd: terminal.cwd } };
    const coverage = await withContext(terminal, project.settingsFile, options, (context) =>
      measureCoverage(project, request, context),
    );
    const text = await publishDocument(terminal, options, describeCoverage(coverage, project.cases));
    return { document: { format: FORMAT, ...coverage }, text: () => text, exitCode: coverage.exit_code };
  },
};
