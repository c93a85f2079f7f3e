import { selectFailed } from '../../engine/stored.js';
import { FORMAT } from '../../history/record.js';
import type { CommandDefinition } from '../command.js';
import { declareSuite, type SuiteOptions, wholeNumber } from '../options.js';
import { declareDocumentFiles, prepareReportFiles, publishDocument, type ReportFiles } from '../report-files.js';
import { openProject, withContext } from '../workspace.js';

export const compareCommand: CommandDefinition<SuiteOptions & ReportFiles> = {
  name: 'compare',
  summary: 'Ask variants of the agent the same cases, and say whether they differ; records nothing',
  examples: ['agent-gate compare agent cheaper', 'agent-gate compare small medium large --budget 5 --html models.html'],
  declare(command) {
    command.argument('<names...>', 'two or more names under variants in the settings; agent is the agent as it is');
    declareSuite(command).option('--concurrency <n>', 'how many cases are asked at once', wholeNumber);
    declareDocumentFiles(command);
  },
  async execute(terminal, options, names) {
    const { compareVariants } = await import('../../compare/compare.js');
    const { describeComparison } = await import('../../compare/report.js');
    const project = await prepareReportFiles(terminal.cwd, options, () => openProject(terminal, options));
    const comparison = await withContext(terminal, project.settingsFile, options, async (context) =>
      compareVariants(options.failed ? await selectFailed(project, context.history) : project, names, context),
    );
    const text = await publishDocument(terminal, options, describeComparison(comparison));
    return { document: { format: FORMAT, ...comparison }, text: () => text, exitCode: comparison.exit_code };
  },
};
