import type { Problem } from '../../model/errors.js';
import { bareSpelling, quoteInput } from '../../model/text/words.js';
import { parseDocuments } from '../files/parse.js';
import type { Mapping, Scalar, Tree } from '../files/tree.js';
import type { CaseTrees } from './formats.js';
import { parseTable } from './table.js';

const LIST_COLUMN = /^(turns|earlier|must(not)?contain|rubric|context|(expected|forbidden|ignore)tools|tags|skip)$/;
const JSON_COLUMN = /^(fields|expectedtools)$/;
const FIELD_COLUMN = /^fields\s*\.\s*(.+)$/is;
const SPREADSHEET_ERROR = /^#(N\/A|NAME\?|REF!|VALUE!|DIV\/0!|ERROR!)$/;

interface Cell {
  header: string;
  text: string;
  line: number;
}

/** One case a row. A blank cell is a key that was not supplied. */
export function readRows(text: string, file: string, enough: number): CaseTrees {
  const { headerLine, rows, problems } = parseTable(text, file, enough);
  const trees = rows.map(({ line, cells }): Tree => {
    const row: Mapping = { kind: 'mapping', line, entries: new Map() };
    const fields: Mapping = { kind: 'mapping', line, entries: new Map() };
    for (const [header, text] of Object.entries(cells)) {
      if (text === '') continue;
      const field = FIELD_COLUMN.exec(header)?.[1];
      const value = readCell({ header, text, line }, file, problems);
      (field ? fields : row).entries.set(field ?? header, { line: headerLine, value });
    }
    // No trimmed header is spelt this way, so a `fields` column beside these is reported and not overwritten.
    if (fields.entries.size > 0) row.entries.set(' fields', { line: headerLine, value: fields });
    return row;
  });
  return { trees, problems };
}

function readCell({ header, text, line }: Cell, file: string, problems: Problem[]): Tree {
  const column = bareSpelling(header);
  const scalar = (typed: string): Scalar => ({ kind: 'scalar', line, text: typed, plain: false });
  const report = (fault: string): number => problems.push({ file, line, message: `${quoteInput(header)} ${fault}` });
  const isList = LIST_COLUMN.test(column);

  if (SPREADSHEET_ERROR.test(text)) report(`holds the spreadsheet error ${text}. Mend the cell.`);
  if ((isList && text.startsWith('[')) || (JSON_COLUMN.test(column) && text.startsWith('{'))) {
    const parsed = parseDocuments(text, { file, syntax: 'JSON', firstLine: line });
    if (parsed.documents[0] && parsed.problems.length === 0) return parsed.documents[0];
    // [citation needed] is a phrase, but [a, b] or ["a" was meant as a list.
    if (/^(\{|\[\s*["'“‘{[]|\[[^\]]*,[^\]]*\]$)/.test(text)) {
      report('is not valid JSON. Write ["one", "two"] with straight quotes, or one item a line.');
    }
  }
  if (!isList || !text.includes('\n')) return scalar(text);
  const items = text.split('\n').map((item) => item.trim());
  return { kind: 'list', line, items: items.filter(Boolean).map(scalar) };
}
