import { extname } from 'node:path';
import type { Problem } from '../../core/errors.js';
import { oneOrMany, optional, section } from '../../schema/collections.js';
import { parseDocuments, refuseTooManyValues } from '../files/parse.js';
import { withUnixLineEnds } from '../files/text-file.js';
import { type CaseTrees, findEntry, plainValue, type Syntax, type Tree } from '../files/tree.js';
import { validate } from '../files/validate.js';
import { applyDefaults, keepUnsharable } from './expand.js';
import { caseSchema, defaultsSchema } from './schema.js';

/** A format may stop reading once it has `enough` cases, which is more than the suite may hold. */
export type Format = (
  text: string,
  file: string,
  enough: number,
  usesDefaults?: boolean,
) => CaseTrees | Promise<CaseTrees>;

const readCsv: Format = async (text, file, enough) => (await import('./rows.js')).readCsv(text, file, enough);

const FORMATS: Record<`.${string}`, Format> = {
  '.yml': readWholeFile('YAML'),
  '.yaml': readWholeFile('YAML'),
  '.json': readWholeFile('JSON'),
  '.jsonl': readJsonLines,
  '.ndjson': readJsonLines,
  '.csv': readCsv,
  '.tsv': readCsv,
};

export function findFormat(file: string): Format | undefined {
  return FORMATS[extname(file).toLowerCase() as `.${string}`];
}

/** A workbook is not text, so it has no `Format`. */
export const isWorkbook = (file: string): boolean => /\.xls[xm]$/i.test(file);

export const isOtherSheet = (file: string): boolean => /\.(xlsb?|ods|numbers)$/i.test(file);

export function explainUnsupportedFile(file: string): Problem {
  const fix = isOtherSheet(file)
    ? 'Save the sheet as .xlsx, or as "CSV UTF-8" under the same name.'
    : `Case files end in ${Object.keys(FORMATS).join(', ')} or .xlsx. Rename it, or move it out of the cases.`;
  return { file, message: `Cases cannot be read from this kind of file. ${fix}` };
}

const caseListSchema = section(
  {
    defaults: optional(defaultsSchema, 'Keys for every case of this file.'),
    cases: oneOrMany(caseSchema, { mayBeEmpty: true }),
  },
  { topLevel: true },
);

/** Each document of the file holds one case, a list, or `cases:` with a list. */
function readWholeFile(syntax: Syntax): Format {
  return (text, file, _enough, usesDefaults = true) => {
    const { documents, problems } = parseDocuments(text, { file, syntax });
    return joined([{ trees: [], problems }, ...documents.map((document) => findCases(document, file, usesDefaults))]);
  };
}

function readJsonLines(text: string, file: string, enough: number): CaseTrees {
  refuseTooManyValues(text, file);
  const lines = withUnixLineEnds(text).split('\n');
  if (/^\s*(\[\s*\{?|\{)\s*$/.test(lines.find((line) => line.trim()) ?? '')) {
    const message = 'JSON Lines holds one whole case on each line. For indented JSON, name the file .json.';
    return { trees: [], problems: [{ file, line: 1, message }] };
  }
  let count = 0;
  return joined(
    lines.flatMap((line, index) => {
      if (line.trim() === '' || count >= enough) return [];
      const { documents, problems } = parseDocuments(line, { file, syntax: 'JSON', firstLine: index + 1 });
      const trees = documents.flatMap(listItems);
      count += Math.max(trees.length, problems.length);
      return { trees, problems };
    }),
  );
}

function findCases(document: Tree, file: string, usesDefaults: boolean): CaseTrees {
  const list = findEntry(document, 'cases')?.value;
  if (!list) return { trees: listItems(document), problems: [] };
  // Only the keys beside the list are checked here. The cases are counted before any of them is.
  const defaults = findEntry(document, 'defaults')?.value;
  const emptied = plainValue(withoutCases(document, list, defaults));
  const { problems } = validate(caseListSchema, { file, tree: document, subject: 'The file' }, emptied);
  const trees = list.kind === 'scalar' && !list.text ? [] : listItems(list);
  return { trees: defaults && usesDefaults ? trees.map((tree) => applyDefaults(tree, defaults)) : trees, problems };
}

/** The defaults that reach the cases go too, since they are checked there. */
function withoutCases(document: Tree, list: Tree, defaults: Tree | undefined): Tree {
  if (document.kind !== 'mapping') return document;
  const empty = { line: list.line, value: { kind: 'list', line: list.line, items: [] } satisfies Tree };
  const entries = Array.from(document.entries, ([key, entry]) => {
    if (entry.value === defaults) return [key, { ...entry, value: keepUnsharable(defaults) }] as const;
    return [key, entry.value === list ? empty : entry] as const;
  });
  return { ...document, entries: new Map(entries) };
}

function listItems(tree: Tree): Tree[] {
  return tree.kind === 'list' ? tree.items : [tree];
}

function joined(parts: CaseTrees[]): CaseTrees {
  return { trees: parts.flatMap(({ trees }) => trees), problems: parts.flatMap(({ problems }) => problems) };
}
