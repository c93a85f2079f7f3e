import type { AuditEntry } from '../../history/format.js';
import { FORMAT } from '../../history/record.js';
import { describeTime, renderTable } from '../../report/plain.js';
import type { CommandDefinition } from '../command.js';
import { declareHistory, type HistoryOptions } from '../options.js';
import { openSettings, withHistory } from '../workspace.js';

export const auditCommand: CommandDefinition<HistoryOptions> = {
  name: 'audit',
  summary: 'List who ran, accepted, loosened the gate, and added, changed or removed a case',
  examples: ['agent-gate audit', 'agent-gate audit --history git --json'],
  declare: declareHistory,
  async execute(terminal, options) {
    const settingsFile = openSettings(terminal, options);
    const entries = await withHistory(terminal, settingsFile, options, (history) => history.audit());
    return {
      document: { format: FORMAT, agent: settingsFile.agentName, entries },
      text: () =>
        entries.length > 0
          ? renderTable([['Time (UTC)', 'Version', 'Commit', 'Who', 'Did', 'What'], ...entries.map(toRow)])
          : "The audit log is empty. For the Action's, add --history git.",
    };
  },
};

const toRow = (entry: AuditEntry): string[] => [
  describeTime(entry.time),
  entry.version,
  entry.commit?.slice(0, 12) ?? '',
  entry.actor,
  entry.action,
  entry.case ?? entry.rule ?? entry.reason ?? entry.verdict ?? '',
];
