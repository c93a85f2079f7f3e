import { oneOrMany, section } from '../../input/collections.js';
import { parseDocuments, refuseTooManyValues } from '../../input/parse.js';
import type { Syntax } from '../../input/syntax-hints.js';
import { withUnixLineEnds } from '../../input/text-file.js';
import { entryOf, plainValue, type Tree } from '../../input/tree.js';
import { validate } from '../../input/validate.js';
import { caseSchema } from '../schema.js';
import type { CaseTrees, Format } from './formats.js';

export const caseListSchema = section({ cases: oneOrMany(caseSchema, { mayBeEmpty: true }) }, { topLevel: true });

/** Each document of the file holds one case, a list, or `cases:` with a list. */
export function readWholeFile(syntax: Syntax): Format {
  return (text, file) => {
    const { documents, problems } = parseDocuments(text, { file, syntax });
    return joined([{ trees: [], problems }, ...documents.map((document) => casesOf(document, file))]);
  };
}

export function readJsonLines(text: string, file: string, enough: number): CaseTrees {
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
      const trees = documents.flatMap(itemsOf);
      count += Math.max(trees.length, problems.length);
      return { trees, problems };
    }),
  );
}

function casesOf(document: Tree, file: string): CaseTrees {
  const list = entryOf(document, 'cases')?.value;
  if (!list) return { trees: itemsOf(document), problems: [] };
  // Only the keys beside the list are checked here. The cases are counted before any of them is.
  const emptied = plainValue(withoutCases(document, list));
  const { problems } = validate(caseListSchema, { file, tree: document, subject: 'The file' }, emptied);
  return { trees: list.kind === 'scalar' && !list.text ? [] : itemsOf(list), problems };
}

function withoutCases(document: Tree, list: Tree): Tree {
  if (document.kind !== 'mapping') return document;
  const empty = { line: list.line, value: { kind: 'list', line: list.line, items: [] } satisfies Tree };
  const entries = Array.from(document.entries, ([key, entry]) => [key, entry.value === list ? empty : entry] as const);
  return { ...document, entries: new Map(entries) };
}

function itemsOf(tree: Tree): Tree[] {
  return tree.kind === 'list' ? tree.items : [tree];
}

function joined(parts: CaseTrees[]): CaseTrees {
  return { trees: parts.flatMap(({ trees }) => trees), problems: parts.flatMap(({ problems }) => problems) };
}
