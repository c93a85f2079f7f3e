import { CsvError, type Info, parse } from 'csv-parse/sync';
import { InvalidInput } from '../../core/errors.js';
import { refuseTooManyValues } from '../files/parse.js';
import { withUnixLineEnds } from '../files/text-file.js';
import { type Cells, findHeader, HEADER_WITHIN_LINES, type Table, type TableOptions, toTable } from './table.js';

const DELIMITERS = [',', ';', '\t', '|'];
const BAD_QUOTES = 'The quotes in this row do not pair up. Put the whole cell in quotes, and double those inside it.';

/** Stops the parser, whose own row limit would count the empty rows too. */
const ENOUGH = new Error('enough rows');

/** The rows of a CSV or TSV file under its header. */
export function parseCsv(written: string, file: string, options: TableOptions = {}): Table & { delimiter: string } {
  const text = emptyBlankRows(withUnixLineEnds(written));
  refuseTooManyValues(text.replace(/\n{2,}/g, '\n'), file);
  const { delimiter, top, header } = findDelimiter(text, file, options);
  if (!header) return { headerLine: 1, headers: [], delimiter, rows: [], problems: [], warnings: [] };

  const { records, brokenLine } = split(text, delimiter, (options.enough ?? Number.POSITIVE_INFINITY) + 1, header.line);
  const title = top.filter(({ line }) => line < header.line);
  const table = toTable({ title, header, body: records.slice(1), delimiter }, file, options);
  if (brokenLine) table.problems.push({ file, line: brokenLine, message: BAD_QUOTES });
  return { ...table, delimiter };
}

/** A spreadsheet saves every row that was ever formatted. A long run of them keeps only its line ends, which are free. */
function emptyBlankRows(text: string): string {
  return text.replace(/[\s,;|"]{1,100000}/g, (run) =>
    run.length < 1000 ? run : run.replace(/\n(?:""|[^"\n]){1,2000}(?=\n)/g, '\n'),
  );
}

/** The delimiter is the one under which an early row looks most like a header. */
function findDelimiter(
  text: string,
  file: string,
  options: TableOptions,
): { delimiter: string; top: Cells[]; header?: Cells } {
  const opening = text.split('\n', HEADER_WITHIN_LINES).join('\n');
  const delimiters = /\.tsv$/i.test(file) ? new Set(['\t', ...DELIMITERS]) : DELIMITERS;
  const best = [...delimiters]
    .map((delimiter) => {
      const top = split(opening, delimiter, HEADER_WITHIN_LINES).records;
      return { delimiter, top, ...findHeader(top, options) };
    })
    .reduce((best, next) => (next.score > best.score ? next : best));
  if (best.header || /^[\s,;|]*$/.test(text)) return best;
  const message = opening.includes('"') ? BAD_QUOTES : `Put the header within the first ${HEADER_WITHIN_LINES} lines.`;
  throw new InvalidInput([{ file, line: 1, message }]);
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
): { records: Cells[]; brokenLine?: number } {
  const records: Cells[] = [];
  let filledLines = 0;
  const lineAt = ({ empty_lines }: Pick<Info, 'empty_lines'>): number => firstLine + filledLines + empty_lines;
  const keep = ({ record, raw }: { record: string[]; raw: string }, info: Info): null => {
    // Stray quotes are allowed, as in 5" nail, but one that opens a cell must not swallow the rows after it.
    const swallowed = (value: string): boolean => value.includes('\n') && !raw.includes(value.replaceAll('"', '""'));
    if (record.some(swallowed)) throw new CsvError('CSV_QUOTE_NOT_CLOSED', BAD_QUOTES, undefined, info);
    const values = record.map((value) => value.trim());
    const repeatsFirst = values.join() === records[0]?.values.join();
    if (values.some(Boolean) && !repeatsFirst) records.push({ line: lineAt(info), values });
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
