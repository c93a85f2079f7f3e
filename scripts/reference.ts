// The manual's reference tables. `npm run schemas` writes them into docs/ through the test that holds them fresh.
import type { Command, Option } from 'commander';
import { createProgram } from '../src/cli/main.js';
import { CHECK_FLAGS } from '../src/config/cases/assertions.js';
import { drawJson } from './json-reference.js';
import { editorSchemas } from './schemas.js';

// biome-ignore lint/suspicious/noExplicitAny: a JSON Schema
type Json = Record<string, any>;

const code = (text: unknown): string => `\`${text}\``;
/** Leaves what is in backticks alone. */
const escapeCell = (text: string): string =>
  text.replace(/`[^`]*`|[<*]|\$(?=\S)/g, (found) => (found.length > 1 ? found : `\\${found}`)).replaceAll('|', '\\|');

const drawTable = (head: string[], rows: string[][]): string =>
  [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.map(escapeCell).join(' | ')} |`).join('\n');

const listForms = (schema: Json): Json[] => [schema, ...(schema.anyOf ?? []).flatMap(listForms)];
/** The items of a list, such as checks or labelled answers, have pages of their own. */
const listKeys = (schema: Json): [string, Json][] =>
  listForms(schema).some(({ type }) => type === 'array')
    ? []
    : listForms(schema).flatMap((form) => Object.entries<Json>(form.properties ?? {}));

function drawSettings(): string {
  const described = new Map<string, string>();
  const listRows = (schema: Json, prefix: string, section: string): string[][] =>
    listKeys(schema).flatMap(([name, key]) => {
      const identity = JSON.stringify([prefix, name, key]);
      if (described.has(identity) && described.get(identity) !== section) return [];
      described.set(identity, section);
      const choices = listForms(key)
        .flatMap((form) => form.enum ?? [])
        .filter((one) => typeof one === 'string');
      const meaning = [key.description, choices.length > 0 && `One of ${choices.map(code).join(', ')}.`];
      const hasDefault = typeof key.default !== 'object' && key.default !== undefined;
      const fallback = hasDefault ? code(key.default) : '';
      const row = [code(prefix + name), fallback, meaning.filter(Boolean).join(' ')];
      return [...(key.description ? [row] : []), ...(section ? listRows(key, `${prefix}${name}.`, section) : [])];
    });
  const head = ['Key', 'Default', 'Meaning'];
  const { settings = {} } = editorSchemas();
  const top = drawTable(head, listRows(settings, '', ''));
  const sections = listKeys(settings).filter(([, key]) => listKeys(key).length > 0);
  const tables = sections.map(([section, schema]) => {
    const rows = listRows(schema, '', section);
    const shared = new Map<string, string[]>();
    for (const [name, key] of listKeys(schema)) {
      const owner = described.get(JSON.stringify(['', name, key])) ?? section;
      if (owner !== section) shared.set(owner, [...(shared.get(owner) ?? []), code(name)]);
    }
    const also = [...shared].map(([owner, names]) => `As under ${code(owner)}: ${names.join(', ')}.`);
    return [`### ${code(section)}`, ...(rows.length > 0 ? [drawTable(head, rows)] : []), ...also].join('\n\n');
  });
  return [top, ...tables].join('\n\n');
}

function drawCommands(): string {
  const listCommands = (parent: Command, prefix = ''): [string, Command][] =>
    parent.commands.flatMap((command): [string, Command][] => [
      [prefix + command.name(), command],
      ...listCommands(command, `${prefix}${command.name()} `),
    ]);
  const commands = listCommands(createProgram(undefined as never, async () => {}));
  const usages = commands.map(([name, command]) => {
    const operands = command.registeredArguments.map((operand) => {
      const word = `${operand.name().toUpperCase()}${operand.variadic ? '…' : ''}`;
      return operand.required ? word : `[${word}]`;
    });
    return [code([name, ...operands].join(' ')), command.description()];
  });

  const checkFlags = CHECK_FLAGS.map(({ flag }) => `--${flag}`);
  const options = new Map<string, { option: Option; names: string[] }>();
  for (const [name, command] of commands) {
    for (const option of command.options.filter(({ hidden, long }) => !hidden && !checkFlags.includes(`${long}`))) {
      const key = `${option.flags} ${option.description}`;
      options.set(key, { option, names: [...(options.get(key)?.names ?? []), name] });
    }
  }
  const rows = [...options.values()].map(({ option: { flags, description, argChoices }, names }) => [
    code(flags.replace(/<(.*)>/, (_, word) => word.toUpperCase())),
    names.length === commands.length ? 'all' : names.join(', '),
    `${description}${argChoices ? `: ${argChoices.join(', ')}` : ''}`,
  ]);
  return `${drawTable(['Command', 'What it does'], usages)}\n\n## Options\n\n${drawTable(['Option', 'Commands', 'Meaning'], rows)}\n\n\`add\` also has a flag for each [check](checks.md): ${checkFlags.map(code).join(', ')}.`;
}

export const REFERENCES: Record<string, () => string> = {
  'docs/settings.md': drawSettings,
  'docs/cli.md': drawCommands,
  'docs/json.md': drawJson,
};

const GENERATED = /(?<=<!-- generated by npm run schemas -->\n).*(?=<!-- end -->)/s;

export const refreshPage = (text: string, draw: () => string): string =>
  text.replace(GENERATED, () => `\n${draw()}\n\n`);
