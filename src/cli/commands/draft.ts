import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { hasSettingsFile, readSettings } from '../../config/settings/read.js';
import { InvalidInput } from '../../core/errors.js';
import { EXIT_CODES } from '../../core/run.js';
import { FORMAT } from '../../history/record.js';
import { plainText } from '../../report/plain.js';
import type { CommandDefinition } from '../command.js';
import { amount, declareLog, type LogOptions, type SuiteOptions, someText, wholeNumber } from '../options.js';
import { openSettings, withContext } from '../workspace.js';

interface DraftOptions extends Pick<SuiteOptions, 'config' | 'url' | 'budget'>, LogOptions {
  cases: number;
  out?: string;
  ask?: boolean;
}

const MOST_CASES = 1000;
/** A draft by words needs no settings, and nothing is sent to this address. */
const NO_SETTINGS = 'agent: { url: "http://localhost" }';

export const draftCommand: CommandDefinition<DraftOptions> = {
  name: 'draft',
  summary: 'Print cases that cover the traffic in a log, with personal data replaced and checks proposed',
  examples: [
    'agent-gate draft chats.jsonl --cases 30 --out agent-tests/drafted.yml',
    'agent-gate draft traces.json --rating user-feedback --where environment=production --ask',
    'agent-gate draft questions.csv --map Frage=input --map Antwort=answer',
  ],
  declare(command) {
    command
      .argument(
        '<logs...>',
        'OpenAI-style messages, a sheet of questions, or an export of a tracing product or a help desk',
      )
      .option('--cases <n>', 'how many cases to draft', wholeNumber, 20)
      .option('--out <file>', 'write the cases to this new file', someText);
    declareLog(command)
      .option('--ask', 'ask the live agent each case three times, and keep only the checks that hold')
      .option('--url <url>', "with --ask, the deployment's base address", someText)
      .option('--budget <amount>', 'the most that embeddings and --ask may cost', amount);
  },
  async execute(terminal, options, files) {
    const { cwd, stderr } = terminal;
    const { out, config, url, ask } = options;
    const refuseFile = (message: string): InvalidInput => new InvalidInput([{ file: out, message }]);
    if (options.cases > MOST_CASES)
      throw new InvalidInput(`--cases is at most ${MOST_CASES}. Nobody reviews more at once.`);
    if (out && !/\.ya?ml$/i.test(out)) throw refuseFile('A draft is YAML. End its name in .yml.');
    if (out && existsSync(resolve(cwd, out)))
      throw refuseFile('This file exists, and is left as it is. Name a new one.');
    const [{ draftCases }, { writeCasesYaml: casesAsYaml }] = await Promise.all([
      import('../../draft/draft.js'),
      import('../../scaffold/new-case.js'),
    ]);
    const env = { ...terminal.env, DEPLOYMENT_URL: url ?? terminal.env.DEPLOYMENT_URL };
    const isUnset = !ask && config === undefined && !hasSettingsFile(cwd);
    const settingsFile = isUnset
      ? readSettings({ cwd, env, text: NO_SETTINGS })
      : openSettings({ ...terminal, env }, options);
    const { cases, notes, exit_code } = await withContext(terminal, settingsFile, {}, (context) =>
      draftCases(settingsFile, { ...options, files, cwd, isUnset }, context),
    );

    const yaml = casesAsYaml(cases);
    const isWritten = out !== undefined && cases.length > 0 && (await writeNewFile(resolve(cwd, out), yaml));
    if (out && cases.length > 0)
      notes.push(
        isWritten
          ? `Wrote ${out}. Review it, then: agent-gate run && agent-gate coverage`
          : `${out} could not be written, so the cases are printed.`,
      );
    stderr.write(`${notes.map((note, index) => plainText(index === 0 ? note : `- ${note}`)).join('\n')}\n`);
    const exitCode = out && cases.length > 0 && !isWritten ? EXIT_CODES.invalid : exit_code;
    return { document: { format: FORMAT, cases, notes }, text: () => (isWritten ? '' : yaml), exitCode };
  },
};

async function writeNewFile(path: string, text: string): Promise<boolean> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text, { flag: 'wx' });
    return true;
  } catch {
    return false;
  }
}
