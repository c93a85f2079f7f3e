import { CHECK_FLAGS } from '../../config/cases/assertions.js';
import { readSettings } from '../../config/settings/read.js';
import { InvalidInput } from '../../core/errors.js';
import { plainText } from '../../report/plain.js';
import type { AddFlags } from '../../scaffold/add/add-case.js';
import type { CommandDefinition } from '../command.js';
import { collect, declareHistory, type HistoryOptions, wholeNumber } from '../options.js';
import { withHistory } from '../workspace.js';

export const addCommand: CommandDefinition<HistoryOptions & AddFlags & { file?: string; run?: number }> = {
  name: 'add',
  summary: "Append a case, from flags or from a conversation log; keeps the file's comments and layout",
  examples: [
    'agent-gate add --input "How long do I have to return an order?" --must-contain "14 days"',
    'agent-gate add --input "I want a refund." --input "Order 1042." --expected-tool start_return',
    'agent-gate add --from logs/chat.jsonl --conversation 3 --exchange 2 --rubric "Apologises once"',
  ],
  declare(command): void {
    command
      .option('--input <text>', 'the question; repeat it for a conversation', collect)
      .option('--from <log>', 'take the questions and tool calls from a log, in any format that draft reads')
      .option('--map <column=key>', "read the log's column as input, answer and so on (repeatable)", collect)
      .option('--conversation <n>', 'which conversation of the log: from 1, or "last"')
      .option('--exchange <n>', 'only this question of the conversation: from 1, or "last"')
      .option('--keep-answer', "make the log's last answer the expected output")
      .option('--tool-args', "expect the log's tool arguments too, not only the names")
      .option('--no-tools', "do not expect the log's tool calls")
      .option('--pin <case>', 'take the turns of this simulated case from a recorded run, and its checks')
      .option('--run <number>', 'the run to pin from, as numbered by history (default: the latest)', wholeNumber)
      .option('--attach <file>', 'a file that goes with the first question (repeatable)', collect)
      .option('--id <id>', "the case's id (default: a short hash of the question)");
    for (const { flag, isList, help } of CHECK_FLAGS) {
      if (isList) command.option(`--${flag} <value>`, `${help.replace(/\.$/, '')} (repeatable)`, collect);
      else command.option(`--${flag} <value>`, help.replace(/\.$/, ''));
    }
    declareHistory(command)
      .option('--tag <tag>', 'a tag to select the case by (repeatable)', collect)
      .option('--field <name=value>', "one of the team's own values (repeatable)", collect)
      .option('--critical', 'one failure blocks, with or without a baseline')
      .option('--known-failure <reason>', 'the case runs, but its failure does not block')
      .option('--ask-once', 'never ask it twice, because it has side effects')
      .option('--file <file>', "the case file to append to (default: the suite's only file, else cases.yml)");
  },
  async execute(terminal, options) {
    const { cwd, env } = terminal;
    const { addCase } = await import('../../scaffold/add/add-case.js');
    const { withFolderLock: inTurn } = await import('../../scaffold/add/lock.js');
    const settingsFile = readSettings({ file: options.config, cwd, env });
    if (options.run !== undefined && options.pin === undefined) throw new InvalidInput('--run goes with --pin CASE.');
    const [recorded] =
      options.pin === undefined
        ? []
        : await withHistory(terminal, settingsFile, options, async (history) => {
            const chosen = (await history.runs()).findLast(({ run }) => run === (options.run ?? run));
            return chosen ? history.load([chosen.run]) : [];
          });
    const added = await inTurn(settingsFile.folder, () => addCase(options, settingsFile, cwd, recorded));
    const lines = [`Added ${added.id} at ${added.file}:${added.line}`, ...added.notes];
    return { document: added, text: () => lines.map(plainText).join('\n') };
  },
};
