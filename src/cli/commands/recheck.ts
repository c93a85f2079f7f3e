import { FORMAT } from '../../history/record.js';
import type { CommandDefinition } from '../command.js';
import { wantsColour } from '../display.js';
import { amount, declareCases, declareHistory, repeatable, type SuiteOptions, wholeNumber } from '../options.js';
import { openProject, withContext } from '../workspace.js';

interface RecheckOptions extends SuiteOptions {
  run?: number;
  judge: boolean;
}

export const recheckCommand: CommandDefinition<RecheckOptions> = {
  name: 'recheck',
  summary: "Apply today's checks to stored answers; asks the agent nothing and records nothing",
  examples: ['agent-gate recheck', 'agent-gate recheck v3 --case "refund-*" --no-judge'],
  declare(command) {
    command
      .argument('[version]', "check this version's answers (default: each case's latest)")
      .option('--run <number>', "check this run's answers, as numbered by history", wholeNumber);
    declareHistory(declareCases(command))
      .option('--tag <tag>', 'only cases with this tag (repeatable)', repeatable)
      .option('--no-judge', 'leave out the checks that need the judge, and spend nothing')
      .option('--budget <amount>', 'the most that the judge may cost', amount);
  },
  async execute(terminal, options, [version]) {
    const { recheck } = await import('../../recheck/recheck.js');
    const { renderRecheck } = await import('../../recheck/report.js');
    const project = await openProject(terminal, options);
    const result = await withContext(terminal, project.settingsFile, options, (context) =>
      recheck(project, { ...options, version }, context),
    );
    return {
      document: { format: FORMAT, agent: project.settings.agent.name, ...result },
      text: () => renderRecheck(result, { colour: wantsColour(terminal) }),
      exitCode: result.exit_code,
    };
  },
};
