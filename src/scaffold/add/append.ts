import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, extname } from 'node:path';
import { writeFile as writeAtomically } from 'atomically';
import { parseCsv } from '../../config/cases/csv.js';
import type { CaseDefinition } from '../../config/cases/identity.js';
import { parseCases } from '../../config/cases/read.js';
import { findKeys } from '../../config/cases/rows.js';
import { readTextFile } from '../../config/files/text-file.js';
import { describeError, InvalidInput } from '../../core/errors.js';
import { guardCell } from '../../text/cells.js';
import { snakeCase } from '../../text/words.js';
import type { NewCase } from '../new-case.js';
import { appendToDocument, detectNewline } from './to-document.js';

type Appender = (text: string, file: string, written: NewCase) => string[];

function withLine(text: string, line: string): string {
  const newline = detectNewline(text);
  return `${text}${text === '' || text.endsWith('\n') ? '' : newline}${line}${newline}`;
}

const toYaml: Appender = (text, _, written) => appendToDocument(text, written, false);
const toLines: Appender = (text, _, written) => [withLine(text, JSON.stringify(written))];
const toTable: Appender = (text, file, written) => [withLine(text, toRow(text, file, written))];

const APPENDERS = new Map<string, Appender>([
  ['.yml', toYaml],
  ['.yaml', toYaml],
  ['.json', (text, _, written) => appendToDocument(text, written, true)],
  ['.jsonl', toLines],
  ['.ndjson', toLines],
  ['.csv', toTable],
  ['.tsv', toTable],
]);

const serializeMeaning = ({ file: _file, line: _line, ...meaning }: CaseDefinition): string => JSON.stringify(meaning);

/**
 * Inserts the case into the file's text, and saves it only if the real reader then finds the earlier cases as they were
 * and one more that is the same as `expected`, but for the file's defaults. Returns that case, in its place.
 */
export async function appendCase(
  path: string,
  file: string,
  written: NewCase,
  expected: CaseDefinition,
): Promise<CaseDefinition> {
  const refusal = (message: string): InvalidInput => new InvalidInput([{ file, message }]);
  const appender = APPENDERS.get(extname(path).toLowerCase());
  if (!appender)
    throw refusal(`A case can be added to a file whose name ends in one of ${[...APPENDERS.keys()].join(', ')}.`);
  const { mark, text } = existsSync(path) ? readExactly(path, file) : { mark: '', text: '' };
  const before = text.trim() === '' ? { cases: [], problems: [] } : await parseCases(text, file);
  if (before.problems.length > 0) {
    throw new InvalidInput([
      ...before.problems,
      { message: `Nothing was added. Fix ${file}, or name another with --file.` },
    ]);
  }

  for (const appended of appender(text, file, written)) {
    const { cases, problems } = await parseCases(appended, file);
    const added = cases.at(-1);
    const keepsOthers = cases.slice(0, -1).map(serializeMeaning).join() === before.cases.map(serializeMeaning).join();
    if (problems.length > 0 || !keepsOthers || !added) continue;
    const alone = (await parseCases(appended, file, { usesDefaults: false })).cases.at(-1);
    if (!alone || serializeMeaning({ ...alone, id: expected.id }) !== serializeMeaning(expected)) continue;
    try {
      mkdirSync(dirname(path), { recursive: true });
      await writeAtomically(path, mark + appended);
    } catch (error) {
      throw refusal(`Cannot be written: ${describeError(error)}`);
    }
    return added;
  }
  throw refusal('The case cannot be added to this file without changing what it says. Name another file with --file.');
}

/** The text, and the byte-order mark to put back before it. */
function readExactly(path: string, file: string): { mark: string; text: string } {
  const text = readTextFile(path, file);
  return { mark: readFileSync(path, 'utf8').startsWith('\uFEFF') ? '\uFEFF' : '', text };
}

/** A text that reads back the same from a line of a cell: it has no line break, and starts like no bullet or number. */
const isOneLine = (item: unknown): boolean =>
  typeof item === 'string' && /^[\p{L}]([^\r\n]*\S)?$|^\d(?!\d?[.)] )([^\r\n]*\S)?$/u.test(item);

function toCell(value: unknown): string {
  if (Array.isArray(value) && value.length > 0 && value.every(isOneLine)) return value.join('\n');
  return typeof value === 'object' ? JSON.stringify(value) : String(value ?? '');
}

const toColumn = (header: string): string =>
  /^fields\./i.test(header) ? `fields.${header.slice('fields.'.length)}` : snakeCase(header);

/** The case as a row under the table's own headers. */
function toRow(text: string, file: string, { fields = {}, ...written }: NewCase): string {
  const values = new Map<string, unknown>(Object.entries(written));
  for (const [name, value] of Object.entries(fields)) values.set(`fields.${name}`, value);
  const { headers, delimiter } = parseCsv(text, file, { enough: 1 });
  const keys = findKeys(headers);
  const columns = headers.map((header) => keys.get(header) ?? toColumn(header));
  const missing = [...values.keys()].filter((key) => !columns.includes(key));
  if (missing.length > 0) {
    const message = `It has no column for ${missing.join(', ')}. Add that to the header, or name a YAML file with --file.`;
    throw new InvalidInput([{ file, message }]);
  }
  const cells = columns
    .map((column) => guardCell(toCell(values.get(column))))
    .map((cell) => (/[",;|\t\r\n]|^\s|\s$/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell));
  return cells.join(delimiter);
}
