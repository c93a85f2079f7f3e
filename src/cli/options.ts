import { type Command, InvalidArgumentError, Option } from 'commander';
import { share } from '../schema/values.js';
import type { CommonOptions } from './command.js';

export interface HistoryOptions extends CommonOptions {
  history?: string;
}

export interface SuiteOptions extends HistoryOptions {
  url?: string;
  case?: string[];
  tag?: string[];
  failed?: boolean;
  budget?: number;
  concurrency?: number;
  repeat?: number;
}

function createParser<Value>(read: (text: string) => Value | undefined, fix: string): (text: string) => Value {
  return (text) => {
    const value = text.trim() === '' ? undefined : read(text.trim());
    if (value === undefined) throw new InvalidArgumentError(fix);
    return value;
  };
}

export const someText = createParser((text) => text, 'It is empty: is a variable unset?');
export const amount = createParser(
  (text) => (/^\d*\.?\d+$/.test(text) ? Number(text) : undefined),
  'Give a number, such as 200 or 0.5.',
);
export const wholeNumber = createParser(
  (text) => (/^[1-9]\d*$/.test(text) ? Number(text) : undefined),
  'Give a whole number from 1.',
);
export const rate = createParser((text) => share.safeParse(text).data, 'Give a share, such as 80% or 0.8.');
const repeats = createParser(
  (text) => (/^([1-9]\d?|100)$/.test(text) ? Number(text) : undefined),
  'Give a whole number from 1 to 100.',
);
export const time = createParser(
  (text) => (/^\d{4}-\d\d-\d\dT/.test(text) && Date.parse(text) > 0 ? text : undefined),
  'Give a time such as 2026-03-01T12:00:00Z.',
);

export const repeatable = (text: string, earlier: string[] = []): string[] => [...earlier, someText(text)];

export function declareHistory(command: Command): Command {
  return command.option(
    '--history <where>',
    'a folder, "git" or "git:REF" (default: .agent-gate beside the settings)',
    someText,
  );
}

export function declareBrief(command: Command): Command {
  const help = 'print JSON with only the verdict, the next steps and the cases that need a look';
  return command.addOption(new Option('--brief', help).implies({ json: true }));
}

export function declareCases(command: Command): Command {
  return command.option(
    '--case <id>',
    'only this case, or those that match a glob such as "refund-*" (repeatable)',
    repeatable,
  );
}

export function declareSuite(command: Command): Command {
  return declareCases(declareHistory(command))
    .option('--url <url>', "the deployment's base address; fills ${DEPLOYMENT_URL} in the settings", someText)
    .option('--tag <tag>', 'only cases with this tag (repeatable)', repeatable)
    .option('--failed', 'only the cases that did not pass last time')

    .option('--repeat <n>', 'ask each case at least this many times', repeats)
    .option('--budget <amount>', 'the most that the run may spend', amount);
}

/** As `repeatable`, for a value that a schema reads later. */
export const collect = (text: string, earlier: string[] = []): string[] => [...earlier, text];

export interface LogOptions {
  map?: string[];
  where?: string[];
  rating?: string;
}

export function declareLog(command: Command): Command {
  return command
    .option(
      '--map <column=key>',
      "read a log's column or nested path as input, answer, rating and so on (repeatable)",
      collect,
    )
    .option('--where <key=value>', 'only conversations with this value, or with rating=bad (repeatable)', collect)
    .option(
      '--rating <name>',
      "the score that holds the users' rating (default: any that is named like one)",
      someText,
    );
}
