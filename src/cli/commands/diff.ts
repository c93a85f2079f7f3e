import type { RunSummary } from '../../core/run.js';
import { alignCases } from '../../engine/side-by-side.js';
import { chooseRun } from '../../engine/stored.js';
import { encodeCaseInRun, encodeSummary, FORMAT } from '../../history/record.js';
import { findDifference, renderDiff } from '../../report/side-by-side.js';
import type { CommandDefinition } from '../command.js';
import { wantsColour } from '../display.js';
import { declareCases, declareHistory, type HistoryOptions } from '../options.js';
import { openSettings, withHistory } from '../workspace.js';

interface DiffOptions extends HistoryOptions {
  case?: string[];
  verbose?: boolean;
}

export const diffCommand: CommandDefinition<DiffOptions> = {
  name: 'diff',
  summary: 'Set two versions or runs side by side',
  examples: ['agent-gate diff v3 v4', 'agent-gate diff v3 12 --case "refund-*"'],
  declare(command) {
    command
      .argument('<a>', 'a version, or the number of a run; run:12 where a version is named 12')
      .argument('<b>', 'another')
      .option('--verbose', 'print the answers of every case, not only where the outcome changed');
    declareHistory(declareCases(command));
  },
  execute(terminal, options, names) {
    const settingsFile = openSettings(terminal, options);
    return withHistory(terminal, settingsFile, options, async (history) => {
      const all = await history.runs();
      const runs = names.map((name) => findNamed(all, name));
      const cases = await alignCases(runs, options.case, settingsFile, history);
      const [a, b] = runs.map(encodeSummary);
      const compared = cases.map((across) => {
        const [a, b] = across.results.map((one) => (one ? encodeCaseInRun(one) : null));
        return { id: across.id, difference: findDifference(across), a, b };
      });
      const everyCase = options.verbose === true || options.case !== undefined;
      return {
        document: { format: FORMAT, agent: settingsFile.agentName, a, b, cases: compared },
        text: () => renderDiff(runs, cases, { colour: wantsColour(terminal), everyCase }),
      };
    });
  },
};

function findNamed(runs: RunSummary[], name: string): RunSummary {
  const number = runs.some(({ version }) => version === name) ? undefined : /^(?:run:)?(\d+)$/.exec(name)?.[1];
  return number === undefined ? chooseRun(runs, name) : chooseRun(runs, undefined, Number(number));
}
