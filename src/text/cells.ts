/** A spreadsheet would take such a cell for a formula or an error. Leading apostrophes count, so that guarding can be undone. */
const READS_AS_FORMULA = /^['\s\p{Cf}]*[=+\-@#＝＋－＠]/u;

export const guardCell = (cell: string): string => (READS_AS_FORMULA.test(cell) ? `'${cell}` : cell);

export const unguardCell = (cell: string): string =>
  cell.startsWith("'") && READS_AS_FORMULA.test(cell) ? cell.slice(1) : cell;
