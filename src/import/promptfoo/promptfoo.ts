import { InvalidInput } from '../../core/errors.js';
import { isObject, type JsonObject } from '../../core/json.js';
import { snakeCase } from '../../text/words.js';
import { findValue, refuseUnknownColumns } from '../dataset/columns.js';
import { addValue } from '../dataset/values.js';
import { type Draft, type Importer, leaveOut, type Source } from '../importer.js';
import { decodeLiteral, hasContent, isSupplied, readMapping, readText, readTexts } from '../loose-values.js';
import { askLastMessage, isChat } from '../messages.js';
import { type Conversion, convertAssertions } from './assertions.js';
import { CodeFile } from './code-file.js';
import { References } from './references.js';
import { isOneTag, listVariableNames, render } from './template.js';
import { readTests, type Test } from './tests.js';

const CARRIED = ['name', 'description', 'vars', 'assert', 'options', 'metadata', 'threshold'];
const OPTIONS_NOT_CARRIED = ['transformVars', 'storeOutputAs', 'rubricPrompt'];
/** A transform that only takes one value out of the reply does what `agent.reply.answer` does here. */
const PICKS_THE_ANSWER = /^(output|JSON\.parse\(output\))(\??\.\w+|\[\d+\])*(\.trim\(\))?;?$/;

const MEDIA = /^file:\/\/(.+\.(?:png|jpe?g|gif|webp|pdf|wav|mp3|m4a|ogg|mp4))$/i;

/** What all the tests of a file share. */
interface Suite extends Pick<Conversion, 'references' | 'code' | 'remarks'> {
  prompts: string[];
  maps: Source['maps'];
}

/** A variable may name others. */
function renderVars({ vars }: Test, notes: string[]): JsonObject {
  const rendered = Object.entries(vars).map(([key, value]) => {
    if (typeof value !== 'string') return [key, value];
    const { text, unfilled } = render(value, vars);
    if (unfilled) notes.push(`only promptfoo can fill ${unfilled}, which stays in ${key} as written`);
    if (text.startsWith('file://') && !MEDIA.test(text))
      notes.push(`${key} is code, media or a missing file, and was not read`);
    return [key, text];
  });
  return Object.fromEntries(rendered);
}

