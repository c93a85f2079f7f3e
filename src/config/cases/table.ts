import { InvalidInput, type Problem } from '../../core/errors.js';
import { bareSpelling, counted, quoteInput } from '../../text/words.js';

export const HEADER_WITHIN_LINES = 50;
const MAX_COLUMNS = 1000;
const QUESTION_COLUMN = /^(input|turns|question|query|prompt|userinput)$/;
const OTHER_COLUMN = /^(id|tags|rubric|context|reference|groundtruth|answer|(must|expected|fields\.).*)$/;
const SECOND_HEADER =
  'This row is a second header, with other columns. Put every column in the first header, or give each table its own file or sheet.';

/** A row that holds anything, with its cells trimmed. */
export interface Cells {
  line: number;
  values: string[];
}

interface TableRow {
  line: number;
  /** By header, as written. */
  cells: Record<string, string>;
}

/** What a CSV file or one sheet of a workbook holds. */
export interface Table {
  /** Its name, when the workbook has several with cases. */
  sheet?: string;
  headerLine: number;
  /** As written, with an empty text for a column that has none. */
  headers: string[];
  rows: TableRow[];
  problems: Problem[];
  warnings: Problem[];
}

export interface TableOptions {
  /** Reading may stop at this many rows. */
  enough?: number;
  /** Tells more names than our own for the column of questions, by which the header is found. */
  isQuestion?(name: string): boolean;
}

interface Grid {
  title: Cells[];
  header: Cells;
  body: Cells[];
  /** Absent for a workbook, where a cell cannot split. */
  delimiter?: string;
}

export function toTable({ title, header, body, delimiter }: Grid, file: string, options: TableOptions): Table {
  // Saved by pandas a second time, the column of row numbers has got this name.
  const names = header.values.map((name, column) => (column === 0 && name === 'Unnamed: 0' ? '' : name));
  const columns = [...names.entries()].filter(([, name]) => name);
  const atHeader = (message: string): Problem => ({ file, line: header.line, message });
  if (columns.length > MAX_COLUMNS)
    throw new InvalidInput([atHeader('This table is past the limit of 1,000 columns.')]);
  const problems = columns
    .filter(([column, name]) => names.indexOf(name) < column)
    .map(([, name]) => atHeader(`Two columns are named ${quoteInput(name)}. Keep one.`));

  const repeatsHeader = (values: string[]): boolean =>
    columns.every(([column, name]) => bareSpelling(values[column] ?? '') === bareSpelling(name)) &&
    values.filter(Boolean).length === columns.length;
  // A pasted code block opens above the header, like a title, and closes below the last row.
  const filled = body.filter(({ values }) => !repeatsHeader(values) && values.join('') !== '```');
  const second = filled.find(({ values }) => isAnotherHeader(values, names, options));
  if (second) problems.push({ file, line: second.line, message: SECOND_HEADER });

  // A delimiter after every row is a habit. After only some, it is a cell that split and pushed the others along.
  const mayTrail = filled.every(({ values }) => values.length > names.length);
  const hasRowNumbers = areRowNumbers(filled.flatMap(({ values }) => values[0] || []));
  const rows = filled.flatMap(({ line, values }): TableRow[] => {
    if (second && line >= second.line) return [];
    const overflows = values.length > names.length && !mayTrail;
    if (!overflows && values.every((value, column) => !value || names[column] || (column === 0 && hasRowNumbers))) {
      const cells = columns.map(([column, name]) => [name, values[column] ?? '']);
      return [{ line, cells: Object.fromEntries(cells) }];
    }
    const otherFix = delimiter ? `, or put text that holds ${quoteInput(delimiter)} in quotes` : '';
    problems.push({ file, line, message: `This row has a cell with no header. Name its column${otherFix}.` });
    return [];
  });
  return { headerLine: header.line, headers: names, rows, problems, warnings: warnOfTitle(title, header, file) };
}

/** pandas and R write them first, under an empty header. */
const areRowNumbers = (cells: string[]): boolean =>
  cells.every((cell) => /^\d+$/.test(cell)) && new Set(cells).size === cells.length;

/** A title is a few rows of one cell each. Anything more may be cases. */
function warnOfTitle(title: Cells[], header: Cells, file: string): Problem[] {
  if (title.length <= 3 && title.every(({ values }) => values.filter(Boolean).length === 1)) return [];
  const message = `The header is on line ${header.line}, so what is above it (${counted(title.length, 'row')}) was taken for a title and not read. Move any cases below the header.`;
  return [{ file, line: title[0]?.line, message }];
}

/** The early row that looks most like a header, and how much it does. What is above it is a title. */
export function findHeader(top: Cells[], options: TableOptions): { header?: Cells; score: number; asks: boolean } {
  const firstOfNames = top.find(({ values }) => values.every((value) => /^[\w.-]*$/.test(value)));
  const rate = (row: Cells): number => {
    const { questions, others } = countKnown(row.values, options);
    return (questions > 0 ? 1000 : 0) + 100 * others + (row === firstOfNames ? row.values.length : 0);
  };
  const best = top.reduce((best, row) => (rate(row) > rate(best as Cells) ? row : best), top[0]);
  if (!best) return { score: -1, asks: false };
  // An earlier header with rows of its own begins the table, however well a later one scores.
  const above = top.slice(0, Math.max(0, top.indexOf(best) - 1));
  const header = above.find(({ values }) => isAnotherHeader(values, best.values, options, 1)) ?? best;
  return { header, score: rate(best), asks: countKnown(header.values, options).questions > 0 };
}

/** A row that names the questions' column, and beside it columns that are known or that `names` has too. */
function isAnotherHeader(values: string[], names: string[], options: TableOptions, fewestCells = 2): boolean {
  const { questions, others } = countKnown(values, options);
  if (questions === 0) return false;
  const cells = values.filter(Boolean).map(bareSpelling);
  const shared = cells.filter((cell) => names.some((name) => bareSpelling(name) === cell)).length;
  if (cells.length < fewestCells) return false;
  return Math.max(shared, questions + others) > cells.length / 2 && (others > 0 || shared > 0);
}

function countKnown(values: string[], { isQuestion }: TableOptions): { questions: number; others: number } {
  const names = values.filter((value) => /^[^,;|\t]{1,60}$/.test(value));
  return {
    questions: names.filter((name) => QUESTION_COLUMN.test(bareSpelling(name)) || isQuestion?.(name)).length,
    others: names.filter((name) => OTHER_COLUMN.test(bareSpelling(name))).length,
  };
}
