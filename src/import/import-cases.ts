import { basename, dirname, extname, resolve } from 'node:path';
import { isWorkbook } from '../config/cases/formats.js';
import { findSchemaFault } from '../config/cases/json-schemas.js';
import { parseCases, readSuiteLeniently } from '../config/cases/read.js';
import { isTable, readAnyRecords } from '../config/records.js';
import type { SettingsFile } from '../config/settings/settings.js';
import { InvalidInput } from '../core/errors.js';
import { isObject } from '../core/json.js';
import { groupBy } from '../core/lists.js';
import { readPair, refuseMapKey } from '../logs/flags.js';
import { recognizeExport } from '../logs/log.js';
import { adviseOnCases, hasCheck } from '../scaffold/advice.js';
import { type NewCase, omitEmpty, writeCasesYaml, writeCaseYaml, writeTurns } from '../scaffold/new-case.js';
import { bareSpelling, counted, shownPath, snakeCase } from '../text/words.js';
import { adk } from './adk.js';
import { type Mapped, showMap, toName } from './dataset/columns.js';
import { datasets } from './dataset/dataset.js';
import { isQuestionColumn } from './dataset/names.js';
import { MAPPABLE_KEYS, NESTED_KEY } from './dataset/values.js';
import { createIdGenerator, type Draft, type Importer, type Source, toSlug, withoutBlanks } from './importer.js';
import { rememberTypes } from './json-types.js';
import { readList, readMapping, readSnakeCased } from './loose-values.js';
import { readMessage } from './messages.js';
import { ANY_JSON } from './promptfoo/json-assertions.js';
import { promptfoo } from './promptfoo/promptfoo.js';

/** The first that recognises the file's keys reads it, so the most particular come first. */
const IMPORTERS: Importer[] = [promptfoo, adk, ...datasets];

const LOG_KEY = /^(feedback|rating|thumbs\w*|timestamp|created_at|(session|conversation|user)_id)$/;
/** Nobody writes more conversations than this by hand. */
const LARGEST_HANDMADE = 200;
const MOST_NAMED = 5;

interface ImportRequest {
  file: string;
  cwd: string;
  inputVar?: string;
  /** Each is `COLUMN=KEY`. */
  map?: string[];
  /** The file to write for `passes_if`. */
  code?: string;
}

interface Entry {
  id: string;
  /** Undefined when it is left out. */
  written: NewCase | undefined;
  notes: string[];
}

export async function importCases(
  request: ImportRequest,
  settingsFile: SettingsFile,
): Promise<{ tool: string; cases: NewCase[]; notes: string[] }> {
  const { file, cwd } = request;
  const general: string[] = [];
  const source = await readSource(request, settingsFile, general);
  refuseLog(source, file);
  const importer = chooseImporter(source, file);
  const drafts = await importer.convert(source, general);
  for (const draft of drafts) {
    await dropUnusableSchema(draft);
    placeAttachments(draft, source, settingsFile);
  }

  const suite = await readSuiteLeniently(settingsFile, cwd);
  const nextId = createIdGenerator(new Map(suite.map(({ id, turns }) => [id, turns[0]?.input.trim() ?? ''])));
  const stem = toSlug(basename(file).replace(/\..*/, '')) || 'case';
  const entries = drafts.map((draft, index) => {
    const id = nextId(toSlug(draft.name?.trim() ?? '') || `${stem}-${index + 1}`, draft.turns[0]?.input.trim() ?? '');
    return toEntry(id, draft);
  });
  await leaveOutInvalid(entries);

  const cases = entries.flatMap(({ written }) => written ?? []);
  const notes = [...new Set(general), ...groupNotesByCase(entries), ...suggestColumns(drafts, cases)];
  if (cases.length === 0) {
    const messages = [`No case could be imported from ${importer.tool}.`, ...notes];
    throw new InvalidInput(messages.map((message) => ({ file, message })));
  }
  const total = new Set([...suite, ...cases].map(({ id }) => id)).size;
  if (total > settingsFile.maxCases) {
    notes.push(
      `With these the suite has ${total} cases, over max_cases: ${settingsFile.maxCases}. Raise it in ${settingsFile.file}.`,
    );
  }
  return { tool: importer.tool, cases, notes: [...notes, ...adviseOnCases(cases, settingsFile.settings)] };
}

async function readSource(request: ImportRequest, { folder }: SettingsFile, notes: string[]): Promise<Source> {
  const { file, cwd, inputVar, code } = request;
  const path = resolve(cwd, file);
  const maps = (request.map ?? []).map(readMap);
  const named = [inputVar, ...maps.filter(({ key }) => key === 'input').map((map) => map.path)];
  const isQuestion = (header: string): boolean =>
    isQuestionColumn(header) || named.some((name) => name && bareSpelling(name) === bareSpelling(header));
  const all = await readAnyRecords(path, file, { isQuestion, notes });
  if (!isTable(path)) rememberTypes(all, await readAnyRecords(path, file, { typed: true }));
  const records = unwrapList(all, notes);
  const isRows = isTable(path) || /\.(jsonl|ndjson)$/i.test(path);
  return { records, path, cwd, settingsFolder: folder, inputVar, maps, code, isTable: isTable(path), isRows };
}