function toDraft(test: Test, inputVar: string | undefined, { prompts, maps, ...shared }: Suite): Draft {
  const name = readText(test.description ?? test.name);
  const notes: string[] = [];
  const vars = renderVars(test, notes);
  const attachments = Object.values(vars).flatMap((item) => MEDIA.exec(String(item))?.[1] ?? []);
  const simulated = readSimulatedUser(test, notes);
  if (typeof simulated === 'string') return leaveOut(simulated, name);
  const onlyPrompt = prompts.length === 1 && listVariableNames(prompts.join()).size === 0 ? prompts[0] : undefined;
  const value = inputVar === undefined ? onlyPrompt : Object.hasOwn(vars, inputVar) ? vars[inputVar] : undefined;
  const question = readText(value);
  if (!simulated && (question === undefined || question.startsWith('file://'))) {
    return leaveOut(inputVar ? `its variable ${inputVar} holds no text to ask` : 'it has no variable to ask', name);
  }
  const { prefix, suffix, transform, postprocess } = test.options;
  const { tags, ...metadata } = test.metadata;
  const others = Object.entries(vars).filter(
    ([key, item]) => key !== inputVar && isSupplied(item) && !MEDIA.test(String(item)),
  );

  if (others.length > 0 && !simulated) {
    const kept = others.map(([key]) => key).join(', ');
    notes.push(`asks the variable ${inputVar}, and keeps ${kept} under fields, sent only if agent.body uses them`);
  }
  const dropped = [
    ...Object.keys(test).filter(
      (key) => !CARRIED.includes(key) && !(simulated && key === 'provider') && hasContent(test[key]),
    ),
    ...OPTIONS_NOT_CARRIED.filter((key) => test.options[key]),
  ];
  if (dropped.length > 0) notes.push(`dropped ${dropped.join(', ')}`);
  if (metadata.conversationId) notes.push('it is now a conversation of its own: join related cases with turns');
  const code = readText(transform ?? postprocess);
  const isPath = code !== undefined && PICKS_THE_ANSWER.test(code.trim());
  if (isPath) notes.push(`dropped the transform ${code}: see that agent.reply.answer picks the same text`);
  const target: Conversion = { ...shared, checks: {}, notes, vars, inputVar, transform: isPath ? undefined : code };
  convertAssertions(test.assert, test.threshold, target);
  const draft: Draft = {
    name,
    turns: simulated ? [] : [{ input: `${prefix ?? ''}${question}${suffix ?? ''}` }],
    simulated,
    attachments,
    checks: target.checks,
    fields: { ...metadata, ...Object.fromEntries(others) },
    tags: readTexts(tags, ','),
    notes,
    hasLosses: target.hasLosses,
    unread: test.assert.length === 0 ? others.map(([key]) => key) : [],
  };
  const list = simulated ? undefined : decodeLiteral(value);
  if (!simulated && isChat(value)) askLastMessage(value, draft);
  else if (
    Array.isArray(list) &&
    list.length > 0 &&
    /^(turns|conversation|messages|dialog(ue)?|steps)$/i.test(inputVar ?? '')
  ) {
    draft.turns = list.map((turn) => ({
      input: readText(isObject(turn) ? (turn.user ?? turn.input ?? turn.message) : turn) ?? '',
    }));
    if (draft.turns.some(({ input }) => input === ''))
      return leaveOut(`its variable ${inputVar} holds turns that cannot be read`, name);
    notes.push(`its variable ${inputVar} holds turns, which are asked one after another`);
  } else if (Array.isArray(list) && typeof value !== 'string') {
    notes.push(
      `its variable ${inputVar} holds a list, which is sent as one question in JSON. If it holds turns, write them under turns`,
    );
  }
  for (const { path, key } of maps.filter((map) => map.key !== 'input')) {
    const mapped = findValue(vars, path);
    if (isSupplied(mapped)) addValue(draft, mapped, { path, key });
  }
  return draft;
}

/** The user whom promptfoo's own provider plays, or why that cannot be carried over. */
function readSimulatedUser({ provider, vars }: Test, notes: string[]): Draft['simulated'] | string {
  const { id = provider, config } = readMapping(provider);
  if (id !== 'promptfoo:simulated-user') return undefined;
  const { instructions = '{{instructions}}', maxTurns, initialMessages = vars.initialMessages } = readMapping(config);
  const { text: goal, unfilled } = render(String(instructions), vars);
  if (unfilled || goal.trim() === '') return 'its simulated user has no instructions that can be read';
  if (hasContent(initialMessages)) notes.push("dropped the simulated user's initialMessages: write them under turns");
  notes.push("its user is simulated, and its checks see the agent's answers, where promptfoo's saw both sides");
  return { goal, ...(isSupplied(maxTurns) && { max_turns: Number(maxTurns) }) };
}

function readPrompts({ prompts }: JsonObject, references: References): string[] {
  const written = isObject(prompts) ? Object.keys(prompts) : [prompts ?? []].flat();
  return written.map((prompt) => {
    const text = isObject(prompt) ? (prompt.raw ?? prompt.id) : prompt;
    const file = /^[\w./-]+\.\w+(:\w+)?$/.test(String(text)) ? `file://${text}` : text;
    return readText(references.text(file)) ?? '';
  });
}

