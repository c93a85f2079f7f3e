import { basename, resolve } from 'node:path';
import { parseCases, readSuiteLeniently } from '../../config/cases/read.js';
import { InvalidInput } from '../../model/errors.js';
import type { SettingsFile } from '../../model/settings/settings.js';
import { snakeCase } from '../../model/text/words.js';
import { adviseOnCases, hasCheck } from '../advice.js';
import { asked, caseAsYaml, casesAsYaml, type NewCase, supplied } from '../new-case.js';
import { adk } from './adk.js';
import { deepeval } from './deepeval.js';
import { type Draft, type Importer, idDispenser, toSlug, withoutBlanks } from './importer.js';
import { readMapping, readRecord } from './loose-values.js';
import { openaiEvals } from './openai-evals.js';
import { promptfoo } from './promptfoo/promptfoo.js';
import { ragas } from './ragas.js';
import { readRecords } from './records.js';

/** The first that recognises the file's keys reads it, so the most particular come first. */
const IMPORTERS: Importer[] = [promptfoo, adk, openaiEvals, ragas, deepeval];

interface Entry {
  id: string;
  /** Undefined when it is left out. */
  written: NewCase | undefined;
  notes: string[];
}

export async function importCases(
  { file, cwd, inputVar }: { file: string; cwd: string; inputVar?: string },
  settingsFile: SettingsFile,
): Promise<{ tool: string; cases: NewCase[]; notes: string[] }> {
  const path = resolve(cwd, file);
  const records = unwrapped(readRecords(path, file));
  const importer = chooseImporter(records, file, inputVar);
  const general: string[] = [];
  const drafts = importer.convert({ records, path, cwd, inputVar }, general);

  const suite = await readSuiteLeniently(settingsFile, cwd);
  const nextId = idDispenser(new Map(suite.map(({ id, turns }) => [id, turns[0]?.input.trim() ?? ''])));
  const stem = toSlug(basename(file).replace(/\..*/, '')) || 'case';
  const entries = drafts.map((draft, index) => {
    const id = nextId(toSlug(draft.name ?? '') || `${stem}-${index + 1}`, draft.turns[0]?.input.trim() ?? '');
    return toEntry(id, draft);
  });
  await leaveOutInvalid(entries);

  const cases = entries.flatMap(({ written }) => written ?? []);
  const notes = [...new Set(general), ...notesByCase(entries)];
  if (cases.length === 0) {
    const messages = [`No case could be imported from this ${importer.tool} file.`, ...notes];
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

const collectKeys = (records: unknown[]): Set<string> =>
  new Set(records.flatMap((record) => Object.keys(readMapping(record))).map(snakeCase));

/** Teams often keep the list under a key, with a title or a version beside it. */
function unwrapped(records: unknown[]): unknown[] {
  const { goldens, test_cases, cases, samples, examples, dataset, questions } = readRecord(records[0]);
  const list = goldens ?? test_cases ?? cases ?? samples ?? examples ?? dataset ?? questions;
  return records.length === 1 && Array.isArray(list) && !promptfoo.recognises(collectKeys(records)) ? list : records;
}

function chooseImporter(records: unknown[], file: string, inputVar: string | undefined): Importer {
  const keys = collectKeys(records);
  const importer = IMPORTERS.find(({ recognises }) => recognises(keys));
  const refusal = (message: string): InvalidInput => new InvalidInput([{ file, message }]);
  if (importer === promptfoo || (inputVar !== undefined && records.some((record) => inputVar in readMapping(record)))) {
    return promptfoo;
  }
  if (keys.has('must_contain') || keys.has('must_not_contain')) {
    throw refusal('This looks like a case file of agent-gate. It needs no import: put it with your other cases.');
  }
  if (keys.has('messages') && !importer)
    throw refusal('This looks like a conversation log. Use: agent-gate add --from FILE');
  if (!importer) {
    const found = keys.size === 0 ? 'It holds no cases.' : `Its keys are ${[...keys].slice(0, 12).join(', ')}.`;
    throw refusal(
      `Not a file of any tool that can be imported (${IMPORTERS.map(({ tool }) => tool).join(', ')}). ${found} For a table of promptfoo variables, name the question's column with --input-var.`,
    );
  }
  if (inputVar !== undefined)
    throw refusal(`Nothing in this ${importer.tool} file is named "${inputVar}". Leave out --input-var.`);
  return importer;
}

function toEntry(id: string, { turns, checks, fields, tags, notes }: Draft): Entry {
  if (turns.length === 0) return { id, written: undefined, notes: [`left out: ${notes[0] ?? 'it has no question'}`] };
  const question = asked(turns.map((turn) => withoutBlanks(turn, notes)));
  const own = supplied(withoutBlanks(checks, notes));
  const rubric = [...(question.rubric ?? []), ...(own.rubric ?? [])];
  const written = supplied({ id, ...question, ...own, rubric, tags, fields });
  if (!hasCheck(written)) notes.push('it has no check, so it will be asked but not scored');
  return { id, written, notes };
}

/** The real reader has the last word, so that what is printed always loads. */
async function leaveOutInvalid(entries: Entry[]): Promise<void> {
  const problemsIn = async (yaml: string): Promise<string[]> =>
    (await parseCases(yaml, 'imported.yml')).problems.map(({ message }) => message);
  if ((await problemsIn(casesAsYaml(entries.flatMap(({ written }) => written ?? [])))).length === 0) return;
  for (const entry of entries) {
    const problems = entry.written ? await problemsIn(caseAsYaml(entry.written)) : [];
    if (problems.length > 0) Object.assign(entry, { written: undefined, notes: [`left out: ${problems.join(' ')}`] });
  }
}

/** A note that holds for every case is given once. */
function notesByCase(entries: Entry[]): string[] {
  const everywhere = new Set(
    entries.length > 1 ? entries[0]?.notes.filter((note) => entries.every(({ notes }) => notes.includes(note))) : [],
  );
  return [
    ...[...everywhere].map((note) => `Every case: ${note}`),
    ...entries.flatMap(({ id, notes }) =>
      [...new Set(notes)].filter((note) => !everywhere.has(note)).map((note) => `${id}: ${note}`),
    ),
  ];
}
