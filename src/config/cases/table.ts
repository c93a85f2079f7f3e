import { CsvError, type Info, parse } from 'csv-parse/sync';
import { InvalidInput, type Problem } from '../../model/errors.js';
import { bareSpelling, quoteInput } from '../../model/text/words.js';
import { refuseTooManyValues } from '../files/parse.js';
import { withUnixLineEnds } from '../files/text-file.js';

const DELIMITERS = [',', ';', '\t', '|'];
const MAX_COLUMNS = 1000;
const HEADER_WITHIN_LINES = 50;
const QUESTION_COLUMN = /^(input|turns|question|query|prompt|userinput)$/;
const OTHER_COLUMN = /^(id|tags|rubric|context|reference|groundtruth|(must|expected|fields\.).*)$/;
const BAD_QUOTES = 'The quotes in this row do not pair up. Put the whole cell in quotes, and double those inside it.';

/** Stops the parser, whose own row limit would count the empty rows too. */
const ENOUGH = new Error('enough rows');

export interface Row {
  line: number;
  /** By header, as written. */
  cells: Record<string, string>;
}

export interface Table {
  headerLine: number;
  /** As written, with an empty text for a column that has none. */
  headers: string[];
  delimiter: string;
  rows: Row[];
  problems: Problem[];
}

interface Cells {
  line: number;
  values: string[];
}

/** The rows of a CSV or TSV file under its header. Throws `InvalidInput` for a row that cannot be trusted. */
export function readTable(text: string, file: string): Row[] {
  const { rows, problems } = parseTable(text, file);
  if (problems.length > 0) throw new InvalidInput(problems);
  return rows;
}

export function parseTable(written: string, file: string, enough = Number.POSITIVE_INFINITY): Table {
  refuseTooManyValues(written, file);
  const text = withUnixLineEnds(written);
  const { delimiter, header } = findHeader(text, file);
  if (!header) return { headerLine: 1, headers: [], delimiter, rows: [], problems: [] };

  const names = header.values;
  const columns = [...names.entries()].filter(([, name]) => name);
  const atHeader = (message: string): Problem => ({ file, line: header.line, message });
  if (columns.length > MAX_COLUMNS)
    throw new InvalidInput([atHeader('This table is past the limit of 1,000 columns.')]);

  const repeatsHeader = (values: string[]): boolean => columns.every(([column, name]) => values[column] === name);
  // A pasted code block opens above the header, like a title, and closes below the last row.
  const isSkipped = (values: string[]): boolean =>
    repeatsHeader(values) || (values.length === 1 && values[0] === '```');
  const { records: body, brokenLine } = split(text, delimiter, enough, header.line, isSkipped);
  const problems = columns
    .filter(([column, name]) => names.indexOf(name) < column)
    .map(([, name]) => atHeader(`Two columns are named ${quoteInput(name)}. Keep one.`));
  if (brokenLine) problems.push({ file, line: brokenLine, message: BAD_QUOTES });

  // A delimiter after every row is a habit. After only some, it is a cell that split and pushed the others along.
  const mayTrail = body.every(({ values }) => values.length > names.length);
  const hasRowNumbers = areRowNumbers(body.flatMap(({ values }) => values[0] || []));
  const rows = body.flatMap(({ line, values }): Row[] => {
    const overflows = values.length > names.length && !mayTrail;
    if (!overflows && values.every((value, column) => !value || names[column] || (column === 0 && hasRowNumbers))) {
      const cells = columns.map(([column, name]) => [name, values[column] ?? '']);
      return [{ line, cells: Object.fromEntries(cells) }];
    }
    const message = `This row has a cell with no header. Name its column, or put text that holds ${quoteInput(delimiter)} in quotes.`;
    problems.push({ file, line, message });
    return [];
  });
  return { headerLine: header.line, headers: names, delimiter, rows, problems };
}

/** pandas and R write them first, under an empty header. */
const areRowNumbers = (cells: string[]): boolean =>
  cells.every((cell) => /^\d+$/.test(cell)) && new Set(cells).size === cells.length;

/** The header is the early row that looks most like one under any delimiter. What is above it is a title. */
function findHeader(text: string, file: string): { delimiter: string; header?: Cells } {
  const top = text.split('\n', HEADER_WITHIN_LINES).join('\n');
  let best: { delimiter: string; header?: Cells; score: number } = { delimiter: ',', score: -1 };
  for (const delimiter of /\.tsv$/i.test(file) ? new Set(['\t', ...DELIMITERS]) : DELIMITERS) {
    const { records } = split(top, delimiter, HEADER_WITHIN_LINES);
    const firstOfNames = records.find(({ values }) => values.every((value) => /^[\w.-]*$/.test(value)));
    for (const header of records) {
      const score = 100 * knownColumns(header.values) + (header === firstOfNames ? header.values.length : 0);
      if (score > best.score) best = { delimiter, header, score };
    }
  }
  if (best.header || /^[\s,;|]*$/.test(text)) return best;
  const message = top.includes('"') ? BAD_QUOTES : `Put the header within the first ${HEADER_WITHIN_LINES} lines.`;
  throw new InvalidInput([{ file, line: 1, message }]);
}

function knownColumns(values: string[]): number {
  const names = values.filter((value) => /^[^,;|\t]{1,60}$/.test(value)).map(bareSpelling);
  const asks = names.some((name) => QUESTION_COLUMN.test(name));
  return (asks ? 10 : 0) + names.filter((name) => OTHER_COLUMN.test(name)).length;
}

/**
 * The rows that hold anything, up to the first whose quotes are broken. The parser builds an error for each row that is
 * not as wide as its first, which is slow, so it is shown neither the title nor empty lines.
 */
function split(
  text: string,
  delimiter: string,
  enough: number,
  firstLine = 1,
  isSkipped = (_: string[]): boolean => false,
): { records: Cells[]; brokenLine?: number } {
  const records: Cells[] = [];
  let filledLines = 0;
  const lineAt = ({ empty_lines }: Pick<Info, 'empty_lines'>): number => firstLine + filledLines + empty_lines;
  const keep = ({ record, raw }: { record: string[]; raw: string }, info: Info): null => {
    // Stray quotes are allowed, as in 5" nail, but one that opens a cell must not swallow the rows after it.
    const swallowed = (value: string): boolean => value.includes('\n') && !raw.includes(value.replaceAll('"', '""'));
    if (record.some(swallowed)) throw new CsvError('CSV_QUOTE_NOT_CLOSED', BAD_QUOTES, undefined, info);
    const values = record.map((value) => value.trim());
    if (values.some(Boolean) && !isSkipped(values)) records.push({ line: lineAt(info), values });
    if (records.length >= enough) throw ENOUGH;
    filledLines += record.join('').split('\n').length;
    return null;
  };
  try {
    const lenient = { bom: true, trim: true, relax_quotes: true, relax_column_count: true, skip_empty_lines: true };
    const below = text.replace(new RegExp(`^([^\n]*\n){${firstLine - 1}}`), '');
    parse(below, { ...lenient, delimiter, record_delimiter: '\n', raw: true, on_record: keep as never });
    return { records };
  } catch (error) {
    if (error === ENOUGH) return { records };
    if (error instanceof CsvError) return { records, brokenLine: lineAt(error as CsvError & Info) };
    throw error;
  }
}
