import type { Problem } from '../../core/errors.js';
import { parseJson } from '../../core/json.js';
import { splitItems } from '../../schema/collections.js';
import { unguardCell } from '../../text/cells.js';
import { bareSpelling, quoteInput } from '../../text/words.js';
import { parseDocuments } from '../files/parse.js';
import type { CaseTrees, Mapping, Scalar, Tree } from '../files/tree.js';
import { inSheet } from '../files/validate.js';
import { parseCsv } from './csv.js';
import type { Table } from './table.js';

const LIST_COLUMN =
  /^(turns|earlier|must(not)?contain|rubric|context|(expected|forbidden|ignore)tools|tags|skip|attachments)$/;
const JSON_COLUMN =
  /^(fields|(expected|forbidden)tools|expected(json|reply|status)|jsonschema|each|priormessages|toolresults)$/;
const PATTERN_COLUMN = /^must(not)?match$/;
const FIELD_COLUMN = /^fields\s*\.\s*(.+)$/is;
export const SPREADSHEET_ERROR = /^#(N\/A|NAME\?|REF!|VALUE!|DIV\/0!|NUM!|NULL!|SPILL!|ERROR!)$/;

interface Cell {
  header: string;
  text: string;
  line: number;
}

export const readCsv = (text: string, file: string, enough: number): CaseTrees =>
  readRows(parseCsv(text, file, { enough }), file);

export async function readSheets(path: string, file: string): Promise<CaseTrees> {
  const { tables, warnings } = await (await import('./workbook.js')).readWorkbook(path, file);
  const parts = tables.map((table) => ({ ...readRows(table, file), sheet: table.sheet }));
  return {
    trees: parts.flatMap(({ trees }) => trees),
    problems: parts.flatMap(({ problems, sheet }) => inSheet(problems, sheet)),
    warnings: [...warnings, ...parts.flatMap(({ warnings = [], sheet }) => inSheet(warnings, sheet))],
    sheets: new Map(parts.flatMap(({ trees, sheet }) => (sheet ? trees.map((tree) => [tree, sheet] as const) : []))),
  };
}

/** What people head these columns with, the surest first. */
const USUAL_HEADERS = {
  input: ['input', 'turns', 'question', 'query', 'prompt', 'userinput'],
  expected_output: ['expectedoutput', 'expectedanswer', 'expectedresponse', 'groundtruth'],
};

/** The key for each header that is not one itself. */
export function findKeys(headers: string[]): Map<string, string> {
  return new Map(
    Object.entries(USUAL_HEADERS).flatMap(([key, names]) => {
      const [header] = names.flatMap((name) => headers.filter((one) => bareSpelling(one) === name));
      return header === undefined || bareSpelling(header) === 'turns' ? [] : [[header, key]];
    }),
  );
}

/** One case a row. A blank cell is a key that was not supplied. */
function readRows({ headerLine, headers, rows, problems, warnings }: Table, file: string): CaseTrees {
  const keys = findKeys(headers);
  const trees = rows.map(({ line, cells }): Tree => {
    const row: Mapping = { kind: 'mapping', line, entries: new Map() };
    const fields: Mapping = { kind: 'mapping', line, entries: new Map() };
    for (const [header, text] of Object.entries(cells)) {
      if (text === '') continue;
      const field = FIELD_COLUMN.exec(header)?.[1];
      const value = readCell({ header, text, line }, file, problems);
      (field ? fields : row).entries.set(field ?? keys.get(header) ?? header, { line: headerLine, value });
    }
    // No trimmed header is spelt this way, so a `fields` column beside these is reported and not overwritten.
    if (fields.entries.size > 0) row.entries.set(' fields', { line: headerLine, value: fields });
    return row;
  });
  return { trees, problems, warnings };
}

function readCell({ header, text: cell, line }: Cell, file: string, problems: Problem[]): Tree {
  const text = unguardCell(cell);
  const column = bareSpelling(header);
  const scalar = (typed: string): Scalar => ({ kind: 'scalar', line, text: typed, plain: false });
  const report = (fault: string): number => problems.push({ file, line, message: `${quoteInput(header)} ${fault}` });
  const isList = LIST_COLUMN.test(column);

  if (SPREADSHEET_ERROR.test(cell)) report(`holds the spreadsheet error ${text}. Fix the cell.`);
  // A pattern may well start with a bracket or a hyphen, so those mean no list and no bullet here.
  if (PATTERN_COLUMN.test(column)) {
    const listed = /^\[\s*"/.test(text) && parseJson(text);
    const patterns = Array.isArray(listed) ? listed.map(String) : text.split('\n').map((one) => one.trim());
    return { kind: 'list', line, items: patterns.filter(Boolean).map(scalar) };
  }
  if ((isList && text.startsWith('[')) || (JSON_COLUMN.test(column) && /^(\[|\{(?!\{))/.test(text))) {
    const parsed = parseDocuments(text, { file, syntax: 'JSON', firstLine: line });
    if (parsed.documents[0] && parsed.problems.length === 0) return parsed.documents[0];
    // [citation needed] is a phrase, but [a, b] or ["a" was meant as a list.
    if (/^(\{|\[\s*["'“‘{[]|\[[^\]]*,[^\]]*\]$)/.test(text)) {
      report('is not valid JSON. Write ["one", "two"] with straight quotes, or one item a line.');
    }
  }
  if (!isList) return scalar(text);
  const items = splitItems(text);
  return items.length === 1 ? scalar(items[0] as string) : { kind: 'list', line, items: items.map(scalar) };
}
