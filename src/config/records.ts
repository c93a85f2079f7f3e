import { describeProblem, InvalidInput } from '../core/errors.js';
import { parseCsv } from './cases/csv.js';
import { isWorkbook } from './cases/formats.js';
import type { Table, TableOptions } from './cases/table.js';
import { parseDocuments, refuseTooManyValues } from './files/parse.js';
import { readTextFile, withUnixLineEnds } from './files/text-file.js';
import { type Parsed, plainValue, type Scalar } from './files/tree.js';
import { JSON_LITERAL } from './files/tree-builder.js';
import { inSheet } from './files/validate.js';

export interface RecordOptions extends TableOptions {
  /** Takes what was not read, such as the rows above a header. */
  notes?: string[];
  /** Reads unquoted numbers and booleans as such. Otherwise every value stays as typed. */
  typed?: boolean;
}

export const isTable = (path: string): boolean => isWorkbook(path) || /\.[ct]sv$/i.test(path);

/** Like `readRecords`, for workbooks too. */
export async function readAnyRecords(path: string, file: string, options: RecordOptions = {}): Promise<unknown[]> {
  if (!isWorkbook(path)) return readRecords(path, file, options);
  const { tables, warnings } = await (await import('./cases/workbook.js')).readWorkbook(path, file, options);
  options.notes?.push(...warnings.map(describeProblem));
  return tables.flatMap((table) => readRows(table, options));
}

/** The rows of a table, the lines of JSON Lines, the items of a list, or the file's one mapping. */
export function readRecords(path: string, file: string, options: RecordOptions = {}): unknown[] {
  if (/\.(xls[xmb]?|ods|numbers)$/i.test(path)) {
    throw new InvalidInput([{ file, message: 'This kind of workbook cannot be read here. Save it as "CSV UTF-8".' }]);
  }
  const text = withUnixLineEnds(readTextFile(path, file));
  if (isTable(path)) return readRows(parseCsv(text, file, options), options);
  const values = parseValues(text, file, options.typed);
  return values.length === 1 ? values.flat() : values;
}

/** One value for each YAML document, or for each line of JSON Lines. */
export function parseValues(text: string, file: string, typed = false): unknown[] {
  const parsed = parse(text, file);
  const problems = parsed.flatMap((part) => part.problems);
  if (problems.length > 0) throw new InvalidInput(problems);
  return parsed.flatMap(({ documents }) => documents).map((tree) => plainValue(tree, typed ? typedValue : scalarValue));
}

function readRows({ rows, problems, warnings, sheet }: Table, { notes }: RecordOptions): unknown[] {
  if (problems.length > 0) throw new InvalidInput(inSheet(problems, sheet));
  notes?.push(...inSheet(warnings, sheet).map(describeProblem));
  return rows.map(({ cells }) => cells);
}

const scalarValue = ({ text, plain }: Scalar): string | null => (plain && /^(null|~|)$/.test(text ?? '') ? null : text);

function typedValue(scalar: Scalar): unknown {
  const text = (scalar.text ?? '').replace(/^(True|False|TRUE|FALSE)$/, (word) => word.toLowerCase());
  const value: unknown = scalar.plain && JSON_LITERAL.test(text) ? JSON.parse(text) : scalarValue(scalar);
  // A longer number would lose its last digits.
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER ? text : value;
}

/** Tools save JSON Lines as `.json` and the reverse, and logs under any name, so the first lines decide. */
function parse(text: string, file: string): Parsed[] {
  const opensAsJson = !/\.ya?ml$/i.test(file) && /^\s*[[{]/.test(text);
  const isLines = opensAsJson ? /^\s*[[{].*[}\]][ \t]*\n\s*[[{]/.test(text) : /\.jsonl$/i.test(file);
  const syntax = opensAsJson || /\.json$/i.test(file) ? 'JSON' : 'YAML';
  if (!isLines) return [parseDocuments(text, { file, syntax, allowsLooseIndentation: true })];
  refuseTooManyValues(text, file);
  return text.split('\n').map((line, index) => parseDocuments(line, { file, syntax: 'JSON', firstLine: index + 1 }));
}
