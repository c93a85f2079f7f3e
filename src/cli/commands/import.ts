import { counted } from '../../model/text/words.js';
import { plainText } from '../../report/plain.js';
import { readSettings } from '../../run/workspace.js';
import type { CommandDefinition, CommonOptions } from '../command.js';

export const importCommand: CommandDefinition<CommonOptions & { inputVar?: string }> = {
  name: 'import',
  summary: "Print another tool's cases as YAML, and list what did not carry over",
  examples: [
    'agent-gate import goldens.csv > agent-tests/goldens.yml',
    'agent-gate import promptfooconfig.yaml --input-var question > agent-tests/promptfoo.yml',
  ],
  declare(command): void {
    command
      .argument('<file>', 'cases from promptfoo, deepeval, Google ADK, ragas or OpenAI evals')
      .option('--input-var <name>', 'which promptfoo variable holds the question');
  },
  async execute({ cwd, env, stderr }, { config, inputVar }, [file = '']) {
    const [{ importCases }, { casesAsYaml }] = await Promise.all([
      import('../../authoring/import/import-cases.js'),
      import('../../authoring/new-case.js'),
    ]);
    const settingsFile = readSettings({ file: config, cwd, env });
    const { tool, cases, notes } = await importCases({ file, cwd, inputVar }, settingsFile);
    const lines = [`Imported ${counted(cases.length, 'case')} from ${tool}.`, ...notes.map((note) => `- ${note}`)];
    stderr.write(`${lines.map(plainText).join('\n')}\n`);
    return { document: { tool, cases, notes }, text: () => casesAsYaml(cases) };
  },
};
