import { dirname, resolve } from 'node:path';
import { InvalidInput, type Problem } from '../../core/errors.js';
import { bareSpelling, counted, nearestWord, quoteInput, shownPath } from '../../text/words.js';
import { asSchemaValue, isInSchema } from '../files/json-value.js';
import { readTextFile } from '../files/text-file.js';
import { type CaseTrees, findEntry, plainValue, type Scalar, type Tree, type TreePath } from '../files/tree.js';
import { inSheet, ProblemList, validate } from '../files/validate.js';
import type { SettingsFile } from '../settings/settings.js';
import { expandRows } from './expand.js';
import { type CaseSearch, findCaseFiles, isNamed } from './find-files.js';
import { explainUnsupportedFile, findFormat, isWorkbook } from './formats.js';
import { type CaseDefinition, defineCase, findRepeatedIds, giveDefaultIds } from './identity.js';
import { caseSchema } from './schema.js';

/** Reading goes on this far past `max_cases`, so that the message can give the size of an ordinary suite. */
const COUNTED_PAST_LIMIT = 5000;

export interface Suite {
  /** The sound cases, also when others have problems. */
  cases: CaseDefinition[];
  problems: Problem[];
  /** What was read, but perhaps not as it was meant. */
  warnings?: Problem[];
}

interface FileRead extends Suite {
  /** Those of faulty cases too. */
  writtenIds: { id: string; file: string; line: number }[];
}

export async function readCases({ maxCases, ...search }: CaseSearch & { maxCases: number }): Promise<Suite> {
  const found = await findCaseFiles(search);
  const files: FileRead[] = [{ cases: [], problems: found.problems, warnings: found.warnings, writtenIds: [] }];
  let count = 0;
  for (const [index, path] of found.paths.entries()) {
    const file = shownPath(path, search.cwd);
    const enough = maxCases - count + COUNTED_PAST_LIMIT;
    const content = expandRows(await readFileTrees(path, file, enough));
    if (!isNamed(path, search) && holdsOtherData(content)) {
      const message = 'No item in this file has a question or a check, so it was not read as cases.';
      files.push({ cases: [], problems: [], warnings: [{ file, message }], writtenIds: [] });
      continue;
    }
    const firstTooMany = content.trees[maxCases - count];
    count += content.trees.length;
    if (firstTooMany) {
      const size = index + 1 < found.paths.length || content.trees.length >= enough ? `at least ${count}` : count;
      const message = `The suite has ${size} cases, and max_cases is ${maxCases}. Raise max_cases in the settings, or remove cases.`;
      files.push({
        cases: [],
        problems: [...content.problems, { file, line: firstTooMany.line, message }],
        writtenIds: [],
      });
      break;
    }
    files.push(validateFile(content, file));
  }
  const suite = toSuite(dropAttached(files, search.cwd));
  if (suite.cases.length > 0 || suite.problems.length > 0) return suite;
  const message = `No cases were found in ${search.patterns.join(', ')}. Add one with an input and a check.`;
  return { cases: [], problems: [{ message }] };
}

/** A file that a case attaches is not read as cases, whatever it holds. */
function dropAttached(files: FileRead[], cwd: string): FileRead[] {
  const attached = new Set(
    files
      .flatMap(({ cases }) => cases)
      .flatMap(({ file, attachments = [], turns }) =>
        [...attachments, ...turns.flatMap((turn) => turn.attachments ?? [])]
          .map((name) => shownPath(resolve(cwd, dirname(file), name), cwd))
          .filter((path) => path !== file),
      ),
  );
  const keep = <T extends { file?: string }>(all: T[] = []): T[] => all.filter(({ file = '' }) => !attached.has(file));
  return files.map(({ cases, problems, warnings, writtenIds }) => ({
    cases: keep(cases),
    problems: keep(problems),
    warnings: keep(warnings),
    writtenIds: keep(writtenIds),
  }));
}

const OF_A_CASE =
  /^(input|turns|simulateduser|question|prompt|query|userinput|must|expected|forbiddentools|rubric|passesif|cases$)/;

/** Such as a recording or a schema that lies beside the cases. */
function holdsOtherData({ trees }: CaseTrees): boolean {
  const isCase = (tree: Tree): boolean =>
    tree.kind === 'mapping' &&
    [...tree.entries.keys()].some(
      (key) => OF_A_CASE.test(bareSpelling(key)) || nearestWord(key, ['input', 'must_contain']),
    );
  return trees.some(({ kind }) => kind === 'mapping') && !trees.some(isCase);
}

