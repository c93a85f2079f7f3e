import { parseCsv } from '../../config/cases/csv.js';
import { parseDocuments, refuseTooManyValues } from '../../config/files/parse.js';
import { readTextFile, withUnixLineEnds } from '../../config/files/text-file.js';
import { type Parsed, plainValue, type Scalar } from '../../config/files/tree.js';
import { InvalidInput } from '../../model/errors.js';

/** The rows of a table, the lines of JSON Lines, the items of a list, or the file's one mapping. Values stay as typed. */
export function readRecords(path: string, file: string): unknown[] {
  const text = withUnixLineEnds(readTextFile(path, file));
  if (/\.[ct]sv$/i.test(path)) {
    const { rows, problems } = parseCsv(text, file);
    if (problems.length > 0) throw new InvalidInput(problems);
    return rows.map(({ cells }) => cells);
  }
  const parsed = parse(text, file);
  const problems = parsed.flatMap((part) => part.problems);
  if (problems.length > 0) throw new InvalidInput(problems);
  const values = parsed.flatMap(({ documents }) => documents).map((tree) => plainValue(tree, scalarValue));
  return values.length === 1 ? values.flat() : values;
}

const scalarValue = ({ text, plain }: Scalar): string | null => (plain && /^(null|~|)$/.test(text ?? '') ? null : text);

/** Tools save JSON Lines as `.json` and the reverse, and logs under any name, so the first lines decide. */
function parse(text: string, file: string): Parsed[] {
  const opensAsJson = !/\.ya?ml$/i.test(file) && /^\s*[[{]/.test(text);
  const isLines = opensAsJson ? /^\s*[[{].*[}\]][ \t]*\n\s*[[{]/.test(text) : /\.jsonl$/i.test(file);
  if (!isLines) return [parseDocuments(text, { file, syntax: opensAsJson || /\.json$/i.test(file) ? 'JSON' : 'YAML' })];
  refuseTooManyValues(text, file);
  return text.split('\n').map((line, index) => parseDocuments(line, { file, syntax: 'JSON', firstLine: index + 1 }));
}