function readMap(written: string): Mapped {
  const [path, typed] = readPair(written, '--map takes COLUMN=KEY, as in --map Answer=expected_output');
  const key = NESTED_KEY.test(typed) ? typed : MAPPABLE_KEYS.find((known) => known === snakeCase(typed));
  return { path, key: key ?? refuseMapKey(typed, MAPPABLE_KEYS) };
}

function collectKeys(records: unknown[]): Set<string> {
  const written = new Set(records.flatMap((record) => Object.keys(readMapping(record))));
  return new Set([...written].map(snakeCase));
}

/** Teams often keep the list under a key, with a title or a version beside it. */
function unwrapList(records: unknown[], notes: string[]): unknown[] {
  if (records.length !== 1) return records;
  const keys = collectKeys(records);
  const lists = Object.entries(readMapping(records[0])).filter(
    (entry): entry is [string, unknown[]] => Array.isArray(entry[1]) && entry[1].some(isObject),
  );
  const usual = /^(goldens|(test_)?cases|samples|examples|dataset|questions|data|items|events|tests)$/;
  const chosen = lists.length === 1 ? lists[0] : lists.find(([key]) => usual.test(snakeCase(key)));
  if (!chosen) return records;
  const [name, list] = chosen;
  const beside = new Set([...keys].filter((key) => key !== snakeCase(name)));
  const inner = collectKeys(list);
  const isOwnShape =
    promptfoo.recognises(beside) ||
    (name === 'tests' && (promptfoo.recognises(inner) || inner.has('$ref'))) ||
    (adk.recognises(keys) && (!keys.has('data') || inner.has('query')));
  const isOneCase =
    [...beside].some(isQuestionColumn) || /^(turns|messages|conversation|inputs?|user_input|scenarios)$/i.test(name);
  if (isOwnShape || isOneCase) return records;
  const others = lists.filter((other) => other !== chosen).map(([key]) => key);
  if (others.length > 0)
    notes.push(
      `Read the list under ${name}, and not ${others.join(', ')}. Save any other cases in a file of their own.`,
    );
  return list;
}

/** A log's answers are not known to be right, and its questions repeat and hold personal data. */
function refuseLog({ records, maps }: Source, file: string): void {
  const keys = collectKeys(records);
  const hasReplies = (record: unknown): boolean => {
    const messages = readList(readSnakeCased(record).messages).map(readMessage);
    return messages.at(-1)?.role === 'assistant';
  };
  const isRecorded = [...keys].some((key) => LOG_KEY.test(key)) || records.length > LARGEST_HANDMADE;
  const isChatLog =
    isRecorded && ![...keys].some((key) => /^(expect|ideal|reference|assert)/.test(key)) && records.some(hasReplies);
  const kind = recognizeExport(records) ?? (isChatLog ? 'conversations' : undefined);
  if (kind === undefined || maps.length > 0) return;
  const message = `This is a log (${kind}), and not a set of cases. To get cases from it: agent-gate draft ${file} --cases 20`;
  throw new InvalidInput([{ file, message }]);
}

function chooseImporter({ records, inputVar, maps, path }: Source, file: string): Importer {
  const keys = collectKeys(records);
  const importer = IMPORTERS.find(({ recognises }) => recognises(keys)) as Importer;
  const refusal = (message: string): InvalidInput => new InvalidInput([{ file, message }]);
  if (importer === promptfoo || (inputVar !== undefined && records.some((record) => inputVar in readMapping(record)))) {
    return promptfoo;
  }
  if (keys.size === 0) throw refusal('It holds no cases.');
  if (inputVar !== undefined) throw refusal(`Nothing in this file is named "${inputVar}". Leave out --input-var.`);
  // A map is for records of one case each.
  if (maps.length > 0) return importer === adk && !keys.has('eval_cases') ? (datasets.at(-1) as Importer) : importer;
  const isOurs = [...keys].every((key) => MAPPABLE_KEYS.includes(key) || /^(x_|fields\.)/.test(key));
  if (isOurs && (keys.has('must_contain') || keys.has('must_not_contain')) && !isWorkbook(path)) {
    throw refusal('This looks like a case file of agent-gate. It needs no import: put it with your other cases.');
  }
  return importer;
}

/** The cases are printed, so their paths are written from the folder in which the settings look for cases. */
function placeAttachments(draft: Draft, { path }: Source, { folder, casePatterns }: SettingsFile): void {
  if (!draft.attachments?.length) return;
  const [first = 'agent-tests'] = casePatterns ?? [];
  const home = resolve(folder, extname(first) === '' ? first : dirname(first));
  draft.attachments = draft.attachments.map((name) => shownPath(resolve(dirname(path), name), home));
  draft.notes.push(`its attachments have paths for a case file in ${shownPath(home, folder)}`);
}