/** Notes on the parts of a config that are no tests. */
function describeOmissions(config: JsonObject, prompts: string[], tests: Test[]): string[] {
  const providers = config.providers ?? config.targets;
  const passesWholeReply = /"(transformResponse|responseParser)":"json"/.test(JSON.stringify(providers ?? ''));
  return [
    tests.some(({ vars }) => hasContent(vars)) &&
      !prompts.every(isOneTag) &&
      'The prompts were not imported: each case sends its question alone. Put any wording that the agent needs in agent.body.',
    Boolean(providers) && 'The providers were not imported: the settings name the agent.',
    passesWholeReply &&
      tests.some(({ options }) => !options.transform) &&
      'The assertions were written for the whole JSON reply. Set agent.reply.answer to $, so that they get it here.',
    Boolean(config.redteam) &&
      'The redteam section was not imported: import the tests that promptfoo generates from it.',
    Boolean(config.assert) &&
      'Dropped the assert at the top of the config: promptfoo reads it only in a test or in defaultTest.',
  ].filter((note) => typeof note === 'string');
}

async function convert(source: Source, notes: string[]): Promise<Draft[]> {
  const references = new References(source, notes);
  // Read again with numbers and booleans as such, which schemas and code depend on.
  const records = source.isTable ? source.records : references.records(source.path);
  const first = readMapping(records[0]);
  const isConfig =
    ['tests', 'scenarios', 'defaultTest'].some((key) => key in first) || ('prompts' in first && !first.vars);
  const config = isConfig && records.length === 1 ? first : { tests: records };
  await references.loadWorkbooks(config.tests);
  const prompts = readPrompts(config, references);
  const tests = readTests(config, references);
  const { maps } = source;
  const inputVar = source.inputVar ?? maps.find(({ key }) => key === 'input')?.path;
  const allVars = tests.map(({ vars }) => vars);
  const names = [...new Set(allVars.flatMap(Object.keys))];
  refuseUnknownColumns(maps, allVars, names);
  if (inputVar !== undefined && tests.length > 0 && !names.includes(inputVar))
    throw new InvalidInput(`No test has the variable "${inputVar}". Give --input-var one of: ${names.join(', ')}.`);
  notes.push(...describeOmissions(config, prompts, tests));
  const inPrompts = listVariableNames(prompts.join('\n'));
  const code = source.code === undefined ? undefined : new CodeFile(source.code, source);
  const suite = { prompts, maps, references, code, remarks: new Set<string>() };
  const drafts = tests.map((test) => {
    const isSimulated = JSON.stringify(test.provider ?? '').includes('promptfoo:simulated-user');
    const chosen = isSimulated ? inputVar : chooseInputVar(test, inPrompts, inputVar);
    const draft = toDraft(test, chosen, suite);
    if (inputVar !== undefined && chosen !== inputVar) draft.notes.push(`it has no ${inputVar}, so it asks ${chosen}`);
    return draft;
  });
  notes.push(...suite.remarks, ...(code?.save() ?? []));
  return drafts;
}

export const promptfoo: Importer = {
  tool: 'promptfoo',
  recognises: (keys) =>
    [...keys].some((key) => /^(tests|scenarios|default_test|prompts|vars|assert|__expected\d*)$/.test(key)),
  convert,
};

const USUAL_NAME = /^(user_)?(input|question|query|prompt|message|inquiry|request|utterance)$/;

/** Narrows the test's variables to the one that holds the question, and asks rather than guess among equals. */
function chooseInputVar(test: Test, inPrompts: Set<string>, named: string | undefined): string | undefined {
  if (named !== undefined && Object.hasOwn(test.vars, named)) return named;
  const inAssertions = listVariableNames(JSON.stringify(test.assert));
  const clues = [
    (name: string): boolean => !MEDIA.test(String(test.vars[name])),
    (name: string): boolean => inPrompts.has(name),
    (name: string): boolean => USUAL_NAME.test(snakeCase(name)),
    (name: string): boolean => !inAssertions.has(name),
    (name: string): boolean => /(^|_)(text|body|content|message|question)$/.test(snakeCase(name)),
  ];
  const names = clues.reduce((left, clue) => (left.some(clue) ? left.filter(clue) : left), Object.keys(test.vars));
  if (names.length === 1) return names[0];
  if (names.length === 0 || named !== undefined) return named;
  throw new InvalidInput(
    `Any of these variables could be the question: ${names.join(', ')}. Pick one with --input-var NAME; the others become fields.`,
  );
}
