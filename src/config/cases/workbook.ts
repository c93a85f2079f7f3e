import { strFromU8, unzipSync } from 'fflate';
import { formatValue, readXlsx, type Sheet } from 'hucre';
import { InvalidInput, type Problem } from '../../core/errors.js';
import { quoteInput } from '../../text/words.js';
import { MAX_MEGABYTES, readFile } from '../files/text-file.js';
import { type Cells, findHeader, HEADER_WITHIN_LINES, type Table, type TableOptions, toTable } from './table.js';

/** More cells and rows than a workbook within the size limit can fill. */
const MAX_SPANNED = 3_000_000;
const MAX_ROWS = 500_000;
const SAVE_AGAIN = 'Save it again as .xlsx without a password, or as "CSV UTF-8".';

/** One table for each sheet that has a column of questions, or else for the first. The others are named in warnings. */
export async function readWorkbook(
  path: string,
  file: string,
  options: TableOptions = {},
): Promise<{ tables: Table[]; warnings: Problem[] }> {
  const { sheets } = await readXlsx(readFile(path, file, limitUnpacked), { readStyles: true }).catch((error: Error) => {
    const cause = error.message.split('. ')[0];
    throw new InvalidInput([{ file, message: `This workbook cannot be read (${cause}). ${SAVE_AGAIN}` }]);
  });
  const filled = sheets.flatMap((sheet) => {
    const rows = readCells(sheet);
    const { header, asks } = findHeader(rows.slice(0, HEADER_WITHIN_LINES), options);
    return header ? { name: sheet.name, isHidden: sheet.hidden || sheet.veryHidden, rows, header, asks } : [];
  });
  const visible = filled.filter(({ isHidden }) => !isHidden);
  const chosen = visible.some(({ asks }) => asks) ? visible.filter(({ asks }) => asks) : visible.slice(0, 1);

  const tables = chosen.map(({ name, rows, header }): Table => {
    const at = rows.indexOf(header);
    const table = toTable({ title: rows.slice(0, at), header, body: rows.slice(at + 1) }, file, options);
    return { ...table, sheet: chosen.length > 1 ? name : undefined };
  });
  const warnings = filled
    .filter((sheet) => !chosen.includes(sheet))
    .map(({ name, isHidden }) => ({
      file,
      message: `The sheet ${quoteInput(name)} was not read: it ${isHidden ? 'is hidden' : 'has no column of questions'}.`,
    }));
  return { tables, warnings };
}

/** Only the archive's index is read here. The reader then holds each part to the size that the index states. */
function limitUnpacked(bytes: Uint8Array): Uint8Array {
  let unpacked = 0;
  try {
    unzipSync(bytes, {
      filter({ size, originalSize }) {
        // A part of no stated size may hold as much as deflate can pack.
        unpacked += originalSize || size * 1032;
        return false;
      },
    });
  } catch {
    throw new Error(`This is not an .xlsx workbook, or it has a password. ${SAVE_AGAIN}`);
  }
  if (unpacked <= MAX_MEGABYTES * 2 ** 20) return refuseFarCells(bytes);
  throw new Error(
    `Once unpacked, this workbook is larger than the limit of ${MAX_MEGABYTES} MB. Delete its pictures and unused rows, split it, or save it as "CSV UTF-8".`,
  );
}

/** The reader fills in the whole rectangle up to the last row and column, however few cells there are. */
function refuseFarCells(bytes: Uint8Array): Uint8Array {
  for (const part of Object.values(unzipSync(bytes, { filter: ({ name }) => /\.xml$/i.test(name) }))) {
    let [rows, columns] = [1, 1];
    for (const [, letters = '', row] of strFromU8(part, true).matchAll(
      /[<:](?:c|row)\s[^<>]*?\br=["']([A-Z]*)(\d+)/g,
    )) {
      rows = Math.max(rows, Number(row));
      columns = Math.max(
        columns,
        [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0),
      );
    }
    if (rows * columns > MAX_SPANNED || rows > MAX_ROWS)
      throw new Error(
        `A sheet reaches to row ${rows} and column ${columns}, which is past the limit. Delete the cells beyond its table.`,
      );
  }
  return bytes;
}

/** Each cell as the sheet shows it, so that 40% is not 0.4. A merged cell counts in every row that it spans. */
function readCells({ rows, cells, merges = [] }: Sheet): Cells[] {
  const show = (row: number, column: number): string => {
    const value = rows[row]?.[column] ?? null;
    const cell = cells?.get(`${row},${column}`);
    // A program that writes a formula need not work it out.
    if (value === null) return cell?.formula && cell.formulaResult === undefined ? '#N/A' : '';
    if (typeof value === 'string') return value.replace(/\r\n?/g, '\n').trim();
    const format = cell?.style?.numFmt?.replace(/\[\$([^\]-]+)[^\]]*\]/g, '"$1"') ?? 'General';
    return formatValue(value, format).trim();
  };
  const filled = rows.flatMap((values, row) =>
    values.some((value) => value !== null)
      ? { line: row + 1, values: values.map((_, column) => show(row, column)) }
      : [],
  );
  const byLine = new Map(filled.map(({ line, values }) => [line, values]));
  let spanned = 0;
  for (const { startRow, endRow, startCol } of merges) {
    for (let row = startRow + 1; row <= Math.min(endRow, rows.length) && spanned++ < MAX_SPANNED; row++) {
      byLine.get(row + 1)?.fill(show(startRow, startCol), startCol, startCol + 1);
    }
  }
  return filled.filter(({ values }) => values.some(Boolean));
}
