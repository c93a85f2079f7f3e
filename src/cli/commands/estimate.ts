import { estimateRun } from '../../engine/estimate.js';
import { selectFailed } from '../../engine/stored.js';
import { FORMAT } from '../../history/record.js';
import { plainText } from '../../report/plain.js';
import { describeEstimate } from '../../report/spend.js';
import type { CommandDefinition } from '../command.js';
import { declareSuite, type SuiteOptions } from '../options.js';
import { openProject, withHistory } from '../workspace.js';

export const estimateCommand: CommandDefinition<SuiteOptions & { preview?: boolean }> = {
  name: 'estimate',
  summary: 'Say what a run would cost, and read the balance; spends nothing',
  examples: ['agent-gate estimate', 'agent-gate estimate --tag refunds --json'],
  declare: (command) => declareSuite(command).option('--preview', 'for a preview, which has no warm-up'),
  async execute(terminal, options) {
    const project = await openProject(terminal, options);
    const { cases, credits, warnings } = await withHistory(terminal, project.settingsFile, options, async (history) =>
      estimateRun(options.failed ? await selectFailed(project, history) : project, { ...terminal, history }, options),
    );
    return {
      document: { format: FORMAT, agent: project.settings.agent.name, cases, credits, warnings },
      text: () =>
        [describeEstimate(cases, credits), ...warnings.map((text) => `Warning: ${plainText(text)}`)].join('\n'),
    };
  },
};
