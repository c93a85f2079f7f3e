import { Command, CommanderError } from 'commander';
import { addEnvFiles } from '../config/env-file.js';
import { describeProblem, InvalidInput, type Problem } from '../core/errors.js';
import { EXIT_CODES } from '../core/run.js';
import { FORMAT } from '../history/record.js';
import { renderProblems } from '../report/terminal.js';
import { listCredentials } from '../text/credentials.js';
import { createMask, maskDeep } from '../text/secrets.js';
import type { CommandDefinition, Printout, Terminal } from './command.js';
import { acceptCommand } from './commands/accept.js';
import { addCommand } from './commands/add.js';
import { auditCommand } from './commands/audit.js';
import { calibrateCommand } from './commands/calibrate.js';
import { compareCommand } from './commands/compare.js';
import { coverageCommand } from './commands/coverage.js';
import { demoCommand } from './commands/demo.js';
import { diffCommand } from './commands/diff.js';
import { draftCommand } from './commands/draft.js';
import { estimateCommand } from './commands/estimate.js';
import { historyCommand } from './commands/history.js';
import { importCommand } from './commands/import.js';
import { initCommand } from './commands/init.js';
import { recheckCommand } from './commands/recheck.js';
import { runCommand } from './commands/run.js';
import { showCommand } from './commands/show.js';
import { validateCommand } from './commands/validate.js';
import { repeatable } from './options.js';
import { reportRefusal } from './report-files.js';

const COMMANDS: CommandDefinition[] = [
  initCommand,
  addCommand,
  importCommand,
  draftCommand,
  validateCommand,
  coverageCommand,
  estimateCommand,
  runCommand,
  acceptCommand,
  compareCommand,
  recheckCommand,
  historyCommand,
  showCommand,
  diffCommand,
  auditCommand,
  calibrateCommand,
  demoCommand,
];

const FIRST_STEPS = [
  'agent-gate demo',
  'agent-gate init --url http://localhost:3000/chat',
  'agent-gate add --input "How long do I have to return an order?" --must-contain "14 days"',
  'agent-gate run',
];

/** What was probably meant, after one of the parser's errors. */
const USAGE_HINTS: [RegExp, string][] = [
  [/too many arguments for 'add'/, 'Give the question with --input, and put text that holds spaces in quotes.'],
  [
    /too many arguments for '(run|estimate)'/,
    'Choose cases with --case or --tag, and put text that holds spaces in quotes.',
  ],
  [/too many arguments for 'accept'/, 'Put the reason in quotes.'],
  [/too many arguments for 'init'/, "Give the agent's address with --url."],
  [/too many arguments for 'validate'/, 'The settings say where the cases are. Name other settings with --config.'],
  [/unknown option '--version[=']/, 'The version under test is run --agent-version.'],
  [/unknown option '--(config|json|env-file)[=']/, 'Put it after the command.'],
];

/** Runs one command line and returns its exit code. */
export async function main(args: string[], terminal: Terminal): Promise<number> {
  let wantsJson = args.includes('--json') || args.includes('--brief');
  let exitCode = 0;
  let { env } = terminal;
  const print = (printout: Printout): void => {
    terminal.stdout.write(endWithNewline(wantsJson ? JSON.stringify(printout.document, null, 2) : printout.text()));
    exitCode = printout.exitCode ?? 0;
  };
  const refuse = async (verdict: 'invalid' | 'incomplete', problems: Problem[]): Promise<number> => {
    const document = { format: FORMAT, verdict, reasons: problems.map(describeProblem), problems };
    if (wantsJson) print({ document, text: () => '' });
    await reportRefusal(terminal.cwd, args, verdict, document.reasons);
    return EXIT_CODES[verdict];
  };

  const program = createProgram(terminal, async (definition, command) => {
    const options = command.optsWithGlobals();
    wantsJson = options.json === true;
    env = await addEnvFiles(terminal.env, options.envFile ?? [], terminal.cwd);
    print(await definition.execute({ ...terminal, env }, options, command.args));
  });
  try {
    await program.parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (error) {
    const mask = createMask(listCredentials(env));
    if (error instanceof CommanderError)
      return error.exitCode === 0 ? 0 : refuse('invalid', [{ message: error.message }]);
    if (error instanceof InvalidInput) {
      const problems = maskDeep(error.problems, mask);
      terminal.stderr.write(endWithNewline(renderProblems(problems)));
      return refuse('invalid', problems);
    }
    terminal.stderr.write(mask(`agent-gate failed unexpectedly: ${error instanceof Error ? error.stack : error}\n`));
    return refuse('incomplete', [{ message: mask(`agent-gate failed unexpectedly: ${error}`) }]);
  }
}

export function createProgram(
  terminal: Terminal,
  execute: (definition: CommandDefinition, command: Command) => Promise<void>,
): Command {
  const program = new Command('agent-gate')
    .description('Asks a new version of your AI agent your test cases, and blocks it on a regression.')
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
      outputError: (text, write) =>
        write(text + endWithNewline(USAGE_HINTS.find(([slip]) => slip.test(text))?.[1] ?? '')),
    })
    .showHelpAfterError('Add --help for the options and examples.')
    .addHelpText(
      'after',
      `${formatExamples(FIRST_STEPS)}\n\nExit codes: 0 passed, 1 blocked, 2 invalid, 3 no credits, 4 incomplete.\nThe manual is docs/README.md in the package, and SKILL.md beside it is for coding assistants.`,
    );
  const add = (parent: Command, definition: CommandDefinition): void => {
    const command = parent.command(definition.name).description(definition.summary);
    definition.declare?.(command);
    command
      .option('--config <file>', 'the settings file (default: agent-gate.yml)')
      .option('--env-file <file>', 'read variables from a file such as .env (repeatable)', repeatable)
      .option('--json', 'print one JSON document on standard output')
      .addHelpText('after', formatExamples(definition.examples))
      .action(() => execute(definition, command));
    for (const subcommand of definition.subcommands ?? []) add(command, subcommand);
  };
  for (const definition of COMMANDS) add(program, definition);
  return program;
}

const formatExamples = (lines: string[]): string => `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;

const endWithNewline = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`);

/** The same as in package.json, which the bundle does not read. */
const VERSION = '0.1.0';