/** The cases in one file's text. The file's name gives the format. */
export async function parseCases(text: string, file: string, { usesDefaults = true } = {}): Promise<Suite> {
  return toSuite([
    validateFile(
      expandRows(
        await readTrees(file, async () => findFormat(file)?.(text, file, Number.POSITIVE_INFINITY, usesDefaults)),
      ),
      file,
    ),
  ]);
}

/** One tree for each row, line or item of a file, in any format that cases come in. */
export function readFileTrees(path: string, file: string, enough: number): Promise<CaseTrees> {
  return readTrees(file, async () =>
    isWorkbook(file)
      ? (await import('./rows.js')).readSheets(path, file)
      : findFormat(file)?.(readTextFile(path, file), file, enough),
  );
}

async function readTrees(file: string, read: () => Promise<CaseTrees | undefined>): Promise<CaseTrees> {
  try {
    return (await read()) ?? { trees: [], problems: [explainUnsupportedFile(file)] };
  } catch (error) {
    if (error instanceof InvalidInput) return { trees: [], problems: error.problems };
    throw error;
  }
}

function validateFile({ trees, problems: unparsed, warnings = [], sheets }: CaseTrees, file: string): FileRead {
  const problems = new ProblemList(unparsed);
  const cases: CaseDefinition[] = [];
  const writtenIds: FileRead['writtenIds'] = [];
  for (const tree of trees) {
    if (problems.isFull) break;
    const value = plainValue(tree, readScalar);
    const { data, problems: faults } = validate(caseSchema, { file, tree, subject: 'A case' }, value);
    const definition = data && defineCase(data, file, tree.line);
    const id = definition ? definition.id : readWrittenId(tree);
    if (definition) cases.push(definition);
    if (id) writtenIds.push({ id, file, line: tree.line });
    problems.add(inSheet(faults, sheets?.get(tree)));
  }
  return { cases, problems: problems.inLineOrder(), warnings: [...warnings, ...warnOfCommas(trees, file)], writtenIds };
}

const readScalar = (scalar: Scalar, path: TreePath): unknown =>
  scalar.text !== null && (isInSchema(path) || isToolResult(path))
    ? asSchemaValue(scalar.text, scalar, path)
    : scalar.text;

const isToolResult = ([key, name]: TreePath): boolean =>
  name !== undefined && bareSpelling(String(key)) === 'toolresults';

/** `guarantee, promise` is one phrase that no answer holds, so the check would pass whatever the agent says. */
function warnOfCommas(trees: Tree[], file: string): Problem[] {
  const [first, ...others] = trees.flatMap((tree) => {
    const value = findEntry(tree, 'must_not_contain')?.value;
    return value?.kind === 'scalar' &&
      /[^\d\s] ?[,;|،，、] ?\S|\d[,;|] \S/.test(value.text ?? '') &&
      !value.text?.includes('\n')
      ? value
      : [];
  });
  if (!first) return [];
  const more = others.length > 0 ? `, here and in ${counted(others.length, 'more case')}` : '';
  const message = `must_not_contain looks for ${quoteInput(first.text ?? '')} as one phrase, since a comma or the like does not divide it${more}. Write one phrase a line, or a list such as ["one", "two"]. A list of one ends this warning.`;
  return [{ file, line: first.line, message }];
}

function readWrittenId(tree: Tree): string | undefined {
  if (findEntry(tree, 'each')) return undefined;
  const id = findEntry(tree, 'id')?.value;
  return id?.kind === 'scalar' ? id.text?.trim() : undefined;
}

function toSuite(files: FileRead[]): Suite {
  const cases = files.flatMap((file) => file.cases);
  giveDefaultIds(cases);
  const repeated = findRepeatedIds(files.flatMap((file) => file.writtenIds));
  return {
    cases,
    problems: [...files.flatMap((file) => file.problems), ...repeated],
    warnings: files.flatMap((file) => file.warnings ?? []),
  };
}

/** The cases that can be read now, however many, and whatever is wrong with others. */
export async function readSuiteLeniently(
  { casePatterns, folder }: SettingsFile,
  cwd: string,
): Promise<CaseDefinition[]> {
  if (casePatterns === undefined) return [];
  return (await readCases({ patterns: casePatterns, folder, cwd, maxCases: Number.POSITIVE_INFINITY })).cases;
}
