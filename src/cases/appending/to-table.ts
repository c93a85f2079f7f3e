import { InvalidInput } from '../../input/problem.js';
import { snakeCase } from '../../input/spelling.js';
import { parseTable } from '../formats/table.js';
import type { NewCase } from '../new-case.js';

const isOneLine = (item: unknown): boolean => typeof item === 'string' && /^[^\s[]([^\r\n]*\S)?$/.test(item);

function cellOf(value: unknown): string {
  if (Array.isArray(value) && value.length > 0 && value.every(isOneLine)) return value.join('\n');
  return typeof value === 'object' ? JSON.stringify(value) : String(value ?? '');
}

const columnOf = (header: string): string =>
  /^fields\./i.test(header) ? `fields.${header.slice(7)}` : snakeCase(header);

/** The case as a row under the table's own headers. */
export function rowFor(text: string, file: string, { fields = {}, ...written }: NewCase): string {
  const values = new Map<string, unknown>(Object.entries(written));
  for (const [name, value] of Object.entries(fields)) values.set(`fields.${name}`, value);
  const { headers, delimiter } = parseTable(text, file, 1);
  const columns = headers.map(columnOf);
  const missing = [...values.keys()].filter((key) => !columns.includes(key));
  if (missing.length > 0) {
    const message = `It has no column for ${missing.join(', ')}. Add that to the header, or name a YAML file with --file.`;
    throw new InvalidInput([{ file, message }]);
  }
  const cells = columns
    .map((column) => cellOf(values.get(column)))
    .map((cell) => (/[",;|\t\r\n]|^\s|\s$/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell));
  return cells.join(delimiter);
}
