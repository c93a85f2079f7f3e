import { readSettings } from '../../config/settings/read.js';
import { plainText } from '../../report/plain.js';
import { counted } from '../../text/words.js';
import type { CommandDefinition, CommonOptions } from '../command.js';
import { collect } from '../options.js';

export const importCommand: CommandDefinition<CommonOptions & { inputVar?: string; map?: string[]; code?: string }> = {
  name: 'import',
  summary: "Print another tool's cases as YAML, and list what did not carry over",
  examples: [
    'agent-gate import goldens.csv > agent-tests/goldens.yml',
    'agent-gate import sheet.xlsx --map "Right answer=expected_output" > agent-tests/sheet.yml',
    'agent-gate import promptfooconfig.yaml --code agent-tests/checks.mjs > agent-tests/promptfoo.yml',
  ],
  declare(command): void {
    command
      .argument(
        '<file>',
        'a sheet of questions, or cases from promptfoo, deepeval, Google ADK, ragas, OpenAI evals, LangSmith, Langfuse or Braintrust',
      )
      .option('--map <column=key>', 'read a column or a nested path as this key of a case; repeatable', collect)
      .option('--code <file>', "write promptfoo's JavaScript and Python assertions here, for passes_if")
      .option('--input-var <name>', 'which promptfoo variable holds the question');
  },
  async execute({ cwd, env, stderr }, { config, inputVar, map, code }, [file = '']) {
    const [{ importCases }, { writeCasesYaml: casesAsYaml }] = await Promise.all([
      import('../../import/import-cases.js'),
      import('../../scaffold/new-case.js'),
    ]);
    const settingsFile = readSettings({ file: config, cwd, env });
    const { tool, cases, notes } = await importCases({ file, cwd, inputVar, map, code }, settingsFile);
    const lines = [`Imported ${counted(cases.length, 'case')} from ${tool}.`, ...notes.map((note) => `- ${note}`)];
    stderr.write(`${lines.map(plainText).join('\n')}\n`);
    return { document: { tool, cases, notes }, text: () => casesAsYaml(cases) };
  },
};