async function dropUnusableSchema(draft: Draft): Promise<void> {
  const fault = isObject(draft.checks.json_schema) && (await findSchemaFault(draft.checks.json_schema));
  if (!fault) return;
  draft.notes.push(`dropped its schema, so any JSON passes: it ${fault.replace(/\.$/, '')}`);
  draft.checks.json_schema = ANY_JSON;
}

function toEntry(
  id: string,
  { turns, simulated, prior, attachments, checks, fields, tags, notes, hasLosses }: Draft,
): Entry {
  if (turns.length === 0 && !simulated)
    return { id, written: undefined, notes: [`left out: ${notes[0] ?? 'it has no question'}`] };
  const checkedTurns = turns.map((turn) => withoutBlanks(turn, notes));
  const own = omitEmpty(withoutBlanks(checks, notes));
  const shortest = writeTurns(checkedTurns);
  // A lone turn is written as the case itself, unless both have a check under the same key.
  const collides = Object.keys(own).some((key) => key !== 'rubric' && key in shortest);
  const question: NewCase = collides ? { turns: checkedTurns.map(omitEmpty) } : shortest;
  const rubric = [...(question.rubric ?? []), ...(own.rubric ?? [])];
  const written = omitEmpty({
    id,
    prior_messages: prior,
    ...question,
    attachments,
    simulated_user: simulated,
    ...own,
    rubric,
    tags,
    fields,
  });
  const withoutLimits = omitEmpty({ ...written, max_latency: undefined, max_cost: undefined });
  if (hasCheck(withoutLimits)) return { id, written, notes };
  if (!hasCheck(written))
    return { id, written, notes: [...notes, 'it has no check, so it will be asked but not scored'] };
  // Any nonsense that came quickly would pass, where the source had asked for more.
  const effect = hasLosses
    ? 'so its limit on time or cost was dropped too, and it will be asked but not scored'
    : 'only its time or cost';
  return {
    id,
    written: hasLosses ? withoutLimits : written,
    notes: [...notes, `nothing checks the answer, ${effect}`],
  };
}

function suggestColumns(drafts: Draft[], cases: NewCase[]): string[] {
  const unread = [...new Set(drafts.flatMap((draft) => draft.unread ?? []))];
  const expecting = unread.filter((path) =>
    /expect|truth|gold|correct|must|should|forbid|source|citation|evidence/i.test(path),
  );
  const isUnchecked = !cases.some(hasCheck);
  const columns = isUnchecked ? unread : expecting;
  if (columns.length === 0) return [];
  const examples = (expecting.length > 0 ? expecting : columns.slice(0, 1)).map((path) =>
    showMap({ path, key: guessKey(path, isUnchecked && expecting.length < 2) }),
  );
  return [
    `${isUnchecked ? 'No case has a check. ' : ''}These columns could be a check: ${columns.join(', ')}. Name them as in ${examples.slice(0, MOST_NAMED).join(' ')}, or with must_contain, rubric or another key.`,
  ];
}

/** A document is looked for in the chunks, and a label beside the answer. */
function guessKey(path: string, mayBeAnswer: boolean): string {
  const name = toName(path.replace(/.*\./, '')).replace(/^expect(ed|s)?_/, '');
  if (/^((must|should)_not$|forbid)/.test(name)) return 'must_not_contain';
  const isDocument =
    /(^|_)(source|doc|document|chunk|citation|evidence|title|url|file|page)s?(_ids?|_from|_contains)?$/.test(name);
  if (isDocument) return 'retrieval';
  const isLabel = /(^|_)(intent|route|category|label|agent|action|status)$/.test(name);
  return mayBeAnswer && !isLabel ? 'expected_output' : `expected_reply.${name}`;
}

/** The real reader has the last word, so that what is printed always loads. */
async function leaveOutInvalid(entries: Entry[]): Promise<void> {
  const problemsIn = async (yaml: string): Promise<string[]> =>
    (await parseCases(yaml, 'imported.yml')).problems.map(({ message }) => message);
  if ((await problemsIn(writeCasesYaml(entries.flatMap(({ written }) => written ?? [])))).length === 0) return;
  for (const entry of entries) {
    const problems = entry.written ? await problemsIn(writeCaseYaml(entry.written)) : [];
    if (problems.length > 0) Object.assign(entry, { written: undefined, notes: [`left out: ${problems.join(' ')}`] });
  }
}

/** Each note is given once, with the cases that it holds for. */
function groupNotesByCase(entries: Entry[]): string[] {
  const all = entries.flatMap(({ id, notes }) => [...new Set(notes)].map((note) => ({ id, note })));
  const byNote = groupBy(all, ({ note }) => note);
  return Array.from(byNote, ([note, same]) => {
    if (same.length > 1 && same.length === entries.length) return `Every case: ${note}`;
    const named = same
      .slice(0, MOST_NAMED)
      .map(({ id }) => id)
      .join(', ');
    return `${same.length > MOST_NAMED ? `${counted(same.length, 'case')} (${named}, …)` : named}: ${note}`;
  });
}
